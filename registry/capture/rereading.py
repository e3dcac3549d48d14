"""Sets a new reading of a known turn against the atoms that it gave before."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from registry.index.atoms import atoms_of_turns, ever_elevated
from registry.index.database import Index
from registry.index.events import acted_on, grouped_as_learned
from registry.index.runs import confirmed_or_edited
from registry.index.turns import read_by_a_model
from registry.records.atom import Atom
from registry.records.turn import Span, Turn
from registry.records.vocabulary import OFFLINE


@dataclass
class Revision:
    new: list[Atom] = field(default_factory=list)
    retracted: list[int] = field(default_factory=list)


class EarlierReadings:
    def __init__(self, index: Index, keys: Collection[str], engine: str) -> None:
        atoms = atoms_of_turns(index, keys)
        self._decided = decided_among(index, atoms)
        self._learned = set(grouped_as_learned(index, (atom.minted for atom in atoms)))
        self._read_better = read_by_a_model(index, keys) if engine == OFFLINE else set()
        self._by_turn: dict[str, list[Atom]] = defaultdict(list)
        for atom in atoms:
            self._by_turn[atom.turn].append(atom)

    def revise(self, turn: Turn, proposed: list[Atom]) -> Revision:
        """Supersede what the same words now read as, and retract what is no longer found.

        Words that somebody has decided on are left as they are. So is what a better reader found,
        unless it turns out that the operator did not type them.
        """
        stored = {atom.number: atom for atom in self._by_turn[turn.key]}
        earlier = [_placed_in(turn, atom) for atom in stored.values()]
        read_better = turn.key in self._read_better
        settled = [
            atom
            for atom in earlier
            if atom.number in self._decided
            or ((read_better or atom.number in self._learned) and _was_typed(atom, turn))
        ]
        replaceable = [
            atom for atom in earlier if not atom.superseded_by and not _clashes(atom, settled)
        ]
        revision = Revision()
        for atom in () if read_better else proposed:
            if _clashes(atom, settled):
                continue
            same_words = [old for old in replaceable if old.raw == atom.raw]
            if not same_words:
                overlapped = (old.minted for old in replaceable if old.span.overlaps(atom.span))
                revision.new.append(replace(atom, links=tuple(overlapped)))
                continue
            old = min(same_words, key=lambda old: abs(old.span.start - atom.span.start))
            replaceable.remove(old)
            is_placed_now = old.project is None and atom.project is not None
            if not old.is_open or is_placed_now or _reads_as(old) != _reads_as(atom):
                revision.new.append(atom.succeeding(stored[old.number]))
        revision.retracted = [atom.minted for atom in replaceable if atom.is_open]
        return revision


def _reads_as(atom: Atom) -> tuple[object, ...]:
    return atom.kind, atom.state, atom.text, atom.scope, atom.options, atom.paths


def _clashes(atom: Atom, others: list[Atom]) -> bool:
    return any(atom.span.overlaps(other.span) or atom.raw == other.raw for other in others)


def _placed_in(turn: Turn, atom: Atom) -> Atom:
    """With the span that its words have now: an empty one, if they are no longer there."""
    if not turn.trimmed or atom.span.of(turn.text) == atom.raw:
        return atom
    start = turn.text.find(atom.raw)
    return replace(atom, span=Span(start, start + len(atom.raw)) if start >= 0 else Span(0, 0))


def _was_typed(atom: Atom, turn: Turn) -> bool:
    return atom.span.end > 0 and not any(drop.span.overlaps(atom.span) for drop in turn.foreign)


def decided_among(index: Index, atoms: list[Atom]) -> set[int]:
    """The atoms that somebody acted on, as against those that only a reading made or withdrew."""
    if not (numbers := [atom.minted for atom in atoms]):
        return set()
    evidence = (number for atom in ever_elevated(index) for number in atom.evidence)
    return {*acted_on(index, numbers), *confirmed_or_edited(index, numbers), *evidence}
