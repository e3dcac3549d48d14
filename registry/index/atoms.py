"""Queries on atoms. Those that give whole atoms give them as they are now, by number."""

import json
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date
from sqlite3 import Connection
from typing import Any, NamedTuple

from registry.index.database import AMONG, Index, among
from registry.index.events import DECISIONS, merged_names
from registry.records.atom import Atom, line_of, with_paths
from registry.records.vocabulary import RULE_CLASSES

TEXT = "json_extract(written, '$.text')"
_PATHS = "coalesce(json_extract(written, '$.paths'), '[]')"
_CURRENT = "coalesce(folded, written)"
_LIVE = "status = 'OPEN' AND (confirmed OR scope = 'standing' OR captured >= ?)"
_DECIDED = "number IN (SELECT number FROM decisions)"
_LATEST_DECIDED = "ORDER BY at DESC, seq DESC, number DESC LIMIT ?"
_LASTING = (
    "FROM atoms WHERE status = 'OPEN' AND (confirmed OR scope = 'standing') "
    f"AND NOT overruled AND project {AMONG} AND number NOT {AMONG}"
)
_ELEVATED = "state = 'ELEVATED'"
_NOT_WITHDRAWN = "status NOT GLOB 'SUPERSEDED*' AND status != 'RETRACTED'"
_GUESSABLE = f"class = 'directive' OR guessed AND class {AMONG}"
_MOST_ROWS = 1 << 62


class Filter(NamedTuple):
    """What an atom must be. A field that is None asks nothing."""

    live_since: date | None = None  # open, and unless it lasts, said on this day or later
    kind: str | None = None
    state: str | None = None
    status: str | None = None
    scope: str | None = None
    run: str | None = None
    projects: Collection[str] | None = None
    tag: str | None = None
    or_decided: bool = False  # a decision counts as live

    def sql(self) -> tuple[str, list[object]]:
        live = f"({_LIVE} OR {_DECIDED})" if self.or_decided else _LIVE
        tests = {
            live: self.live_since and self.live_since.isoformat(),
            "class = ?": self.kind,
            "state = ?": self.state,
            "instr(status, ?) = 1": self.status,
            "scope = ?": self.scope,
            "run = ?": self.run,
            f"project {AMONG}": None if self.projects is None else among(self.projects),
            f"lower(?) IN (SELECT lower(value) FROM json_each({_CURRENT}, '$.tags'))": self.tag,
        }
        asked = {test: value for test, value in tests.items() if value}
        return " AND ".join(["1", *asked]), list(asked.values())


def atoms_matching(index: Index, wanted: Filter, limit: int | None = None) -> list[Atom]:
    where, values = wanted.sql()
    return _atoms(index, where, *values, limit=limit)


def numbers_matching(index: Index, wanted: Filter) -> set[int]:
    where, values = wanted.sql()
    return set(index.column(f"SELECT number FROM atoms WHERE {where}", *values))


def count_matching(index: Index, wanted: Filter) -> int:
    where, values = wanted.sql()
    return int(index.column(f"SELECT count(*) FROM atoms WHERE {where}", *values)[0])


def decisions_matching(index: Index, wanted: Filter, limit: int) -> list[Atom]:
    """The latest to be decided first."""
    where, values = wanted.sql()
    matches = f"EXISTS (SELECT 1 FROM atoms WHERE number = decisions.number AND {where})"
    sql = f"SELECT number FROM decisions WHERE {matches} {_LATEST_DECIDED}"
    return _in_order(index, index.column(sql, *values, limit))


def decisions_in(index: Index, projects: Collection[str], limit: int) -> tuple[list[Atom], int]:
    """The latest to be decided first, and how many there are in all. It reads no other atom."""
    ours = f"FROM decisions WHERE project {AMONG}"
    numbers = index.column(f"SELECT number {ours} {_LATEST_DECIDED}", among(projects), limit)
    return _in_order(index, numbers), index.column(f"SELECT count(*) {ours}", among(projects))[0]


def atoms_numbered(index: Index, numbers: Iterable[int]) -> list[Atom]:
    """Those that exist."""
    return _atoms(index, f"number {AMONG}", among(numbers))


def atoms_of_turns(index: Index, keys: Iterable[str]) -> list[Atom]:
    return _atoms(index, f"turn {AMONG}", among(keys))


def atoms_beside(index: Index, numbers: Iterable[int]) -> list[Atom]:
    """These and all others of their turns, which include every predecessor and successor."""
    return _atoms(index, f"turn IN (SELECT turn FROM atoms WHERE number {AMONG})", among(numbers))


def atoms_standing_for(index: Index, numbers: Collection[int]) -> list[Atom]:
    """In the order given: each atom, or the last that took its place."""
    kin = {atom.minted: atom for atom in atoms_beside(index, numbers)}
    return [line_of(kin, number)[-1] for number in numbers if number in kin]


