"""Turning a guard on, changing it and removing it. Only a person can."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from registry.errors import Refused
from registry.governance.decision import Decision, deciding, require_open
from registry.guards.matching import Pattern
from registry.guards.standing import Guard, Reach, standing_guards
from registry.guards.stored import stored_pattern, usable_pattern
from registry.handle import Registry
from registry.learned import LearnedRule
from registry.queries import get_atom
from registry.records.atom import Atom
from registry.records.event import EventKind
from registry.records.vocabulary import Actor, GuardAction


class Guarded(NamedTuple):
    guard: Guard
    decision: Decision  # with no commit, if the guard was set so already


def add_guard(
    registry: Registry, name: str | int, pattern: Pattern, action: GuardAction = GuardAction.ASK
) -> Guarded:
    """Guard a rule, which confirms it. A guard that it has on that command or path is changed."""
    _require_person(registry)
    stored = stored_pattern(pattern)
    Pattern.checked(**stored)  # as it will be read back, with its secrets masked
    with deciding(registry, [name]) as matter:
        [rule] = matter.atoms
        require_open(rule)
        if not rule.project:
            raise Refused(
                f"the project of {rule.id} is unknown, so a guard would hold nowhere; run "
                f"`atoms supersede {rule.number} --project .` (or '*' for everywhere), "
                "and guard the new atom"
            )
        for guard in guards_on(registry, rule):
            if (stored_pattern(guard.pattern), guard.action) == (stored, action):
                return Guarded(guard, Decision([rule]))
        matter.change.event(EventKind.CONFIRM, [rule.minted])
        event = matter.change.event(EventKind.GUARD, [rule.minted], pattern=stored, action=action)
        matter.conclude("Guard")
    for guard in standing_guards(registry):
        if event.id in guard.events:
            return Guarded(guard, matter.decision)
    raise Refused(f"the guard is stored, but does not stand; see `atoms log {rule.number}`")


def remove_guards(registry: Registry, name: str) -> list[Guard]:
    """One guard by its own ID, or all those of a rule. The rule stays."""
    _require_person(registry)
    with deciding(registry, [guard.rule for guard in guards_named(registry, name)]) as matter:
        guards = guards_named(registry, name)  # as they are under the lock
        for guard in guards:
            matter.change.event(EventKind.UNGUARD, [guard.rule], events=list(guard.events))
        matter.conclude("Remove a guard from")
    return guards


def guards_named(registry: Registry, name: str) -> list[Guard]:
    """By a guard's ID, or by that of any atom that has stood for its rule."""
    typed = name.strip().casefold()
    if typed.startswith("g"):
        found = [guard for guard in standing_guards(registry) if guard.id.casefold() == typed]
        fault = f"there is no guard {name}"
    else:
        rule = get_atom(registry, name)
        found, fault = guards_on(registry, rule), f"{rule.id} has no guard"
    if not found:
        raise Refused(f"{fault}; `atoms guard list` shows those that stand")
    return found


def guards_on(registry: Registry, *atoms: Atom) -> list[Guard]:
    """Those of the rules that they are, or have become."""
    guards = standing_guards(registry)
    rules = {guard.rule for guard in guards if any(a.number in guard.line for a in atoms)}
    return [guard for guard in guards if guard.rule in rules]


def proposed_guard(registry: Registry, rule: LearnedRule, atoms: Sequence[Atom]) -> Reach | None:
    """What a model proposed for a rule, unless these atoms of it are guarded already."""
    pattern, holder = usable_pattern(rule.pattern or {}), guardable(atoms)
    if not (pattern and holder and holder.project) or guards_on(registry, *atoms):
        return None
    return Reach(pattern, holder.project)


def guardable(atoms: Iterable[Atom]) -> Atom | None:
    """The first that can hold a guard for them all."""
    return next((atom for atom in atoms if atom.is_open and atom.project), None)


def keep_agents_off_guarded(registry: Registry, atoms: Iterable[Atom]) -> None:
    """A guard outlasts what they do, so this spares them a change that would only seem to work."""
    if registry.actor == Actor.PERSON:
        return
    for atom in atoms:
        if guards_on(registry, atom):
            raise Refused(
                f"{atom.id} has a guard, so only the user can change it, with the `atoms` command; "
                "tell them what you would change"
            )


def _require_person(registry: Registry) -> None:
    if registry.actor != Actor.PERSON:
        raise Refused("only a person turns a guard on, changes it or removes it")
