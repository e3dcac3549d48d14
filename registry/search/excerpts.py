"""Finds the stretch of a text that best answers a query."""

from collections import Counter
from typing import NamedTuple

from registry.records.turn import Span
from registry.search.scoring import Weights
from registry.text.search_terms import occurrences
from registry.text.showing import stretch

WIDTH = 300  # characters

_WORD_ROOM = 20  # how far an edge moves to fall between words


class Window(NamedTuple):
    weight: float  # of the different terms in it
    span: Span


def best_window(text: str, weights: Weights) -> Window:
    found = list(occurrences(text, frozenset(weights)))
    best = Window(0.0, Span(0, 0))
    inside: Counter[str] = Counter()
    weight, first = 0.0, 0
    for last, (_, end, term) in enumerate(found):
        weight += 0 if inside[term] else weights[term]
        inside[term] += 1
        # Drop from the left what is too far away, or comes again.
        while first < last and (end - found[first].start > WIDTH or inside[found[first].term] > 1):
            left = found[first].term
            inside[left] -= 1
            weight -= 0 if inside[left] else weights[left]
            first += 1
        if weight > best.weight + 1e-9:
            best = Window(weight, Span(found[first].start, end))
    return best


def cut_around(text: str, span: Span) -> str:
    """About WIDTH characters that hold the span, with `…` where a line was cut."""
    if len(text) <= WIDTH:
        return text
    spare = max(0, WIDTH - (span.end - span.start))
    start = max(0, min(span.start - spare // 3, len(text) - WIDTH))
    end = min(len(text), start + WIDTH)
    if start:
        line = text.rfind("\n", start, span.start)
        word = text.find(" ", start, min(span.start, start + _WORD_ROOM))
        start = line + 1 or word + 1 or start
    if end < len(text):
        end = max(text.rfind(" ", max(span.end, end - _WORD_ROOM), end + 1), 0) or end
    excerpt = stretch(text, start, end, str.strip)
    return excerpt.removeprefix("…") if start and text[start - 1] == "\n" else excerpt


def excerpt(text: str, weights: Weights) -> tuple[str, tuple[Span, ...]]:
    """The best stretch on one line, and where the query's terms stand in it."""
    if len(text) > WIDTH + 2:  # else it is short, or was cut before
        text = cut_around(text, best_window(text, weights).span)
    text = " ".join(text.split())
    return text, matches_in(text, weights)


def matches_in(text: str, weights: Weights) -> tuple[Span, ...]:
    spans: list[Span] = []
    for start, end, _ in occurrences(text, frozenset(weights)):
        if spans and start <= spans[-1].end:
            spans[-1] = Span(spans[-1].start, max(end, spans[-1].end))
        else:
            spans.append(Span(start, end))
    return tuple(spans)
