"""Finds the words of a text that can become entities and topics."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from registry.aaak.han import HanWords
from registry.aaak.tables import OBJECT_OPENERS, STOP_WORDS
from registry.text.chinese import HAN, has_han, simplified
from registry.text.ordinary import is_ordinary

# ASCII, with the accented Latin letters and combining marks that would otherwise split a word.
LATIN = "A-Za-z0-9\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0300-\u036f\u1e00-\u1eff"
_TOKEN = re.compile(
    rf"https?://[!-~]+|(?P<word>[{LATIN}]+)(?P<clitic>['’](?i:[stdm]|re|ve|ll)(?![{LATIN}]))?"
)
# What stands before a word within a sentence. After anything else, any word may have a capital.
_WITHIN_SENTENCE = re.compile(rf"(?:[{LATIN}{HAN}][`)]?[,，、]? ?|[{LATIN}]/)\Z")
_NEXT_WORD = re.compile(r" ([a-z]+)")
_NUMBER_OR_HASH = re.compile(r"[0-9]|(?:[^0-9]*+[0-9]){3}")


class Word(NamedTuple):
    text: str
    is_name: bool
    is_topic: bool


class Lexicon:
    """Reads the texts of one document, each of which is evidence of how the others spell names."""

    def __init__(self, texts: Iterable[str], han: HanWords | None = None) -> None:
        self._han = han or HanWords()
        self._spellings = Counter(
            token["word"] for text in texts for token in _tokens(text) if _is_inner(token)
        )

    def words_of(self, text: str) -> list[Word]:
        """Its content words, in order. Only Chinese that was not seen before loads jieba."""
        found = {
            token.start(): Word(token["word"], self._is_name(token), is_topic=True)
            for token in _tokens(text)
        }
        for start, word, tagged_as_name in self._han.of(text) if has_han(text) else ():
            if (plain := simplified(word)) not in STOP_WORDS:
                is_name = tagged_as_name and not is_ordinary(plain)
                found[start] = Word(word, is_name, is_topic=not is_name)
        return [found[start] for start in sorted(found)]

    def _is_name(self, token: re.Match[str]) -> bool:
        word = token["word"]
        if not word[0].isupper():
            return False
        if word.isupper():  # an acronym, unless it is a word that was shouted
            return len(word) == 2 or not is_ordinary(word)
        if _is_inner(token) or not word[1:].islower():
            return True
        if self._spellings[word] > self._spellings[word.lower()]:
            return True
        following = _NEXT_WORD.match(token.string, token.end())
        return not (is_ordinary(word) or (following and following[1] in OBJECT_OPENERS))


def _tokens(text: str) -> Iterator[re.Match[str]]:
    """The Latin content words. Whatever ends in n't is an auxiliary."""
    for token in _TOKEN.finditer(text):
        word = (token["word"] or "").lower()
        is_negation = token["clitic"] and token["clitic"][1] in "tT"
        if len(word) > 1 and not (is_negation or word in STOP_WORDS or _NUMBER_OR_HASH.match(word)):
            yield token


def _is_inner(token: re.Match[str]) -> bool:
    start = token.start()
    return _WITHIN_SENTENCE.search(token.string, max(start - 4, 0), start) is not None
