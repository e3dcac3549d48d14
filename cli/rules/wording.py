"""What is said of each rule, and the commands that deal with it."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cli.review import steps
from cli.terminal import counted
from registry.records.vocabulary import EVERYWHERE, RULE_CLASSES, AtomClass
from registry.rulebook.page import Need, Rule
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
    yield f"in {rule.where.line}" if rule.where.line else "in no file"


def since_adoption(rule: Rule) -> str:
    if not rule.adoption:
        return "git does not tell since when" if rule.where.line else ""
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
    surface = shlex.quote(os.path.relpath(rule.surface))
    match rule.need:
        case Need.UNWRITTEN if group.is_elevated:
            yield "write it", f"atoms surface {surface}"
        case Need.UNWRITTEN:
            yield "write it", f"{_elevating(rule)} --surface {surface}"
        case Need.REPEATED if rule.guards:
            yield "see what its guard catches", f"atoms guard replay {rule.guards[0][0].id}"
        case Need.REPEATED:
            yield "guard it", f"atoms guard add {group.head.minted} --command WORDS"
        case Need.CONTRADICTED if rule.rivals:
            yield "settle it", "atoms review"
        case Need.CONTRADICTED:
            yield "edit that line, or", steps.retract(standing).command
        case Need.QUIET:
            yield "keep it", steps.confirm(standing[:1]).command
            yield "drop it", steps.retract(standing).command


def _elevating(rule: Rule) -> str:
    """Of what `elevate` takes: open rules, and directives even if they were done."""
    atoms = [
        atom
        for atom in rule.group.members
        if atom.kind == AtomClass.DIRECTIVE or (atom.is_open and atom.kind in RULE_CLASSES)
    ]
    habit = any(atom.kind == AtomClass.DIRECTIVE for atom in atoms)
    reworded = rule.group.is_decided and not rule.group.learned
    return steps.elevate(atoms, habit=habit, text=rule.group.text if reworded else None).command


def _how_often(rule: Rule) -> str:
    if not rule.sayings:
        return "never said"
    first, last = min(saying.atom.captured for saying in rule.sayings), rule.last_said
    return f"said {_times(len(rule.sayings))}, {first}" + f" to {last}" * (first != last)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count) or counted(count, "time")
