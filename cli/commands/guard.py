"""Commands on guards."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command, group
from cli.guarding import hook_advice, replay_summary, replayed, stopped_lines
from cli.render import project_name
from cli.terminal import complain, styled
from registry.governance.guarding import add_guard, guards_named, remove_guards
from registry.governance.projects import require_projects
from registry.guards.matching import Pattern
from registry.guards.standing import Guard, Reach, standing_guards
from registry.projects.current import names_of, project_for_typed_text
from registry.projects.resolve import Project
from registry.queries import get_atom
from registry.records.ids import atom_id
from registry.records.vocabulary import EVERYWHERE, GuardAction
from registry.text.showing import one_line

if TYPE_CHECKING:
    from atomizer.replay import Replay

_SHOWN_ON_ADDING = 3
_EITHER_ID = "A guard, as G-3f9c2a, or a rule, as 58."
_NO_GUARD = "No guard stands here. `atoms guard add ID --command WORDS` puts one on a rule."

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
    guard, decision = add_guard(call.registry, name, _pattern(words, unless, path), action)
    found = replayed(call.registry, [guard.reach])[guard.reach]
    said = "Changed" if guard.events[1:] else "Added"
    lines = [
        *_guard_lines(guard, f"{said} " if decision.commit else "Already set: "),
        *_replay_lines(found, _SHOWN_ON_ADDING),
    ]
    if advice := hook_advice():
        lines += advice
        if call.as_json:
            complain(*advice)
    call.answer(lambda: guard.to_json() | found.to_json(), lines)


@command(commands, "atoms guard list --project .", name="list")
def list_(call: Call, project: options.Project = None) -> None:
    """List the guards that stand: all, or those that bind one project."""
    guards = _binding(call, project or EVERYWHERE)
    lines = [line for guard in guards for line in _guard_lines(guard)]
    call.answer(
        lambda: [guard.to_json() for guard in guards],
        [*lines, *hook_advice()] if guards else [_NO_GUARD],
    )


@command(commands, "atoms guard remove 58")
def remove(call: Call, name: Annotated[str, Argument(metavar="ID", help=_EITHER_ID)]) -> None:
    """Remove a guard, or all those of a rule. The rule stays."""
    guards = remove_guards(call.registry, name)
    lines = (line for guard in guards for line in _guard_lines(guard, "Removed "))
    call.answer(lambda: [guard.to_json() for guard in guards], lines)


@command(commands, "atoms guard replay --command 'git commit --amend'")
def replay(
    call: Call,
    name: Annotated[str | None, Argument(metavar="[ID]", help=_EITHER_ID)] = None,
    words: Words = None,
    unless: Unless = None,
    path: Glob = None,
    project: options.Project = None,
    limit: Annotated[
        int, Option(min=0, metavar="N", help="Print this many calls a guard. JSON has them all.")
    ] = 20,
) -> None:
    """Show the past calls that this project's guards would have stopped, or try a new pattern."""
    registry = call.registry
    if project not in (None, EVERYWHERE) and not (chosen := _project(call, project)).root:
        require_projects(registry, [chosen.name or ""])
    if (words, unless or None, path) != (None, None, None):
        home = get_atom(registry, name).project if name and not project else None
        tried = Reach(_pattern(words, unless, path), _project(call, project or home).name or "")
        found = replayed(registry, [tried])[tried]
        heading = one_line(f"{tried.pattern} · {project_name(tried.project)}")
        call.answer(
            lambda: [tried.to_json() | found.to_json()], [heading, *_replay_lines(found, limit)]
        )
        return
    guards = guards_named(registry, name) if name else _binding(call, project)
    only = None if project in (None, EVERYWHERE) else _project(call, project).name
    reaches = {guard: Reach(guard.pattern, only or guard.project) for guard in guards}
    replays = replayed(registry, reaches.values())
    lines = [
        line
        for guard, reach in reaches.items()
        for line in (*_guard_lines(guard), *_replay_lines(replays[reach], limit))
    ]
    call.answer(
        lambda: [guard.to_json() | replays[reach].to_json() for guard, reach in reaches.items()],
        lines or [_NO_GUARD],
    )


def _pattern(words: str | None, unless: list[str] | None, path: str | None) -> Pattern:
    if (words is None) == (path is None):
        raise typer.BadParameter("give either --command or --path")
    if unless and words is None:
        raise typer.BadParameter("--unless goes with --command")
    return Pattern.checked(words, unless or (), path)


def _project(call: Call, typed: str | None) -> Project:
    """Outside any repository, it is all of them."""
    return project_for_typed_text(call.registry.index, typed)


def _binding(call: Call, typed: str | None) -> list[Guard]:
    project = _project(call, typed)
    names = names_of(call.registry.index, project)
    guards = standing_guards(call.registry)
    return [guard for guard in guards if project.name == EVERYWHERE or guard.binds(names)]


def _guard_lines(guard: Guard, before: str = "") -> Iterator[str]:
    yield f"{before}{styled(guard.id, 'bold')}  {guard.action:<4}  {one_line(str(guard.pattern))}"
    yield "  " + one_line(f"{atom_id(guard.rule)} · {project_name(guard.project)} · {guard.text}")


def _replay_lines(found: "Replay", most: int) -> Iterator[str]:
    yield f"  {replay_summary(found)}"
    yield from (styled(f"    {line}", "dim") for line in stopped_lines(found, most))
    if (more := len(found.stopped) - most) > 0:
        yield styled(f"    and {more:,} more", "dim")
