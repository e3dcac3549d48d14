"""Runs guards over the calls that agents have made, to show what they would have stopped."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from atomizer.replay.past import PastCall, past_calls
from registry.guards.matching import Pattern, matches, written_under
from registry.handle import Registry
from registry.masking.redaction import without_secrets

__all__ = ["Replay", "Stopped", "replay"]


class Stopped(NamedTuple):
    day: str | None
    session: str | None
    text: str  # the command, or else the files; with secrets masked
    file: str | None  # the transcript


class Replay(NamedTuple):
    pattern: Pattern
    stopped: list[Stopped]  # the latest first
    calls: int  # all that ran a command or wrote a file

    def to_json(self) -> dict[str, Any]:
        return {"calls": self.calls, "stopped": [each._asdict() for each in self.stopped]}


def replay(registry: Registry, patterns: Sequence[Pattern], project: str | None) -> list[Replay]:
    """One for each pattern. The project is `*` for all, and None for the current one."""
    found: list[list[Stopped]] = [[] for _ in patterns]
    calls = 0
    for past in past_calls(registry, project) if patterns else ():
        calls += 1
        for pattern, stopped in zip(patterns, found, strict=True):
            # What exempts a command may be in the part that the archive left out.
            if matches(pattern, past.call) and not (past.is_cut and pattern.unless):
                stopped.append(_stopped(pattern, past))
    return [
        Replay(pattern, sorted(stopped, key=lambda each: each.day or "")[::-1], calls)
        for pattern, stopped in zip(patterns, found, strict=True)
    ]


def _stopped(pattern: Pattern, past: PastCall) -> Stopped:
    files = written_under(pattern.path, past.call._replace(command=None)) if pattern.path else []
    text = without_secrets(", ".join(files) or past.call.command or "")
    return Stopped(past.day, past.session and without_secrets(past.session), text, past.file)
