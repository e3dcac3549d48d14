"""When words were said, and when a person or an agent stood by them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from registry.index.atoms import atoms_beside
from registry.index.database import Index
from registry.index.events import events_of_kind, undone_atoms
from registry.index.runs import times_minted
from registry.index.turns import times_said
from registry.records.atom import Atom, line_of
from registry.records.event import EventKind
from registry.records.vocabulary import Actor, State


class Act(StrEnum):
    ELEVATED = "elevated"
    CONFIRMED = "confirmed"
    WRITTEN = "written"


class Moment(NamedTuple):
    at: str  # in UTC; a day alone sorts as its start
    number: int = 0  # of an atom that was minted then, which orders the moments of one second


class Adoption(NamedTuple):
    moment: Moment
    act: Act
    grounds: frozenset[str] = frozenset()  # the turns that it rested on, whatever their clocks say

    @property
    def day(self) -> str:
        return self.moment.at[:10]


class Clock:
    def __init__(self, index: Index, atoms: Sequence[Atom]) -> None:
        numbers = {number for atom in atoms for number in (atom.minted, *atom.evidence)}
        self._kin = {atom.minted: atom for atom in atoms_beside(index, numbers)}
        self._minted = times_minted(index, self._kin)
        self._said = times_said(index, {atom.turn for atom in atoms})
        self._first = {atom.turn: atom.minted for atom in reversed(self._kin.values())}
        self._forms: dict[int, list[Atom]] = defaultdict(list)
        for number in self._kin.keys() - undone_atoms(index):
            self._forms[line_of(self._kin, number)[-1].minted].append(self._kin[number])
        self._confirmed: dict[int, list[Moment]] = defaultdict(list)
        for event in events_of_kind(index, EventKind.CONFIRM):
            for number in event.atoms if event.by == Actor.PERSON else ():
                self._confirmed[number].append(Moment(event.at, max(event.atoms)))

    def said(self, atom: Atom) -> Moment:
        """Without a time from their source, words stored on their own day date from then."""
        first = self._first[atom.turn]
        stored = self._minted.get(first, "")
        guess = stored if _local_day(stored) == atom.captured else atom.captured
        return Moment(self._said.get(atom.turn, guess), first)

    def is_after(self, atom: Atom, adoption: Adoption) -> bool:
        return atom.turn not in adoption.grounds and self.said(atom) > adoption.moment

    def decisions(self, atoms: Iterable[Atom]) -> Iterator[Adoption]:
        """Each time that one of these was elevated or confirmed, also in an earlier wording."""
        for form in (form for atom in atoms for form in self._forms[atom.minted]):
            moments = self._confirmed[form.minted]
            act = Act.ELEVATED if form.state == State.ELEVATED else Act.CONFIRMED
            minted = self._minted.get(form.minted)
            if minted and (act == Act.ELEVATED or (form.confirmed and form.by == Actor.PERSON)):
                moments = [Moment(minted, form.minted), *moments]
            evidence = (self._kin[n] for n in form.evidence if n < form.minted and n in self._kin)
            grounds = frozenset(atom.turn for atom in (form, *evidence))
            yield from (Adoption(moment, act, grounds) for moment in moments)


def _local_day(at: str) -> str:
    """As `captured` has it for words that came with no date."""
    try:
        return datetime.fromisoformat(at).astimezone().date().isoformat()
    except (ValueError, OverflowError):  # the schema holds a time to its shape only
        return ""
