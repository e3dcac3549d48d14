"""The file being read, as far as a format needs to know it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from registry.errors import BadInput

Warn = Callable[[str], None]


class Unsupported(BadInput):
    """The file is neither prose nor a transcript."""


class Called(NamedTuple):
    """A call of a tool, whole and unmasked."""

    tool: str
    arguments: object
    key: str  # the same in forks and copies
    session: str | None
    time: str | None
    directory: str | None


@dataclass(slots=True)
class Source:
    name: str  # as messages give it
    path: Path | None  # absolute; None for a pipe or a member of a zip
    on_warning: Warn
    only_session: str | None = None  # of a database, the one conversation that is wanted
    has_messages: bool = False
    prompted: bool = False  # the reader found who prompts, be it only a command or a parent agent
    on_call: Callable[[Called], None] | None = None  # set when nothing else is wanted
    marks: tuple[str, ...] = ()  # if any, a line of JSON with none of them is not parsed

    def calls_need_only(self, *marks: str) -> None:
        """Say which lines tell of calls from here on. Most of a transcript is tools' output."""
        if self.on_call:
            self.marks = marks

    def warn(self, cause: str) -> None:
        self.on_warning(f"{self.name}: {cause}")

    def bad(self, cause: str) -> BadInput:
        return BadInput(f"{self.name}: {cause}")

    def unsupported(self, kind: str) -> Unsupported:
        return Unsupported(f"{self.name}: neither notes nor a transcript ({kind})")
