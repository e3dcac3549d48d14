"""Whether a project's rule files already say a rule, or say otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from registry.index.database import Index
from registry.learned import LearnedRule
from registry.recurrence.comparison import compare, gist_of
from registry.surfaces.prose import with_its_sentences
from registry.surfaces.rule_files import RuleLine, rule_lines

# Nobody has read both, so a line must name nearly all that the rule does, and little else.
_CLOSE, _OVERLAP = 0.8, 0.6


class Written(NamedTuple):
    says: RuleLine | None = None
    contradicts: RuleLine | None = None

    def remarks(self) -> list[tuple[str, RuleLine]]:
        both = ("Already in", self.says), ("Contradicts", self.contradicts)
        return [(remark, line) for remark, line in both if line]


class RuleFiles:
    """The files as they are now, each project's read once."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._lines: dict[str | None, list[RuleLine]] = {}

    def on(
        self, text: str, projects: Iterable[str | None], learned: LearnedRule | None = None
    ) -> Written:
        lines = [line for project in dict.fromkeys(projects) for line in self._of(project)]
        return written_among(lines, text, learned)

    def _of(self, project: str | None) -> list[RuleLine]:
        if project not in self._lines:
            self._lines[project] = rule_lines(self._index, project)
        return self._lines[project]


def written_among(lines: list[RuleLine], text: str, learned: LearnedRule | None = None) -> Written:
    """The lines that a model cited, while they are there; or else one in close wording."""
    if learned:
        by_text = {line.text: line for line in reversed(lines)}
        cited = Written(*(by_text.get(n or "") for n in (learned.written, learned.contradicts)))
        if any(cited):
            return cited
    return _by_wording(text, lines)


def _by_wording(text: str, lines: list[RuleLine]) -> Written:
    closest: dict[bool, tuple[float, RuleLine | None]] = defaultdict(lambda: (_CLOSE, None))
    passages = [(line, said) for line in lines for said in with_its_sentences(line.text)]
    for line, said in passages:
        found = compare(gist_of(text), gist_of(said), Counter())
        opposed = bool(found.opposition)
        if found.overlap >= _OVERLAP and found.similarity > closest[opposed][0]:
            closest[opposed] = found.similarity, line
    says, contradicts = closest[False][1], closest[True][1]
    return Written(says, None if says else contradicts)
