"""Reads a query as people write it. There is no syntax, so nothing is a syntax error."""

import re
from collections.abc import Iterator
from itertools import islice

from registry.text.dates import named_days
from registry.text.search_terms import STOP, analysed, pieces, search_terms
from registry.text.terms import pairs

LONGEST_QUERY = 2000  # characters; the rest is not read

_MOST_TERMS = 128
_JOINED = 0.5
_FAINT = 0.25
# What shapes a question, and is seldom in its answer.
_FRAME = re.compile(
    r"\b(?:(?:what|which) (?:kind|type|sort)s? of|how (?:many|much|long|often)"
    r"|mention(?:s|ed)?|likely|according to)\b",
    re.IGNORECASE,
)
_CHINESE_FUNCTION_WORDS = re.compile(
    "为什么|什么|怎么样?|时候|一下|一个|可以|然后|哪[里个些]?|[这那][里个些]?|如何|多少"
    "|[我你他她它]们?|[的了吗呢吧啊是在和与把被有就都也还要谁]"
)
# A capital that opens no sentence and is not "I", a digit, or what joins an identifier.
_NAME = re.compile(r"(?<=[^.!?\s])\s*(?!I\b)[A-Z]|[0-9_]|\w[./]\w|--\w")


def is_prose(query: str) -> bool:
    """Whether it is a sentence, rather than some words to look up."""
    query = query[:LONGEST_QUERY]
    stop_words = (term for term in search_terms(query) if term.startswith(STOP))
    return bool(any(stop_words) or _CHINESE_FUNCTION_WORDS.search(query))


def has_a_name(query: str) -> bool:
    return bool(_NAME.search(query[:LONGEST_QUERY]))


def weighted_terms(query: str) -> dict[str, float]:
    """The terms to look for, and how much each counts before its rarity is known."""
    query = query[:LONGEST_QUERY]
    weights = named_days(query)
    framing = [(term, _FAINT) for term in search_terms(" ".join(_FRAME.findall(query)))]
    found = [*_terms(_FRAME.sub(" ", query)), *framing]
    telling = [(term, weight) for term, weight in found if not term.startswith(STOP)]
    for term, weight in telling or found:
        weights[term] = max(weight, weights.get(term, 0))
    return dict(islice(weights.items(), _MOST_TERMS))


def _terms(query: str) -> Iterator[tuple[str, float]]:
    for run, word in pieces(query):
        if word:
            parts, joined, _ = analysed(word)
            yield from ((term, 1.0) for term in parts)
            yield from ((term, _JOINED) for term in joined)
        else:
            yield from _unspaced_terms(run)


def _unspaced_terms(run: str) -> Iterator[tuple[str, float]]:
    """A word is found by its pairs. In a sentence, a word may also be one character."""
    stretches = _CHINESE_FUNCTION_WORDS.split(run)
    if len(run) <= 3 or len(stretches) == 1:
        yield from ((term, 1.0) for term in [*pairs(run)] or [run])
        return
    # A function word can be half of another word, as in 目的, so its pairs still count a little.
    yield from ((pair, _FAINT) for pair in pairs(run) if _CHINESE_FUNCTION_WORDS.sub("", pair))
    for stretch in stretches:
        yield from ((pair, 1.0) for pair in pairs(stretch))
        yield from ((each, _JOINED if len(stretch) == 1 else _FAINT) for each in stretch)
    if not any(stretches):
        yield from ((pair, 1.0) for pair in pairs(run))
