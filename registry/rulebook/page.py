"""Each rule with how it is holding, those that need a person first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cache, partial
from typing import Any, NamedTuple

from registry.governance.elevation import can_be_evidence
from registry.guards.firings import Firings, firing_counts
from registry.guards.standing import Guard, standing_guards
from registry.handle import Registry
from registry.index.atoms import last_chat_days
from registry.index.database import Index
from registry.index.events import merged_names
from registry.projects.current import named_project
from registry.records.atom import Atom, with_paths
from registry.records.vocabulary import EVERYWHERE, State
from registry.recurrence.conflicts import find_conflicts
from registry.recurrence.independence import Sources
from registry.rulebook.gathering import Group, gather_rules, latest_pool
from registry.rulebook.places import Places, Whereabouts, is_rule_file_line
from registry.rulebook.timing import Act, Adoption, Clock, Moment
from registry.surfaces.confirmed import is_kept_rule

# In days before the project's last conversation: one that lies idle says nothing of its rules.
LATELY, LONG_AGO = 30, 90


class Need(StrEnum):
    """In the order of the page."""

    UNWRITTEN = "unwritten"
    REPEATED = "repeated"
    CONTRADICTED = "contradicted"
    QUIET = "quiet"
    NONE = "none"


class Saying(NamedTuple):
    """One independent source."""

    atom: Atom  # where it said the rule last
    is_since: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    group: Group
    sayings: Sequence[Saying]  # the earliest first
    adoption: Adoption | None
    where: Whereabouts
    places: Places
    evidence: Sequence[Atom]  # what it can be elevated on, if that is enough
    rivals: Sequence[Atom]
    guards: Sequence[tuple[Guard, Firings | None]]
    idle: int  # days from when it was last said or decided on, to the last conversation

    @property
    def text(self) -> str:
        return with_paths(self.group.text, self.group.paths)

    @property
    def since(self) -> int:
        return sum(saying.is_since for saying in self.sayings)

    @property
    def last_said(self) -> str:
        return max((saying.atom.captured for saying in self.sayings), default="")

    @property
    def is_kept_for_the_project(self) -> bool:
        """One that was confirmed for everywhere is personal, and wake-up tells it."""
        head = self.group.head
        return is_kept_rule(head) and head.project not in (None, EVERYWHERE)

    @property
    def need(self) -> Need:
        if self.rivals or self.where.contradicted_at:
            return Need.CONTRADICTED
        is_for_a_file = self.group.is_elevated or self.is_kept_for_the_project or self.evidence
        if not self.where.line and (is_for_a_file or not self.group.is_decided):
            return Need.UNWRITTEN
        if self.since and self.idle <= LATELY:
            return Need.REPEATED
        is_at_work = any(fired for _, fired in self.guards)
        return Need.QUIET if self.idle > LONG_AGO and not is_at_work else Need.NONE

    def to_json(self) -> dict[str, Any]:
        line = self.where.line
        return {
            "text": self.group.text,
            "atoms": [atom.id for atom in self.group.members],
            "count": len(self.sayings),
            "written": line and {"file": line.file, "line": line.line},
            "since": self.since,
            "adopted": self.adoption and self.adoption.day,
            "last": self.last_said or None,
            "need": self.need.value,
            "guards": [
                {"id": guard.id, "fired": fired.times if fired else 0}
                for guard, fired in self.guards
            ],
        }


def rules_of(registry: Registry, project: str | None, agents: Sequence[str] = ()) -> list[Rule]:
    """Those of a project and those for everywhere; without a project, all."""
    index = registry.index
    pool = latest_pool(registry, project)
    registry.progress("Gathering rules", 0, 1)
    guards, fired = standing_guards(registry), firing_counts(registry)
    if not (groups := gather_rules(index, pool, project, (guard.rule for guard in guards))):
        return []
    atoms = [atom for group in groups for atom in group.members]
    clock, sources, last_active = Clock(index, atoms), Sources(index, atoms), _last_active(index)
    places = cache(partial(Places, registry, agents=agents))
    here = project and named_project(index, project).name
    registry.progress("Looking for conflicts", 0, len(groups))
    rivals = defaultdict(list)
    for conflict in find_conflicts(registry, project=project, pool=pool):
        for ours, theirs in (conflict.atoms, conflict.atoms[::-1]):
            rivals[ours.minted].append(theirs)

    def rule_of(group: Group) -> Rule:
        files = places(here or group.head.project)
        where = files.of(group)
        decisions = list(clock.decisions(group.atoms))
        if where.entered:
            decisions.append(Adoption(Moment(where.entered), Act.WRITTEN))
        adoption = min(decisions, key=lambda each: each.moment, default=None)
        said = (a for a in group.members if a.state != State.ELEVATED and not is_rule_file_line(a))
        sayings = [_saying(part, clock, adoption) for part in sources.parted(said)]
        heard = [*(each.atom.captured for each in sayings), *(each.day for each in decisions)]
        active = max(last_active.get(name, "") for name in group.projects)
        evidence = list(filter(can_be_evidence, group.members))
        numbers = {atom.minted for atom in group.members}
        return Rule(
            group=group,
            sayings=sorted(sayings, key=lambda saying: clock.said(saying.atom)),
            adoption=adoption,
            where=where,
            places=files,
            evidence=evidence if len(sources.parted(evidence)) > 1 else (),
            rivals=[
                *dict.fromkeys(rival for atom in group.members for rival in rivals[atom.minted])
            ],
            guards=[(guard, fired.get(guard.id)) for guard in guards if guard.rule in numbers],
            idle=_days_between(max(heard, default=active), active),
        )

    rules = []
    for done, group in enumerate(groups, 1):
        rules.append(rule_of(group))
        registry.progress("Reading rule files", done, len(groups))
    return _in_order(filter(_is_shown, rules))


def _saying(part: list[Atom], clock: Clock, adoption: Adoption | None) -> Saying:
    """A copy or a paste of the first source is never a later saying."""
    own = [atom for atom in part if atom.source == part[0].source]
    later = [atom for atom in own if adoption and clock.is_after(atom, adoption)]
    return Saying(max(later or own, key=clock.said), bool(later))


def _is_shown(rule: Rule) -> bool:
    """A line of a rule file, and one conversation, are enough to recur."""
    return rule.group.is_decided or len(rule.sayings) + bool(rule.where.line) > 1


def _in_order(rules: Iterable[Rule]) -> list[Rule]:
    def weight(rule: Rule) -> tuple[int, int, int, str]:
        return -list(Need).index(rule.need), rule.since, len(rule.sayings), rule.last_said

    return sorted(rules, key=weight, reverse=True)


def _last_active(index: Index) -> dict[str | None, str]:
    days: dict[str | None, str] = {}
    renamed = merged_names(index)
    for stored, day in last_chat_days(index):
        for name in (renamed.get(stored or "", stored), EVERYWHERE):
            days[name] = max(day, days.get(name, ""))
    return days


def _days_between(first: str, last: str) -> int:
    try:
        return (date.fromisoformat(last) - date.fromisoformat(first)).days
    except ValueError:  # the schema holds a date to its shape only
        return 0
