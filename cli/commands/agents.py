"""Commands that put atoms inside a coding agent, and check that it works."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command
from cli.consent import agrees, on_a_terminal
from cli.setup.agents import Agent, found_agents, hosts
from cli.terminal import counted, styled
from registry.files import registry_folder
from registry.text.showing import one_line, visible

if TYPE_CHECKING:
    from cli.checks import Check
    from cli.setup.changes import Change
    from cli.setup.launch import Launch

app = typer.Typer()

_DIFF_STYLES = {"+": "green", "-": "red", " ": "dim"}
_LEVEL_STYLES = {"ok": "green", "warning": "yellow", "problem": "red"}


@command(app, "atoms setup claude-code --dry-run")
def setup(
    call: Call,
    agent: Annotated[
        Agent | None,
        Argument(metavar="AGENT", help=f"{', '.join(Agent)}. Without one, offers those it finds."),
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Take out what set-up put in.")] = False,
    dry_run: options.DryRun = False,
    card: options.Card = None,
) -> None:
    """Register the MCP server, the hooks and the skill with a coding agent."""
    from cli.setup.launch import this_launch

    launch = None if remove else this_launch(call.registry_path, card)
    if agent:
        _set_up(call, agent, launch, dry_run)
        return
    found = found_agents()
    if not found or call.as_json or not on_a_terminal():
        call.answer(lambda: {"found": found}, _offers(found, remove))
        return
    for each in found:
        if agrees(f"{'Remove atoms from' if remove else 'Set up'} {hosts()[each].title}?"):
            _set_up(call, each, launch, dry_run)


@command(app, "atoms hook SessionStart < event.json")
def hook(
    call: Call,
    event: Annotated[
        str,
        Argument(
            metavar="EVENT",
            help="SessionStart, SubagentStart, PreToolUse, Stop, PreCompact or SessionEnd; "
            "or catch-up, to do what they queued.",
        ),
    ],
    card: options.Card = None,
    agent: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Whose event it is: claude-code, codex, cursor, gemini, opencode or copilot.",
        ),
    ] = None,
    plugin: Annotated[
        bool, Option("--plugin", help="Do nothing if Claude Code's settings have this hook too.")
    ] = False,
    cursor: Annotated[bool, Option("--cursor", help="Answer as Cursor expects.")] = False,
) -> None:
    """Answer an agent's event, which is read from standard input. Always exits 0."""
    # `main` goes straight to `run_hook`, and comes here for the help.
    from cli.hooks.run import run_hook

    given = {"registry": call.registry_path, "card": card, "agent": agent}
    flags = {"--plugin": plugin, "--cursor": cursor, "--json": call.as_json}
    values = [f"--{name}={value}" for name, value in given.items() if value]
    run_hook([event, *values, *filter(flags.get, flags)])


@command(app, "atoms doctor")
def doctor(call: Call) -> None:
    """Check git, the settings, the registry, agents and endpoints, and say how to fix each."""
    from cli.checks import Level
    from cli.doctor import examine

    checks = examine(registry_folder(call.registry_path))
    ok = all(check.level != Level.PROBLEM for check in checks)
    call.answer(lambda: {"ok": ok, "checks": [each.to_json() for each in checks]}, _table(checks))
    if not ok:
        raise typer.Exit(1)


def _set_up(call: Call, agent: Agent, launch: "Launch | None", dry_run: bool) -> None:
    from cli.setup.changes import changes_for, has_plugin, make
    from cli.setup.retention import expiry

    host, changes = hosts()[agent], changes_for(agent, launch)
    files = counted(len({change.path for change in changes}), "file")
    if not changes:
        outcome = f"Nothing to change: {agent} is {'already' if launch else 'not'} set up."
    elif dry_run:
        outcome = f"Would change {files}. Nothing was written."
    else:
        originals = make(changes)
        outcome = f"Changed {files}."
        if originals:
            outcome += f" The originals are in {one_line(str(originals[0].parents[1]))}."
        if launch:
            outcome += f" Restart {host.title}."
            outcome += (
                " It skips the hooks until you trust them under /hooks." if host.trust else ""
            )
    notes = []
    if has_plugin(host):
        notes.append("The plugin is enabled: it has its own server, skill and hooks.")
    if expiring := launch and expiry(host, registry_folder(call.registry_path)):
        notes += [f"{expiring}.", f"To keep them, {expiring.fix}."]
    call.answer(
        lambda: {
            "agent": agent,
            "written": bool(changes) and not dry_run,
            "changes": [change.to_json() for change in changes],
            "notes": notes,
        },
        [*_diffs(changes), outcome, *map(one_line, notes)],
    )


def _offers(found: Sequence[Agent], remove: bool) -> Iterator[str]:
    if not found:
        yield f"No agent was found. Name one: {', '.join(Agent)}."
    for agent in found:
        yield f"Found {hosts()[agent].title}: atoms setup {agent}{' --remove' if remove else ''}"


def _diffs(changes: Sequence["Change"]) -> Iterator[str]:
    for change in changes:
        yield styled(one_line(str(change.path)), "bold")
        yield from (styled(visible(line), _DIFF_STYLES[line[0]]) for line in change.diff)
        yield ""


def _table(checks: Sequence["Check"]) -> Iterator[str]:
    for check in checks:
        level = styled(f"{check.level:<8}", _LEVEL_STYLES[check.level])
        yield f"{level} {check.name:<12} {one_line(check.detail)}"
        if check.fix:
            yield f"{'':<21} Fix: {one_line(check.fix)}"
