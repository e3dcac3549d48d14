"""Ranks the entries of memory. It is small and edited by hand, so it is read anew each time."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from heapq import nlargest
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from registry.errors import BadInput
from registry.search.hits import Found, Key, Kind, Reach
from registry.search.scoring import Weights, brevity
from registry.text.dates import day_terms
from registry.text.search_terms import search_terms

if TYPE_CHECKING:
    from registry.store.memory_pages import Page

_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_LONGEST = 4.0  # times the mean length: a long entry is still found by what it holds


class Passage(NamedTuple):
    """A list item or a paragraph."""

    key: Key
    text: str
    under: str  # its topic and heading


def all_cards(root: Path) -> tuple[str, ...]:
    from registry.store.memory_pages import MEMORY, card_path, paths_under

    cards = []
    for name in sorted({path.split("/")[1] for path in paths_under(root, MEMORY)}):
        with suppress(BadInput):  # a folder that no `--card` could name
            card_path(root, name)
            cards.append(name)
    return tuple(cards)


def passages(root: Path, reach: Reach) -> Iterator[Passage]:
    if not (root / "memory").is_dir():  # spares loading the patterns that mask secrets
        return
    from registry.store.memory_pages import memory_pages, pages

    read = pages if reach.persona else memory_pages
    for card in reach.cards:
        for page in read(root, card):
            yield from passages_of(page)


def passages_of(page: "Page") -> Iterator[Passage]:
    from registry.memory.entries import HEADING
    from registry.memory.locating import outermost_in

    topic = page.name if page.is_topic else ""
    parts = ["", *HEADING.split(page.text)]
    entries = (
        (entry, heading)
        for heading, body in zip(parts[::2], parts[1::2], strict=True)
        for entry in outermost_in(page._replace(text=body)) or [heading.strip()]
        if entry
    )
    for at, (entry, heading) in enumerate(entries):
        yield Passage(Key(Kind.MEMORY, page.path, at), entry, f"{topic} {heading}")


class Memory:
    def __init__(self, entries: Iterable[Passage], terms: Iterable[str]) -> None:
        wanted = frozenset(terms)
        self._matching: list[tuple[Passage, frozenset[str], int]] = []
        self.holding: Counter[str] = Counter()
        self.size = self._length = 0
        for entry in entries:
            own = search_terms(entry.text)
            days = [term for day in _DAY.findall(entry.text) for term in day_terms(day)]
            self.size += 1
            self._length += len(own)
            if held := wanted.intersection([*own, *days, *search_terms(entry.under)]):
                self._matching.append((entry, held, len(own)))
                self.holding.update(held)

    def best(self, weights: Weights, limit: int) -> list[Found]:
        found = (
            Found(
                entry.key,
                sum(weights[term] for term in sorted(held))
                * brevity(min(_LONGEST, length * self.size / max(1, self._length))),
                entry.text,
            )
            for entry, held, length in self._matching
        )
        return nlargest(limit, found, key=lambda each: each.score)