def atom_in(db: Connection, number: int | None) -> Atom | None:
    """For work that already holds the connection."""
    row = db.execute(f"SELECT {_CURRENT} FROM atoms WHERE number = ?", (number,)).fetchone()
    return Atom.from_json(json.loads(row[0])) if row else None


def atoms_beside_superseded(index: Index, numbers: Iterable[int]) -> list[Atom]:
    turns = f"SELECT turn FROM atoms WHERE number {AMONG} AND status LIKE 'SUPERSEDED%'"
    return _atoms(index, f"turn IN ({turns})", among(numbers))


def atoms_of_turns_corrected_twice(index: Index) -> list[Atom]:
    turns = "SELECT turn FROM atoms WHERE status LIKE 'SUPERSEDED%' GROUP BY turn"
    return _atoms(index, f"turn IN ({turns} HAVING count(*) > 1)")


def ever_elevated(index: Index) -> list[Atom]:
    return _atoms(index, _ELEVATED)


def elevated_rules(index: Index) -> list[Atom]:
    """Those that stand."""
    return _atoms(index, "state = 'ELEVATED' AND status = 'OPEN'")


def retracted_rules(index: Index) -> list[Atom]:
    return _atoms(index, "state = 'ELEVATED' AND status = 'RETRACTED'")


def stated_rules(index: Index) -> list[int]:
    """The open laws, values and constraints that are more than an offline guess in a chat.

    A guess is more once an event names it. With them come the standing atoms that are RAW.
    """
    kinds = f"(class {AMONG} OR (state = 'RAW' AND scope = 'standing'))"
    is_rule = f"status = 'OPEN' AND NOT overruled AND {kinds}"
    return index.column(
        f"SELECT number FROM atoms INDEXED BY atoms_stated WHERE NOT guessed AND {is_rule} UNION "
        f"SELECT number FROM event_atoms CROSS JOIN atoms USING (number) WHERE {is_rule}",
        *[among(RULE_CLASSES)] * 2,
    )


def likeliest(
    index: Index, projects: Collection[str] | None, least: float, limit: int | None
) -> dict[int, float]:
    """The chances of the guessed rules, and of all directives, that are open or were done.

    A guess that is stored as standing need not reach the `least`.
    """
    kinds = f"(class = 'directive' AND status = 'DONE' OR status = 'OPEN' AND ({_GUESSABLE}))"
    rows = index.rows(
        f"SELECT number, chance FROM atoms WHERE chance > 0 AND NOT overruled "
        "AND (chance >= ? OR guessed AND scope = 'standing') "
        f"AND {kinds} AND (? OR project {AMONG}) ORDER BY chance DESC, number DESC LIMIT ?",
        *(least, among(RULE_CLASSES), projects is None, among(projects or ()), limit or -1),
    )
    return dict(rows)


def confirmed_rules(index: Index) -> list[Atom]:
    lasting = "status = 'OPEN' AND (confirmed OR scope = 'standing')"  # as the SQL index has it
    return _atoms(index, f"{lasting} AND confirmed AND class {AMONG}", among(RULE_CLASSES))


def rejected_rules(index: Index, limit: int) -> list[Atom]:
    """The latest that somebody retracted."""
    retracted = f"SELECT number {DECISIONS} AND kind = 'retract' ORDER BY seq DESC LIMIT ?"
    condition = f"number IN ({retracted}) AND status = 'RETRACTED' AND class {AMONG}"
    return _atoms(index, condition, limit, among(RULE_CLASSES))


def numbers_in_projects(index: Index, numbers: Iterable[int], names: Iterable[str]) -> set[int]:
    """Those of some atoms whose turn has an atom, such as a successor, in one of the projects."""
    return set(
        index.column(
            f"SELECT number FROM atoms AS own WHERE number {AMONG} AND EXISTS "
            f"(SELECT 1 FROM atoms WHERE turn = own.turn AND +project {AMONG})",
            among(numbers),
            among(names),
        )
    )


def atoms_not_withdrawn(index: Index) -> list[Atom]:
    return _atoms(index, _NOT_WITHDRAWN)


def atoms_as_written(index: Index, turns: Iterable[str]) -> list[Atom]:
    """With no event folded in, the latest first."""
    sql = f"SELECT written FROM atoms WHERE turn {AMONG} ORDER BY number DESC"
    return [Atom.from_json(json.loads(record)) for record in index.column(sql, among(turns))]


def texts_of(index: Index, numbers: Iterable[int]) -> dict[int, str]:
    sql = f"SELECT number, {TEXT} FROM atoms WHERE number {AMONG}"
    return dict(index.rows(sql, among(numbers)))


def latest_said(
    index: Index, projects: Collection[str] | None, limit: int
) -> list[tuple[int, str]]:
    """The number and text of the atoms that were said last, less the withdrawn."""
    latest = (
        f"SELECT number FROM atoms WHERE {_NOT_WITHDRAWN} AND NOT {_ELEVATED} "
        f"AND (? OR project {AMONG}) ORDER BY captured DESC, number DESC LIMIT ?"
    )
    sql = f"SELECT number, {TEXT} FROM atoms WHERE number IN ({latest})"
    return index.rows(sql, projects is None, among(projects or ()), limit)


