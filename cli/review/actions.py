"""What each key does to each kind of card."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from cli.review import steps
from cli.review.steps import Step
from registry.governance.agenda import Card, Topic
from registry.governance.guarding import guardable
from registry.records.atom import Atom
from registry.records.vocabulary import EVERYWHERE, Actor, AtomClass, Scope, State
from registry.recurrence.verdicts import Verdict
from registry.text.negation import negations

ELEVATED, KEPT, GUARDED = "elevated", "kept", "guarded"


class Question(StrEnum):
    """What an action first asks for. The value stands for the answer in a plain command."""

    WORDING = "TEXT"
    CLASS = "CLASS"


@dataclass(frozen=True, slots=True)
class Action:
    key: str
    label: str
    outcome: str  # for the summary
    steps: Callable[[str], list[Step]]  # given the answer to its question
    asks: Question | None = None
    amends: bool = False  # the card stays, so that one atom can be put right in several ways
    drops: Atom | None = None  # from the card

    def commands(self) -> list[str]:
        return [step.command for step in self.steps(self.asks or "")]


def actions_for(card: Card, project_if_unknown: str | None = None) -> list[Action]:
    """The first accepts the card as it is, unless it is a conflict. That turns no guard on."""
    return [*_deciding(card, project_if_unknown), *_guarding(card)]


def _deciding(card: Card, project_if_unknown: str | None) -> list[Action]:
    match card.topic:
        case Topic.CONFLICT:
            one, other = card.side[0], card.other_side[0]
            return list(_on_conflict(card) if other.is_open else _on_rivals(one, other))
        case Topic.EVIDENCE:
            attach = _fixed("e", "add as evidence", "added as evidence", steps.elevate(card.atoms))
            return [attach, _parting(card.atoms)]
        case Topic.HABIT:
            dismiss = steps.judge(card.atoms, Verdict.DISMISSED)
            return [
                *_elevating(card, project_if_unknown),
                _fixed("t", "task-only", "task-only", dismiss),
                _fixed("r", "reject the habit", "rejected", dismiss),
            ]
        case Topic.RECURRING:
            return [
                *_elevating(card, project_if_unknown),
                *_ruling(card.atoms),
                _reclassifying(card.atoms),
                *([] if card.learned else [_parting(card.atoms)]),
            ]
        case _:
            return [*_ruling(card.atoms), *_amending(card.atoms)]


def dropping(card: Card, focus: int) -> Action | None:
    """Takes one quote off a card. An atom that only holds a model's wording goes with it."""
    quote = card.atoms[focus]
    others = [atom for atom in card.side if atom is not quote]
    if card.other_side or not others or quote.state == State.ELEVATED:
        return None
    step = steps.judge([others[0], quote], Verdict.DIFFERENT)
    if card.learned and quote.by != Actor.PERSON and not quote.confirmed:
        step = steps.retract([quote])
    return Action("x", "drop this quote", "dropped", lambda _: [step], amends=True, drops=quote)


def needs_thought(card: Card) -> bool:
    """Whether accepting all must leave it."""
    return card.topic in (Topic.CONFLICT, Topic.RAW) or card.in_files.contradicts is not None


def _fixed(key: str, label: str, outcome: str, *taken: Step, amends: bool = False) -> Action:
    return Action(key, label, outcome, lambda _: list(taken), amends=amends)


def _guarding(card: Card) -> Iterator[Action]:
    if card.guard and (holder := guardable(card.atoms)):
        step = steps.guard(holder, card.guard.pattern)
        yield _fixed("o", "turn guard on", GUARDED, step, amends=True)


def _elevating(card: Card, project_if_unknown: str | None) -> Iterator[Action]:
    project = None if any(atom.project for atom in card.atoms) else project_if_unknown
    habit = any(atom.kind == AtomClass.DIRECTIVE for atom in card.atoms)

    def elevate(text: str | None = None, project: str | None = project) -> Step:
        return steps.elevate(card.atoms, habit=habit, text=text, project=project)

    yield _fixed("e", "elevate", ELEVATED, elevate())
    yield Action("w", "edit and elevate", ELEVATED, lambda text: [elevate(text)], Question.WORDING)
    yield _fixed("g", "elevate globally", ELEVATED, elevate(project=EVERYWHERE))


def _ruling(atoms: Sequence[Atom]) -> Iterator[Action]:
    yield _fixed("k", "keep", KEPT, steps.confirm(atoms))
    demoting = [_for_one_task(atom) for atom in atoms if atom.scope == Scope.STANDING]
    if len(demoting) < len(atoms) > 1:  # those that were task atoms already need a ruling too
        demoting.insert(0, steps.judge(atoms, Verdict.DISMISSED))
    if demoting and all(atom.state != State.ELEVATED for atom in atoms):
        yield _fixed("t", "task-only", "task-only", *demoting)
    yield _fixed("r", "reject", "rejected", steps.retract(atoms))


def _for_one_task(atom: Atom) -> Step:
    kind = None
    if atom.kind in (AtomClass.LAW, AtomClass.VALUE):  # which a person means to stand
        kind = AtomClass.CONSTRAINT if negations(atom.text) else AtomClass.DIRECTIVE
    return steps.supersede(atom, kind=kind, scope=Scope.TASK)


def _amending(atoms: Sequence[Atom]) -> Iterator[Action]:
    def reword(text: str) -> list[Step]:
        differing = (atom for atom in atoms if atom.text != text or atom.state == State.RAW)
        return [steps.supersede(atom, text=text) for atom in differing]

    yield Action("w", "edit", "edited", reword, Question.WORDING, amends=True)
    yield _reclassifying(atoms)
    if local := [atom for atom in atoms if atom.project != EVERYWHERE]:
        widening = (steps.supersede(atom, project=EVERYWHERE) for atom in local)
        yield _fixed("g", "make global", "made global", *widening, amends=True)


def _reclassifying(atoms: Sequence[Atom]) -> Action:
    def reclassify(kind: str) -> list[Step]:
        return [steps.supersede(atom, kind=kind) for atom in atoms if atom.kind != kind]

    return Action("c", "reclassify", "reclassified", reclassify, Question.CLASS, amends=True)


def _parting(atoms: Sequence[Atom]) -> Action:
    return _fixed("d", "not the same", "told apart", steps.judge(atoms, Verdict.DIFFERENT))


def _on_conflict(card: Card) -> Iterator[Action]:
    first, second = card.side, card.other_side
    for key, kept, dropped in (("1", first, second), ("2", second, first)):
        taken = steps.confirm(kept[:1]), steps.retract(dropped)
        yield _fixed(key, f"keep only {key}", "settled", *taken)
    both = first[0], second[0]
    taken = steps.confirm(both), steps.judge(both, Verdict.COMPATIBLE)
    yield _fixed("b", "keep both", "settled", *taken)
    yield _fixed("r", "reject both", "rejected", steps.retract(card.atoms))


def _on_rivals(winner: Atom, loser: Atom) -> Iterator[Action]:
    """Two clones corrected one atom, and only one correction can stand."""
    yield _fixed("1", "keep 1", "settled", steps.judge([winner, loser], Verdict.DISMISSED))
    replacing = steps.supersede(
        winner, text=loser.text, kind=loser.kind, scope=loser.scope, project=loser.project
    )
    yield _fixed("2", "keep 2", "settled", replacing)
