"""The words by which texts are matched: English stems and Chinese character pairs.

Pairs find every two-character word without a dictionary, so matching never has to load jieba.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from operator import add
from zlib import crc32

from registry.text.chinese import HAN, folded

SPACED_WORD = f"[^\\W_{HAN}]+"
_PIECE = f"([{HAN}]+)|{SPACED_WORD}(?:'[a-z]{{1,2}}\\b)?"  # slow to compile, so on first use
_SAMPLED_TERMS = 4
_STOP_WORDS = frozenset(
    """
    a about also am an and any are as at be been being but by can could did do does for from had has
    have he her him his how i if in into is it its just me my of on or our please she should so than
    that the their them then there these they this those to us was we were what when where which who
    whom why will with would you your
    一下 一个 这个 那个 什么 怎么 我们 你们 他们 可以 然后 就是 帮我 的话
    """.split()
)


def terms(text: str) -> list[str]:
    """The text's terms in order, less stop words."""
    found: list[str] = []
    for piece in re.finditer(_PIECE, normalised(text)):
        if run := piece[1]:
            found.extend(pair for pair in [*pairs(run)] or [run] if pair not in _STOP_WORDS)
        elif term := term_of(piece[0]):
            found.append(term)
    return found


def normalised(text: str) -> str:
    """In one case, one width and one script, and with one apostrophe."""
    return folded(unicodedata.normalize("NFKC", text).lower().replace("’", "'"))


def pairs(run: str) -> Iterator[str]:
    return map(add, run, run[1:])


def term_of(word: str) -> str | None:
    """Of a normalised word; None for a stop word."""
    word = word.replace("'", "") if word.endswith("n't") else word.partition("'")[0]
    return None if word in _STOP_WORDS else stem(word)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    import Stemmer

    return str(Stemmer.Stemmer("english", 0).stemWord(word))  # threads must not share a stemmer


@lru_cache(maxsize=10_000)
def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def term_pairs(text: str) -> list[int]:
    """Hashes of pairs among the text's lowest-hashed terms. Similar texts mostly share one."""
    sample = sorted(crc32(term.encode()) for term in term_set(text))[:_SAMPLED_TERMS]
    return [(one << 31) ^ other for one, other in combinations(sample, 2)]


def closest(words: str, texts: Sequence[str]) -> int:
    """The position of the text that has most terms of some words; of equals, the first."""
    return max(range(len(texts)), key=lambda at: len(term_set(words) & term_set(texts[at])))
