"""What `guard` and `review` both tell of a guard: what it would have stopped, and who heeds it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from cli.terminal import counted
from registry.guards.matching import Pattern, ToolCall, matches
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
        for each in replay(registry, own, None if here else project):
            found[Reach(each.pattern, project)] = each
    return found


def replay_summary(found: "Replay") -> str:
    if not found.calls:
        return "The history has no tool calls to try it on."
    return f"It would have stopped {len(found.stopped):,} of {counted(found.calls, 'past call')}."


def stopped_lines(found: "Replay", most: int) -> Iterator[str]:
    for call in found.stopped[:most]:
        shown = both_ends(_from_the_match(call.text, found.pattern), _SHOWN_OF_A_CALL)
        yield one_line(f"{call.day or ''} {shown}")


def _from_the_match(script: str, pattern: Pattern) -> str:
    """The commands that come before it would often fill the line."""
    for step in re.finditer(r"[^\s;&][^\n;&]*", script) if pattern.command else ():
        if matches(pattern, ToolCall(step[0], (), "/")):
            return f"… {script[step.start() :]}" if step.start() else script
    return script


def proposal_lines(proposed: Reach, replays: Replays) -> list[str]:
    found = replays[proposed]
    calls = stopped_lines(found, _CALLS_ON_A_CARD)
    return [one_line(str(proposed.pattern)), replay_summary(found), *calls]


def hook_advice() -> list[str]:
    from cli.setup.inspection import guarding_agents

    return [] if guarding_agents() else [_NO_HOOK]
