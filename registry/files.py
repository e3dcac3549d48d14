"""Paths as records hold them, and files written so that a kill leaves the old or the new."""

import fcntl
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from registry.errors import StoreError

PRIVATE = 0o600


def random_id() -> str:
    return os.urandom(8).hex()


def recorded(path: Path) -> str:
    """The same under any home folder."""
    absolute = Path(os.path.abspath(path))  # noqa: PTH100 - resolve() would follow symlinks
    for home in (Path.home(), Path.home().resolve()):
        if absolute.is_relative_to(home) and home != home.parent:
            absolute = "~" / absolute.relative_to(home)
            break
    return os.fsencode(absolute).decode(errors="replace")


def on_this_machine(path: str) -> Path:
    return Path.home() / path[2:] if path == "~" or path.startswith("~/") else Path(path)


def source_path(file: str) -> Path:
    """Where a recorded source is now. Codex compresses a session once it has been idle."""
    path = on_this_machine(file)
    if "***" in file and "\0" not in file and not os.path.exists(path):  # noqa: PTH110
        from glob import escape, glob

        # A secret in its name was masked, a star for each character.
        fitting = glob(escape(str(path)).replace("[*]", "?"))  # noqa: PTH207
        path = Path(fitting[0]) if len(fitting) == 1 else path
    packed = Path(f"{path}.zst")
    return packed if not os.path.exists(path) and os.path.exists(packed) else path  # noqa: PTH110


def behind_symlink(root: Path, path: str) -> bool:
    return Path(os.path.realpath(root / path)) != root.resolve() / path


def replace_file(
    path: Path,
    content: bytes,
    *,
    mode: int | None = None,
    durable: bool = False,
    scratch: Path | None = None,
) -> None:
    """Write by rename, so that a full disk or a kill leaves the old file. A symlink is replaced.

    With `durable`, a power cut too leaves the old or the new; `sync_directory` makes it the new.
    """
    scratch = scratch or path.with_name(f".atoms-{random_id()}.tmp")
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    try:
        with os.fdopen(os.open(scratch, flags, 0o666 if mode is None else PRIVATE), "wb") as file:
            if mode is not None:
                os.fchmod(file.fileno(), mode)
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        scratch.replace(path)
    except BaseException:
        with suppress(OSError):
            scratch.unlink()
        raise


def replace_keeping_mode(path: Path, content: bytes) -> None:
    """For a file of the user's: written through any link, and refused if it is read-only."""
    with rewriting(path) as write:
        write(content)


@contextmanager
def rewriting(path: Path) -> Iterator[Callable[[bytes], None]]:
    """`replace_keeping_mode`, for one who reads the file first. Others wait until it is done.

    The lock is on the folder, so a temporary file that is found there is a killed writer's.
    """
    target = Path(os.path.realpath(path))
    with ExitStack() as held:
        with _naming(path):
            target.parent.mkdir(parents=True, exist_ok=True)
            folder = os.open(target.parent, os.O_RDONLY)
            held.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX)
        for left in target.parent.glob(f".atoms-{'[0-9a-f]' * 16}.tmp"):
            with suppress(OSError):
                left.unlink()
        yield partial(_write_through_links, path, target)


def _write_through_links(path: Path, target: Path, content: bytes) -> None:
    with _naming(path):
        found = target.stat() if target.exists() else None
        if found and not (target.is_file() and os.access(target, os.W_OK)):
            raise StoreError(f"{path} cannot be written: it is read-only, or not a file")
        if found and found.st_nlink > 1:
            _overwrite(target, content, found.st_size)
        else:
            mode = stat.S_IMODE(found.st_mode) if found else None
            replace_file(target, content, mode=mode, durable=True)


def _overwrite(path: Path, content: bytes, size: int) -> None:
    """A rename would part hard links. Between these steps the text is whole, but for blank lines.

    Room is taken first, so that a full disk stops it before any of the old text is gone.
    """
    try:
        with path.open("ab") as file:
            file.write(b"\n" * (len(content) - size))
    except OSError:
        os.truncate(path, size)
        raise
    with path.open("r+b") as file:
        file.write(content.ljust(size, b"\n"))
        file.truncate(len(content))
        os.fsync(file.fileno())


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"{path} cannot be written: {error.strerror}") from error


def sync_directory(path: Path) -> None:
    """Make the renames in a directory survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def is_wiped(content: bytes) -> bool:
    """Empty, or with a stretch of NULs that no encoding of text has: what a power cut leaves."""
    return not content.strip(b"\0") or bytes(6) in content


def is_remnant(content: bytes, whole: bytes) -> bool:
    """Whether it is `whole` cut short or zeroed in part, and so holds nothing of its own."""
    same = (byte in (0, intact) for byte, intact in zip(content, whole, strict=False))
    return len(content) <= len(whole) and all(same)


def registry_folder(chosen: str | os.PathLike[str] | None = None) -> Path:
    folder = chosen or os.environ.get("ATOMS_REGISTRY") or "~/.atoms"
    return Path(os.path.expanduser(folder)).absolute()  # noqa: PTH111 - Path's own can raise


def config_file() -> Path:
    return _xdg_folder("XDG_CONFIG_HOME", ".config") / "config.toml"


def state_folder() -> Path:
    return _xdg_folder("XDG_STATE_HOME", ".local/state")


def cache_folder() -> Path:
    return _xdg_folder("XDG_CACHE_HOME", ".cache")


def _xdg_folder(variable: str, default: str) -> Path:
    base = Path(os.environ.get(variable, ""))
    return (base if base.is_absolute() else Path.home() / default) / "atoms"
