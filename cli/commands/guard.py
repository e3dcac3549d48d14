"""Commands on guards."""

from collections.abc import Iterator
from typing import Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command, group
from cli.render import project_name
from cli.terminal import styled
from registry.governance.guarding import add_guard, remove_guards
from registry.guards.matching import Pattern
from registry.guards.standing import Guard, standing_guards
from registry.records.ids import atom_id
from registry.records.vocabulary import GuardAction
from registry.text.showing import one_line

app = typer.Typer()
commands = group(
    app,
    "guard",
    "Stop the tool call that breaks a rule. A reminder for a well-meaning agent, not a sandbox.",
    "atoms guard add 58 --command 'git commit --amend'",
)

Words = Annotated[
    str | None, Option("--command", metavar="WORDS", help="A program, with the words to stop.")
]
Unless = Annotated[
    list[str] | None,
    Option(metavar="WORDS", help="Words that exempt the command. Repeat it: any one exempts."),
]
Glob = Annotated[str | None, Option(metavar="GLOB", help="Files that are not to be changed.")]


@command(commands, "atoms guard add 58 --command 'gh pr create' --unless --draft --unless -d")
def add(
    call: Call,
    name: options.Id,
    words: Words = None,
    unless: Unless = None,
    path: Glob = None,
    action: Annotated[
        GuardAction, Option(case_sensitive=False, help="What happens to such a call.")
    ] = GuardAction.ASK,
) -> None:
    """Guard a rule, or change its guard. It reminds a well-meaning agent, and is not a sandbox."""
    guard, _ = add_guard(call.registry, name, _pattern(words, unless, path), action)
    call.answer(guard.to_json, _lines(guard))


@command(commands, "atoms guard list", name="list")
def list_(call: Call) -> None:
    """List the guards."""
    guards = standing_guards(call.registry)
    call.answer(lambda: [g.to_json() for g in guards], (n for g in guards for n in _lines(g)))


@command(commands, "atoms guard remove 58")
def remove(
    call: Call,
    name: Annotated[
        str, Argument(metavar="ID", help="A guard, as G-3f9c2a, or a rule for all of its guards.")
    ],
) -> None:
    """Remove a guard. Its rule stays."""
    guards = remove_guards(call.registry, name)
    call.answer(lambda: [g.to_json() for g in guards], (n for g in guards for n in _lines(g)))


def _pattern(words: str | None, unless: list[str] | None, path: str | None) -> Pattern:
    if (words is None) == (path is None):
        raise typer.BadParameter("give either --command or --path")
    if unless and words is None:
        raise typer.BadParameter("--unless goes with --command")
    return Pattern.checked(command=words, unless=tuple(unless or ()), path=path)


def _lines(guard: Guard) -> Iterator[str]:
    yield f"{styled(guard.id, 'bold')}  {guard.action:<4}  {one_line(str(guard.pattern))}"
    rule = f"{atom_id(guard.rule)} · {project_name(guard.project)} · {guard.text}"
    yield styled(f"  {one_line(rule)}", "dim")
