"""Learned rules as they are now: the quotes that a model grouped, and what became of them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from registry.index.atoms import atoms_beside, ever_elevated, numbers_in_projects
from registry.index.database import Index
from registry.index.events import acted_on, events_of_kind, undone_atoms
from registry.records.atom import Atom, line_of, paths_of_rule, with_paths
from registry.records.event import Event, EventKind
from registry.records.vocabulary import RULE_CLASSES, Actor, AtomClass, Scope


@dataclass(frozen=True, slots=True, kw_only=True)
class LearnedRule:
    name: str  # its first wording, by which events name it
    text: str
    kind: AtomClass
    atoms: tuple[Atom, ...]  # the quotes that still stand, or their successors
    projects: frozenset[str | None]  # where it was said
    elevated: Atom | None
    rejected: bool
    written: str | None  # a line of a rule file that says the same
    contradicts: str | None  # one that says otherwise
    pattern: dict[str, Any] | None  # of the guard that the model last proposed, as it is stored

    @property
    def told(self) -> str:
        return with_paths(self.text, paths_of_rule(self.atoms))

    @property
    def cited(self) -> str | None:
        """The line that says the same, unless the rule was corrected after the model read both."""
        as_elevated = self.elevated and not self.elevated.supersedes
        return self.written if as_elevated or self.text == self.name else None

    @property
    def is_pending(self) -> bool:
        return not (self.elevated or self.rejected)


def learned_rules(index: Index, projects: Collection[str] | None = None) -> list[LearnedRule]:
    """In the order in which they were found; with `projects`, those that were said in them."""
    told: dict[str, list[Event]] = defaultdict(list)
    for event in events_of_kind(index, EventKind.LEARN):
        told[event.details["rule"]].append(event)
    quotes = {name: [n for event in events for n in event.atoms] for name, events in told.items()}
    if quotes and projects is not None:
        here = numbers_in_projects(index, (n for own in quotes.values() for n in own), projects)
        quotes = {name: own for name, own in quotes.items() if not here.isdisjoint(own)}
    if not quotes:
        return []
    fates = _Fates(index, [number for own in quotes.values() for number in own])
    rules = (
        fates.rule(
            names[0],
            [number for name in names for number in quotes[name]],
            [event for name in names for event in told[name]],
        )
        for names in fates.alike(quotes)
    )
    return [rule for rule in rules if rule]


def by_quote(rules: Iterable[LearnedRule]) -> dict[int, LearnedRule]:
    return {atom.minted: rule for rule in rules for atom in rule.atoms}


class _Fates:
    def __init__(self, index: Index, numbers: list[int]) -> None:
        self._kin = {atom.minted: atom for atom in atoms_beside(index, numbers)}
        self._taken: set[int] = set()
        self._acted_on = set(acted_on(index, (n for n, a in self._kin.items() if not a.is_open)))
        undone = undone_atoms(index)
        raised = [a for a in ever_elevated(index) if a.number not in undone and not a.superseded_by]
        raised.sort(key=lambda rule: rule.is_open)
        self._raised = {number: rule for rule in raised for number in rule.evidence}
        self._dismissed: set[int] = set()
        self._told_apart: list[tuple[int, ...]] = []
        for event in events_of_kind(index, EventKind.VERDICT):
            if event.by != Actor.ENGINE and event.details["verdict"] == "dismissed":
                self._dismissed.update(event.atoms)
            elif event.by != Actor.ENGINE and event.details["verdict"] == "different":
                self._told_apart.append(event.atoms)

    def alike(self, quotes: dict[str, list[int]]) -> Iterable[list[str]]:
        """The names of each rule. Two clones word one differently, but their quotes fold."""
        names: dict[str, list[str]] = defaultdict(list)
        first_in: dict[int, str] = {}
        for name, numbers in quotes.items():
            own = {line_of(self._kin, n)[-1].minted for n in numbers if n in self._kin}
            shared = Counter(first_in[number] for number in sorted(own) if number in first_in)
            first = next((other for other, n in shared.most_common(1) if 2 * n >= len(own)), name)
            names[first].append(name)
            first_in.update(dict.fromkeys(own - first_in.keys(), first))
        return names.values()

    def rule(self, name: str, numbers: list[int], events: list[Event]) -> LearnedRule | None:
        """None if its quotes all belong to earlier rules, or a new reading has withdrawn them."""
        lines = self._own_lines(numbers)
        standing = [line for line in lines if _stands(line[-1])]
        if not (standing or any(map(self._was_decided, lines))):
            return None
        reworded = [line[-1].text for line in standing if line[-1].text != line[0].text]
        raised = [self._raised[a.minted] for n in lines for a in n if a.number in self._raised]
        elevated = next((rule for rule in raised if rule.is_open), None)
        wanted = any(line[-1].number not in self._dismissed for line in standing)
        [(kind, _)] = Counter(line[-1].kind for line in standing or lines).most_common(1)
        details = {key: value for event in events for key, value in event.details.items()}
        return LearnedRule(
            name=name,
            text=elevated.text if elevated else reworded[-1] if reworded else name,
            kind=elevated.kind if elevated else kind,
            atoms=tuple(line[-1] for line in standing),
            projects=frozenset(line[-1].project for line in lines),
            elevated=elevated,
            rejected=not elevated and (bool(raised) or not wanted),
            written=details.get("written"),
            contradicts=details.get("contradicts"),
            pattern=details.get("pattern"),
        )

    def _own_lines(self, numbers: list[int]) -> list[list[Atom]]:
        lines = [line_of(self._kin, number) for number in numbers if number in self._kin]
        longest = {line[-1].minted: line for line in sorted(lines, key=len)}
        ends = dict.fromkeys(line[-1].minted for line in lines)
        lines = [longest[end] for end in ends if end not in self._taken]
        self._taken.update(ends)
        members = {atom.minted for line in lines for atom in line}
        # Of quotes that somebody said are not one rule, the first named stays.
        apart = ([n for n in named if n in members] for named in self._told_apart)
        strangers = {number for named in apart for number in named[1:]}
        return [n for n in lines if strangers.isdisjoint(a.minted for a in n)] or lines[:1]

    def _was_decided(self, line: list[Atom]) -> bool:
        return any(
            atom.number in self._acted_on or atom.number in self._raised for atom in line
        ) or (line[-1] is not line[0] and line[-1].by != Actor.ENGINE)


def _stands(atom: Atom) -> bool:
    return atom.is_open and atom.scope == Scope.STANDING and atom.kind in RULE_CLASSES
