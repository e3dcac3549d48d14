"""What goes into a model's prompt: what it must always know, and what bears on one message."""

from typing import Literal

from registry.briefing import wake_up as briefing
from registry.config import semantic_is_set_up
from registry.handle import Registry
from registry.projects.current import named_project
from registry.records.vocabulary import EVERYWHERE
from registry.search import Hit, search

_UNRELATED = 0.15  # a score by meaning; docs/search.md has what it costs


def wake_up(
    registry: Registry, *, budget: int = briefing.DEFAULT_BUDGET, project: str = EVERYWHERE
) -> str:
    """The persona, core memory and standing rules, as text of at most `budget` characters."""
    chosen = named_project(registry.index, project)
    return briefing.wake_up(registry, chosen, briefing.PlainText(), card=None, budget=budget).text


def recall(
    registry: Registry,
    query: str,
    *,
    within: Literal["atoms", "memory", "history", "sessions"] | None = None,
    semantic: bool | None = None,
    limit: int = 5,
    known: str | None = None,
) -> list[Hit]:
    """What is worth adding to a prompt, best first. By meaning too, if a model is set up.

    No hit repeats `known`, the text that the prompt has already: by default, the wake-up.
    """
    if known is None:
        known = wake_up(registry)
    if semantic is None:
        semantic = semantic_is_set_up(registry.settings)
    return search(
        registry,
        query,
        within=within,
        semantic=semantic,
        limit=limit,
        known=known,
        least=_UNRELATED,
    )
