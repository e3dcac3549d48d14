"""The names and topics that jieba finds in Chinese, kept so that it need not be loaded again.

What it finds is a mask, with a mark for each character: `N` begins a name, `T` a topic, `-` goes on
with either, and `.` is neither. So the file holds hashes and marks, and nobody's words.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from registry.files import replace_file
from registry.records.keys import fingerprint
from registry.text.chinese import (
    HAN_RUN,
    frequency,
    is_guessable,
    is_name_tag,
    simplified,
    tagged_words,
)

_VERSION = 2  # of what a mask says
_MARKED = re.compile("[NT]-+")
# The common ones, less those that are everyday words too.
_SURNAMES = (
    "王李张刘陈杨黄赵吴徐孙朱胡郭何林罗郑梁谢宋唐韩冯邓曹彭肖董袁潘蒋蔡吕苏魏沈姚卢姜崔谭汪廖贾"
)
_ENDS_IN_A_NICKNAME = re.compile(f"[小老][{_SURNAMES}]$")
_RARE = 30  # below this frequency the dictionary's tags are guesses: 白名单 is a person


class HanWords:
    def __init__(self, masks: dict[str, object] | None = None) -> None:
        self.masks = dict(masks or {})

    def of(self, text: str) -> Iterator[tuple[int, str, bool]]:
        """Where each name or topic starts, the word, and whether jieba calls it a name."""
        key = fingerprint(_VERSION, text)
        mask = self.masks.get(key)
        if not (isinstance(mask, str) and len(mask) == len(text)):
            mask = self.masks[key] = _mask(text)
        for word in _MARKED.finditer(mask):
            if HAN_RUN.fullmatch(text, *word.span()):
                yield word.start(), text[word.start() : word.end()], word[0][0] == "N"


@contextmanager
def kept_in(file: Path) -> Iterator[HanWords]:
    """A file that cannot be read or written costs only time."""
    stored: dict[str, object] = {}
    with suppress(OSError, ValueError, TypeError):
        stored = dict(json.loads(file.read_bytes()))
    words = HanWords(stored)
    yield words
    if words.masks != stored:
        with suppress(OSError):
            replace_file(file, json.dumps(words.masks).encode())


def _mask(text: str) -> str:
    plain = simplified(text)  # as jieba's dictionary is
    guess = is_guessable(plain)
    marks = ["."] * len(text)
    for run in HAN_RUN.finditer(plain):
        end = run.start()
        for word, tag in tagged_words(run[0], guess=guess):
            start, end = end, end + len(word)
            if nickname := _ENDS_IN_A_NICKNAME.search(plain, max(end - 2, 0), end):
                marks[slice(*nickname.span())] = "N-"  # jieba cuts 小王 in three ways
            else:
                marks[start:end] = _marks(word, tag)
    return "".join(marks)


def _marks(word: str, tag: str) -> str:
    if len(word) < 2 or not tag.startswith(("n", "v", "a")):
        return "." * len(word)
    is_name = is_name_tag(tag) and (word[0] in _SURNAMES or not 0 < frequency(word) < _RARE)
    return ("N" if is_name else "T").ljust(len(word), "-")
