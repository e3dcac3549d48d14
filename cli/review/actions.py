"""What each key does to each kind of card."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from cli.review import steps
from cli.review.steps import Step
from registry.governance.agenda import Card, Topic
from registry.governance.guarding import guardable
from registry.records.atom import Atom
from registry.records.run import Fragment
from registry.records.vocabulary import EVERYWHERE, Actor, AtomClass, Scope, State
from registry.recurrence.verdicts import Verdict
from registry.text.negation import negations

ELEVATED, KEPT, GUARDED = "elevated", "kept", "guarded"
SPLIT, RESCUED = "split", "rescued"
_MOST_OPTIONS = 9  # a digit each


class Question(StrEnum):
    """What an action first asks for. The value stands for the answer in a plain command."""

    WORDING = "TEXT"
    CLASS = "CLASS"
    ANSWER = "ANSWER"
    CUTS = "QUOTE | QUOTE"
    QUOTE = "QUOTE"


@dataclass(frozen=True, slots=True)
class Action:
    key: str
    label: str
    outcome: str  # for the summary
    steps: Callable[[str], list[Step]]  # given the answer to its question
    asks: Question | None = None
    amends: bool = False  # the card stays, so that one atom can be put right in several ways
    drops: Atom | None = None  # from the card
    draft: str | None = None  # what the editor opens with, if not the card's wording
    prompt: str = "commit this wording"  # what Enter does there

    def commands(self) -> list[str]:
        return [step.command for step in self.steps(self.asks or "")]


def actions_for(card: Card, project_if_unknown: str | None = None) -> list[Action]:
    """The first accepts the card as it is, unless it is a conflict. That turns no guard on."""
    return [*_deciding(card, project_if_unknown), *_guarding(card)]


def _deciding(card: Card, project_if_unknown: str | None) -> list[Action]:
    match card.topic:
        case Topic.OPEN:
            return list(_answering(card.side[0]))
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


def recutting(card: Card, focus: int, dropped: Sequence[Fragment]) -> Iterator[Action]:
    """Mends how the marked quote's turn was cut, given what was dropped from it."""
    quote = card.atoms[focus]
    if not card.other_side and quote.state != State.ELEVATED:
        yield _splitting(quote)
    if dropped:
        yield _rescuing(dropped)


def _splitting(quote: Atom) -> Action:
    mark = "|"
    while mark in quote.raw:
        mark += "|"

    def split(marked: str) -> list[Step]:
        parts = (part.strip(" ,，、") for part in marked.replace("｜", "|").split(mark))
        return [steps.split(quote, [part for part in parts if part])]

    prompt = f"split where you typed {mark}"
    return Action(
        "/", "split", SPLIT, split, Question.CUTS, drops=quote, draft=quote.raw, prompt=prompt
    )


def _rescuing(dropped: Sequence[Fragment]) -> Action:
    longest = max(dropped, key=lambda fragment: len(fragment.text))

    def rescue(words: str) -> list[Step]:
        holders = (fragment for fragment in (longest, *dropped) if words in fragment.text)
        return [steps.rescue(next(holders, longest), words)]

    label, prompt = "rescue dropped", "make an atom of these words"
    return Action("f", label, RESCUED, rescue, Question.QUOTE, draft=longest.text, prompt=prompt)


def needs_thought(card: Card) -> bool:
    """Whether accepting all must leave it."""
    return card.topic in (Topic.CONFLICT, Topic.RAW) or card.in_files.contradicts is not None


def _fixed(key: str, label: str, outcome: str, *taken: Step, amends: bool = False) -> Action:
    return Action(key, label, outcome, lambda _: list(taken), amends=amends)


def _answering(atom: Atom) -> Iterator[Action]:
    def answer(words: str) -> list[Step]:
        return [steps.resolve(atom, note=words or None)]

    for position in range(1, min(len(atom.options), _MOST_OPTIONS) + 1):
        yield _fixed(str(position), "choose", "chosen", steps.resolve(atom, option=position))
    yield Action("a", "answer", "answered", answer, Question.ANSWER, draft="", prompt="answer so")
    yield _fixed("k", "keep open", "kept open", steps.confirm([atom]))
    yield _fixed("r", "reject", "rejected", steps.retract([atom]))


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
        taken = [steps.confirm(kept[:1]), steps.retract(dropped)]
        if _last_said(kept) > _last_said(dropped):  # a changed mind, and no slip
            taken = [steps.replace(dropped, kept[0])]
        yield _fixed(key, f"keep only {key}", "settled", *taken)
    both = first[0], second[0]
    taken = [steps.confirm(both), steps.judge(both, Verdict.COMPATIBLE)]
    yield _fixed("b", "keep both", "settled", *taken)
    yield _fixed("r", "reject both", "rejected", steps.retract(card.atoms))


def _last_said(atoms: Sequence[Atom]) -> tuple[str, int]:
    said = [atom for atom in atoms if atom.state != State.ELEVATED] or atoms
    return max((atom.captured, atom.minted) for atom in said)


def _on_rivals(winner: Atom, loser: Atom) -> Iterator[Action]:
    """Two clones corrected one atom, and only one correction can stand."""
    yield _fixed("1", "keep 1", "settled", steps.judge([winner, loser], Verdict.DISMISSED))
    replacing = steps.supersede(
        winner, text=loser.text, kind=loser.kind, scope=loser.scope, project=loser.project
    )
    yield _fixed("2", "keep 2", "settled", replacing)
