"""Ranks atoms, in a time that hardly grows with their number.

Every atom that holds one of the query's rarer terms is scored. Of the atoms that hold only common
terms, those that hold most of them are looked up, shortest first.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from sqlite3 import Connection

from registry.index.atoms import TEXT, atom_in
from registry.index.database import AMONG, Index, among
from registry.index.search_tables import LONGEST, NUMBER_BITS, NUMBER_MASK, label
from registry.records.ids import atom_id
from registry.records.vocabulary import State, Status
from registry.search.excerpts import excerpt, matches_in
from registry.search.hits import Found, Hit, Key, Kind, Reach
from registry.search.scoring import Weights, brevity
from registry.text.search_terms import search_terms
from registry.text.terms import term_set

_STANDS = f"status != '{Status.RETRACTED}' AND instr(status, '{Status.SUPERSEDED}') != 1"

_READ_IN_FULL = 6000  # how many rows the rarer terms may have between them
_MOST_COMMON_TERMS = 6  # how many are asked for one by one
_SHORTLIST = 40


class Atoms:
    def __init__(self, db: Connection, reach: Reach, terms: Iterable[str]) -> None:
        self._db = db
        self._status = "1" if reach.everything else _STANDS
        self._facets = _facets(reach)
        count, length = db.execute("SELECT total(count), total(length) FROM atom_totals").fetchone()
        self.size = int(count)
        self._mean_length = length / count if length else 1.0
        sql = f"SELECT term, doc FROM atom_vocabulary WHERE term {AMONG}"
        self.holding: dict[str, int] = dict(db.execute(sql, (among(terms),)))

    def best(self, weights: Weights, limit: int) -> list[Found]:
        terms = sorted(self.holding, key=lambda term: (self.holding[term], term))
        rows = accumulate(self.holding[term] for term in terms)
        count = sum(total <= _READ_IN_FULL for total in rows)
        rare, common = terms[:count], terms[count:]
        wanted = max(limit, _SHORTLIST)
        shortlist = {
            *self._by_rare(rare, common, weights, wanted),
            *self._by_common(common, wanted),
        }

        sql = f"SELECT rowid, terms FROM atom_terms WHERE rowid {AMONG}"
        scores = {
            row & NUMBER_MASK: self._brevity(row)
            * sum(weights[term] for term in sorted(weights.keys() & held.split(" ")))
            for row, held in self._db.execute(sql, (among(shortlist),))
        }
        numbers = sorted(scores, key=lambda number: (-scores[number], -number))[:limit]
        sql = f"SELECT number, {TEXT} FROM atoms WHERE number {AMONG}"
        texts = dict(self._db.execute(sql, (among(numbers),)))
        return [Found(Key(Kind.ATOM, str(n)), scores[n], texts[n]) for n in numbers]

    def _by_rare(
        self, rare: list[str], common: list[str], weights: Weights, wanted: int
    ) -> list[int]:
        if not rare:
            return []
        held: defaultdict[int, float] = defaultdict(float)
        for term in (*rare, *common[:_MOST_COMMON_TERMS]):
            match = _match([term], *([rare] if term in common else []), *self._facets)
            sql = "SELECT json_group_array(rowid) FROM atom_terms(?)"
            for row in json.loads(self._db.execute(sql, (match,)).fetchone()[0]):
                held[row] += weights[term]
        ranked = sorted(held, key=lambda row: (held[row] * self._brevity(row), row), reverse=True)
        return self._standing("json_each(?)", "value", among(ranked), wanted)

    def _by_common(self, common: list[str], wanted: int) -> set[int]:
        """Ask for all of the terms, then for fewer and fewer, until enough atoms have answered."""
        found: set[int] = set()
        for terms in _fewer_and_fewer(common):
            match = _match(*([term] for term in terms), *self._facets)
            found.update(self._standing("atom_terms(?)", "found.rowid", match, wanted))
            if len(found) >= wanted:
                break
        return found

    def _standing(self, source: str, row: str, argument: str, limit: int) -> list[int]:
        """The first of a source's rows whose atoms may be shown."""
        sql = (
            f"SELECT {row} FROM {source} AS found CROSS JOIN atoms "
            f"ON number = {row} & {NUMBER_MASK} WHERE {self._status} LIMIT ?"
        )
        return [row for (row,) in self._db.execute(sql, (argument, limit))]

    def _brevity(self, row: int) -> float:
        return brevity((row >> NUMBER_BITS) / self._mean_length)


def atom_texts_in(index: Index, reach: Reach) -> list[tuple[int, str]]:
    """The number and text, with any answer, of each atom that is covered, the latest first."""
    where, values = "1" if reach.everything else _STANDS, []
    if facets := _facets(reach):
        where += f" AND number IN (SELECT rowid & {NUMBER_MASK} FROM atom_terms(?))"
        values.append(_match(*facets))
    sql = (
        f"SELECT number, {TEXT} || coalesce(' ' || answer, '') "
        f"FROM atoms LEFT JOIN decisions USING (number) WHERE {where} ORDER BY number DESC"
    )
    return index.rows(sql, *values)


def texts_worded_like(index: Index, text: str) -> list[tuple[int, str]]:
    """The atoms that hold over half of a text's terms, and are at most twice as long."""
    queries = [_match([term]) for term in term_set(text)]
    holders = (
        f"SELECT found.rowid & {NUMBER_MASK} FROM json_each(?) CROSS JOIN atom_terms(value) "
        "AS found WHERE found.rowid < ? GROUP BY found.rowid HAVING 2 * count(*) > ?"
    )
    too_long = min(2 * len(search_terms(text)) + 1, LONGEST) << NUMBER_BITS
    sql = f"SELECT number, {TEXT} FROM atoms WHERE number IN ({holders}) AND {_STANDS}"
    return index.rows(
        f"{sql} AND state != '{State.ELEVATED}'", among(queries), too_long, len(queries)
    )


def atom_hit(db: Connection, number: int, hit: Hit, weights: Weights) -> Hit:
    """With the atom's own fields. However long a decision is, both of its halves are shown."""
    atom = atom_in(db, number)
    assert atom, "a hit comes from this index"
    if atom.answer:
        question, _ = excerpt(atom.text, weights)
        text = atom.answered(question, lambda answer: excerpt(answer, weights)[0])
        hit = replace(hit, text=text, matches=matches_in(text, weights))
    hit = replace(hit, replaces=atom.replaces, replaced_by=atom.replaced_by)
    return replace(
        hit, ref=atom_id(number), status=atom.status, day=atom.captured, paths=atom.paths
    )


def _match(*groups: list[str]) -> str:
    """An FTS5 query for a term of each group. This is the one place where terms are quoted."""
    quoted = (['"' + term.replace('"', '""') + '"' for term in group] for group in groups)
    return " AND ".join(f"({' OR '.join(group)})" for group in quoted)


def _fewer_and_fewer(terms: list[str]) -> Iterator[list[str]]:
    """All, then runs of neighbours in a ring: every way to leave out one, and a few for more."""
    if terms:
        yield terms
    ring = terms[:_MOST_COMMON_TERMS]
    for length in range(min(len(terms) - 1, len(ring)), 0, -1):
        for start in range(len(ring) if length < len(ring) else 1):
            yield (ring + ring)[start : start + length]


def _facets(reach: Reach) -> list[list[str]]:
    facets = [[label("session", reach.session)]] if reach.session else []
    if reach.projects:
        facets.append([label("project", name) for name in reach.projects])
    return facets
