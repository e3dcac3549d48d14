"""The guards that stand. A hook reads them, so they come from one table of the index."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from registry.guards.matching import Pattern
from registry.guards.stored import pattern_json, usable_pattern
from registry.handle import Registry
from registry.index.guards import guard_rows
from registry.records.ids import atom_id
from registry.records.vocabulary import EVERYWHERE, GuardAction

_ID_DIGITS = 6  # of an event's ID, from the half that an import keeps


class Reach(NamedTuple):
    """The calls that a guard stops, or would."""

    pattern: Pattern
    project: str

    def to_json(self) -> dict[str, Any]:
        return {"project": self.project, **pattern_json(self.pattern)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Guard:
    id: str  # as G-3f9c2a. It stays when the guard is changed, or follows its rule
    rule: int  # the atom that stands for the rule now
    text: str  # the rule's words, as a person last chose them
    project: str  # its name after merges, or EVERYWHERE; never unknown
    pattern: Pattern
    action: GuardAction
    line: tuple[int, ...] = ()  # every atom that has stood for the rule since it was guarded
    events: tuple[str, ...] = ()  # those that turned it on or changed it

    @property
    def reach(self) -> Reach:
        return Reach(self.pattern, self.project)

    def binds(self, projects: Collection[str]) -> bool:
        """Given all the names of one project."""
        return self.project == EVERYWHERE or self.project in projects

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "rule": atom_id(self.rule),
            "text": self.text,
            **self.reach.to_json(),
            "action": self.action.value,
        }


def standing_guards(registry: Registry) -> list[Guard]:
    """Those of every project, the oldest first.

    The events on one command or path of one rule are one guard, which the last of them sets.
    """
    guards: dict[tuple[object, ...], Guard] = {}
    for row in guard_rows(registry.index):
        if pattern := usable_pattern(row.pattern):
            key = row.line[-1], pattern.command, pattern.path
            before = guards.get(key)
            events = (*(before.events if before else ()), row.event)
            guards[key] = Guard(
                id=f"G-{events[0][:_ID_DIGITS]}",
                rule=row.line[-1],
                text=row.text,
                project=row.project,
                pattern=pattern,
                action=GuardAction(row.action),
                line=tuple(dict.fromkeys([*(before.line if before else ()), *row.line])),
                events=events,
            )
    return list(guards.values())
