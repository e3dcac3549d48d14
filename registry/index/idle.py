"""The connections that nobody is using. Few stay open, however many registries a process has."""

import threading
from sqlite3 import Connection

MOST_IDLE = 8  # each holds three files open

_idle: dict[object, Connection] = {}  # by owner, the longest idle first
_lock = threading.Lock()


def put_aside(owner: object, db: Connection) -> None:
    with _lock:
        _idle[owner] = db
        surplus = _idle.pop(next(iter(_idle))) if len(_idle) > MOST_IDLE else None
    if surplus:
        surplus.close()


def take_back(owner: object) -> Connection | None:
    """None if it has been closed meanwhile."""
    with _lock:
        return _idle.pop(owner, None)
