"""What the person said, the most telling first. Much of it is no intent: "I'm allergic to nuts".

A sentence is weighed by its grammar, never by its topic, nor by how long ago it was said.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from registry.briefing.intents import Intent
from registry.history.archive import ArchivedMessage
from registry.records.turn import Span
from registry.records.vocabulary import AtomClass
from registry.text.chinese import HAN
from registry.text.sentences import sentences
from registry.text.terms import normalised, terms

_WHOLE = 160  # characters: a longer message is weighed a sentence at a time
_ENOUGH_WORDS = 5  # more of them make a remark longer, and no more telling
_REPEATED = 0.5  # what is left of a remark with no new word, against 1 more for all new

# Each multiplies a remark's weight.
_SIGNS = (
    (2.0, r"\b(?:i|me|my|we|our)\b|我"),  # of themselves
    (
        1.5,
        r"\b(?:my|our|i'm|i am|i have|i've)\b|我(?:的|们|家|是|有|对|在)",
    ),  # what they are or have
    (  # a figure, a date or a habit
        2.0,
        r"\d|\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|weeks?|months?|years?|every"
        r"|always|never|since)\b|(?:周|星期|礼拜)[一二三四五六日天]|[明后每][天早晚年周]|下个?[周月]"
        r"|[一二两三四五六七八九十去][年月号岁]|[二两三四五六七八九十][点百千万]|从[小来不]|经常",
    ),
    (  # of this moment only
        0.5,
        r"\b(?:now|today|tonight|just|earlier|again|so|this|that|gonna|(?:i'm|is|are) \w+ing)\b"
        r"|今[天晚]|现在|刚|又|这|那|好|真|[啊呀啦哦哇]",
    ),
    (0.5, r"\byou|你"),  # of the listener
    (0.5, r"[?吗呢]$"),
)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]")
_HAN = re.compile(f"[{HAN}]")


class Remark(NamedTuple):
    weight: float
    text: str
    span: Span
    intents: list[Intent]  # those that lie in it


def remarks(
    turn: ArchivedMessage, own: Sequence[Span], intents: Sequence[Intent]
) -> Iterator[Remark]:
    """In the `own` words of a message, less those that have no content."""
    for span in _stretches(turn.text, own):
        text = span.of(turn.text)
        within = [each for each in intents if each.raw in text or text.strip() in each.raw]
        if weight := _weight(text, within):
            yield Remark(weight, text, span, within)


def by_news(said: Sequence[Remark]) -> list[int]:
    """Their indexes, the most telling first. Words that a weightier one has count for less."""
    heard: set[str] = set()
    worth: dict[int, float] = {}
    for at in sorted(range(len(said)), key=lambda at: (-said[at].weight, -at)):
        words = set(terms(said[at].text))
        worth[at] = said[at].weight * (_REPEATED + len(words - heard) / len(words))
        heard |= words
    return sorted(worth, key=lambda at: -worth[at])


def _stretches(text: str, own: Sequence[Span]) -> Iterator[Span]:
    for span in own:
        if span.end - span.start <= _WHOLE:
            yield span
        else:
            yield from (Span(at, at + len(each)) for at, each in sentences(text, *span))


def _weight(text: str, intents: list[Intent]) -> float:
    words = sum(0.6 if _HAN.match(term) else 1 for term in set(terms(text)))  # pairs overlap
    weight = min(words, _ENOUGH_WORDS) ** 0.5
    plain = normalised(text).strip()
    for factor, sign in _SIGNS:
        if re.search(sign, plain):
            weight *= factor
    if _NAME.search(text):
        weight *= 2
    if any(each.kind != AtomClass.QUESTION for each in intents):
        weight *= 1.25
    return float(weight)
