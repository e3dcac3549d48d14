"""Listing the archive, and reading it a page at a time."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Generic, TypeVar

from registry.errors import BadInput, Refused
from registry.history.archive import REFERENCE, Archive, Numbered
from registry.history.sessions import latest_first
from registry.index.database import Index
from registry.index.segments import segment_starting
from registry.records.conversation import Speaker
from registry.records.segment import Segment
from registry.text.showing import clipped

LISTED = 30
PAGE = 6000  # characters: a whole segment
_OPENING = 80
_LONGEST_NUMBER = 5  # digits; a hash has more


@dataclass(frozen=True, slots=True)
class ConversationFacts:
    session: str
    project: str | None
    file: str | None
    day: str  # of its last segment
    segments: int
    opening: str


@dataclass(frozen=True, slots=True)
class SegmentFacts:
    number: int
    ref: str
    day: str
    characters: int
    opening: str


Row = TypeVar("Row", ConversationFacts, SegmentFacts)


@dataclass(frozen=True)
class Listing(Generic[Row]):
    rows: list[Row]
    total: int
    next_offset: int | None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Position:
    segment: int | str  # a number, or a reference
    offset: int


@dataclass(frozen=True, slots=True)
class Page:
    session: str
    number: int | None  # None for a segment all of whose messages are shown from another
    total: int
    ref: str
    day: str
    text: str
    next: Position | None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def list_conversations(
    index: Index, *, offset: int = 0, limit: int = LISTED
) -> Listing[ConversationFacts]:
    """The latest first."""
    sessions = latest_first(index)
    archives = (Archive.load(index, session) for session in sessions[_window(offset, limit)])
    return _listing([_facts(archive) for archive in archives], offset, len(sessions))


def list_segments(
    archive: Archive, *, offset: int = 0, limit: int = LISTED
) -> Listing[SegmentFacts]:
    rows = [
        SegmentFacts(
            each.number, each.ref, each.stored.day, len(_text(each.pieces)), _opening([each])
        )
        for each in archive.segments[_window(offset, limit)]
    ]
    return _listing(rows, offset, len(archive.segments))


def segment_number(typed: str) -> int | None:
    """None for what is rather a conversation's ID or a segment's hash."""
    digits = typed.removeprefix("#")
    return int(digits) if digits.isdecimal() and len(digits) <= _LONGEST_NUMBER else None


def read_numbered(archive: Archive, number: int, *, offset: int = 0, budget: int = PAGE) -> Page:
    if not 1 <= number <= len(archive.segments):
        raise Refused(f"{archive.session} has segments 1 to {len(archive.segments)}, not {number}")
    shown = archive.segments[number - 1]
    page = _page(archive, shown.stored, number, shown.pieces, Position(number, offset), budget)
    return _run_on(page, archive, budget)


def _run_on(page: Page, archive: Archive, budget: int) -> Page:
    """Appended segments may be one exchange each, so a page takes in as many as fit."""
    while page.next and not page.next.offset and isinstance(page.next.segment, int):
        each = archive.segments[page.next.segment - 1]
        text = f"{page.text}\n\n[#{each.number} {each.stored.day}]\n{_text(each.pieces)}"
        if not each.stored.appended or len(text) > budget:
            break
        following = Position(each.number + 1, 0) if each.number < page.total else None
        page = replace(page, text=text, next=following)
    return page


def read_cited(index: Index, ref: str, *, offset: int = 0, budget: int = PAGE) -> Page:
    """The segment that `history:<hash>` names, whole as it was stored."""
    name = ref.removeprefix(REFERENCE).lower()
    if not re.fullmatch(r"[0-9a-f]{6,16}", name):
        raise BadInput(f"{ref!r} is not {REFERENCE} and 6 to 16 digits of a segment's hash")
    stored = segment_starting(index, name)
    if not stored:
        raise Refused(f"{ref} names no one archived segment; if another clone made it, sync first")
    archive = Archive.load(index, stored.session)
    number = next((each.number for each in archive.segments if each.stored.id == stored.id), None)
    pieces = [(each.speaker, each.text) for each in stored.messages if each.text]
    return _page(archive, stored, number, pieces, Position(REFERENCE + stored.id, offset), budget)


def _page(
    archive: Archive,
    stored: Segment,
    number: int | None,
    pieces: list[tuple[Speaker, str]],
    at: Position,
    budget: int,
) -> Page:
    text, total = _text(pieces), len(archive.segments)
    window = _window(at.offset, budget)
    if at.offset > len(text):
        raise Refused(f"that segment has {len(text):,} characters, fewer than the offset")
    following = None
    if window.stop < len(text):
        following = Position(at.segment, window.stop)
    elif number and number < total:
        following = Position(number + 1, 0)
    ref = REFERENCE + stored.id
    return Page(archive.session, number, total, ref, stored.day, text[window], following)


def _text(pieces: Iterable[tuple[Speaker, str]]) -> str:
    return "\n\n".join(f"[{speaker}]\n{text}" for speaker, text in pieces)


def _facts(archive: Archive) -> ConversationFacts:
    last, count = archive.segments[-1].stored, len(archive.segments)
    opening = _opening(archive.segments)
    return ConversationFacts(archive.session, last.project, last.file, last.day, count, opening)


def _opening(segments: list[Numbered]) -> str:
    """The operator's first words, else the assistant's, else a tool's."""
    for wanted in Speaker:
        for speaker, text in (piece for segment in segments for piece in segment.pieces):
            if speaker == wanted:
                return clipped(text, _OPENING)
    return ""


def _window(offset: int, size: int) -> slice:
    if offset < 0 or size < 1:
        raise BadInput("an offset is 0 or more, and a limit or budget 1 or more")
    return slice(offset, offset + size)


def _listing(rows: list[Row], offset: int, total: int) -> Listing[Row]:
    end = offset + len(rows)
    return Listing(rows, total, end if end < total else None)
