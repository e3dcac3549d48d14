"""A registry's folder, as far as it can be known without starting git."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from registry.errors import Refused, StoreError
from registry.files import cache_folder, replace_file, sync_directory
from registry.records.keys import fingerprint
from registry.records.manifest import MANIFEST, id_if_sound
from registry.store.git import Git
from registry.store.loose import file_of, is_corrupt
from registry.store.remotes import Remote, remote_of

MAIN = "refs/heads/main"
CHECKED = "refs/atoms/checked"  # the last commit known to have altered nothing
SCRATCH = "refs/atoms/scratch"  # where a commit is built

_CLUTTER = {".DS_Store", "lost+found"}
_OBJECT_NAME = "[0-9a-f]{40}|[0-9a-f]{64}"
_CLOCK_DRIFT = 5  # seconds


def is_object_name(text: str) -> bool:
    return bool(re.fullmatch(_OBJECT_NAME, text))


def machine_started() -> int:
    """It also moves when the machine sleeps or its clock is set, which costs one needless check."""
    return round(time.time() - time.monotonic())


class Folder:
    def __init__(self, root: Path, notify: Callable[[str], None]) -> None:
        self.root = root
        self.notify = notify
        self.git_dir = root / ".git"
        self.private = self.git_dir / "atoms"  # the lock, the index: all that is not tracked
        self.vectors = self.private / "vectors.db"
        self.originals = self.private / "originals"
        self.marker = self.private / "writing"  # holds the base commit while a write is under way
        self.started = self.private / "started"  # when the machine did, and main at that time
        self.git = Git(self.git_dir, root)

    def check_is_ours(self) -> None:
        """Pass a registry, or a place where one may be created; refuse anything else."""
        if not self.root.exists():
            return
        if not self.root.is_dir():
            raise Refused(f"{self.root} is a file, not a registry")
        if self.git_dir.is_dir() and self._has_manifest():
            return
        entries = {entry.name for entry in self.root.iterdir()} - _CLUTTER
        # Another writer may be creating it this instant, or have been killed doing so.
        begun = self.git_dir.is_dir() and not any(self.git_dir.iterdir())
        if self.private.is_dir() or entries <= ({".git"} if begun else set()):
            return
        raise Refused(
            f"{self.root} is not a registry and is not empty; "
            "choose an empty or missing folder with --registry or ATOMS_REGISTRY"
        )

    def make_private(self) -> None:
        """Replies that waited in the user's cache move in, so that they go when the folder does."""
        self.private.mkdir(parents=True, exist_ok=True)
        if (early := self._early_replies()).is_dir():
            import shutil

            with suppress(OSError):  # the next write tries again
                shutil.copytree(early, self.replies(), dirs_exist_ok=True)
                shutil.rmtree(early)

    def replies(self) -> Path:
        """Where a model's are kept just now. A dry run has some, and may not make the registry."""
        return self.private / "llm" if self.private.is_dir() else self._early_replies()

    def head(self) -> str | None:
        """The commit that holds the truth; None before the first write."""
        for ref in filter(self.is_garbled, (MAIN, "HEAD")):
            raise StoreError(
                f"{self.git_dir / ref} is damaged; `atoms init` recovers the last sound commit"
            )
        # A CI job checks out a commit and no branch.
        return self.ref(MAIN) or self.ref("HEAD")

    def require_head(self) -> str:
        if head := self.head():
            return head
        raise Refused(f"there is no registry at {self.root} yet; the first write creates it")

    def ref(self, name: str) -> str | None:
        """Read a ref from its file: starting git would cost more than most queries do."""
        if (self.git_dir / "reftable").is_dir():
            return self.git.commit_named(name)
        try:
            value = (self.git_dir / name).read_text(errors="replace").strip()
        except FileNotFoundError:
            return self._packed_ref(name)
        if value.startswith("ref: "):
            return self.ref(value.removeprefix("ref: ")) if "\0" not in value else None
        return value if is_object_name(value) else None

    def is_garbled(self, ref: str) -> bool:
        try:
            value = (self.git_dir / ref).read_text(errors="replace")
        except OSError:
            return False
        return not re.fullmatch(rf"(?:{_OBJECT_NAME})\s*|ref: [^\0\n]+\n", value)

    def last_start(self) -> tuple[int | None, str | None]:
        """When the machine had started as of the last write, and where main was before that."""
        try:
            when, _, settled = self.started.read_text().partition(" ")
            return int(when), settled if is_object_name(settled) else None
        except (OSError, ValueError):
            return None, None

    def restarted(self) -> bool:
        when, _ = self.last_start()
        return when is not None and abs(machine_started() - when) > _CLOCK_DRIFT

    def needs_repair(self) -> bool:
        """A quick look, for readers."""
        unreadable = self.is_garbled(MAIN) or self.is_garbled("HEAD")
        if unreadable or self.marker.exists() or self.restarted():
            return True
        main = self.ref(MAIN)
        return main is not None and is_corrupt(file_of(self.git_dir, main))

    def remote(self) -> Remote | None:
        return remote_of(self.git_dir)

    def replace_file(
        self, path: Path, content: bytes, *, mode: int | None = None, durable: bool = False
    ) -> None:
        """Needs the lock. The scratch file is one that a kill cannot leave in the working tree."""
        replace_file(path, content, mode=mode, durable=durable, scratch=self.private / "scratch")
        if durable:
            sync_directory(path.parent)

    def _early_replies(self) -> Path:
        return cache_folder() / "llm" / fingerprint(self.root.resolve())

    def _packed_ref(self, name: str) -> str | None:
        try:
            lines = (self.git_dir / "packed-refs").read_text(errors="replace").splitlines()
        except FileNotFoundError:
            return None
        return next((line.split()[0] for line in lines if line.endswith(f" {name}")), None)

    def _has_manifest(self) -> bool:
        try:
            return id_if_sound((self.root / MANIFEST).read_bytes()) is not None
        except (FileNotFoundError, IsADirectoryError):
            return False
