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
from registry.text.chinese import HAN_RUN, is_guessable, is_name_tag, simplified, tagged_words

_VERSION = 1  # of what a mask says
_MARKED = re.compile("[NT]-+")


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
        tagged = tagged_words(run[0], guess=guess)
        marks[run.start() : run.end()] = "".join(_marks(word, tag) for word, tag in tagged)
    return "".join(marks)


def _marks(word: str, tag: str) -> str:
    if len(word) < 2 or not tag.startswith(("n", "v", "a")):
        return "." * len(word)
    return ("N" if is_name_tag(tag) else "T").ljust(len(word), "-")
