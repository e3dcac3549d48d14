"""Options and arguments that several commands take, declared once."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from registry.records.vocabulary import AtomClass, Scope, State, Status


class Format(StrEnum):
    AAAK = "aaak"
    TEXT = "text"


class EngineName(StrEnum):
    OFFLINE = "offline"
    LLM = "llm"


Id = Annotated[str, Argument(metavar="ID", help="An atom: ATM-000042, atm-42 or 42.")]
Ids = Annotated[list[str], Argument(metavar="ID...", help="Atoms: ATM-000042, atm-42 or 42.")]
Limit = Annotated[int | None, Option(min=0, metavar="N", help="At most this many.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show what would be done, and write nothing.")]
Automated = Annotated[
    bool, Option("--automated", help="Also the sessions that a program ran, such as claude -p.")
]
Card = Annotated[
    str | None,
    Option(
        help="The persona card: else the setting, else default. "
        "Cards separate memory only; give each chat partner a registry."
    ),
]
OutputFormat = Annotated[Format, Option("--format", help="AAAK, or the same in plain text.")]
Project = Annotated[
    str | None, Option(metavar="NAME", help="A project's name, a directory such as ., or *.")
]

All = Annotated[bool, Option("--all", help="Also the closed and the lapsed.")]
ClassFilter = Annotated[
    AtomClass | None, Option("--class", case_sensitive=False, help="Of a class.")
]
StateFilter = Annotated[State | None, Option(case_sensitive=False, help="In a state.")]
StatusFilter = Annotated[
    Status | None, Option(case_sensitive=False, help="With a status, lapsed or not.")
]
ScopeFilter = Annotated[Scope | None, Option(case_sensitive=False, help="With a scope.")]
TagFilter = Annotated[str | None, Option(help="With a tag.")]
RunFilter = Annotated[str | None, Option(help="From one run.")]
AsOf = Annotated[str | None, Option(metavar="DATE|COMMIT", help="As the registry was then.")]
