"""Queries on which turns `learn` has given to a model."""

from collections.abc import Iterable
from typing import NamedTuple

from registry.index.database import AMONG, Index, among
from registry.records.run import Lead
from registry.records.turn import Span

# What was typed into `add`, or only reported by an agent, has no text to be read again.
_READABLE = (
    "FROM turns WHERE source IN (SELECT source FROM source_files UNION SELECT session FROM sent)"
)
_UNHEARD = "key NOT IN (SELECT key FROM heard)"


class KnownTurn(NamedTuple):
    key: str
    source: str
    digest: str
    project: str | None
    message: int | None  # None in a note


_COLUMNS = ", ".join(KnownTurn._fields)


def turns_to_hear(index: Index, *, again: bool) -> list[KnownTurn]:
    sql = f"SELECT {_COLUMNS} {_READABLE} AND (? OR {_UNHEARD}) GROUP BY key"
    return [KnownTurn(*row) for row in index.rows(sql, again)]


def known_turns(index: Index, keys: Iterable[str]) -> list[KnownTurn]:
    sql = f"SELECT {_COLUMNS} FROM turns WHERE key {AMONG} GROUP BY key"
    return [KnownTurn(*row) for row in index.rows(sql, among(keys))]


def unheard_chats(index: Index, projects: Iterable[str] | None) -> list[tuple[str, str, bool]]:
    """Each conversation with an unheard turn, a file of it, and whether it is archived."""
    chats = f"SELECT source FROM turns WHERE message AND {_UNHEARD} AND (? OR project {AMONG})"
    return index.rows(
        "SELECT source, file, source IN (SELECT session FROM segments) "
        "FROM (SELECT file, source FROM source_files UNION SELECT '', session FROM sent) "
        f"WHERE source IN ({chats})",
        projects is None,
        among(projects or ()),
    )


def latest_leads(index: Index, projects: Iterable[str], limit: int) -> list[Lead]:
    """The unknown project is named by the empty string."""
    rows = index.rows(
        "SELECT key, start, end FROM leads WHERE EXISTS (SELECT 1 FROM turns "
        f"WHERE key = leads.key AND coalesce(project, '') {AMONG}) "
        "ORDER BY at DESC, key, start LIMIT ?",
        among(projects),
        limit,
    )
    return [Lead(key, Span(start, end)) for key, start, end in rows]


def files_of_sources(index: Index, sources: Iterable[str]) -> list[tuple[str, str]]:
    """Each file, and a source that it held."""
    sql = f"SELECT file, source FROM source_files WHERE source {AMONG} ORDER BY file"
    return index.rows(sql, among(sources))
