"""The entries of a memory page: its list items and paragraphs."""

import re
from collections.abc import Sequence
from datetime import date

from registry.text.list_markers import MARKDOWN_MARKER

_BREAK = re.compile(rf"\n[ \t]*\n(?![ \t])|\n(?={MARKDOWN_MARKER})")
_OPENING = re.compile(rf"(?:{MARKDOWN_MARKER})?(?:[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}: )?")
_CITATION = r"(?:ATM-[0-9]+|history:[0-9a-f]+)"
_CITATIONS = re.compile(rf" \[{_CITATION}(?:, {_CITATION})*\]\Z")
HEADING = re.compile(r"^#{1,6} (.*)", re.MULTILINE)


def entries_of(text: str, *, headings: bool = False) -> list[str]:
    """Each as it is written, with its date and citations but no list marker."""
    text = HEADING.sub(r"\n\1\n" if headings else "", text.replace("\r\n", "\n"))
    blocks = _BREAK.split(text)
    return [re.sub(rf"\A{MARKDOWN_MARKER}", "", block.strip()) for block in blocks if block.strip()]


def written(text: str, day: date, citations: Sequence[str]) -> str:
    """An entry as one dated list item."""
    cited = f" [{', '.join(citations)}]" if citations else ""
    return f"- {dated(text, day)}{cited}\n"


def dated(text: str, day: date) -> str:
    return f"{day}: {' '.join(words_of(text).split())}"


def words_of(entry: str) -> str:
    """An entry without its date and citations."""
    return _CITATIONS.sub("", _OPENING.sub("", entry, count=1))


def essence(entry: str) -> str:
    """What two entries share when they differ only in case, spacing or closing punctuation."""
    return "".join(words_of(entry).casefold().split()).rstrip(".。!！;；")
