"""Which decisions are most worth a person's next five minutes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum
from typing import Any

from registry.governance.guarding import proposed_guard
from registry.governance.guesses import Guess, likely_guesses
from registry.governance.shortlist import worth_surveying
from registry.guards.standing import Reach
from registry.handle import Registry
from registry.index.atoms import (
    days_said,
    ever_elevated,
)
from registry.index.database import Index
from registry.index.events import events_of_kind, undone_atoms
from registry.index.runs import days_decided
from registry.learned import LearnedRule, by_quote, learned_rules
from registry.records.atom import Atom
from registry.records.event import EventKind
from registry.records.vocabulary import Actor, Scope, State
from registry.recurrence.candidates import (
    Candidate,
    CandidateKind,
    Repeats,
    quote_json,
)
from registry.recurrence.conflicts import Conflict, find_conflicts
from registry.recurrence.pool import GUESSES_REVIEWED, Pool, pool_of
from registry.recurrence.rules import concerning
from registry.recurrence.survey import Vectors
from registry.recurrence.verdicts import Verdict
from registry.recurrence.written import RuleFiles, Written

_STALE_AFTER = timedelta(days=90)
_UNSTATED_CONFIDENCE = 0.5


class Topic(StrEnum):
    """In the order in which they are put to a person, after what a model found."""

    RECURRING = "recurring"
    HABIT = "habit"
    CONFLICT = "conflict"
    STANDING = "standing"
    EVIDENCE = "evidence"
    RAW = "raw"
    STALE = "stale"
    OPEN = "open"  # a question or a fork, which has a review of its own


_WHY = {
    Topic.RECURRING: "A rule from {} independent sources",
    Topic.HABIT: "A habit, asked for in {} conversations",
    Topic.EVIDENCE: "An elevated rule, said again",
    Topic.STANDING: "Likely a standing rule",
}
_TOPIC_OF = {
    CandidateKind.RULE: Topic.RECURRING,
    CandidateKind.HABIT: Topic.HABIT,
    CandidateKind.EVIDENCE: Topic.EVIDENCE,
}


@dataclass(frozen=True, slots=True)
class Card:
    """One decision. In a conflict, each side is a rule followed by its repeats."""

    topic: Topic
    why: str
    text: str  # the wording in question; where rules recur, the one proposed
    side: tuple[Atom, ...]
    other_side: tuple[Atom, ...] = ()
    learned: bool = False  # a model found it, and not a likeness of words
    guessed: bool = False  # nobody but the offline engine has taken it for a rule
    in_files: Written = Written()  # noqa: RUF009
    guard: Reach | None = None  # a model's proposal, which only a person turns on

    @property
    def atoms(self) -> tuple[Atom, ...]:
        return self.side + self.other_side

    def of_only(self, side: tuple[Atom, ...], sources: int) -> "Card":
        """With some of its quotes. A rule that has one source left can only be kept."""
        if self.topic not in (Topic.RECURRING, Topic.HABIT):
            return replace(self, side=side)
        if sources > 1:
            return replace(self, side=side, why=_WHY[self.topic].format(sources))
        return replace(self, side=side, topic=Topic.STANDING, why=_WHY[Topic.STANDING])

    def to_json(self) -> dict[str, Any]:
        sides = [[atom.id for atom in side] for side in (self.side, self.other_side)]
        return {
            "topic": self.topic.value,
            "why": self.why,
            "text": self.text,
            "atoms": [atom.id for atom in self.atoms],
            "quotes": [quote_json(atom) for atom in self.atoms],
            "learned": self.learned,
            "written": self.in_files.says and self.in_files.says.to_json(),
            "contradicts": self.in_files.contradicts and self.in_files.contradicts.to_json(),
            **({"options": list(self.side[0].options)} if self.topic == Topic.OPEN else {}),
        } | ({"sides": sides} if self.other_side else {})


def agenda(registry: Registry, *, project: str | None = None, limit: int | None = 20) -> list[Card]:
    """The best first. No atom is on two of them.

    A contested rule is on its conflict's card, and is proposed for elevation once that is settled.
    """
    index = registry.index
    learned = by_quote(learned_rules(index))

    def cards_of(stated: Iterable[int]) -> list[Card]:
        pool = pool_of(index, project, stated=stated, most_guesses=GUESSES_REVIEWED)
        return _cards(registry, pool, project, learned)

    def best_of(stated: Iterable[int]) -> list[list[int]]:
        return [[atom.minted for atom in card.atoms] for card in cards_of(stated)]

    cards = cards_of(worth_surveying(index, project, limit, best_of))
    files = RuleFiles(index)
    return [_completed(registry, files, card, learned) for card in cards[:limit]]


def _cards(
    registry: Registry, pool: Pool, project: str | None, learned: dict[int, LearnedRule]
) -> list[Card]:
    index = registry.index
    past, wanted = _Past(index, pool), concerning(index, project)
    rules = {rule.minted: rule for rule in pool.rules}
    vectors = _vectors(registry)
    repeats = Repeats(index, pool, vectors)
    candidates = repeats.candidates(wanted)
    group_of = {
        atom.minted: each.atoms
        for each in candidates
        if each.kind != CandidateKind.HABIT
        for atom in each.atoms
    }
    for number, rule in learned.items():
        group_of.setdefault(number, rule.atoms)
    conflicts = find_conflicts(registry, project=project, vectors=vectors, pool=pool)
    standing = [
        atom
        for atom in pool.atoms
        if atom.number not in pool.chances and atom.scope == Scope.STANDING and wanted([atom])
    ]
    unseen = [
        r
        for r in standing
        if r.number in rules and past.is_unseen(r) and _is_undecided(learned.get(r.minted), past)
    ]
    new = [each for each in candidates if past.is_new(each)]
    stated = [
        *(_conflict_card(each, group_of, rules) for each in conflicts),
        *(_repeat_card(each) for each in new if each.chance == 1),
    ]
    held = {atom.minted for card in stated for atom in card.atoms}
    groups = (
        group
        for group in repeats.groups
        if wanted(group) and all(a.number in pool.chances and a.number not in held for a in group)
    )
    guesses = likely_guesses(index, pool, groups, candidates, past.is_unseen)

    cards = _each_atom_once(
        [
            *stated,
            *map(_guess_card, guesses),
            *_raw_cards(a for a in standing if a.state == State.RAW and past.is_unseen(a)),
            *_standing_cards(unseen, group_of),
            *_stale_cards(standing, group_of, past, registry.as_of or date.today()),
        ]
    )
    return sorted((replace(card, learned=_is_learned(card, learned)) for card in cards), key=_rank)


def _vectors(registry: Registry) -> Vectors | None:
    if not registry.folder.vectors.exists():
        return None
    from registry.search.vectors import stored_atom_vectors  # loads numpy

    return stored_atom_vectors(registry)


def _is_undecided(rule: LearnedRule | None, past: "_Past") -> bool:
    return rule is None or (not rule.rejected and not any(map(past.is_upheld, rule.atoms)))


def _is_learned(card: Card, learned: dict[int, LearnedRule]) -> bool:
    return card.topic != Topic.STALE and any(atom.number in learned for atom in card.atoms)


def _rank(card: Card) -> tuple[bool, int]:
    reversal = card.learned and card.topic == Topic.CONFLICT
    topic = Topic.HABIT if card.guessed else card.topic  # guesses stay in their own order
    return not card.learned, -1 if reversal else list(Topic).index(topic)


def _completed(
    registry: Registry, files: RuleFiles, card: Card, learned: dict[int, LearnedRule]
) -> Card:
    """With what the rule files say of it, and the guard that was proposed for it."""
    if card.topic in (Topic.CONFLICT, Topic.RAW):
        return card
    rule = next((learned[a.minted] for a in card.atoms if a.number in learned), None)
    return replace(
        card,
        in_files=files.on(card.text, (atom.project for atom in card.atoms), rule),
        guard=proposed_guard(registry, rule, card.atoms) if rule else None,
    )


class _Past:
    """What people have already ruled on, and when they last stood by it."""

    def __init__(self, index: Index, pool: Pool) -> None:
        self._index = index
        undone = undone_atoms(index)
        raised = ever_elevated(index)
        self._evidence = {n for rule in raised if rule.number not in undone for n in rule.evidence}
        self._dismissed: set[int] = set()
        self._affirmed = days_decided(index, (atom.minted for atom in pool.atoms))
        self._vouched_for: set[int] = set()
        for event in events_of_kind(index, EventKind.CONFIRM, EventKind.REOPEN, EventKind.VERDICT):
            if event.by != Actor.PERSON:
                continue
            if event.kind != EventKind.VERDICT:
                self._vouched_for.update(event.atoms)
                self._affirmed.update(dict.fromkeys(event.atoms, event.at[:10]))
            elif event.details["verdict"] == Verdict.DISMISSED:
                self._dismissed.update(event.atoms)

    def is_upheld(self, atom: Atom) -> bool:
        task_only = atom.by == Actor.PERSON and atom.scope == Scope.TASK
        decided = atom.confirmed or task_only or atom.state == State.ELEVATED
        return (decided or atom.number in self._vouched_for) and atom.number not in self._evidence

    def is_unseen(self, atom: Atom) -> bool:
        spent = atom.number in self._evidence or atom.number in self._dismissed
        return not (spent or self.is_upheld(atom))

    def is_new(self, candidate: Candidate) -> bool:
        return any(map(self.is_unseen, candidate.atoms))

    def last_heard(self, rule: Atom) -> str:
        repeated = days_said(self._index, rule.evidence) if rule.evidence else []
        return max(rule.captured, self._affirmed.get(rule.minted, ""), *repeated)


Groups = dict[int, tuple[Atom, ...]]


def _conflict_card(conflict: Conflict, group_of: Groups, rules: dict[int, Atom]) -> Card:
    def side_of(rule: Atom, opponent: Atom) -> tuple[Atom, ...]:
        repeats = group_of.get(rule.minted, ())
        evidence = (rules[number] for number in rule.evidence if number in rules)
        side = tuple(dict.fromkeys([rule, *repeats, *evidence]))
        return (rule,) if opponent in side else side

    one, other = conflict.atoms
    why = f"These may conflict ({conflict.reason})"
    return Card(Topic.CONFLICT, why, one.text, side_of(one, other), side_of(other, one))


def _repeat_card(candidate: Candidate) -> Card:
    topic = _TOPIC_OF[candidate.kind]
    return Card(topic, _WHY[topic].format(candidate.count), candidate.text, candidate.atoms)


def _guess_card(guess: Guess) -> Card:
    first = guess.atoms[0]
    if guess.candidate:
        card = _repeat_card(guess.candidate)
    elif first.state == State.RAW:
        [card] = _raw_cards([first])
    else:
        card = Card(Topic.STANDING, _WHY[Topic.STANDING], first.text, guess.atoms)
    return replace(card, guessed=True)


def card_of(atom: Atom) -> Card:
    """For an atom that was made during a review."""
    if atom.state == State.RAW:
        return next(_raw_cards([atom]))
    return Card(Topic.STANDING, "A piece of what you split", atom.text, (atom,))


def _raw_cards(atoms: Iterable[Atom]) -> Iterator[Card]:
    for atom in sorted(atoms, key=lambda atom: atom.captured, reverse=True):
        yield Card(Topic.RAW, "These words do not stand alone", atom.text, (atom,))


def _standing_cards(rules: Iterable[Atom], group_of: Groups) -> Iterator[Card]:
    def likelihood(rule: Atom) -> tuple[float, str]:
        return _UNSTATED_CONFIDENCE if rule.confidence is None else rule.confidence, rule.captured

    for same in _together(sorted(rules, key=likelihood, reverse=True), group_of):
        yield Card(Topic.STANDING, _WHY[Topic.STANDING], same[0].text, same)


def _stale_cards(rules: Iterable[Atom], group_of: Groups, past: _Past, today: date) -> list[Card]:
    """Elevated rules first, since every conversation is told them; then the longest unheard."""
    found = [
        (max(map(past.last_heard, same)), same)
        for same in _together(filter(past.is_upheld, rules), group_of)
    ]
    found.sort(key=lambda pair: (pair[1][0].state != State.ELEVATED, pair[0]))
    return [
        Card(Topic.STALE, f"Not heard since {heard}", same[0].text, same)
        for heard, same in found
        if heard < (today - _STALE_AFTER).isoformat()
    ]


def _together(rules: Iterable[Atom], group_of: Groups) -> list[tuple[Atom, ...]]:
    """One question for one rule, however often it was said."""
    same: dict[object, list[Atom]] = defaultdict(list)
    for rule in rules:
        group = group_of.get(rule.minted)
        same[group[0].number if group else (rule.text.casefold(), rule.project)].append(rule)
    return [tuple(atoms) for atoms in same.values()]


def _each_atom_once(cards: Iterable[Card]) -> list[Card]:
    """A card that gives way still holds its atoms back, or they would return one by one."""
    taken: set[int] = set()
    kept = []
    for card in cards:
        numbers = {atom.minted for atom in card.atoms}
        if taken.isdisjoint(numbers):
            kept.append(card)
        taken |= numbers
    return kept
