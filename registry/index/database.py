"""Keeps the index level with the registry's head, and replaces it when it is damaged."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from registry.errors import BadInput, StoreError
from registry.index.idle import put_aside, take_back
from registry.index.tables import SCHEMA_VERSION, TABLES
from registry.progress import Progress, silent
from registry.store.folder import Folder

T = TypeVar("T")

AMONG = "IN (SELECT value FROM json_each(?))"  # takes `among(values)`, however many they are

_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def among(values: Iterable[str | int]) -> str:
    return json.dumps(list(values))


def check_sqlite() -> str:
    """Its version. Raises sqlite3.Error if it has no full-text search."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE words USING fts5(text)")
    return sqlite3.sqlite_version


class Index:
    """Answers for the registry's head, or for one `pinned` commit. Threads take turns at it."""

    def __init__(
        self,
        folder: Folder,
        patience: float,
        progress: Progress = silent,
        pinned: str | None = None,
    ) -> None:
        self.path = folder.private / "index.db"
        self._folder = folder
        self._patience = patience
        self._progress = progress
        self._pinned = pinned
        self._on_disk = pinned is None
        self._turn = threading.RLock()
        self._db: sqlite3.Connection | None = None  # one to a file is put aside between uses
        self._inode: int | None = None  # of that file
        self._level_with: str | None = None

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.using(lambda db: db.execute(sql, values).fetchall())

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def refresh(self) -> None:
        self.using(lambda _: None)

    def rebuild(self) -> None:
        with self._turn:
            self._discard()
            self.refresh()

    def using(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do some work on an index that is up to date. The work may be tried again."""
        with self._turn:
            borrowed = self._db is None
            self._db = self._db or take_back(self)
            try:
                return self._with_remedies(work)
            finally:
                if borrowed and self._on_disk and self._db:
                    put_aside(self, self._db)
                    self._db = None

    def close(self) -> None:
        with self._turn:
            if db := self._db or take_back(self):
                db.close()
            self._db = self._level_with = None

    def _with_remedies(self, work: Callable[[sqlite3.Connection], T]) -> T:
        # First replace the file. If that fails too, the disk is full or read-only: use memory.
        for remedy in (self._discard, self._move_to_memory):
            try:
                return work(self._current())
            except UnicodeEncodeError as error:  # an argument held bytes that are not UTF-8
                raise BadInput(f"{error.object[:80]!r} is not valid text") from error
            except (sqlite3.DatabaseError, json.JSONDecodeError, OSError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _BUSY:
                    raise StoreError(
                        f"{self.path} is busy in another process; try again"
                    ) from error
                remedy()
        return work(self._current())

    def _current(self) -> sqlite3.Connection:
        head = self._head()
        if self._db and head == self._level_with:
            return self._db
        # The registry may have been created or deleted since, or both.
        if not (head and self._level_with) or (self._on_disk and self._inode != _inode(self.path)):
            self.close()
        self._level_with = None
        db = self._db = self._db or self._connect(on_disk=self._on_disk and head is not None)
        if _indexed_commit(db) != head or not head:
            with transaction(db):
                self._catch_up(db)
        self._level_with = head
        return db

    def _catch_up(self, db: sqlite3.Connection) -> None:
        # Both are read again now that we may write: another process may have done the work.
        indexed, head = _indexed_commit(db), self._head()
        if not indexed:
            _start_afresh(db)
        if not head or indexed == head:
            return
        from registry.index.ingest import additions, ingest

        added = additions(self._folder, indexed, head)
        if added is None:
            _start_afresh(db)
            added = additions(self._folder, None, head) or []
        ingest(db, self._folder, added, self._progress)
        db.execute("INSERT OR REPLACE INTO state VALUES ('commit', ?)", (head,))

    def _head(self) -> str | None:
        return self._pinned or self._folder.head()

    def _connect(self, *, on_disk: bool) -> sqlite3.Connection:
        if on_disk:
            self._folder.private.mkdir(exist_ok=True)
        db = sqlite3.connect(
            self.path if on_disk else ":memory:",
            timeout=self._patience,
            isolation_level=None,
            check_same_thread=False,
        )
        self._inode = _inode(self.path)
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA cache_size = -32000")
        # Two processes that make the switch at once fail without waiting; one is enough.
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA journal_mode = WAL")
        return db

    def _discard(self) -> None:
        self.close()
        if self._on_disk:
            with suppress(OSError):
                for suffix in ("", "-wal", "-shm", "-journal"):
                    self.path.with_name(self.path.name + suffix).unlink(missing_ok=True)

    def _move_to_memory(self) -> None:
        self.close()
        self._on_disk = False


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def snapshot(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN")
    with db:
        yield


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None


def _indexed_commit(db: sqlite3.Connection) -> str | None:
    if db.execute("PRAGMA user_version").fetchone()[0] != SCHEMA_VERSION:
        return None
    row = db.execute("SELECT value FROM state WHERE name = 'commit'").fetchone()
    return row[0] if row else None


def _start_afresh(db: sqlite3.Connection) -> None:
    # Virtual tables go first, and take their own tables with them.
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage"
    for (name,) in db.execute(tables).fetchall():
        db.execute(f'DROP TABLE IF EXISTS "{name}"')
    for statement in TABLES.split(";\n"):
        db.execute(statement)
    db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
