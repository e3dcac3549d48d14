"""The commands as one Typer application."""

from importlib import import_module
from typing import Annotated

import typer

# Each module of `cli.commands`, its heading in the help, and its commands. Only the module that is
# asked for gets imported.
COMMANDS = {
    "capture": ("Capture", ("extract", "plan", "apply", "add")),
    "learn": ("Capture", ("learn",)),
    "browse": ("Read", ("list", "show", "summary")),
    "wake_up": ("Remember", ("wake-up",)),
    "memory": ("Remember", ("memory", "soul")),
    "history": ("Remember", ("history",)),
    "search": ("Read", ("search", "index")),
    "govern": (
        "Govern",
        (
            *("resolve", "reopen", "confirm", "supersede", "split", "rescue"),
            *("retract", "link", "tag", "undo"),
        ),
    ),
    "recurrence": ("Govern", ("candidates", "conflicts", "judge")),
    "elevate": ("Govern", ("elevate", "surface")),
    "rules": ("Govern", ("rules",)),
    "review": ("Govern", ("review", "report")),
    "guard": ("Govern", ("guard",)),
    "projects": ("Govern", ("project",)),
    "remotes": ("Keep the registry", ("init", "clone", "sync")),
    "importing": ("Keep the registry", ("import",)),
    "upkeep": ("Keep the registry", ("log", "verify")),
    "agents": ("Inside an agent", ("setup", "hook", "doctor")),
    "mcp": ("Inside an agent", ("mcp",)),
    "aaak": ("Keep the registry", ("aaak",)),
}


def build_app(wanted: str | None = None) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(epilog="Example: atoms extract notes.md")(_root)
    needed = [module for module, (_, names) in COMMANDS.items() if wanted in names]
    for module in needed or COMMANDS:
        commands: typer.Typer = import_module(f"cli.commands.{module}").app
        for command in commands.registered_commands:
            command.rich_help_panel = COMMANDS[module][0]
        for group in commands.registered_groups:
            group.rich_help_panel = COMMANDS[module][0]
        app.registered_commands += commands.registered_commands
        app.registered_groups += commands.registered_groups
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"atom-registry {version('atom-registry')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Turn what you tell coding agents into single intents, kept in git.

    Every command takes --json, and --registry to use a registry other than ~/.atoms.
    """
