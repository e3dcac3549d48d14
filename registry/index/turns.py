"""Queries on the turns that were read, and on their sources and files."""

import os
from collections.abc import Iterable
from sqlite3 import Connection

from registry.index.database import AMONG, Index, among, transaction
from registry.records.vocabulary import MODEL_READERS, Actor

_NOT_REPORTED = "json_extract(written, '$.provenance.reported') IS NULL"


def keys_by_name(index: Index, names: Iterable[str]) -> dict[str, str]:
    """For each key or alias that is known, the key that its turn was stored under."""
    return dict(index.rows(f"SELECT name, key FROM turn_names WHERE name {AMONG}", among(names)))


def engines_that_read(index: Index, keys: Iterable[str]) -> set[tuple[str, str]]:
    """Each (stored key, engine) pair on record."""
    return set(index.rows(f"SELECT key, engine FROM turns WHERE key {AMONG}", among(keys)))


def read_by_a_model(index: Index, keys: Iterable[str]) -> set[str]:
    return {key for key, engine in engines_that_read(index, keys) if engine in MODEL_READERS}


def digests_of_source(index: Index, source: str) -> dict[str, str]:
    """By the turns' keys."""
    return dict(index.rows("SELECT key, digest FROM turns WHERE source = ?", source))


def turns_with_digests(index: Index, digests: Iterable[str]) -> list[tuple[str, str, str]]:
    """The source, key and digest of each."""
    sql = f"SELECT source, key, digest FROM turns WHERE digest {AMONG} ORDER BY source"
    return index.rows(sql, among(digests))


def times_typed(index: Index, source: str, digests: Iterable[str]) -> dict[str, int]:
    """How many of one source's turns have each digest."""
    sql = f"SELECT digest, count(DISTINCT key) FROM turns WHERE digest {AMONG} AND +source = ?"
    return dict(index.rows(f"{sql} GROUP BY digest", among(digests), source))


def sketches_of(index: Index, keys: Iterable[str]) -> dict[str, str]:
    sql = f"SELECT key, sketch FROM turns WHERE key {AMONG} AND sketch IS NOT NULL"
    return dict(index.rows(sql, among(keys)))


def times_said(index: Index, keys: Iterable[str]) -> dict[str, str]:
    """Of the turns whose source tells the time."""
    sql = f"SELECT key, at FROM turns WHERE key {AMONG} AND at IS NOT NULL"
    return dict(index.rows(sql, among(keys)))


def rare_digests(index: Index, sources: Iterable[str], most: int) -> list[tuple[str, str]]:
    """The digests of these sources that at most so many hold, each with every source that does."""
    return index.rows(
        "SELECT digest, source FROM turns WHERE digest IN (SELECT digest FROM turns WHERE digest "
        f"IN (SELECT digest FROM turns WHERE source {AMONG}) "
        "GROUP BY digest HAVING count(DISTINCT source) <= ?)",
        among(sources),
        most,
    )


def quotes_read_from(index: Index, sources: Iterable[str]) -> list[tuple[str, str, str]]:
    """The day, `raw` and source of their atoms, less those that were only reported."""
    return index.rows(
        "SELECT captured, json_extract(written, '$.raw'), source FROM turns "
        f"JOIN atoms ON turn = key WHERE source {AMONG} AND {_NOT_REPORTED}",
        among(sources),
    )


def projects_filed_under(index: Index, keys: Iterable[str]) -> list[str]:
    """The project of each atom that was read from these turns, the earliest first."""
    return index.column(
        f"SELECT project FROM atoms WHERE turn {AMONG} AND project IS NOT NULL "
        f"AND {_NOT_REPORTED} ORDER BY number",
        among(keys),
    )


def was_taken_in(index: Index, session: str | None) -> bool:
    """Whether it was extracted on request, though a program ran it."""
    return bool(index.column("SELECT 1 FROM taken_in WHERE session = ?", session))


def sources_at(index: Index, file: str | None) -> list[str]:
    return index.column("SELECT source FROM source_files WHERE file = ?", file)


def lasting_atoms_read_from(
    index: Index, names: Iterable[str], projects: Iterable[str]
) -> list[tuple[int, str]]:
    """The number and `raw` of each from a file of such a name, unless somebody corrected it."""
    return index.rows(
        "SELECT DISTINCT number, json_extract(written, '$.raw') FROM json_each(?) AS name "
        "CROSS JOIN source_files ON substr(file, -1 - length(name.value)) = '/' || name.value "
        "CROSS JOIN turns USING (source) CROSS JOIN atoms ON turn = turns.key "
        f"WHERE status = 'OPEN' AND state != 'ELEVATED' AND +atoms.project {AMONG} AND "
        "(json_extract(written, '$.supersedes') IS NULL OR json_extract(written, '$.by') = ?)",
        *(among(names), among(projects), Actor.ENGINE),
    )


def sources_with_files(index: Index, sources: Iterable[str]) -> set[str]:
    sql = f"SELECT source FROM source_files WHERE source {AMONG}"
    return set(index.column(sql, among(sources)))


def files_of_projects(index: Index, names: Iterable[str]) -> list[str | None]:
    """Those that were extracted or archived for them."""
    return index.column(
        f"SELECT file FROM source_files JOIN turns USING (source) WHERE project {AMONG} "
        f"UNION SELECT file FROM segments WHERE project {AMONG}",
        *[among(names)] * 2,
    )


def chat_files(index: Index) -> list[tuple[str, str, str | None]]:
    """The file, session and project of each conversation that was extracted or archived."""
    return index.rows(
        "SELECT file, source, project FROM source_files JOIN turns USING (source) "
        "WHERE message IS NOT NULL "
        "UNION SELECT file, session, project FROM segments WHERE file IS NOT NULL"
    )


def project_roots(index: Index) -> list[tuple[str, str]]:
    """Each folder in which a repository was found, and its project."""
    return index.rows("SELECT root, project FROM project_roots")


def finished_files(index: Index, purpose: str) -> dict[str, str]:
    """Each file that was read to its end on this machine, with the stamp that it had then."""
    rows = index.rows("SELECT path, stamp FROM finished_files WHERE purpose = ?", purpose)
    return {os.fsdecode(path): stamp for path, stamp in rows}


def mark_finished(index: Index, purpose: str, stamps: dict[str, str]) -> None:
    def write(db: Connection) -> None:
        rows = [(purpose, os.fsencode(path), stamp) for path, stamp in stamps.items()]
        with transaction(db):
            db.executemany("INSERT OR REPLACE INTO finished_files VALUES (?, ?, ?)", rows)

    if stamps:
        index.using(write)
