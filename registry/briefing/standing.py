"""Keeps an unreviewed rule from being told twice, or beside its contradiction."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self

from registry.learned import LearnedRule
from registry.memory.entries import essence
from registry.records.atom import Atom, paths_of_rule, with_paths, without_paths
from registry.recurrence.comparison import compare, gist_of, says_the_same, surely_opposed
from registry.recurrence.lexicon import Tier, senses
from registry.recurrence.rules import paths_meet

Told = tuple[int, str, str]  # an atom's number, and its rule's class and text

_SLIGHT = (Tier.GRAMMAR, Tier.FAINT)
_MOST_UPHELD = 150  # that are compared by meaning; a wake-up holds about as many


class Said(NamedTuple):
    number: int
    kind: str
    text: str
    paths: tuple[str, ...]
    when: tuple[str, int]
    is_learned: bool = False

    @classmethod
    def of(cls, atom: Atom) -> Self:
        return cls(atom.minted, atom.kind, atom.text, atom.paths, (atom.captured, atom.minted))

    @classmethod
    def of_learned(cls, rule: LearnedRule, number: int) -> Self:
        last = max((atom.captured, atom.minted) for atom in rule.atoms)
        return cls(number, rule.kind, rule.text, paths_of_rule(rule.atoms), last, is_learned=True)

    @property
    def told(self) -> Told:
        return self.number, self.kind, with_paths(self.text, self.paths)


class Standing:
    """What a person has upheld wins over any unreviewed rule, and of those the later wins."""

    def __init__(self, upheld: list[Told], unreviewed: Iterable[Said]) -> None:
        self._essences = {essence(text) for *_, text in upheld}
        self._told = [
            Said(number, kind, *without_paths(told), ("", 0))
            for number, kind, told in upheld[:_MOST_UPHELD]
        ]
        self._unreviewed = set(unreviewed)

    def admit(self, said: Said) -> bool:
        """Whether it may be told. If so, it counts as told from now on."""
        later = (other for other in self._unreviewed if other.when > said.when)
        wording, gist = essence(said.told[2]), gist_of(said.text)
        if wording in self._essences or any(
            surely_opposed(gist, gist_of(other.text)) for other in _rivals(said, self._told, later)
        ):
            return False
        alike = (other for other in _rivals(said, self._told) if other.paths in ((), said.paths))
        if any(_repeats(said.text, other.text) for other in alike):
            return False
        self._essences.add(wording)
        self._told.append(said)
        return True


def _rivals(said: Said, *others: Iterable[Said]) -> Iterable[Said]:
    """A model that found two rules side by side has said so if they are one, or are opposed."""
    return (
        other
        for some in others
        for other in some
        if not (said.is_learned and other.is_learned) and paths_meet(said.paths, other.paths)
    )


def _repeats(one: str, other: str) -> bool:
    """Two that each name something of their own, be it only a number, are two rules."""
    if not says_the_same(compare(gist_of(one), gist_of(other), Counter())):
        return False
    ours, theirs = ({s for s in senses(text) if s.tier not in _SLIGHT} for text in (one, other))
    return ours <= theirs or theirs <= ours
