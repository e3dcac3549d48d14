"""Gives each atom of a chat its chance of lasting, whichever version extracted it."""

import json
from collections import defaultdict
from sqlite3 import Connection
from typing import Any

from registry.index.database import AMONG, among
from registry.records.ids import atom_number
from registry.records.run import Run
from registry.records.turn import Span
from registry.records.vocabulary import OFFLINE, State

_ATOMS_OF_TURNS = (
    "SELECT turn, number, run, class, state, weight, julianday(captured), "
    "json_extract(written, '$.provenance.span', '$.raw', '$.confidence') "
    f"FROM atoms WHERE turn {AMONG} ORDER BY number"
)


def weigh_pieces(db: Connection, runs: list[str]) -> None:
    """The pieces of these splits are told before a review only if their whole was."""
    if not runs:
        return
    sql = f"SELECT number, json_extract(written, '$.links[0]') FROM atoms WHERE run {AMONG}"
    db.executemany(
        "UPDATE atoms SET told = (SELECT total(told) FROM atoms WHERE number = ?) "
        "WHERE number = ? AND weight > 0",
        [(atom_number(whole), n) for n, whole in sorted(db.execute(sql, (among(runs),))) if whole],
    )


def weigh(db: Connection, run: Run) -> None:
    guessed = run.engine == OFFLINE
    chats = {t.key: t for t in run.turns if t.place.message or (guessed and not t.place.lines)}
    if not chats:
        return
    from registry.lasting.chance import ABOUT_THE_PRODUCT, PLAIN, Clause, outlooks
    from registry.text.lasting import says_it_lasts

    rows_of: dict[str, list[Any]] = defaultdict(list)
    for turn, *row in db.execute(_ATOMS_OF_TURNS, (among(chats),)):
        rows_of[turn].append(row)
    weighed = []
    for turn, rows in rows_of.items():
        # A second reading mints only what changed. What came after it is no part of it.
        last = max((number for number, made_by, *_ in rows if made_by == run.id), default=0)
        clauses = {}
        own: dict[Span, list[tuple[int, float, float]]] = defaultdict(list)
        for number, made_by, kind, state, weight, day, fields in rows:
            if number <= last:
                span, raw, confidence = json.loads(fields)
                span = Span(*span)
                clauses[span] = Clause(span, raw, kind, confidence, state != State.RAW)
                own[span] += [(number, weight, day or 0)] * (made_by == run.id)
        ordered = sorted(clauses.values())
        dropped = ((fragment.span, fragment.text) for fragment in chats[turn].dropped)
        for clause, outlook in zip(ordered, outlooks(ordered, dropped), strict=True):
            # A model or an agent that says that words last is believed, unless they belie it.
            fits = outlook.chance and outlook.features["words"] >= ABOUT_THE_PRODUCT
            is_believed = not guessed and (fits or says_it_lasts(clause.raw))
            for number, weight, day in own[clause.span]:
                # A day's number is above all weights: plain words come first, and the latest.
                told = day if weight and outlook.chance == PLAIN else weight * bool(is_believed)
                weighed.append((guessed, outlook.chance, told, number))
    db.executemany("UPDATE atoms SET guessed = ?, chance = ?, told = ? WHERE number = ?", weighed)
