"""Markdown code fences, within which nothing is a heading or a speaker's label."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_BACKTICKS, _TILDES = "`{3,}+", "~{3,}+"
_FENCE = re.compile(rf"[ \t]*+(?:({_BACKTICKS})([^`]*+)|({_TILDES})(.*+))\Z")
_TYPED_FENCE = re.compile(rf"{_BACKTICKS}|(?<![^\r\n]){_TILDES}(?=\w{{0,20}}(?:[\r\n]|\Z))")
_LINE_END = re.compile(r"[\r\n]")
_QUOTED_TURNS = 20  # the most headers that one fence is believed to hold


class Fence(NamedTuple):
    marker: str
    language: str

    def closes(self, opener: "Fence") -> bool:
        return not self.language and self.marker.startswith(opener.marker)

    def left_open(self, opener: "Fence | None") -> "Fence | None":
        """The fence that is open below this one, given the one that was open above it."""
        return None if opener and self.closes(opener) else opener or self


def fence_of(line: str) -> Fence | None:
    """The fence that a line is. In a document, one stands on a line of its own."""
    match = _FENCE.match(line)
    return match and Fence(match[1] or match[3], (match[2] or match[4] or "").strip())


def fenced_in_message(text: str) -> Iterator[tuple[int, int | None]]:
    """Each block's start, and its end if it is closed. In a chat, a fence may share its line."""
    opening = None
    for mark in _TYPED_FENCE.finditer(text):
        if opening is None:
            opening = mark
        elif mark[0].startswith(opening[0]):
            start, end = opening.start(), mark.end()
            # Backticks that open and close within a sentence are inline code.
            if _LINE_END.search(text, start, end) or _starts_line(text, start):
                yield start, end
            opening = None
    if opening and _starts_line(text, opening.start()):
        yield opening.start(), None


def sections(lines: Sequence[str], headers: list[int]) -> Iterator[tuple[int, int]]:
    """The range from each header to the next, passing over those inside a fence.

    People leave fences open. So a fence holds a header only if the section in which it would
    close comes out balanced.
    """
    bounds = [*headers, len(lines)]
    fences = [list(filter(None, map(fence_of, lines[a:b]))) for a, b in pairwise(bounds)]
    first = 0
    while first < len(headers):
        last = _closing_section(fences, first)
        yield bounds[first], bounds[last + 1]
        first = last + 1


def _starts_line(text: str, at: int) -> bool:
    before = text[max(at - 16, 0) : at].rstrip(" \t")
    return not before or before.endswith(("\n", "\r"))


def _closing_section(fences: list[list[Fence]], first: int) -> int:
    opened: list[Fence] = []
    for section in range(first, min(first + _QUOTED_TURNS + 1, len(fences))):
        closed = False
        for fence in fences[section]:
            if opened and fence.closes(opened[-1]):
                opened.pop()
                closed |= not opened
            elif not opened or (fence.language and fence.marker == opened[-1].marker):
                opened.append(fence)
        if not opened:
            return section
        if closed and section > first:
            break
    return first