def days_said(index: Index, numbers: Iterable[int]) -> list[str]:
    return index.column(f"SELECT captured FROM atoms WHERE number {AMONG}", among(numbers))


def unconfirmed_among(index: Index, numbers: Iterable[int]) -> set[int]:
    sql = f"SELECT number FROM atoms WHERE number {AMONG} AND NOT confirmed"
    return set(index.column(sql, among(numbers)))


def uncorrected_of_run(index: Index, run: str) -> list[int]:
    sql = "SELECT number FROM atoms WHERE run = ? AND status NOT GLOB 'SUPERSEDED*'"
    return index.column(sql, run)


def latest_with_term_pairs(index: Index, pairs: Iterable[int]) -> dict[int, tuple[int, str]]:
    """For each pair, the number and text of the latest atom to hold it, if that is open."""
    rows = index.rows(
        f"SELECT pair, number, {TEXT} FROM term_pairs JOIN atoms USING (number) "
        f"WHERE pair {AMONG} AND status = 'OPEN'",
        among(pairs),
    )
    return {pair: (number, text) for pair, number, text in rows}


def weightiest_confirmed(
    index: Index, projects: Iterable[str], but: Iterable[int], limit: int
) -> list[tuple[int, str, str]]:
    """The number, class and text, with its paths, of the open atoms that are confirmed."""
    order = "ORDER BY weight DESC, number DESC"
    rows = index.rows(
        f"SELECT number, class, {TEXT}, {_PATHS} FROM "
        f"(SELECT number {_LASTING} AND confirmed = 1 {order} LIMIT ?) "
        f"JOIN atoms USING (number) {order}",
        *(among(projects), among(but), min(limit, _MOST_ROWS)),
    )
    return [(n, kind, with_paths(text, json.loads(paths))) for n, kind, text, paths in rows]


def plainest_unreviewed(
    index: Index, projects: Iterable[str], but: Iterable[int], limit: int
) -> list[Atom]:
    """The standing atoms that may be told before a review, the best first."""
    sql = f"SELECT number {_LASTING} AND confirmed = 0 AND told > 0 ORDER BY told DESC, number DESC"
    return _in_order(index, index.column(f"{sql} LIMIT ?", among(projects), among(but), limit))


def latest_unreviewed(
    index: Index, projects: Iterable[str], but: Iterable[int], limit: int
) -> list[Atom]:
    """The standing atoms that were stored last."""
    latest = f"SELECT number {_LASTING} AND confirmed = 0 ORDER BY number DESC LIMIT ?"
    return _atoms(index, f"number IN ({latest})", among(projects), among(but), limit)


def count_lasting(index: Index, projects: Iterable[str], but: Iterable[int]) -> int:
    return int(index.column(f"SELECT count(*) {_LASTING}", among(projects), among(but))[0])


def totals_by_project(index: Index) -> list[tuple[str | None, int, str]]:
    """Each name as it was stored, how many atoms have it, and the last day that one was said."""
    return index.rows("SELECT project, count(*), max(captured) FROM atoms GROUP BY 1")


def last_chat_days(index: Index) -> list[tuple[str | None, str]]:
    """Each name as it was stored, and the last day of a conversation there."""
    chats = "SELECT key FROM turns WHERE message"
    sql = f"SELECT project, max(captured) FROM atoms WHERE turn IN ({chats}) GROUP BY 1"
    return index.rows(sql)


def runs_and_turns_of_all(index: Index) -> list[tuple[int, str, str]]:
    return index.rows("SELECT number, run, turn FROM atoms ORDER BY number")


def written_fields(index: Index, numbers: Iterable[int], keys: Iterable[str]) -> list[Any]:
    """A row of these keys of its frontmatter for each atom."""
    columns = ", ".join(f"json_extract(written, '$.{key}')" for key in keys)
    sql = f"SELECT {columns} FROM atoms WHERE number {AMONG} ORDER BY number"
    return index.rows(sql, among(numbers))


def _in_order(index: Index, numbers: list[int]) -> list[Atom]:
    return sorted(atoms_numbered(index, numbers), key=lambda atom: numbers.index(atom.minted))


def _atoms(index: Index, condition: str, *values: object, limit: int | None = None) -> list[Atom]:
    sql = f"SELECT {_CURRENT} FROM atoms WHERE {condition} ORDER BY number LIMIT ?"
    values = (*values, -1 if limit is None else min(limit, _MOST_ROWS))
    atoms = index.using(
        lambda db: [Atom.from_json(json.loads(record)) for (record,) in db.execute(sql, values)]
    )
    renamed = merged_names(index)
    return [
        replace(atom, project=renamed[atom.project]) if atom.project in renamed else atom
        for atom in atoms
    ]
