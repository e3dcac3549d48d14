"""Han characters, and jieba, which takes seconds to load and is loaded only when asked for."""

import logging
import marshal
import re
import threading
import warnings
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from registry.files import cache_folder

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
SIMPLIFIED_FORMS = Path(__file__).with_name("simplified.txt")  # written by atomizer.training
HAN_RUN = re.compile(f"[{HAN}]+")
_DIGITS = dict(zip("一二三四五六七八九两", (*range(1, 10), 2), strict=True))
_POWERS = {"十": 10, "百": 100}
HAN_NUMERAL = "[一二三四五六七八九十]"  # of an ordinal or a date
HAN_QUANTITY = f"[{''.join(_DIGITS | _POWERS)}]"
_MOST_RARE_PAIRS = 100
_LOADING = threading.Lock()
# As in 接著 and 回覆. The table cannot have these, since Simplified writes them too: 著名, 覆盖.
_SOMETIMES_TRADITIONAL, _THEN_WRITTEN = "著覆妳", "着复你"


def has_han(text: str) -> bool:
    return not text.isascii() and HAN_RUN.search(text) is not None


def simplified(text: str) -> str:
    """The text with each Traditional character in its Simplified form, so at the same length."""
    return text.translate(_simplified_forms()) if has_han(text) else text


def folded(text: str) -> str:
    """The same in either script, at the same length. It may misspell: compare it, never show it."""
    return text.translate(_folded_forms()) if has_han(text) else text


@cache
def traditional_forms() -> dict[str, str]:
    """For a character, the others that are folded into it."""
    forms: dict[str, str] = {}
    for traditional, plain in _folded_forms().items():
        forms[chr(plain)] = forms.get(chr(plain), "") + chr(traditional)
    return forms


def han_number(numerals: str) -> int:
    """The value of a run of HAN_QUANTITY."""
    total = digit = 0
    for numeral in numerals:
        if numeral in _DIGITS:
            digit = _DIGITS[numeral]
        else:
            total, digit = total + (digit or 1) * _POWERS[numeral], 0
    return total + digit


def tagged_words(text: str, *, guess: bool = True) -> list[tuple[str, str]]:
    """Cut text into (word, part of speech). `guess` finds unlisted words, several times slower."""
    return [(pair.word, pair.flag) for pair in _tagger().cut(text, HMM=guess)]


def is_name_tag(tag: str) -> bool:
    """A person, a place, an organisation or another proper noun."""
    return tag.startswith("nr") or tag in ("ns", "nt", "nz")


def frequency(word: str) -> int:
    """In jieba's dictionary; 0 for a word that it can only guess."""
    return int(_tagger().tokenizer.FREQ.get(word, 0))


def is_guessable(text: str) -> bool:
    """Guessing tries every tag on a character that it was not trained on, and every pair on two."""
    trained = _trained_characters()
    pairs = (pair for run in HAN_RUN.findall(text) for pair in pairwise(run))
    return sum(trained.isdisjoint(pair) for pair in pairs) <= _MOST_RARE_PAIRS


@cache
def _trained_characters() -> frozenset[str]:
    _tagger()  # which imports jieba quietly
    from jieba.posseg import char_state_tab_P

    return frozenset(char_state_tab_P)


@cache
def _simplified_forms() -> dict[int, int]:
    traditional, plain = SIMPLIFIED_FORMS.read_text(encoding="utf-8").split()
    return str.maketrans(traditional, plain)


@cache
def _folded_forms() -> dict[int, int]:
    return _simplified_forms() | str.maketrans(_SOMETIMES_TRADITIONAL, _THEN_WRITTEN)


def _tagger() -> Any:
    with _LOADING:
        return _loaded_tagger()


@cache
def _loaded_tagger() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its source has escapes that Python 3.12 warns of
        import jieba
        import jieba.posseg

    jieba.setLogLevel(logging.CRITICAL)
    # By default it unmarshals a cache from the shared temp folder, where anyone can plant one.
    jieba.dt.tmp_dir = str(cache_folder())
    with suppress(OSError, EOFError, ValueError, TypeError):  # then it builds the cache anew
        cache_folder().mkdir(parents=True, exist_ok=True)
        # It would read its cache a word at a time, which is no quicker than building it.
        jieba.dt.FREQ, jieba.dt.total = marshal.loads((cache_folder() / "jieba.cache").read_bytes())
        jieba.dt.initialized = True
    jieba.initialize()
    return jieba.posseg.dt
