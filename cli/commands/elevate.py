"""Commands that raise rules, and keep them in files such as AGENTS.md."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command
from cli.consent import agrees, on_a_terminal
from cli.render import atom_line
from cli.setup.agents import found_agents
from cli.terminal import complain, counted
from registry.errors import Refused
from registry.governance import elevation
from registry.handle import Registry
from registry.projects.checkout import worktree_around
from registry.projects.current import named_project
from registry.projects.resolve import Projects
from registry.surfaces.advice import advice_on, best_surface, has_block
from registry.surfaces.known import known_surfaces
from registry.surfaces.prose import read_if_small
from registry.surfaces.writing import Surface, sync_surface
from registry.text.showing import one_line

app = typer.Typer()


@command(app, "atoms elevate 12 57 --surface AGENTS.md")
def elevate(
    call: Call,
    names: options.Ids,
    text: Annotated[str | None, Option(help="The general wording; else one is proposed.")] = None,
    file: Annotated[
        Path | None, Option("--surface", metavar="FILE", help="Also show the rule in this file.")
    ] = None,
    project: options.Project = None,
    habit: Annotated[
        bool, Option("--habit", help="Restate directives as values, and elevate those.")
    ] = False,
) -> None:
    """Raise a rule from two or more independent sources, or add evidence to a raised one."""
    registry = call.registry
    home = None
    if file:
        sync_surface(registry, file, check=True)  # damaged markers are refused before any write
        home = Projects(registry.index).of_prose(file.parent).name
    [rule] = elevation.elevate(
        registry, names, text=text, project=project, if_unknown=home, habit=habit
    ).atoms
    lines = [atom_line(rule)]
    if file:
        lines.append(_described(sync_surface(registry, file, projects=[rule.project])))
    call.answer(rule.to_json, lines)
    if file:
        _advise(file)
    if rule.project is None:
        complain(
            f"no conversation will be told {rule.id} while its project is unknown: "
            f"atoms supersede {rule.minted} --project NAME (or '*' for everywhere)"
        )


@command(app, "atoms surface AGENTS.md --check")
def surface(
    call: Call,
    files: Annotated[
        list[Path] | None,
        Argument(
            metavar="[FILE]...", help="By default, all that have a block, or one is proposed."
        ),
    ] = None,
    project: Annotated[
        list[str] | None, Option(metavar="NAME", help="Also show this project's rules.")
    ] = None,
    confirmed: Annotated[
        bool | None,
        Option("--confirmed/--no-confirmed", help="From now on, show your confirmed rules too."),
    ] = None,
    check: Annotated[bool, Option("--check", help="Write nothing, and exit 1 on drift.")] = False,
) -> None:
    """Keep the elevated rules in one marked block of a Markdown file."""
    registry = call.registry
    registry.folder.require_head()  # or a mistyped --registry would empty the block
    chosen = files or _unnamed(registry, only_here=confirmed is not None, check=check)
    projects = [named_project(registry.index, name).name for name in project or ()]
    done = [
        sync_surface(registry, file, projects=projects, confirmed=confirmed, check=check)
        for file in chosen
    ]
    call.answer(lambda: [each.to_json() for each in done], map(_described, done))
    for file in () if check else chosen:
        _advise(file)
    if check and (stale := [each.file for each in done if each.drifted]):
        raise Refused(f"out of date: {', '.join(stale)}; run `atoms surface` on each")


def _unnamed(registry: Registry, *, only_here: bool, check: bool) -> list[Path]:
    """Those that are known; failing that, the best in this repository, if the user accepts it."""
    root = worktree_around(Path.cwd())
    known = known_surfaces(registry)
    here = [file for file in known if file.parent.resolve().is_relative_to(root or Path.cwd())]
    if here and only_here:
        return here
    best = best_surface(root, found_agents()) if root and not here else None
    name = os.path.relpath(best) if best else "AGENTS.md"
    if known and not only_here:
        if best and not check:
            complain(f"this repository has no surface; `atoms surface {name}` makes one")
        return known
    if best and check and has_block(read_if_small(best)):
        return [best]
    if best and not check and on_a_terminal() and agrees(f"Keep your rules in {name}?"):
        return [best]
    where = "here" if known else "on this machine"
    raise Refused(f"no surface is known {where}; name a file, as in `atoms surface {name}`")


def _advise(file: Path) -> None:
    for line in advice_on(file, found_agents()):
        complain(line)


def _described(found: Surface) -> str:
    others = f"; {found.elsewhere:,} more belong to other projects" if found.elsewhere else ""
    kinds = ", elevated or confirmed" if found.confirmed else ""
    return one_line(f"{found.file}: {counted(len(found.rules), 'rule')}{kinds}{others}")
