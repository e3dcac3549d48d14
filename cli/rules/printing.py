"""The page of rules, for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from shutil import get_terminal_size

from cli.call import Call
from cli.render import project_name
from cli.review.lines import wrapped
from cli.review.printing import what_learn_would_add
from cli.rules.wording import (
    SECTIONS,
    commands,
    facts,
    guard_notes,
    objections,
    since_adoption,
    tally,
)
from cli.terminal import styled
from registry.handle import Registry
from registry.projects.current import named_project
from registry.rulebook.page import Need, Rule
from registry.text.showing import one_line

_WIDEST = 100


def page_lines(call: Call, project: str, rules: Sequence[Rule]) -> Iterator[str]:
    registry = call.registry
    name = project_name(named_project(registry.index, project).name)
    if rules:
        yield from _filled(f"{name} has {tally(rules)}")
    else:
        yield from _filled(f"{name} has no elevated, confirmed or recurring rule yet.")
        yield from _filled(_first_step(registry))
    for need, own in groupby(rules, key=lambda rule: rule.need):
        title, _, advice = SECTIONS[need]
        yield ""
        yield styled(title.upper(), "green" if need == Need.NONE else "yellow")
        yield from _filled(advice, style="dim")
        for rule in own:
            yield ""
            yield from _rule_lines(call, rule)
    for hint in what_learn_would_add(registry, project):
        yield ""
        yield from _filled(hint)


def _first_step(registry: Registry) -> str:
    if not registry.folder.head():
        return (
            "`atoms extract PATH` reads your conversations, and `atoms review` offers their rules."
        )
    return (
        "`atoms review` offers what may be one. For another project, give --project a name from "
        "`atoms project list`."
    )


def _rule_lines(call: Call, rule: Rule) -> Iterator[str]:
    yield from _filled(rule.text, "  ", "bold")
    yield from _filled(" · ".join(facts(rule)), "    ")
    yield from _filled(since_adoption(rule), "    ")
    if rule.need == Need.REPEATED:
        yield from _filled(f"last: “{rule.sayings[-1].atom.raw}”", "    ", most=2)
    for note in (*guard_notes(rule), *objections(rule)):
        yield from _filled(note, "    ")
    for purpose, command in commands(rule):  # never wrapped, so that it can be copied
        yield styled(f"    {purpose}: {call.suggestion(command)}", "dim")


def _filled(text: str, indent: str = "", style: str = "", most: int | None = None) -> Iterator[str]:
    width = max(min(get_terminal_size().columns, _WIDEST) - len(indent), 20)
    for pieces in wrapped([("", one_line(text))], width, most) if text else ():
        line = "".join(words for _, words in pieces).rstrip()
        yield indent + (styled(line, style) if style else line)
