"""Runs git's plumbing through GitPython, untouched by the user's config, hooks and variables."""

import os
import shutil
import subprocess
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from signal import strsignal
from typing import Any

from registry.errors import Refused, StoreError

_SETTINGS = (
    "core.fsync=all",
    "core.fsyncMethod=fsync",  # macOS would otherwise stop at the drive's cache
    f"core.hooksPath={os.devnull}",
    f"core.attributesFile={os.devnull}",
    f"core.excludesFile={os.devnull}",
    "core.fsmonitor=false",
    "core.useReplaceRefs=false",
    "fetch.fsckObjects=true",
    "log.showSignature=false",
    # A gc runs outside our lock, so it must never hold a ref's: a kill would leave that behind.
    "gc.packRefs=false",
    "gc.reflogExpire=never",
    "gc.reflogExpireUnreachable=never",
    "gc.auto=2000",
    "splitIndex.sharedIndexExpire=1.hour.ago",
)
_NO_USER_CONFIG = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
# How to find the user's config and reach their remotes; nothing that redirects a repository.
_USER_VARIABLES = (
    "GIT_ASKPASS",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_CONFIG_SYSTEM",
    "GIT_PROXY_",
    "GIT_SSH",
    "GIT_SSL_",
)
_QUARANTINE = ("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES")
_IMPORTING = threading.Lock()


class GitFailed(StoreError):
    """A git command reported an error, and tidied up after itself."""


class Corrupt(GitFailed):
    """An object cannot be read back."""


class _Inherited(threading.local):
    descriptors: tuple[int, ...] = ()


class Git:
    def __init__(self, git_dir: Path, work_tree: Path | None = None) -> None:
        self._git_dir = git_dir
        self._folder = work_tree or git_dir
        self._location = {"GIT_DIR": str(git_dir)}
        if work_tree:
            self._location["GIT_WORK_TREE"] = str(work_tree)
        elif (
            "GIT_QUARANTINE_PATH" in os.environ
        ):  # in a pre-receive hook, where pushed objects wait
            self._location |= {name: os.environ.get(name, "") for name in _QUARANTINE}
        # The children of the thread that holds the lock hold it too. Else a killed writer's orphan
        # moves main under the next.
        self.inherited = _Inherited()

    def run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        as_user: bool = False,
    ) -> bytes:
        """Return the command's output. `as_user` lets in the user's own git config."""
        with self.start(*arguments, env=env, as_user=as_user) as process:
            output, errors = process.communicate(stdin)
        if process.returncode:
            raise self.failure(arguments[0], process.returncode, errors)
        return output

    def line(self, *arguments: str, stdin: bytes = b"") -> str:
        return os.fsdecode(self.run(*arguments, stdin=stdin)).strip()

    def commit_named(self, revision: str) -> str | None:
        try:
            return self.line("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except GitFailed:
            return None

    def is_ancestor(self, older: str, newer: str) -> bool:
        return not self.line("rev-list", "-1", older, f"^{newer}")

    def is_shallow(self) -> bool:
        return (self._git_dir / "shallow").exists()

    def require_history(self) -> None:
        """In a shallow clone, the oldest commit seems to have written all that it holds."""
        if self.is_shallow():
            raise Refused(
                f"{self._folder} is a shallow clone, and this needs the whole history; "
                "run `git fetch --unshallow` there, or in CI check out with `fetch-depth: 0`"
            )

    def blob(self, name: str) -> bytes | None:
        [content] = self.blobs([name])
        return content

    def content(self, blob: str) -> bytes:
        """Of a file that must be there."""
        if (content := self.blob(blob)) is None:
            raise self.unreadable(blob)
        return content

    def unreadable(self, blob: str) -> Corrupt:
        return Corrupt(f"{self._folder}: git's object {blob} cannot be read; see `atoms verify`")

    def blobs(self, names: Iterable[str]) -> Iterator[bytes | None]:
        """Stream the content of each `ID` or `COMMIT:PATH`; None where there is no such file."""
        request = b"".join(os.fsencode(name) + b"\n" for name in names)
        if not request:
            return
        with self.start("cat-file", "--batch", "--buffer") as process:
            assert process.stdout and process.stderr
            threading.Thread(target=_feed, args=(process, request), daemon=True).start()
            while header := process.stdout.readline():
                *_, kind, size = header.split()
                content = process.stdout.read(int(size) + 1)[:-1] if size.isdigit() else None
                if content is not None and len(content) < int(size):  # git died part-way
                    raise self.unreadable(header.split()[0].decode())
                yield content if kind == b"blob" else None
            if process.wait():
                raise self.failure("cat-file", process.returncode, process.stderr.read())

    @contextmanager
    def start(
        self,
        *arguments: str,
        env: Mapping[str, str] | None = None,
        as_user: bool = False,
        **options: Any,
    ) -> Iterator["subprocess.Popen[bytes]"]:
        with _IMPORTING:  # which sets variables aside, so they are read only after it
            gitpython = _gitpython()
        kept = _USER_VARIABLES if as_user else ()
        # GitPython can add variables but not remove them, which env(1) does.
        unset = [
            word
            for name in os.environ
            if name.startswith("GIT_") and not name.startswith(kept)
            for word in ("-u", name)
        ]
        variables = {**({} if as_user else _NO_USER_CONFIG), **self._location, **(env or {})}
        assignments = [f"{name}={value}" for name, value in variables.items()]
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        # GitPython ends the process when this handle goes, so it lives as long as the block.
        handle = gitpython.Git(self._folder).execute(
            ["/usr/bin/env", *unset, *assignments, "git", *settings, *arguments],
            istream=subprocess.PIPE,
            as_process=True,
            # Those run as the user move no ref, and may start an agent that never ends.
            pass_fds=() if as_user else self.inherited.descriptors,
            **options,
        )
        yield handle.proc

    def failure(self, command: str, status: int, errors: bytes) -> StoreError:
        if status < 0:
            return StoreError(f"{self._folder}: git {command} was killed: {strsignal(-status)}")
        lines = errors.decode(errors="replace").strip().splitlines()
        causes = [line for line in lines if line.startswith(("fatal:", "error:"))] or lines
        cause = "; ".join(causes[:2]) or f"it ended with status {status}"
        return GitFailed(f"{self._folder}: git {command} failed: {cause}")


def _feed(process: "subprocess.Popen[bytes]", request: bytes) -> None:
    assert process.stdin
    with suppress(OSError, ValueError), process.stdin:  # the reader may stop early
        process.stdin.write(request)


@cache
def _gitpython() -> Any:
    if not shutil.which("git"):
        raise StoreError("git was not found on PATH; install git 2.36 or later")
    # The import runs `git version`, which a broken config or a stray variable would fail.
    inherited = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("GIT_")}
    os.environ.update(_NO_USER_CONFIG)
    try:
        import git
    finally:
        for name in _NO_USER_CONFIG:
            del os.environ[name]
        os.environ.update(inherited)
    return git
