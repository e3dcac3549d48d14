"""What every command shares: `--registry`, `--json`, and an example in its help."""

import inspect
import json
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.terminal import ProgressBar, complain, print_json
from registry.errors import BadInput
from registry.text.decoding import decoded
from registry.text.showing import one_line

if TYPE_CHECKING:
    from registry.handle import Registry
    from registry.records.atom import Atom

_LARGEST_ARGUMENT_FILE = 256 << 20

_SHARED = {
    "registry": (
        Annotated[
            str | None,
            typer.Option(metavar="DIR", help="The registry: else $ATOMS_REGISTRY, else ~/.atoms."),
        ],
        None,
    ),
    "as_json": (Annotated[bool, typer.Option("--json", help="Print one JSON value.")], False),
}


class Call:
    """One run of one command."""

    def __init__(self, registry_path: str | None, as_json: bool) -> None:
        self.registry_path = registry_path
        self.as_json = as_json
        self.progress = ProgressBar()

    @cached_property
    def registry(self) -> "Registry":
        from registry.handle import connect

        return connect(self.registry_path, notify=complain, progress=self.progress)

    def reading(self, *, automated: bool) -> "Registry":
        """The registry, with `--automated` put before the setting."""
        if not automated:
            return self.registry
        return replace(self.registry, settings=replace(self.registry.settings, automated=True))

    def suggestion(self, command: str) -> str:
        """A command to paste. In another registry, its IDs would name other atoms."""
        if self.registry_path is None:
            return one_line(command)
        return one_line(f"{command} --registry {shlex.quote(self.registry_path)}")

    def answer(self, data: Callable[[], Any], lines: Iterable[str]) -> None:
        """Print the JSON or the lines, whichever was asked for. Lines are already safe to show."""
        self.progress.close()
        if self.as_json:
            print_json(data())
        else:
            sys.stdout.writelines(f"{line}\n" for line in lines)

    def answer_with_atoms(self, atoms: Sequence["Atom"]) -> None:
        from cli.render import atom_line

        self.answer(lambda: [atom.to_json() for atom in atoms], map(atom_line, atoms))

    def close(self) -> None:
        self.progress.close()
        if "registry" in vars(self):
            self.registry.close()


Command = Callable[..., None]


def command(
    app: typer.Typer, example: str, name: str | None = None
) -> Callable[[Command], Command]:
    """Register a function that takes a `Call`, and then its own arguments, as a command."""

    def register(function: Command) -> Command:
        @wraps(function)
        def run(registry: str | None, as_json: bool, **arguments: Any) -> None:
            call = Call(registry, as_json)
            try:
                function(call, **arguments)
            finally:
                call.close()

        own = list(inspect.signature(function).parameters.values())[1:]
        shared = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default)
            for key, (kind, default) in _SHARED.items()
        ]
        vars(run)["__signature__"] = inspect.Signature([*own, *shared])
        run.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
        app.command(name, epilog=f"Example: {example}")(run)
        return function

    return register


def group(app: typer.Typer, name: str, summary: str, example: str) -> typer.Typer:
    commands = typer.Typer(help=summary, no_args_is_help=True, epilog=f"Example: {example}")
    app.add_typer(commands, name=name)
    return commands


def read_text(file: str) -> str:
    """A whole file, or standard input for `-`, in any encoding that a note may have."""
    return decoded(_read_bytes(file), name_of(file))


def read_json(file: str) -> Any:
    try:
        return json.loads(_read_bytes(file), parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name_of(file)}: not valid JSON: {error}") from error


def _read_bytes(file: str) -> bytes:
    with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
        data = stream.read(_LARGEST_ARGUMENT_FILE + 1)
    if len(data) > _LARGEST_ARGUMENT_FILE:
        raise BadInput(f"{name_of(file)}: over the limit of {_LARGEST_ARGUMENT_FILE >> 20} MB")
    return data


def name_of(file: str) -> str:
    return "standard input" if file == "-" else file
