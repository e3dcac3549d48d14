"""Queries on runs, and on the atoms that kinds of run made."""

from collections.abc import Iterable

from registry.index.database import AMONG, Index, among
from registry.records.vocabulary import QUOTING_DECISIONS


def runs_starting(index: Index, digits: str) -> list[str]:
    """Two at most."""
    return index.column("SELECT id FROM runs WHERE instr(id, ?) = 1 LIMIT 2", digits)


def runs_in_order(index: Index) -> list[tuple[str, str]]:
    """Each ID and time, the oldest first. Their atoms' numbers order the runs of one second."""
    return index.rows(
        "SELECT id, at FROM runs "
        "LEFT JOIN (SELECT run, max(number) AS last FROM atoms GROUP BY run) ON run = id "
        "ORDER BY at, last NULLS LAST"
    )


def days_decided(index: Index, numbers: Iterable[int]) -> dict[int, str]:
    """The day on which each of these was typed, corrected or elevated, if it was."""
    return dict(
        index.rows(
            "SELECT number, substr(at, 1, 10) FROM atoms JOIN runs ON run = id "
            f"WHERE number {AMONG} AND engine IN ('add', 'supersede', 'elevate')",
            among(numbers),
        )
    )


def times_minted(index: Index, numbers: Iterable[int]) -> dict[int, str]:
    sql = f"SELECT number, at FROM atoms JOIN runs ON run = id WHERE number {AMONG}"
    return dict(index.rows(sql, among(numbers)))


def confirmed_or_edited(index: Index, numbers: Iterable[int]) -> list[int]:
    return index.column(
        f"SELECT number FROM atoms JOIN runs ON run = id WHERE number {AMONG} "
        f"AND (confirmed OR engine {AMONG})",
        among(numbers),
        among(["supersede", "elevate", *QUOTING_DECISIONS]),
    )


def engines_of(index: Index, runs: Iterable[str]) -> set[str]:
    return set(index.column(f"SELECT engine FROM runs WHERE id {AMONG}", among(runs)))


def origins_by_engine(index: Index, engine: str) -> list[tuple[str | None, int]]:
    """What each of its atoms was called where it came from, and its number here."""
    return index.rows(
        "SELECT json_extract(written, '$.origin'), number FROM atoms "
        "WHERE run IN (SELECT id FROM runs WHERE engine = ?) ORDER BY number",
        engine,
    )
