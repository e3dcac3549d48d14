"""Stores what a model learned from some turns: each quote as an atom, and each rule as an event."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from registry.capture.append import atom_of
from registry.capture.rereading import decided_among
from registry.guards.matching import Pattern
from registry.guards.stored import stored_pattern
from registry.handle import Registry
from registry.index.atoms import atoms_of_turns
from registry.index.database import Index
from registry.masking.redaction import without_secrets
from registry.operation import Operation, operation
from registry.records.atom import Atom
from registry.records.event import EventKind
from registry.records.ids import atom_id
from registry.records.plan import Draft
from registry.records.run import Lead, Run
from registry.records.turn import Span, Turn
from registry.records.vocabulary import LEARN, RULE_CLASSES, Actor, AtomClass, Scope
from registry.recurrence.known import KnownRule, known_rules
from registry.recurrence.repeats import meaning_of
from registry.recurrence.verdicts import Verdict
from registry.surfaces.known import follow_confirmed


class Quote(NamedTuple):
    turn: Turn
    span: Span


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    """A rule that a model found, with its quotes located."""

    text: str
    kind: AtomClass
    quotes: tuple[Quote, ...]
    same_as: str | None = None  # a known rule's name
    reverses: str | None = None  # likewise
    written: str | None = None  # a line of a rule file
    contradicts: str | None = None  # likewise
    guard: Pattern | None = None  # a proposal, for a person to turn on


class Stored(NamedTuple):
    rules: list[str]  # the names of those that gained a quote
    reversed: list[tuple[str, str]]  # an earlier rule's text, and that of the one against it


def store_lessons(
    registry: Registry, lessons: Sequence[Lesson], heard: Iterable[str], leads: Iterable[Lead]
) -> Stored:
    """One commit, which also records that these turns were heard."""
    quotes = [quote for lesson in lessons for quote in lesson.quotes]
    with operation(registry, minting=len(quotes)) as change:
        by = Actor.AGENT if registry.actor == Actor.AGENT else Actor.ENGINE
        run = change.run(LEARN, by=by, heard=tuple(heard), leads=tuple(leads))
        writer = _Writer(registry.index, change, run, {quote.turn.key for quote in quotes})
        for lesson in lessons:
            writer.write(lesson)
        writer.retract_replaced()
        verb = "Learn" if writer.minted else "Record turns with no new rule"
        change.commit(verb, writer.minted)
    follow_confirmed(registry)
    return Stored(list(dict.fromkeys(writer.rules)), writer.reversed)


class _Writer:
    def __init__(self, index: Index, change: Operation, run: Run, turns: set[str]) -> None:
        self.rules: list[str] = []
        self.reversed: list[tuple[str, str]] = []
        self.minted: list[int] = []
        self._change = change
        self._run = run
        self._known = known_rules(index)
        self._rule_of = {atom.minted: rule.name for rule in self._known for atom in rule.atoms}
        self._replaced: dict[int, list[str]] = defaultdict(list)
        self._in_turn: dict[str, list[Atom]] = defaultdict(list)
        earlier = [atom for atom in atoms_of_turns(index, turns) if not atom.superseded_by]
        self._decided = decided_among(index, earlier)
        for atom in earlier:
            self._in_turn[atom.turn].append(atom)

    def write(self, lesson: Lesson) -> None:
        rule = self._rule_for(lesson)
        if rule.rejected:
            return
        atoms = [atom for quote in lesson.quotes if (atom := self._atom_for(quote, rule))]
        if not atoms:
            return
        self._rule_of.update((atom.minted, rule.name) for atom in atoms)
        self._known = [each for each in self._known if each is not rule]
        self._known.append(replace(rule, atoms=(*rule.atoms, *atoms)))
        self.rules.append(rule.name)
        # A rule that a person typed or confirmed is in no group until its first repeat.
        members = [*rule.atoms[:1], *atoms]
        cited = {"written": lesson.written, "contradicts": lesson.contradicts}
        proposed = lesson.guard and stored_pattern(lesson.guard)
        self._event(EventKind.LEARN, members, rule=rule.name, pattern=proposed, **cited)
        if rule.elevated:
            self._event(EventKind.EVIDENCE, [rule.elevated, *atoms])
        old = next((each for each in self._known if each.name == lesson.reverses), None)
        if old and old.name != rule.name and not old.rejected:
            opposed = [old.elevated or old.atoms[-1], atoms[0]]
            self._event(EventKind.VERDICT, opposed, verdict=str(Verdict.CONFLICT))
            self.reversed.append((old.text, rule.text))

    def retract_replaced(self) -> None:
        for number, heirs in self._replaced.items():
            self._change.event(
                EventKind.RETRACT, [number], self._run.by, run=self._run.id, replaced_by=heirs
            )

    def _rule_for(self, lesson: Lesson) -> KnownRule:
        text = without_secrets(lesson.text)
        meaning, here = meaning_of(text), frozenset(quote.turn.project for quote in lesson.quotes)
        named = [rule for rule in self._known if rule.name == lesson.same_as]
        alike = [r for r in self._known if meaning in (meaning_of(r.text), meaning_of(r.name))]
        # What was rejected in one project may be wanted in another, unless it is the very group.
        fitting = (r for r in named + alike if not r.rejected or r.binds(here) or r.name == text)
        return next(fitting, KnownRule(name=text, text=text, kind=lesson.kind, projects=here))

    def _atom_for(self, quote: Quote, rule: KnownRule) -> Atom | None:
        """The atom by which this quote joins the rule; None if it has, or must not."""
        turn, span = quote
        touched = [atom for atom in self._in_turn[turn.key] if atom.span.overlaps(span)]
        taken = [atom for atom in touched if atom.number in self._rule_of]
        if any(atom.span == span or self._rule_of[atom.minted] == rule.name for atom in taken):
            return None
        touched = [atom for atom in touched if atom not in taken]
        if decided := [atom for atom in touched if atom.number in self._decided]:
            return next(filter(_can_join, decided), None)

        draft = Draft(span=span, kind=rule.kind, text=rule.text, scope=Scope.STANDING)
        new = replace(atom_of(turn, draft, self._run.by), links=tuple(a.minted for a in touched))
        if same := next((a for a in touched if (a.span, a.raw) == (span, new.raw)), None):
            new = replace(new, tags=same.tags, paths=new.paths or same.paths).succeeding(same)
            self._in_turn[turn.key].remove(same)
        new = self._change.mint(new, self._run)
        self.minted.append(new.minted)
        self._in_turn[turn.key].append(new)
        for old in touched:
            if old is not same and old.is_open and _gives_way(old, span):
                self._replaced[old.minted].append(atom_id(new.minted))
        return new

    def _event(self, kind: EventKind, atoms: list[Atom], **details: object) -> None:
        numbers = (atom.minted for atom in atoms)
        self._change.event(kind, numbers, self._run.by, run=self._run.id, **details)


def _can_join(atom: Atom) -> bool:
    """As it is, since somebody has decided on it."""
    is_rule = atom.kind in RULE_CLASSES and atom.scope == Scope.STANDING
    return atom.is_open and is_rule and not atom.evidence


def _gives_way(old: Atom, span: Span) -> bool:
    """A long order that ends "as a draft" is still an order, once those words are a rule."""
    shared = min(old.span.end, span.end) - max(old.span.start, span.start)
    return old.kind in RULE_CLASSES or 2 * shared >= old.span.end - old.span.start
