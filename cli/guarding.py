"""What `guard` and `review` both tell of a guard: what it would have stopped, and who heeds it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from cli.terminal import counted
from registry.guards.matching import Pattern
from registry.guards.standing import Reach
from registry.handle import Registry
from registry.projects.current import current_project
from registry.text.showing import both_ends, one_line

if TYPE_CHECKING:
    from atomizer.replay import Replay

Replays = Mapping[Reach, "Replay"]

PROPOSED = "Proposed guard: "
_NO_HOOK = "No hook is installed, so nothing is stopped yet: run `atoms setup`."
_SHOWN_OF_A_CALL = 140
_CALLS_ON_A_CARD = 2


def replayed(registry: Registry, wanted: Iterable[Reach]) -> Replays:
    """Each project's history is read once."""
    patterns: dict[str, list[Pattern]] = defaultdict(list)
    for pattern, project in dict.fromkeys(wanted):
        patterns[project].append(pattern)
    found = {}
    for project, own in patterns.items():
        from atomizer.replay import replay

        # Known by its folder, a project brings its former names with it.
        here = project == current_project(registry.index).name
        for pattern, each in zip(
            own, replay(registry, own, None if here else project), strict=True
        ):
            found[Reach(pattern, project)] = each
    return found


def replay_summary(found: "Replay") -> str:
    if not found.calls:
        return "The history has no tool calls to try it on."
    return f"It would have stopped {len(found.stopped):,} of {counted(found.calls, 'past call')}."


def stopped_lines(found: "Replay", most: int) -> Iterator[str]:
    for call in found.stopped[:most]:
        yield one_line(f"{call.day or ''} {both_ends(call.text, _SHOWN_OF_A_CALL)}")


def proposal_lines(proposed: Reach, replays: Replays) -> list[str]:
    found = replays[proposed]
    calls = stopped_lines(found, _CALLS_ON_A_CARD)
    return [one_line(str(proposed.pattern)), replay_summary(found), *calls]


def hook_advice() -> list[str]:
    from cli.setup.inspection import guarding_agents

    return [] if guarding_agents() else [_NO_HOOK]
