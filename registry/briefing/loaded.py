"""What an agent already has from its rule files. In any doubt, it does not have a rule."""

import re
from collections import Counter
from functools import cached_property
from pathlib import Path

from registry.briefing.standing import Told
from registry.index.database import Index
from registry.learned import LearnedRule
from registry.recurrence.comparison import compare, gist_of
from registry.recurrence.lexicon import LONGEST_READ, Sense, Tier, senses
from registry.recurrence.repeats import CONNECTIVES
from registry.surfaces.entries import wording_of
from registry.surfaces.prose import Prose
from registry.text.terms import stem

_NOT, _OVER = Sense(Tier.GRAMMAR, "not"), Sense(Tier.GRAMMAR, "over")  # ", not" is "instead of"
_BRANCH = Sense(Tier.BROAD, "branch")  # "the main branch" is "main"
_WORD = re.compile(r"(?:[a-z0-9_]|['’](?=t\b))++|[^\0-\x7f]")  # or one Chinese character
_WORD_START = re.compile(r"\b[a-z0-9_]{3}|[^\0-\x7f]", re.ASCII)
_MORE_WORDS = 4  # that a line may have beyond its rule's


class Had:
    def __init__(
        self, files: dict[Path, bytes], index: Index, projects: set[str], rules: list[LearnedRule]
    ) -> None:
        self._prose = prose = Prose(files)
        self.numbers = prose.atoms(index, projects)  # grows, as more are found to be had
        for rule in rules if files else ():
            if rule.cited and prose.has_line(rule.cited):
                self.numbers.update(atom.minted for atom in (*rule.atoms, rule.elevated) if atom)
            elif not rule.elevated and self.says(rule.told):
                self.numbers.update(atom.minted for atom in rule.atoms)

    def rule(self, told: Told) -> bool:
        number, _, text = told
        if number not in self.numbers and self.says(text):
            self.numbers.add(number)
        return number in self.numbers

    def says(self, told: str) -> bool:
        """An entry of a block may be a corrected rule's stale one, so only its very words count."""
        if not (self._prose.entries or self._prose.statements):
            return False
        wording = wording_of(told)
        if wording in self._prose.entries or wording in self._prose.wordings:
            return True
        own = _word_starts(told)  # a cheap sieve, since reading a line for its meaning is dear
        alike = (
            line
            for line, its in self._sieve
            if 2 * len(own & its) >= len(own) and len(its - own) <= _MORE_WORDS
        )
        return any(_mean_the_same(told, line) for line in alike)

    @cached_property
    def _sieve(self) -> list[tuple[str, set[str]]]:
        return [(line, _word_starts(line)) for line in self._prose.statements]


def _word_starts(text: str) -> set[str]:
    return set(_WORD_START.findall(text.lower()))


def _mean_the_same(rule: str, line: str) -> bool:
    """A line that names one thing more may be narrower, and one that names one less, weaker."""
    if max(len(rule), len(line)) > LONGEST_READ or _substance(rule) != _substance(line):
        return False
    # To the lexicon a Friday is a weekend, so only the grammar may be in other words.
    its = set(map(stem, _WORD.findall(line.lower())))
    lacking = " ".join(word for word in _WORD.findall(rule.lower()) if stem(word) not in its)
    if any(sense.tier != Tier.GRAMMAR for sense in _substance(lacking)):
        return False
    found = compare(gist_of(rule), gist_of(line), Counter())
    return bool(found.similarity) and not found.opposition


def _substance(text: str) -> set[Sense]:
    meant = (_NOT if sense == _OVER else sense for sense in senses(text))
    return {sense for sense in meant if sense.tier != Tier.FAINT} - CONNECTIVES - {_BRANCH}
