"""The marked block in a Markdown file. It works on bytes, so that all else stays as it is."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from registry.errors import Refused
from registry.surfaces.entries import Entry, entries_in
from registry.text.fences import Fence, fence_of
from registry.text.markers import SURFACE_BEGIN, SURFACE_END, SURFACE_WORD

_MARKER = re.compile(rb"(?:\xef\xbb\xbf)? {0,3}<!--\s*%b(begin|end)\b(.*)" % SURFACE_WORD.encode())
_LINE_END = re.compile(rb"\r\n|\r|\n")
_CONFLICT = re.compile(r"^(?:<{7}|>{7})", re.MULTILINE)
_CONFLICT_BASE = re.compile(r"^\|{7}.*(?:\n(?![=|]{7}).*)*+\n={7}", re.MULTILINE)
_INDENTED_CODE = (b"    ", b"\t")
_PREAMBLE = (
    "## Standing rules",
    "",
    "Kept by `atoms surface`; edits here are overwritten. `atoms show ID` gives a rule's source.",
    "",
)


class Header(NamedTuple):
    """Whose rules a block shows, beside those for everywhere. To add a rule does not change it."""

    projects: list[str]  # for every registry
    also: dict[str, list[str]]  # for one, by its owner's mark
    confirmed: tuple[str, ...] = ()  # the owners that show their confirmed rules too


class Block(NamedTuple):
    start: int
    end: int  # before the last marker's line end
    header: Header
    entries: list[Entry]  # where git left a conflict, those of both sides
    conflicted: bool


def find_block(content: bytes) -> Block | None:
    if b"\0" in content:
        raise Refused("it is not UTF-8 text; save it as UTF-8")
    markers = list(_markers(content))
    if not markers:
        return None
    closed = all(marker[2].rstrip().endswith(b"-->") for _, marker in markers)
    if [marker[1] for _, marker in markers] != [b"begin", b"end"] or not closed:
        raise Refused("its markers are damaged: it needs one atoms:begin, then one atoms:end")
    (start, begin), (last, end) = markers
    header = _header(begin[2].rstrip().removesuffix(b"-->").strip())
    inside = _LINE_END.sub(b"\n", content[start + len(begin[0]) : last])
    body = _CONFLICT_BASE.sub("", inside.decode(errors="surrogateescape"))
    span = start + begin[0].index(b"<"), last + len(end[0].rstrip())
    return Block(*span, header, list(entries_in(body)), bool(_CONFLICT.search(body)))


def with_block(content: bytes, entries: Sequence[Entry], header: Header) -> bytes:
    """The content with its block replaced, or with one added at its end."""
    first_end = _LINE_END.search(content)
    line_end = first_end[0] if first_end else b"\n"
    # Always an object: the first release takes only a list, so it refuses to overwrite the block.
    fields = {key: value for key, value in header._asdict().items() if value}
    stated = json.dumps(fields, ensure_ascii=False).replace(">", "\\u003e")
    lines = [
        f"{SURFACE_BEGIN} {stated.encode(errors='backslashreplace').decode()} -->",
        *(_PREAMBLE if entries else ()),
        *(entry.source for entry in entries),
        SURFACE_END,
    ]
    block = "\n".join(lines).encode(errors="surrogateescape").replace(b"\n", line_end)
    if old := find_block(content):
        return content[: old.start] + block + content[old.end :]
    gap = b"" if not content else line_end * (1 if content.endswith((b"\n", b"\r")) else 2)
    return content + gap + block + line_end


def _header(stated: bytes) -> Header:
    try:
        fields = json.loads(stated or b"{}")
    except (ValueError, RecursionError):
        fields = None
    if isinstance(fields, list):  # as the first release wrote it
        fields = {"projects": fields}
    if isinstance(fields, dict):
        projects, also = fields.pop("projects", []), fields.pop("also", {})
        confirmed = fields.pop("confirmed", [])
        if fields:
            raise Refused("its atoms:begin has keys that this version does not know; upgrade")
        if isinstance(also, dict) and all(map(_is_names, (projects, confirmed, *also.values()))):
            return Header(projects, also, tuple(confirmed))
    raise Refused("its markers are damaged: atoms:begin takes a JSON object that lists projects")


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def _markers(content: bytes) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Each marker and its line's offset. One shown in a closed code fence is only an example."""
    fence: Fence | None = None
    offset = 0
    fenced: list[tuple[int, re.Match[bytes]]] = []
    for line in content.splitlines(keepends=True):
        text = line.rstrip(b"\r\n").decode(errors="replace")
        found = None if line.startswith(_INDENTED_CODE) else fence_of(text)
        if found and not fence:
            fence = found
        elif found and fence and found.closes(fence):
            fence, fenced = None, []
        elif marker := _MARKER.match(line.rstrip(b"\r\n")):
            if fence:
                fenced.append((offset, marker))
            else:
                yield offset, marker
        offset += len(line)
    yield from fenced
