"""A review from its first card to its summary."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from cli.guarding import Replays
from cli.review.printing import tally
from cli.review.screen import Screen
from cli.review.state import ReviewState
from cli.setup.agents import found_agents
from cli.terminal import counted
from registry.governance.agenda import Card, agenda
from registry.handle import Registry, connect
from registry.index.atoms import elevated_rules
from registry.surfaces.advice import advice_on
from registry.surfaces.known import known_surfaces
from registry.surfaces.writing import sync_surface
from registry.text.showing import one_line


def after_review(
    registry: Registry, cards: list[Card], project: str | None, surface: Path | None
) -> Iterator[str]:
    """Bring the surface up to date, and say what is next."""
    if surface:
        yield from map(one_line, _on_surface(registry, surface))
    elif elevated_rules(registry.index) and not known_surfaces(registry):
        yield "Next: `atoms surface`, in a project, shows agents its elevated rules."
    if waiting := cards and agenda(registry, project=project, limit=None):
        yield f"Next: `atoms review` has {counted(len(waiting), 'more decision')}."
    else:
        yield "Nothing waits for review. `atoms wake-up` shows what a new conversation is told."


def hold_review(
    registry: Registry,
    cards: list[Card],
    project: str | None,
    surface: Path | None,
    hint: list[str],
    replays: Replays,
) -> str:
    notices: list[str] = []  # printed, they would tear the screen
    expected = surface and f"updated {surface.absolute()}"

    def notify(message: str) -> None:
        if message != expected:
            notices.append(f"({message})")

    with connect(registry.path, notify=notify) as quiet:
        review = ReviewState(quiet, cards, project, surface)
        Screen(review, notices, replays).run(opening=" ".join(hint))
    return f"Reviewed {review.position} of {len(review.cards)}. {tally(review.outcomes())}"


def _on_surface(registry: Registry, file: Path) -> Iterator[str]:
    if shown := sync_surface(registry, file, check=True).rules:
        sync_surface(registry, file)
        yield f"{file} has {counted(len(shown), 'rule')}."
        yield from (f"{line}." for line in advice_on(file, found_agents()))
    if more := len(sync_surface(registry, file, confirmed=True, check=True).rules) - len(shown):
        command = f"atoms surface {shlex.quote(str(file))} --confirmed"
        yield f"`{command}` would add {counted(more, 'rule')} that you kept."
