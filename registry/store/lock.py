"""The lock under which IDs are claimed and commits are made."""

from collections.abc import Iterator
from contextlib import contextmanager

from registry.errors import StoreError
from registry.store.folder import Folder


class LockBusy(StoreError):
    """Another process held the lock for too long."""


@contextmanager
def locked(folder: Folder, timeout: float) -> Iterator[None]:
    from filelock import FileLock, Timeout

    def share_with_git(descriptor: int) -> None:
        folder.git.inherited.descriptors = (descriptor,)

    folder.private.mkdir(parents=True, exist_ok=True)
    lock = FileLock(
        folder.private / "lock",
        timeout=timeout,
        poll_interval=0.01,
        fallback_to_soft=False,  # a marker file would outlive a killed writer
        preserve_lock_file=True,
        on_acquired=share_with_git,
    )
    try:
        lock.acquire()
    except Timeout as error:
        raise LockBusy(
            f"{folder.root} is locked by another process, still after {timeout:g} s; nothing was "
            "written. Try again, or raise ATOMS_LOCK_TIMEOUT"
        ) from error
    try:
        yield
    finally:
        folder.git.inherited.descriptors = ()
        lock.release()
