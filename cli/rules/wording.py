"""What is said of each rule, and the commands that deal with it."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cli.review import steps
from cli.terminal import counted
from registry.guards.stored import usable_pattern
from registry.records.vocabulary import EVERYWHERE, AtomClass
from registry.rulebook.page import Need, Rule
from registry.surfaces.advice import as_typed
from registry.surfaces.loading import COMMON
from registry.text.showing import clipped

_SHOWN_OF_A_RIVAL = 120


class Section(NamedTuple):
    title: str
    short: str
    advice: str = ""


SECTIONS = {
    Need.UNWRITTEN: Section(
        "Said, and not written down",
        "not written down",
        "`atoms review` lets you reword or reject each one first.",
    ),
    Need.REPEATED: Section(
        "Written, and still being said",
        "still being said",
        "A guard can hold a rule that is about a command or a path.",
    ),
    Need.CONTRADICTED: Section("Contradicted", "contradicted"),
    Need.QUIET: Section(
        "Not heard for months",
        "not heard for months",
        "Silence may mean that a rule works. Retract one only if it no longer holds.",
    ),
    Need.NONE: Section("Nothing to do", "in order"),
}


def tally(rules: Sequence[Rule]) -> str:
    needs = Counter(rule.need for rule in rules if rule.need != Need.NONE)
    waiting = ", ".join(f"{count:,} {SECTIONS[need].short}" for need, count in needs.items())
    return f"{counted(len(rules), 'rule')}: {waiting or 'nothing to do'}."


def facts(rule: Rule) -> Iterator[str]:
    yield _how_often(rule)
    if EVERYWHERE in rule.group.projects:
        yield "for every project"
    if rule.where.line:
        yield f"in {rule.where.line}"
    else:
        yield "in no file" if rule.places.folder else "its repository was not found"


def since_adoption(rule: Rule) -> str:
    if not rule.adoption:
        return ""
    again = f"said {_times(rule.since)} since" if rule.since else "not said since"
    return f"{rule.adoption.act} {rule.adoption.day}, {again}"


def guard_notes(rule: Rule) -> Iterator[str]:
    for guard, fired in rule.guards:
        firings = f"fired {_times(fired.times)}, last on {fired.last}" if fired else "has not fired"
        yield f"Guard {guard.id}: {guard.action} on {guard.pattern} · {firings}"


def objections(rule: Rule) -> Iterator[str]:
    for rival in rule.rivals:
        yield f"Against it, on {rival.captured}: {clipped(rival.told, _SHOWN_OF_A_RIVAL)}"
    if line := rule.where.contradicted_at:
        yield f"Against it, in {line}: {clipped(line.text, _SHOWN_OF_A_RIVAL)}"


def commands(rule: Rule) -> Iterator[tuple[str, str]]:
    """Each with what it is for."""
    group = rule.group
    standing = [a for a in group.atoms if a.is_open and (a.evidence or not group.is_elevated)]
    match rule.need:
        case Need.UNWRITTEN:
            yield _writing(rule)
        case Need.REPEATED if rule.guards:
            yield "see what its guard catches", f"atoms guard replay {rule.guards[0][0].id}"
        case Need.REPEATED:
            yield _guarding(rule)
        case Need.CONTRADICTED if rule.rivals:
            yield "settle it", "atoms review"
        case Need.CONTRADICTED if standing:
            yield "edit that line, or", steps.retract(standing).command
        case Need.QUIET if standing:
            yield "keep it", steps.confirm(standing[:1]).command
            yield "drop it", steps.retract(standing).command


def _writing(rule: Rule) -> tuple[str, str]:
    head, places = rule.group.head, rule.places
    purpose = "write it" if places.folder else "write it, in its repository"
    file = as_typed(places.surface) if places.folder else COMMON
    surface = f"atoms surface {file}"
    if head.project and head.project != EVERYWHERE and not places.checkout:
        surface += f" --project {shlex.quote(head.project)}"
    if rule.group.is_elevated and not head.project:
        return "name its project", steps.supersede(head, project="NAME").command
    if rule.group.is_elevated:
        return purpose, surface
    if rule.is_kept_for_the_project:
        return f"{purpose}, with all you confirmed", f"{surface} --confirmed"
    if not rule.evidence:
        return "decide on it", "atoms review"
    habit = any(atom.kind == AtomClass.DIRECTIVE for atom in rule.evidence)
    reworded = rule.group.text if rule.group.is_decided and not rule.group.learned else None
    elevating = steps.elevate(rule.evidence, habit=habit, text=reworded)
    return purpose, f"{elevating.command} --surface {file}"


def _guarding(rule: Rule) -> tuple[str, str]:
    head, learned = rule.group.head, rule.group.learned
    if proposed := learned and learned.pattern and usable_pattern(learned.pattern):
        return "guard it", steps.guard(head, proposed).command
    return "guard it, with your own WORDS", f"atoms guard add {head.minted} --command WORDS"


def _how_often(rule: Rule) -> str:
    if not rule.sayings:
        return "never said"
    first, last = min(saying.atom.captured for saying in rule.sayings), rule.last_said
    return f"said {_times(len(rule.sayings))}, {first}" + f" to {last}" * (first != last)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count) or counted(count, "time")
