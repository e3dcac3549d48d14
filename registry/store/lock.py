"""The lock under which IDs are claimed and commits are made."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakValueDictionary

from registry.errors import StoreError
from registry.store.folder import Folder

_queues: WeakValueDictionary[Path, threading.Lock] = WeakValueDictionary()
_queues_lock = threading.Lock()


class LockBusy(StoreError):
    """Another writer held the lock for too long."""


@contextmanager
def locked(folder: Folder, timeout: float) -> Iterator[None]:
    """Threads queue for it: among many that poll a file, one can be unlucky for ever."""
    with _queues_lock:
        queue = _queues.setdefault(folder.root, threading.Lock())
    deadline = time.monotonic() + timeout
    if not queue.acquire(timeout=min(timeout, threading.TIMEOUT_MAX)):
        raise _busy(folder, "thread", timeout)
    try:
        with _file_locked(folder, timeout, deadline):
            yield
    finally:
        queue.release()


@contextmanager
def _file_locked(folder: Folder, timeout: float, deadline: float) -> Iterator[None]:
    from filelock import FileLock, Timeout

    def share_with_git(descriptor: int) -> None:
        folder.git.inherited.descriptors = (descriptor,)

    folder.make_private()
    lock = FileLock(
        folder.private / "lock",
        timeout=max(0, deadline - time.monotonic()),
        poll_interval=0.01,
        fallback_to_soft=False,  # a marker file would outlive a killed writer
        preserve_lock_file=True,
        on_acquired=share_with_git,
    )
    try:
        lock.acquire()
    except Timeout as error:
        raise _busy(folder, "process", timeout) from error
    try:
        yield
    finally:
        folder.git.inherited.descriptors = ()
        lock.release()


def _busy(folder: Folder, holder: str, timeout: float) -> LockBusy:
    return LockBusy(
        f"{folder.root} is locked by another {holder}, still after {timeout:g} s; nothing was "
        "written. Try again, or raise ATOMS_LOCK_TIMEOUT"
    )
