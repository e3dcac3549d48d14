"""One review, apart from any screen: where it stands, and what can be taken back."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from cli.guarding import hook_advice
from cli.render import project_name
from cli.review.actions import (
    ELEVATED,
    GUARDED,
    KEPT,
    RESCUED,
    SPLIT,
    Action,
    actions_for,
    dropping,
    needs_thought,
    recutting,
)
from cli.terminal import counted
from registry.audit.readings import dropped_beside
from registry.errors import AtomsError, Refused
from registry.governance.agenda import Card, Topic, card_of
from registry.governance.undecided import UNDECIDED, open_card
from registry.governance.undo import undo
from registry.handle import Registry
from registry.projects.current import named_project
from registry.projects.resolve import Projects
from registry.queries import get_atoms
from registry.records.atom import Atom
from registry.records.run import Fragment
from registry.records.vocabulary import EVERYWHERE
from registry.recurrence.independence import independent_sources
from registry.surfaces.writing import sync_surface

SKIPPED = "skipped"


@dataclass
class _Move:
    position: int
    cards: list[Card]  # as they were before
    outcome: str
    commits: list[str] = field(default_factory=list)
    joined: bool = False  # one key made this and the move before it


class ReviewState:
    """Each move is committed before it returns, and says in a sentence what it did."""

    def __init__(
        self, registry: Registry, cards: list[Card], project: str | None, surface: Path | None
    ) -> None:
        self.registry = registry
        self.cards = list(cards)
        self.position = 0
        self._surface = surface
        self._moves: list[_Move] = []
        self._dropped: dict[str, list[Fragment]] = {}  # by turn
        self._home = Projects(registry.index).of_prose(surface.parent).name if surface else None
        self._if_unknown = named_project(registry.index, project).name if project else self._home

    @property
    def card(self) -> Card | None:
        return self.cards[self.position] if self.position < len(self.cards) else None

    def actions(self, focus: int = 0) -> list[Action]:
        if not self.card:
            return []
        drop = dropping(self.card, focus)
        return [
            *actions_for(self.card, self._if_unknown),
            *recutting(self.card, focus, self.dropped(self.card.atoms[focus])),
            *([drop] if drop else []),
        ]

    def dropped(self, quote: Atom) -> list[Fragment]:
        """What was left out of its turn."""
        if quote.turn not in self._dropped:
            self._dropped[quote.turn] = []
            with suppress(AtomsError):  # a damaged run must not end the review
                self._dropped[quote.turn] = dropped_beside(self.registry, quote)
        return self._dropped[quote.turn]

    def outcomes(self) -> Counter[str]:
        """A card that was amended and then left was not skipped."""
        decided = {move.position for move in self._moves if move.commits}
        return Counter(m.outcome for m in self._moves if m.commits or m.position not in decided)

    def take(self, action: Action, answer: str = "") -> str:
        card = self.cards[self.position]
        self._require_unchanged(card)
        move = _Move(self.position, [*self.cards], action.outcome)
        results: list[Atom] = []
        try:
            for step in action.steps(answer):
                decision = step.run(self.registry)
                results += decision.atoms
                move.commits += filter(None, [decision.commit])
        finally:
            if move.commits:  # also those before a step that was refused
                self._moves.append(move)
                self.cards[self.position : self.position + 1] = self._after(card, action, results)
        if not move.commits:
            return "Nothing changed."
        if action.outcome in (SPLIT, RESCUED):
            self._dropped.clear()
            return f"{action.outcome.capitalize()}: {' '.join(f'{a.id} {a.text}' for a in results)}"
        if action.drops:
            return f"Dropped the quote {action.drops.id}."
        if action.outcome == GUARDED:
            self.cards[self.position] = replace(card, guard=None)
            return " ".join(["The guard is on; now decide on the rule.", *hook_advice()])
        said = f"{action.outcome.capitalize()}: {_named(results)}."
        if card.topic == Topic.OPEN and results[0].note:
            said += f" {results[0].note}"
        if action.amends:
            return f"{said} Change more, or k to keep it and go on."
        self.position += 1
        if action.outcome in (ELEVATED, KEPT) and not any(atom.project for atom in results):
            return f"{said} No agent is told it while its project is unknown: u, then g."
        if action.outcome == ELEVATED and self._surface:
            return f"{said} {self._publish(results[0], self._surface)}"
        return said

    def accept_all(self) -> str:
        """A card that needs thought, or is refused, is left for the next review."""
        first = len(self._moves)
        try:
            while card := self.card:
                position = self.position
                with suppress(Refused):
                    if not needs_thought(card):
                        self.take(self.actions()[0])
                if self.position == position:
                    self.skip()
        finally:
            for move in self._moves[first + 1 :]:
                move.joined = True
        left = sum(move.outcome == SKIPPED for move in self._moves[first:])
        accepted = f"Accepted {counted(len(self._moves) - first - left, 'card')}"
        return f"{accepted}; {left} left for you to decide singly." if left else f"{accepted}."

    def skip(self) -> str:
        self._moves.append(_Move(self.position, [*self.cards], SKIPPED))
        self.position += 1
        return ""

    def undo(self) -> str:
        if not self._moves:
            return "There is nothing to undo."
        undone = [self._undo_last()]
        while undone[-1].joined:
            undone.append(self._undo_last())
        return f"Undone: {'accepting all' if undone[1:] else undone[0].outcome}."

    def _undo_last(self) -> _Move:
        move = self._moves[-1]
        try:
            while move.commits:
                undo(self.registry, move.commits[-1])
                move.commits.pop()
        except Refused:  # for good, unlike a busy lock: it must not block the moves before it
            self._moves.pop()
            raise
        self._moves.pop()
        self.position, self.cards = move.position, move.cards
        self._dropped.clear()
        return move

    def _after(self, card: Card, action: Action, results: list[Atom]) -> list[Card]:
        """What stands in a card's place. The pieces of a split are each asked about."""
        if not action.drops:
            return [_amended(card, results)]
        rest = [self._without(card, action.drops)] if card.side[1:] else []
        if action.outcome != SPLIT:
            return rest
        if card.topic == Topic.OPEN:
            return [open_card(a) if a.kind in UNDECIDED else card_of(a) for a in results]
        return [*rest, *map(card_of, results)]

    def _without(self, card: Card, quote: Atom) -> Card:
        side = tuple(atom for atom in card.side if atom is not quote)
        return card.of_only(side, len(independent_sources(self.registry.index, side)))

    def _require_unchanged(self, card: Card) -> None:
        current = get_atoms(self.registry, [atom.minted for atom in card.atoms])
        for shown, now in zip(card.atoms, current, strict=True):
            if now.status != shown.status:
                self.skip()
                raise Refused(f"{now.id} has meanwhile become {now.status}; its card is skipped")

    def _publish(self, rule: Atom, surface: Path) -> str:
        # A review ranges over all projects, and a repository's file is no place for another's rule.
        added = [rule.project] if self._home == EVERYWHERE else []
        try:
            shown = sync_surface(self.registry, surface, projects=added)
        except (AtomsError, OSError) as error:
            return f"Its surface was not written: {error}"
        if rule.id in shown.written:
            return f"{surface} says it already, on line {shown.written[rule.id]}."
        if rule.id in shown.rules:
            return f"It is in {surface}."
        return f"It is for {project_name(rule.project)}, so not in {surface}."


def _amended(card: Card, results: list[Atom]) -> Card:
    successors = {atom.supersedes: atom for atom in results}
    side = tuple(successors.get(atom.number, atom) for atom in card.side)
    proposed = card.topic in (Topic.RECURRING, Topic.HABIT)
    return replace(card, side=side, text=card.text if proposed else side[0].text)


def _named(atoms: list[Atom]) -> str:
    first, *others = dict.fromkeys(atom.id for atom in atoms)
    return f"{first} and {len(others)} more" if others else f"{first}"
