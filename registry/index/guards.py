"""Reading guards from the index. A hook does, so this imports little."""

import json
from typing import Any, NamedTuple

from registry.index.database import Index


class GuardRow(NamedTuple):
    event: str
    pattern: dict[str, Any]
    action: str
    line: list[int]
    text: str
    project: str


def guard_rows(index: Index) -> list[GuardRow]:
    rows = index.rows("SELECT * FROM guards ORDER BY rowid")
    return [
        GuardRow(event, json.loads(pattern), action, json.loads(line), text, project)
        for event, pattern, action, line, text, project in rows
    ]
