"""Tells an ordinary word from a name, where neither a capital nor jieba's tag can."""

from functools import cache
from pathlib import Path

from registry.text.terms import stem
from registry.text.word_lists import VERBS

ORDINARY_WORDS = Path(__file__).with_name("ordinary.txt")  # written by atomizer.training.ordinary


def is_ordinary(word: str) -> bool:
    """Of an English word in any form or case, or a Simplified one that jieba takes for a name."""
    return word.lower() in VERBS or stem(word.lower()) in _ordinary_words()


@cache
def _ordinary_words() -> frozenset[str]:
    return frozenset(ORDINARY_WORDS.read_text(encoding="utf-8").split())
