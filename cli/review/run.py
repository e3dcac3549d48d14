"""A review from its first card to its summary."""

from collections.abc import Iterator
from pathlib import Path

from cli.guarding import Replays
from cli.review.printing import tally
from cli.review.screen import Screen
from cli.review.state import ReviewState
from cli.terminal import counted
from registry.governance.agenda import Card, agenda
from registry.handle import Registry, connect
from registry.index.atoms import elevated_rules
from registry.surfaces.writing import known_surfaces, sync_surface
from registry.text.showing import one_line


def run_review(
    registry: Registry,
    cards: list[Card],
    project: str | None,
    surface: Path | None,
    hint: list[str],
    replays: Replays,
) -> Iterator[str]:
    """Hold the review, and then give the lines that stay on the terminal."""
    if cards:
        notices: list[str] = []  # printed, they would tear the screen
        expected = surface and f"updated {surface.absolute()}"

        def notify(message: str) -> None:
            if message != expected:
                notices.append(f"({message})")

        with connect(registry.path, notify=notify) as quiet:
            review = ReviewState(quiet, cards, project, surface)
            Screen(review, notices, replays).run(opening=" ".join(hint))
        yield f"Reviewed {review.position} of {len(cards)}. {tally(review.outcomes())}"

    if surface and sync_surface(registry, surface, check=True).rules:
        shown = sync_surface(registry, surface).rules
        yield one_line(f"{surface} has {counted(len(shown), 'rule')}.")
    elif elevated_rules(registry.index) and not known_surfaces(registry):
        yield "Next: `atoms surface AGENTS.md`, in a project, shows agents its elevated rules."
    if waiting := cards and agenda(registry, project=project, limit=None):
        yield f"Next: `atoms review` has {counted(len(waiting), 'more decision')}."
    else:
        yield "Nothing waits for review. `atoms wake-up` shows what a new conversation is told."
