"""Finds the entry that some words name, and the very characters of its page that it takes."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from registry.errors import BadInput, Refused
from registry.memory.entries import HEADING, essence
from registry.store.memory_pages import Page
from registry.text.list_markers import MARKDOWN_MARKER
from registry.text.showing import clipped, flat

_LINE = re.compile(
    rf"^(?P<indent>[ \t]*)(?P<marker>{MARKDOWN_MARKER})?(?P<words>\S.*?)[ \t]*\r?$", re.MULTILINE
)
_NO_PARENT = -1
_LISTED, _SHOWN = 10, 200  # entries in a refusal, and characters of each


class Place(NamedTuple):
    """A list item at any depth, or a paragraph."""

    page: Page
    under: int  # a position in its parent, or else in its heading
    line: int  # where its first line starts
    start: int  # after its marker
    own_end: int  # before the items that are nested under it
    end: int

    @property
    def text(self) -> str:
        return flat(self.page.text[self.start : self.end])

    def without_nested(self) -> "Place":
        return self._replace(end=self.own_end)


def locate(pages: Sequence[Page], words: str, *, with_nested: bool) -> list[Place]:
    """The one entry that has these words: all of them with its date, or without, or a part.

    It may be written more than once in one list, where no words could tell the copies apart.
    What is nested under it comes along if the words reach into that, or `with_nested`.
    """
    typed = _plain(re.sub(rf"\A\s*{MARKDOWN_MARKER}", "", words))
    if not (gist := essence(typed.strip("…"))):
        raise BadInput("name the entry by its words, or a part of them")
    places = [place for page in pages for place in _places_in(page)]
    tests: list[Callable[[str], object]] = [
        lambda text: essence(text) == gist and text.startswith(typed[: len("2026-06-07")]),
        lambda text: essence(text) == gist,
        _as_a_part(typed).search,
    ]
    for fits in tests:
        for own in (True, False):
            named = {place: place.without_nested() if own else place for place in places}
            found = [place for place in places if fits(_plain(named[place].text))]
            if not own:
                found = _innermost(found)
            if len({(place.page.path, place.under, place.text) for place in found}) > 1:
                raise Refused(_several(found))
            if found:
                return found if with_nested else [named[place] for place in found]
    raise Refused(f"no entry of memory has the words {words[:_SHOWN]!r}; search memory for it")


def outermost_in(section: Page) -> list[str]:
    """The entries of a text with no heading, each in words by which `locate` finds it."""
    places = (place for place in _places_in(section) if place.under == _NO_PARENT)
    return [section.text[place.start : place.end].replace("\r\n", "\n") for place in places]


def _places_in(page: Page) -> Iterator[Place]:
    opened: list[tuple[int, Place]] = []  # each with its indent, the outermost first
    last, section = 0, _NO_PARENT
    for line in _LINE.finditer(page.text):
        indent, end = len(line["indent"].expandtabs(4)), line.end("words")
        heading = HEADING.match(line[0])
        apart = page.text.count("\n", last, line.start()) > 1
        last = end
        while opened and opened[-1][0] >= indent and (heading or line["marker"] or apart):
            yield opened.pop()[1]
        if heading:
            yield from (opened.pop()[1] for _ in range(len(opened)))
            section = end
            continue
        if opened and not line["marker"] and (inner := opened[-1][1]).own_end == inner.end:
            opened[-1] = (opened[-1][0], inner._replace(own_end=end))
        opened = [(depth, place._replace(end=end)) for depth, place in opened]
        if line["marker"] or not opened:
            under = opened[-1][1].start if opened else section
            opened.append((indent, Place(page, under, line.start(), line.start("words"), end, end)))
    yield from (place for _, place in opened)


def _plain(text: str) -> str:
    return flat(text.casefold())


def _as_a_part(typed: str) -> re.Pattern[str]:
    """Whole words, so that `tea` is not in `team`; but an excerpt's `…` may cut through one."""
    edge = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"
    before, after = ("" if end == "…" else edge for end in (typed[0], typed[-1]))
    return re.compile(before + re.escape(typed.strip("… ").rstrip(".。")) + after)


def _innermost(places: list[Place]) -> list[Place]:
    return [
        outer
        for outer in places
        if not any(
            inner.page is outer.page and outer.start < inner.start < outer.end for inner in places
        )
    ]


def _several(found: list[Place]) -> str:
    listed = [f"“{clipped(place.text, _SHOWN)}” in {place.page.name}" for place in found[:_LISTED]]
    head = f"{len(found)} entries have those words; give more of one, its date or its topic:"
    return f"{head} {', '.join(listed)}{', …' * (len(found) > _LISTED)}"
