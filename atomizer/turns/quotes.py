"""Locates quotes in a turn. Models and people give words; only code gives positions."""

import re
from collections.abc import Sequence

from registry.errors import BadInput
from registry.masking import MASK
from registry.records.turn import Span
from registry.text.showing import cut_short

_SHOWN = 400  # characters


class QuoteFinder:
    """Successive quotes go to successive places, so words said twice can be quoted twice."""

    def __init__(self, text: str, within: Sequence[Span] | None = None) -> None:
        self._text = text
        self._within = [Span(0, len(text))] if within is None else within
        self._position = 0

    def locate(self, quote: str, hint: Sequence[int] | None = None) -> Span | None:
        if not quote.strip():
            return None
        starts = (hint[0],) if hint else ()
        for earliest in (*starts, self._position, 0):
            for part in self._within:
                at = self._text.find(quote, max(earliest, part.start), part.end)
                if at >= 0:
                    self._position = at + len(quote)
                    return Span(at, self._position)
        return None


def only_place_of(quote: str, text: str, whose: str) -> Span:
    """Where a person's quote stands. `whose` names the text in a refusal."""
    words = quote.strip()
    if not any(map(str.isalnum, words)):
        raise BadInput(f"the quote “{words}” has no words")
    # A terminal shows a line break as a space, so that is how it gets typed.
    spelt = re.compile(r"\s+".join(map(re.escape, words.split())))
    if not (found := spelt.search(text)):
        raise BadInput(f"“{words}” is not in {whose}: “{cut_short(text, _SHOWN)}”")
    if spelt.search(text, found.start() + 1):
        raise BadInput(f"“{words}” is more than once in {whose}; quote more of it")
    return Span(*found.span())


def same_but_for_masks(one: str, other: str) -> bool:
    return one == other or (
        len(one) == len(other)
        and all(a == b or MASK in (a, b) for a, b in zip(one, other, strict=True))
    )
