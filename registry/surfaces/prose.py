"""What a rule file tells an agent in so many words: no example, and no comment."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from registry.errors import Refused
from registry.index.database import Index
from registry.index.turns import lasting_atoms_read_from
from registry.surfaces.block import find_block
from registry.surfaces.entries import wording_of
from registry.text.fences import Fence, fence_of
from registry.text.list_markers import CHECKBOX, NOTE_MARKER
from registry.text.showing import flat

_LARGEST = 1 << 20  # bytes
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_OPENING = re.compile(rf"\s*+(?:#++\s|{NOTE_MARKER})\s*+(?:{CHECKBOX})?")
_SENTENCE_END = re.compile(r"(?<=[.!])\s++(?=[A-Z])|(?<=[。！])")
_CLAUSE_END = re.compile(r"[.,;:!?\n。，；：！？]|\b(?:and|but)\b")
_REACH = 16  # characters, of a "never" that was put in front


def read_if_small(file: Path) -> bytes:
    """Nothing, if it cannot be had."""
    with suppress(OSError, ValueError):
        if file.is_file() and file.stat().st_size <= _LARGEST:
            return file.read_bytes()
    return b""


def prose_lines(content: bytes) -> Iterator[str]:
    fence: Fence | None = None
    for line in _COMMENT.sub("", content.decode("utf-8-sig", "replace")).splitlines():
        if found := fence_of(line):
            fence = found.left_open(fence)
        elif not fence:
            yield line


class Prose:
    """Some files, by their paths. One with damaged markers says nothing."""

    def __init__(self, files: dict[Path, bytes]) -> None:
        self._names = {path.name for path in files}
        self._lines: list[str] = []
        self.entries: set[str] = set()  # the wordings in their blocks
        for content in files.values():
            with suppress(Refused):
                block = find_block(content)
                by_hand = content[: block.start] + content[block.end :] if block else content
                self._lines += ["# ", *prose_lines(by_hand)]
                self.entries.update(entry.wording for entry in (block.entries if block else ()))
        self.statements = list(dict.fromkeys(_statements(self._lines)))
        self.wordings = set(map(wording_of, self.statements))

    def has_line(self, line: str) -> bool:
        return line in map(flat, self._lines)

    def atoms(self, index: Index, projects: set[str]) -> set[int]:
        """Those that were read from the files and never corrected, while their words are there."""
        read = lasting_atoms_read_from(index, self._names, projects)
        text = _by_line(self._lines)
        return {number for number, raw in read if _stands_in(raw, text)}


def with_its_sentences(text: str) -> list[str]:
    return list(filter(None, dict.fromkeys((text, *_SENTENCE_END.split(text)))))


def _statements(lines: list[str]) -> Iterator[str]:
    """Each item or paragraph, and its sentences. Under "Never:" one may mean its opposite."""
    heading = lead_in = ""
    for passage in _passages(lines):
        text = flat(_without_opening(passage).replace("**", ""))
        if passage.startswith("#"):
            heading, lead_in = text, ""
        elif text.endswith((":", "：")):
            lead_in = text
        elif _negates(text) or not _negates(f"{heading} {lead_in}"):
            yield from with_its_sentences(text)


def _passages(lines: list[str]) -> Iterator[str]:
    """A line that starts in lower case goes on from the one before."""
    passage = ""
    for line in lines:
        wraps = line.lstrip()[:1].islower() and not _OPENING.match(line)
        if passage and wraps and not passage.startswith("#"):
            passage += f" {line}"
        else:
            yield passage
            passage = line.strip()
    yield passage


def _without_opening(line: str) -> str:
    opening = _OPENING.match(line)
    return line[opening.end() :] if opening else line


def _stands_in(raw: str, text: str) -> bool:
    """Not where "use npm" has become "never use npm"."""
    at = text.find(_by_line(raw.splitlines()))
    before = _CLAUSE_END.split(text[max(at - _REACH, 0) : at])[-1]
    return at >= 0 and not _negates(before)


def _by_line(lines: list[str]) -> str:
    return "\n".join(map(str.strip, lines))


def _negates(words: str) -> bool:
    from registry.text.negation import negations  # slow to import, and many have no rule file

    return bool(negations(words))
