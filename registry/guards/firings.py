"""How often each guard has fired on this machine. Untracked, and nothing of the call is kept."""

import json
from datetime import date
from pathlib import Path
from typing import NamedTuple

from registry.files import rewriting
from registry.handle import Registry

MOST_GUARDS = 1_000  # past that, those that fired longest ago are forgotten


class Firings(NamedTuple):
    times: int
    last: date


def record_firing(registry: Registry, *guards: str) -> None:
    with rewriting(_file(registry)) as write:
        counts = firing_counts(registry)
        for guard in guards:
            before = counts.pop(guard, None)  # so that the latest come last
            counts[guard] = Firings(before.times + 1 if before else 1, date.today())
        write(json.dumps(dict(list(counts.items())[-MOST_GUARDS:]), default=str).encode())


def firing_counts(registry: Registry) -> dict[str, Firings]:
    """By guard. A damaged file counts as none."""
    try:
        return {
            guard: Firings(int(times), date.fromisoformat(last))
            for guard, (times, last) in json.loads(_file(registry).read_bytes()).items()
        }
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def _file(registry: Registry) -> Path:
    return registry.folder.private / "guards" / "firings.json"
