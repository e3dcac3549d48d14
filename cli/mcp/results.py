"""Keeps results small: the agent pays for every character, and hosts cut off long ones."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from cli.mcp.tool import COUNT, Json, between
from registry.errors import BadInput
from registry.records.atom import Atom
from registry.text.showing import cut_short

LISTED = 20
PAGING = {"offset": COUNT, "limit": between(1, 50)}
ROOM = 12_000  # characters, for the rows of a list
_TEXT_PAGE = 8_000

T = TypeVar("T")


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def abridged(value: Any, characters: int = 500, items: int = 50) -> Any:
    """A value with its long texts and lists cut short, visibly, and its nulls left out."""
    if isinstance(value, str):
        return cut_short(value, characters)
    if isinstance(value, dict):
        return {k: abridged(v, characters, items) for k, v in value.items() if v is not None}
    if isinstance(value, list | tuple):
        rest = [f"… {len(value) - items} more"] if len(value) > items else []
        return [*(abridged(each, characters, items) for each in value[:items]), *rest]
    return value


def page(found: Sequence[T], shown: Callable[[T], Json], offset: int, limit: int) -> Json:
    """As many rows as fit. `found` must run past the page, unless there is no more."""
    rows = fitting([shown(each) for each in found[offset : offset + limit]])
    end = offset + len(rows)
    return {"rows": rows, "next_offset": end if end < len(found) else None}


def fitting(rows: Sequence[Json]) -> list[Json]:
    kept: list[Json] = []
    room = ROOM
    for row in map(abridged, rows):
        room -= len(compact(row))
        if kept and room < 0:
            break
        kept.append(row)
    return kept


def text_page(text: str, offset: int) -> Json:
    if offset > len(text):
        raise BadInput(f"the page has {len(text):,} characters, fewer than the offset")
    end = offset + _TEXT_PAGE
    return {"text": text[offset:end], "next_offset": end if end < len(text) else None}


def brief(atom: Atom) -> Json:
    fields = atom.to_json()
    names = ("id", "class", "state", "text", "status", "scope", "project", "by", "confirmed")
    where_they_apply = ("paths", "note", "decided", "replaces", "replaced_by")
    return {name: fields[name] for name in (*names, *where_they_apply) if name in fields}
