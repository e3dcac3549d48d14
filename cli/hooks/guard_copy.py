"""The guards as of one commit, in a small file beside the index.

It spares nearly every tool call the index, and keeps guards on while that is being rebuilt.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from registry.files import replace_file
from registry.guards.matching import Pattern
from registry.store.folder import Folder


class Copied(NamedTuple):
    id: str
    rule: str
    text: str
    project: str
    action: str
    pattern: Pattern


def read_copy(folder: Folder) -> tuple[str | None, list[Copied]]:
    """The commit, and its guards. A damaged copy is of no commit."""
    try:
        commit, rows = json.loads(_file(folder).read_bytes())
        return commit, [
            Copied._make([*fields, Pattern(command, tuple(unless), path)])
            for *fields, (command, unless, path) in rows
        ]
    except (OSError, ValueError, TypeError):
        return None, []


def write_copy(folder: Folder, commit: str, guards: list[Copied]) -> None:
    with suppress(OSError):  # a read-only registry is only slower
        replace_file(_file(folder), json.dumps([commit, guards]).encode())


def _file(folder: Folder) -> Path:
    return folder.private / "guards.json"
