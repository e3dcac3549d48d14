"""The agenda and the closing summary, as plain output."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from atomizer.learning.waiting import chats_to_hear
from cli.guarding import PROPOSED, Replays, proposal_lines
from cli.review.actions import actions_for
from cli.terminal import counted, styled
from registry.governance.agenda import Card, Topic
from registry.governance.undecided import Undecided
from registry.handle import Registry
from registry.projects.current import named_project
from registry.records.atom import paths_of_rule, with_paths
from registry.text.showing import clipped, one_line

_QUOTES_SHOWN = 3
_SHOWN_OF_A_LINE = 200


def card_json(card: Card, replays: Replays) -> dict[str, Any]:
    actions = [
        {"key": action.key, "label": action.label, "commands": action.commands()}
        for action in actions_for(card)
    ]
    guard = card.guard and card.guard.to_json() | replays[card.guard].to_json()
    return {**card.to_json(), "guard": guard, "actions": actions}


def agenda_lines(cards: Sequence[Card], replays: Replays) -> Iterator[str]:
    for position, card in enumerate(cards, 1):
        yield styled(f"{position}. {card.why}", "bold")
        claims = [("", card.text, card.side)]
        if rival := card.other_side:
            claims = [("1: ", card.text, card.side), ("2: ", rival[0].text, rival)]
        for label, text, atoms in claims:
            yield f"   {label}{one_line(with_paths(text, paths_of_rule(atoms)))}"
            for atom in atoms[:_QUOTES_SHOWN]:
                yield "     " + one_line(f"“{atom.raw}” {atom.captured}, {atom.place}")
            if len(atoms) > _QUOTES_SHOWN:
                yield f"     and {len(atoms) - _QUOTES_SHOWN:,} more"
        if card.topic == Topic.OPEN:
            yield from (f"   ({n}) {one_line(o)}" for n, o in enumerate(card.side[0].options, 1))
        for remark, line in card.in_files.remarks():
            yield "   " + one_line(f"{remark} {line}: {clipped(line.text, _SHOWN_OF_A_LINE)}")
        if card.guard:
            proposal, *replay = proposal_lines(card.guard, replays)
            yield f"   {PROPOSED}{proposal}"
            yield from (f"     {line}" for line in replay)
        for action in actions_for(card):
            yield styled(f"   {action.label:<17} {one_line(' && '.join(action.commands()))}", "dim")
        yield ""


def what_learn_would_add(registry: Registry, project: str | None) -> list[str]:
    chosen = None if project is None else named_project(registry.index, project)
    if not (chats := chats_to_hear(registry, chosen)):
        return []
    return [
        f"No model has read {counted(chats, 'conversation')} yet: "
        "`atoms learn` finds the rules that recur there in other words."
    ]


def left_undecided(found: Undecided, shown: int) -> Iterator[str]:
    """What a review of open questions does not show."""
    if more := len(found.cards[shown:]):
        yield f"Still open: {more:,} more, for `atoms review --open`."
    elif not found.cards:
        yield "No question or fork is open here."
    if found.elsewhere:
        yield f"Other projects have {found.elsewhere:,}: name one with --project."
    if found.lapsed:
        yield (
            f"{found.lapsed:,} from chats have lapsed: `atoms list --status open --class question` "
            "(or branch-vector) shows them, and `atoms confirm` brings one back."
        )


def tally(outcomes: Counter[str]) -> str:
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    return f"{counts}." if counts else "Nothing was decided."
