"""What a project's next conversation must know, within a budget of characters."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from registry.briefing.loaded import Had
from registry.briefing.persona import blocks_of
from registry.briefing.standing import Told
from registry.briefing.unreviewed import learned_unreviewed, unreviewed
from registry.handle import Registry
from registry.index.atoms import (
    count_lasting,
    decisions_in,
    elevated_rules,
    retracted_rules,
    unconfirmed_among,
    weightiest_confirmed,
)
from registry.index.database import Index
from registry.index.events import undone_atoms
from registry.learned import LearnedRule, learned_rules
from registry.memory.entries import entries_of, essence
from registry.memory.reading import read_soul
from registry.projects.current import names_of
from registry.projects.resolve import Project
from registry.queries import FEW_DECISIONS
from registry.records.atom import paths_of_rule, with_paths
from registry.records.ids import atom_id
from registry.records.vocabulary import EVERYWHERE, AtomClass
from registry.store.memory_pages import memory_path, read_page
from registry.text import markers
from registry.text.showing import flat

DEFAULT_BUDGET = 8_000
SMALLEST_BUDGET = 120  # room for the frame and the count
ONCE_SAID = "the user once said"  # opens the unreviewed, which are a report and not an order
MOST_BINDING_FIRST = (
    AtomClass.LAW,
    AtomClass.CONSTRAINT,
    AtomClass.VALUE,
    AtomClass.DIRECTIVE,
    AtomClass.QUESTION,
    AtomClass.BRANCH_VECTOR,
)

_SHORTEST_ENTRY = 12


class Tier(StrEnum):
    SOUL = "soul"
    CORE = "memory"
    ELEVATED = "elevated"
    CONFIRMED = "confirmed"
    DECIDED = "decision"
    UNREVIEWED = "unreviewed"


class Reminder(NamedTuple):
    tier: Tier
    kind: AtomClass | None  # None for memory
    number: int  # an atom's, or the entry's position on its page
    text: str  # on one line, but for a block of the soul, which is as it was written

    @property
    def rank(self) -> tuple[int, int, int]:
        if self.tier == Tier.DECIDED:  # all alike, so they stay the latest first
            return list(Tier).index(self.tier), 0, 0
        by_class = MOST_BINDING_FIRST.index(self.kind) if self.kind else 0
        return list(Tier).index(self.tier), by_class, self.number


class Group(NamedTuple):
    """What is written around some entries, once for all of them."""

    opening: str
    closing: str = ""


class Notation(Protocol):
    """A wake-up is these strings joined, so each entry's cost is known before it is taken."""

    def frame(self, project: str, left_out: str) -> tuple[str, str]: ...

    def groups(self, entry: Reminder) -> list[Group]:
        """Those that the entry stands in, the outermost first."""

    def entry(self, entry: Reminder) -> str: ...


class PlainText:
    def frame(self, project: str, left_out: str) -> tuple[str, str]:
        count = f"\n{left_out}." if left_out else ""
        return markers.opening(markers.WAKE_UP), f"{count}\n{markers.closing(markers.WAKE_UP)}"

    def groups(self, entry: Reminder) -> list[Group]:
        if entry.tier == Tier.DECIDED:
            return [Group("\ndecisions, the latest first:")]
        name = f"{entry.tier} {entry.kind}s" if entry.kind else entry.tier
        return [Group(f"\n{name}, {ONCE_SAID}:" if entry.tier == Tier.UNREVIEWED else f"\n{name}:")]

    def entry(self, entry: Reminder) -> str:
        name = f"ATM-{entry.number} " if entry.kind else "- " * (entry.tier == Tier.CORE)
        return f"\n{name}{markers.defused(entry.text)}"


@dataclass(frozen=True, slots=True)
class WakeUp:
    text: str
    project: str | None
    entries: list[Reminder]
    omitted: int

    def to_json(self) -> dict[str, Any]:
        atoms = [atom_id(entry.number) for entry in self.entries if entry.kind]
        return {"text": self.text, "project": self.project, "atoms": atoms, "omitted": self.omitted}


