"""Derives what atoms are now from what they were written as and the events since.

Atoms affect each other only within one turn, since a successor keeps its predecessor's turn. So
the fold can be given any whole turns, and every clone gets the same answer from the same files.
"""

from collections.abc import Iterable
from dataclasses import replace

from registry.records.atom import Atom, Decided
from registry.records.event import Event, EventKind
from registry.records.ids import atom_id, atom_number
from registry.records.vocabulary import Actor, AtomClass, State, Status

CLOSES_AS = {
    AtomClass.DIRECTIVE: Status.DONE,
    AtomClass.QUESTION: Status.ANSWERED,
    AtomClass.BRANCH_VECTOR: Status.COLLAPSED,
}


def fold(atoms: Iterable[Atom], events: Iterable[Event]) -> list[Atom]:
    now = {atom.minted: atom for atom in sorted(atoms, key=lambda atom: atom.minted)}
    ordered = in_effect(events)
    undone = {
        atom_number(name)
        for event in ordered
        if event.kind == EventKind.UNDO
        for name in event.details["minted"]
    }
    standing_for = _duplicates(atom for number, atom in now.items() if number not in undone)

    for event in ordered:
        for number in event.atoms:
            # What was done to a duplicate, before the clones met, was meant for the one intent.
            if (target := standing_for.get(number, number)) in now:
                now[target] = _after(now[target], event, number)
    for number, atom in now.items():
        if atom.replaced_by:  # two clones may have cut the same pieces
            heirs = {standing_for.get(heir, heir) for heir in atom.replaced_by}
            now[number] = replace(atom, replaced_by=tuple(sorted(heirs)))

    successors: dict[int, list[int]] = {}
    for number, atom in now.items():
        if atom.supersedes and number not in undone and number not in standing_for:
            predecessor = standing_for.get(atom.supersedes, atom.supersedes)
            successors.setdefault(predecessor, []).append(number)
    for winner, *rivals in successors.values():
        standing_for.update(dict.fromkeys(rivals, winner))
    for predecessor, (winner, *_) in successors.items():
        standing_for[predecessor] = winner
        if predecessor in now:
            now[predecessor] = _linked(now[predecessor], [winner])

    for number in standing_for.keys() & now.keys():
        status = f"{Status.SUPERSEDED}:{atom_id(standing_for[number])}"
        now[number] = replace(now[number], status=status)
    for number in undone & now.keys():
        now[number] = replace(now[number], status=Status.RETRACTED)
    return list(now.values())


def in_effect(events: Iterable[Event]) -> list[Event]:
    """The events in the order of replay, less those that were undone."""
    ordered = sorted(events, key=lambda event: event.order)
    undone = {
        name
        for event in ordered
        if event.kind == EventKind.UNDO
        for name in event.details["events"]
    }
    return [event for event in ordered if event.id not in undone]


def _duplicates(atoms: Iterable[Atom]) -> dict[int, int]:
    """Where two runs read the same words of one turn, map the later atom to the lower ID."""
    first: dict[object, Atom] = {}
    duplicates = {}
    for atom in atoms:
        # A correction or an elevation is a duplicate only of itself, imported by two clones.
        derived = atom.supersedes or atom.state == State.ELEVATED
        itself = (atom.origin or atom.id, atom.text) if derived else None
        original = first.setdefault((atom.turn, atom.span, atom.raw, itself), atom)
        if original.run != atom.run:
            duplicates[atom.minted] = original.minted
    return duplicates


def _after(atom: Atom, event: Event, named_as: int) -> Atom:
    note = event.details.get("note")
    others = [number for number in event.atoms if number not in (named_as, atom.number)]
    heirs = tuple(map(atom_number, event.details.get("replaced_by", ())))
    match event.kind:
        case EventKind.RESOLVE if atom.kind in CLOSES_AS:
            closed = replace(atom, status=CLOSES_AS[atom.kind], note=note)
            decided = Decided(event.by, event.at, event.seq) if closed.answer else None
            return replace(closed, decided=decided)
        case EventKind.RETRACT if heirs:  # an answer that was overturned is still what was answered
            atom = replace(atom, replaced_by=(*atom.replaced_by, *heirs))
            return replace(atom, status=Status.RETRACTED, note=note or atom.note, decided=None)
        case EventKind.RETRACT:
            return replace(atom, status=Status.RETRACTED, note=note, decided=None)
        case EventKind.REOPEN:
            return replace(atom, status=Status.OPEN, note=None, decided=None, replaced_by=())
        case EventKind.CONFIRM if event.by == Actor.PERSON:
            return replace(atom, confirmed=True)
        case EventKind.TAG:
            return replace(atom, tags=tuple(dict.fromkeys([*atom.tags, *event.details["tags"]])))
        case EventKind.LINK if named_as in heirs:
            replaced = {*atom.replaces, *others}.difference(heirs)
            return replace(_linked(atom, others), replaces=tuple(sorted(replaced)))
        case EventKind.LINK:
            return _linked(atom, others)
        case EventKind.EVIDENCE if named_as == event.atoms[0]:
            return replace(atom, evidence=tuple(dict.fromkeys([*atom.evidence, *others])))
    return atom


def _linked(atom: Atom, others: list[int]) -> Atom:
    return replace(atom, links=tuple(dict.fromkeys([*atom.links, *others])))
