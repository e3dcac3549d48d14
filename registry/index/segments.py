"""Queries on archived segments."""

import json
from collections.abc import Collection, Iterable
from sqlite3 import Connection

from registry.index.database import AMONG, Index, among
from registry.records.segment import Segment

# An ID may be cut short. A name that was appended to may not: user-1 is not user-12.
_HAS_AN_ID = "NOT EXISTS (SELECT 1 FROM sent WHERE session = segments.session)"


def stored_segments(index: Index, session: str) -> list[Segment]:
    return index.using(lambda db: _segments(db, "session = ?", session))


def last_segments(index: Index, session: str, count: int) -> list[Segment]:
    """In order."""
    latest = "session = ? ORDER BY first DESC, id DESC LIMIT ?"
    return index.using(lambda db: _segments(db, latest, session, count))[::-1]


def highest_number(index: Index, session: str) -> int:
    """Of its messages in the archive. The segment that starts last need not end last."""
    sql = "SELECT max(first + json_array_length(fields, '$.messages') - 1) FROM segments"
    return index.column(f"{sql} WHERE session = ?", session)[0] or 0


def appended_keys(index: Index, keys: Iterable[str]) -> set[str]:
    return set(index.column(f"SELECT key FROM sent WHERE key {AMONG}", among(keys)))


def messages_counted(index: Index, session: str) -> int:
    """The number of the last that was appended, else of the last archived from a transcript."""
    [appended] = index.column("SELECT max(number) FROM sent WHERE session = ?", session)
    return appended or highest_number(index, session)


def segment_starting(index: Index, digits: str) -> Segment | None:
    """The one segment whose hash begins so."""
    found = index.using(
        lambda db: _segments(db, "id >= ? AND id < ? LIMIT 2", digits, f"{digits}g")
    )
    return found[0] if len(found) == 1 else None


def read_segment(db: Connection, name: str) -> Segment:
    [segment] = _segments(db, "id = ?", name)
    return segment


def segment_ids(index: Index) -> set[str]:
    return set(index.column("SELECT id FROM segments"))


def count_segments_and_sessions(index: Index) -> tuple[int, int]:
    [(segments, sessions)] = index.rows("SELECT count(*), count(DISTINCT session) FROM segments")
    return segments, sessions


def archived_files(
    index: Index,
    *,
    sessions: Collection[str] | None = None,
    projects: Collection[str] | None = None,
    file: str | None = None,
    prefix: str | None = None,
) -> list[tuple[str, str, str | None, int]]:
    """For each file of each session that fits: its session, last day, path and last row."""
    tests = {
        f"session {AMONG}": None if sessions is None else among(sessions),
        f"project {AMONG}": None if projects is None else among(projects),
        "file = ?": file,
        f"instr(session, ?) = 1 AND {_HAS_AN_ID}": prefix,
    }
    asked = {test: value for test, value in tests.items() if value is not None}
    return index.rows(
        "SELECT session, max(day), file, max(rowid) FROM segments "
        f"WHERE {' AND '.join(['1', *asked])} GROUP BY session, file",
        *asked.values(),
    )


def sessions_starting(index: Index, prefix: str) -> list[str]:
    """The first two."""
    sql = (
        "SELECT DISTINCT session FROM segments WHERE session BETWEEN ?1 AND ?2 "
        f"AND (session = ?1 OR {_HAS_AN_ID}) ORDER BY 1 LIMIT 2"
    )
    return index.column(sql, prefix, f"{prefix}\U0010ffff")


def _segments(db: Connection, condition: str, *values: object) -> list[Segment]:
    rows = db.execute(f"SELECT fields, body FROM segments WHERE {condition}", values)
    return [Segment.from_json(json.loads(fields), body) for fields, body in rows]