def wake_up(
    registry: Registry,
    project: Project,
    notation: Notation,
    *,
    card: str | None,
    budget: int = DEFAULT_BUDGET,
    loaded: dict[Path, bytes] | None = None,
) -> WakeUp:
    """With the line end that follows it, the text is never longer than `budget`.

    What is said in `loaded`, the files that the agent has read, is neither told nor counted.
    """
    budget, card = max(budget, SMALLEST_BUDGET), registry.card_named(card)
    soul = read_soul(registry, card=card).text
    core = read_page(registry.path, memory_path(registry.path, card, None)).text
    names = {EVERYWHERE, *names_of(registry.index, project)}
    rules = learned_rules(registry.index, names)
    had = Had(loaded or {}, registry.index, names, rules)
    remembered = _remembered(soul, core, had)
    tiers, unlisted = _atom_tiers(registry, names, rules, had, most=budget // _SHORTEST_ENTRY)
    total = len(remembered) + sum(map(len, tiers)) + unlisted
    name = flat(project.name or "")[:40]

    room = _Room(
        notation, budget - 1 - len("".join(notation.frame(name, _left_out(total, remembered))))
    )
    # Memory comes first, but must not crowd the rules out: half now, and later what is left.
    waiting = room.take(remembered, leaving=room.left // 2)
    for tier in tiers:
        if tier and tier[0].tier == Tier.UNREVIEWED:
            waiting = room.take(waiting)
        passed_over = room.take(tier)
        if any(len(entry.text) < budget // 4 for entry in passed_over):
            break  # out of room, so nothing less binding gets in for being shorter
    waiting = room.take(waiting)

    shown = sorted(room.taken, key=lambda entry: entry.rank)
    opening, closing = notation.frame(name, _left_out(total - len(shown), waiting))
    text = opening + _written(notation, shown) + closing
    return WakeUp(text, project.name, shown, total - len(shown))


class _Room:
    def __init__(self, notation: Notation, characters: int) -> None:
        self.left = characters
        self.taken: list[Reminder] = []
        self._notation = notation
        self._opened: set[tuple[Group, ...]] = set()

    def take(self, entries: Iterable[Reminder], leaving: int = 0) -> list[Reminder]:
        """Take each entry that fits whole, and return the others. The soul is left no gaps."""
        others: list[Reminder] = []
        for entry in entries:
            groups = self._notation.groups(entry)
            nests = {tuple(groups[: depth + 1]) for depth in range(len(groups))} - self._opened
            cost = len(self._notation.entry(entry)) + sum(len("".join(nest[-1])) for nest in nests)
            if self.left - cost < leaving or (others and entry.tier == Tier.SOUL):
                others.append(entry)
                continue
            self.left -= cost
            self.taken.append(entry)
            self._opened |= nests
        return others


def _written(notation: Notation, entries: list[Reminder], depth: int = 0) -> str:
    """Each group comes where its most binding entry does."""
    if not entries or depth == len(notation.groups(entries[0])):
        return "".join(map(notation.entry, entries))
    members: dict[Group, list[Reminder]] = {}
    for entry in entries:
        members.setdefault(notation.groups(entry)[depth], []).append(entry)
    parts = []
    for group, inside in members.items():
        body = _written(notation, inside, depth + 1)
        parts += [group.opening, body.lstrip(" ") if group.closing else body, group.closing]
    return "".join(parts)


def _left_out(count: int, memory: list[Reminder]) -> str:
    cut = any(entry.tier == Tier.SOUL for entry in memory)
    return f"{count} more left out" + "; the soul is cut short" * cut if count else ""


def _remembered(soul: str, core: str, had: Had) -> list[Reminder]:
    """In the order in which they get room: where core does not fit, its newest entries do."""
    blocks = [
        Reminder(Tier.SOUL, None, at, block)
        for at, block in enumerate(blocks_of(soul))
        if not all(had.says(flat(text)) for text in entries_of(block) or [block])
    ]
    facts = enumerate(map(flat, entries_of(core, headings=True)))
    entries = [Reminder(Tier.CORE, None, at, text) for at, text in facts if not had.says(text)]
    return [*blocks, *reversed(entries)]


def _atom_tiers(
    registry: Registry, names: set[str], rules: list[LearnedRule], had: Had, most: int
) -> tuple[list[list[Reminder]], int]:
    """The atoms worth showing, tier by tier, and how many more there are."""
    index = registry.index
    elevated = [rule for rule in elevated_rules(index) if rule.project in names]
    elevated.sort(key=lambda rule: -len(rule.evidence))
    spoken_for = {number for rule in elevated for number in (rule.minted, *rule.evidence)}
    spoken_for |= _withdrawn(index)
    learned = learned_unreviewed(index, names, rules, had.numbers)
    spoken_for |= learned.quotes
    raised = [(rule.minted, str(rule.kind), rule.told) for rule in elevated]
    confirmed = _with_rules_paths(weightiest_confirmed(index, names, spoken_for, most), rules)
    upheld = {Tier.ELEVATED: raised, Tier.CONFIRMED: confirmed}
    found = {tier: [row for row in rows if not had.rule(row)] for tier, rows in upheld.items()}
    latest, decisions = decisions_in(index, names, FEW_DECISIONS)
    found[Tier.DECIDED] = [(atom.minted, atom.kind, atom.answered(atom.told)) for atom in latest]
    if registry.settings.unreviewed:
        found[Tier.UNREVIEWED] = unreviewed(
            index, names, spoken_for, learned.told, raised + confirmed, had
        )
    others = count_lasting(index, names, spoken_for | had.numbers) + learned.rules + decisions
    said: set[str] = set()
    tiers = []
    for tier, rows in found.items():
        entries = []
        for number, kind, text in rows:
            if tier == Tier.ELEVATED or essence(text) not in said:
                entries.append(Reminder(tier, AtomClass(kind), number, flat(text)))
            said.add(essence(text))
        tiers.append(entries)
    return tiers, len(found[Tier.ELEVATED]) + others - sum(map(len, tiers))


def _with_rules_paths(rows: list[Told], rules: list[LearnedRule]) -> list[Told]:
    """A quote from a chat names no paths, and must not make its rule one for every file."""
    told: dict[int, str] = {}
    for rule in rules:
        paths = paths_of_rule(rule.atoms)
        told.update((atom.minted, with_paths(atom.text, paths)) for atom in rule.atoms)
    return [(number, kind, told.get(number, text)) for number, kind, text in rows]


def _withdrawn(index: Index) -> set[int]:
    """The evidence of retracted rules, which would otherwise come back and say the same."""
    if not (retracted := retracted_rules(index)):
        return set()
    undone = undone_atoms(index)
    evidence = (n for rule in retracted if rule.number not in undone for n in rule.evidence)
    return unconfirmed_among(index, evidence)
