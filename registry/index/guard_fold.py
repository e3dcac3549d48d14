"""Derives the guards that stand. Only what a person did starts, moves, rewords or ends one.

An agent's correction of a guarded rule is refused, but may come from a clone that had not yet heard
of the guard. The guard then names the atom that stands, and keeps the person's words and project.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from sqlite3 import Connection
from typing import NamedTuple

from registry.index.atoms import atom_in
from registry.index.database import AMONG, among
from registry.index.events import names_after
from registry.index.fold import in_effect
from registry.records.atom import Atom
from registry.records.event import Event, EventKind
from registry.records.ids import atom_number
from registry.records.vocabulary import SPLIT, Actor
from registry.text.terms import closest


class _Rule(NamedTuple):
    line: list[int]  # the atom that stands comes last
    text: str
    project: str


def fold_guards(db: Connection) -> None:
    db.execute("DELETE FROM guards")
    if not db.execute("SELECT 1 FROM events WHERE kind = ?", (EventKind.GUARD,)).fetchone():
        return
    past = _Past(db)
    removed = {name for event in past.of(EventKind.UNGUARD) for name in event.details["events"]}
    renamed = names_after(past.of(EventKind.MERGE_PROJECTS))
    for event in past.of(EventKind.GUARD):
        if event.id not in removed and (rule := past.rule_of(event)):
            db.execute(
                "INSERT INTO guards VALUES (?, ?, ?, ?, ?, ?)",
                (
                    *(event.id, json.dumps(event.details["pattern"]), event.details["action"]),
                    *(among(rule.line), rule.text, renamed.get(rule.project, rule.project)),
                ),
            )


class _Past:
    """What people did, and what became of the atoms that they guarded."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        kinds = EventKind.GUARD, EventKind.UNGUARD, EventKind.MERGE_PROJECTS, EventKind.UNDO
        self._events = in_effect(self._by_a_person(f"events WHERE kind {AMONG}", among(kinds)))
        undoings = [event.details for event in self.of(EventKind.UNDO)]
        self._undone = {atom_number(name) for undo in undoings for name in undo["minted"]}
        self._taken_back = {name for undo in undoings for name in undo["events"]}
        self._raised_on: dict[int, list[int]] = defaultdict(list)
        for number, evidence in db.execute(
            "SELECT number, value FROM atoms, json_each(written, '$.evidence') "
            "WHERE state = 'ELEVATED'"
        ):
            self._raised_on[atom_number(evidence)].append(number)

    def of(self, kind: EventKind) -> list[Event]:
        return [event for event in self._events if event.kind == kind]

    def rule_of(self, guard: Event) -> _Rule | None:
        """None if a person has closed its rule, or if that binds no known project."""
        if not (named := self._atom(next(iter(guard.atoms), None))):
            return None
        origin = _chain(named, self._source_if_undone)[-1]
        line = _chain(
            origin,
            lambda a: self._raised_to(a, guard) or self._heir(a) or self._piece_for(a, guard),
        )
        chosen = max(at for at, atom in enumerate(line) if not at or _is_a_persons_choice(atom))
        words, project = line[chosen].told, line[chosen].project
        if not project or self._closing(line[chosen:]):
            return None
        return _Rule([atom.minted for atom in line], words, project)

    def _source_if_undone(self, atom: Atom) -> Atom | None:
        """What a correction, an elevation or a piece was made from, if that was taken back."""
        if atom.number not in self._undone:
            return None
        source = atom.supersedes or next(iter(atom.evidence), None)
        wholes = (whole for whole in map(self._atom, atom.links) if whole and _holds(whole, atom))
        return self._atom(source) or next(wholes, None)

    def _piece_for(self, atom: Atom, guard: Event) -> Atom | None:
        """Of a rule that was split, the piece that speaks of the guard's command or path."""
        pieces = [piece for piece in map(self._atom, atom.pieces) if piece]
        pattern = guard.details["pattern"]
        words = pattern.get("command") or pattern.get("path", "")
        return pieces[closest(words, [piece.text for piece in pieces])] if pieces else None

    def _heir(self, atom: Atom) -> Atom | None:
        return self._atom(atom.superseded_by)

    def _raised_to(self, atom: Atom, guard: Event) -> Atom | None:
        """The rule that a person elevated it to, unless that was retracted before the guard."""
        names = self._with_duplicates([atom])
        numbers = {number for name in names for number in self._raised_on[name]}
        numbers.update(event.atoms[0] for event in self._naming(names, EventKind.EVIDENCE))
        ended = None
        for rule in map(self._atom, sorted(numbers.difference(names, self._undone))):
            if rule and _is_a_persons_choice(rule):
                if not (closing := self._closing(_chain(rule, self._heir))):
                    return rule
                ended = rule if closing.order > guard.order else ended
        return ended

    def _closing(self, line: list[Atom]) -> Event | None:
        kinds = EventKind.RESOLVE, EventKind.RETRACT, EventKind.REOPEN
        events = self._naming(self._with_duplicates(line), *kinds)
        events = [event for event in events if not _is_a_split(event)]
        return events[-1] if events and events[-1].kind != EventKind.REOPEN else None

    def _with_duplicates(self, atoms: list[Atom]) -> list[int]:
        sql = "SELECT number FROM atoms WHERE turn = ? AND status = 'SUPERSEDED-BY:' || ?"
        originals = (atom for atom in atoms if not atom.supersedes)
        folded = (n for atom in originals for (n,) in self._db.execute(sql, (atom.turn, atom.id)))
        return [*(atom.minted for atom in atoms), *folded]

    def _atom(self, number: int | None) -> Atom | None:
        return atom_in(self._db, number)

    def _naming(self, numbers: list[int], *kinds: EventKind) -> list[Event]:
        source = f"event_atoms CROSS JOIN events ON event = id WHERE number {AMONG}"
        events = self._by_a_person(source, among(numbers))
        return [e for e in events if e.kind in kinds and e.id not in self._taken_back]

    def _by_a_person(self, source: str, *values: str) -> list[Event]:
        rows = self._db.execute(f"SELECT record FROM {source} ORDER BY seq, id", values)
        events = (Event.from_json(json.loads(record)) for (record,) in rows)
        return [event for event in events if event.by == Actor.PERSON]


def _is_a_persons_choice(atom: Atom) -> bool:
    """Of an atom that took another's place. A duplicate is confirmed unseen, with its twin."""
    if atom.supersedes or atom.evidence:
        return atom.by == Actor.PERSON or atom.confirmed
    return bool(atom.replaces) and atom.confirmed


def _is_a_split(event: Event) -> bool:
    return "replaced_by" in event.details and event.details.get("note") == SPLIT


def _holds(whole: Atom, piece: Atom) -> bool:
    return whole.turn == piece.turn and whole.span.holds(piece.span)


def _chain(atom: Atom | None, following: Callable[[Atom], Atom | None]) -> list[Atom]:
    """It ends even where damaged records go round in a circle."""
    chain: list[Atom] = []
    while atom and atom not in chain:
        chain.append(atom)
        atom = following(atom)
    return chain
