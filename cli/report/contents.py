"""What the page's script is given. Rows are arrays, since there may be 100,000 of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from cli.render import project_name, succession
from cli.rules.wording import SECTIONS, commands, facts, guard_notes, objections, since_adoption
from cli.setup.agents import found_agents
from registry.audit.readings import ReadTurn, read_turns
from registry.handle import Registry
from registry.index.atoms import Filter, numbers_matching
from registry.queries import live_numbers
from registry.records.atom import Atom
from registry.records.run import Fragment
from registry.records.vocabulary import AtomClass, State, Status
from registry.rulebook.page import Rule, rules_of
from registry.text.showing import visible


@dataclass(frozen=True, slots=True)
class Contents:
    caption: str
    turns: Sequence[ReadTurn]
    rules: Sequence[Rule]
    lapsed: frozenset[int]

    def counts(self) -> dict[str, int]:
        parts = [part for turn in self.turns for part in turn.parts]
        atoms = sum(isinstance(part, Atom) for part in parts)
        return {
            "turns": len(self.turns),
            "atoms": atoms,
            "dropped": len(parts) - atoms,
            "rules": sum(rule.group.is_elevated for rule in self.rules),
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "caption": visible(self.caption),
            "classes": list(AtomClass),
            "turns": [
                [visible(str(turn.place)), turn.day, _project(turn), [*map(self._part, turn.parts)]]
                for turn in self.turns
            ],
            "rules": [*map(self._rule, self.rules)],
            "sections": SECTIONS,
        }

    def _part(self, part: Atom | Fragment) -> list[Any]:
        if isinstance(part, Fragment):
            return [visible(part.reason), visible(part.text) + "…" * (not part.is_whole), part.id]
        status = "LAPSED" if part.number in self.lapsed else part.status
        marks = ["RAW"] if part.state == State.RAW else []
        marks += ["confirmed"] if part.confirmed else []
        marks += succession(part.replaces, part.replaced_by)
        raw = "" if _bare(part.raw) == _bare(part.text) else part.raw
        words = map(visible, (part.told, raw, part.note or ""))
        return [part.id, part.kind, status, part.scope, _project(part), marks, *words]

    def _rule(self, rule: Rule) -> dict[str, Any]:
        return {
            "head": self._part(rule.group.head),
            "text": visible(rule.text),
            "need": rule.need,
            "remarks": [*map(visible, facts(rule)), since_adoption(rule)],
            "guards": [*map(visible, guard_notes(rule))],
            "objections": [*map(visible, objections(rule))],
            "commands": [[purpose, visible(command)] for purpose, command in commands(rule)],
            "adopted": rule.adoption and rule.adoption.day,
            "quotes": [
                [atom.id, atom.captured, visible(str(atom.place)), visible(atom.raw), is_since]
                for atom, is_since in rule.sayings
            ],
        }


def gather(registry: Registry, *, project: str | None, run: str | None) -> Contents:
    head = registry.folder.require_head()
    turns = read_turns(registry, project=project, run=run)
    rules = rules_of(registry, project, found_agents())
    if run:
        shown = {part.minted for turn in turns for part in turn.parts if isinstance(part, Atom)}
        rules = [rule for rule in rules if any(a.minted in shown for a in rule.group.members)]
    lapsed = numbers_matching(registry.index, Filter(status=Status.OPEN)) - live_numbers(registry)
    about = (project and f"project {project}", run and f"run {run}", f"commit {head[:10]}")
    caption = " · ".join([*filter(None, about), date.today().isoformat()])
    return Contents(caption, turns, rules, frozenset(lapsed))


def _project(owner: Atom | ReadTurn) -> str:
    return visible(project_name(owner.project))


def _bare(text: str) -> str:
    """Less what restating always changes: a quote that differs only so is not worth a line."""
    return text.casefold().rstrip(".?!。？！")
