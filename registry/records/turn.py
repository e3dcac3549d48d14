"""A turn: one thing that the operator said, and where."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple, Self

from registry.records.vocabulary import Scope

_QUOTE_MARKS = re.compile(r"^(?:[ \t]*+[>＞])++(?: ?\[![A-Za-z]++\])?", re.MULTILINE)


class Span(NamedTuple):
    """A half-open range of code points within a turn."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def moved(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)


class Drop(NamedTuple):
    """A part of a turn that is no atom, and why."""

    span: Span
    reason: str


class Force(Enum):
    """What a label in a note does to the words under it."""

    BAN = auto()  # "Never"
    MISTAKE = auto()  # "Anti-patterns"
    CONDITION = auto()  # "Ask first"
    RULE = auto()  # "Never commit:", a ban with a verb of its own
    UNCLEAR = auto()  # "Pitfalls", under which stand faults or remedies
    FREE = auto()  # "Instead", which ends the reach of any other


class Label(NamedTuple):
    """A heading, a lead-in or a mark, however far above the words that it governs."""

    force: Force
    words: str
    condition: str = ""  # what stands between the two and narrows it: "In production"


@dataclass(frozen=True, slots=True)
class Place:
    """Where a turn stands: a message of a conversation, or lines of a note."""

    file: str | None = None
    session: str | None = None
    message: int | None = None
    lines: tuple[int, int] | None = None
    reported: bool = False  # told to us, and not checked against any file

    def to_json(self, span: Span | None = None) -> dict[str, Any]:
        fields = {
            "file": self.file,
            "session": self.session,
            "message": self.message,
            "lines": self.lines and list(self.lines),
            "reported": self.reported or None,
            "span": span and list(span),
        }
        return {name: value for name, value in fields.items() if value is not None}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        lines = data.get("lines")
        return cls(
            data.get("file"),
            data.get("session"),
            data.get("message"),
            (lines[0], lines[1]) if lines else None,
            data.get("reported", False),
        )

    def __str__(self) -> str:
        where = self.file or (f"session {self.session}" if self.session else "typed in")
        if self.lines:
            first, last = self.lines
            return f"{where}:{first}" if first == last else f"{where}:{first}-{last}"
        return f"{where} #{self.message}" if self.message else where


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    """A chat message, a paragraph or a list item, with its secrets already masked."""

    text: str
    key: str
    source: str  # the conversation or note, whichever file holds it
    place: Place = Place()
    aliases: tuple[str, ...] = ()  # its keys when it is read from another format
    former_keys: tuple[str, ...] = ()  # under weaker masking: never stored, as they hash a secret
    said: str | None = None  # an ISO date
    at: str | None = None  # the time, in UTC
    project: str | None = None
    root: str | None = None  # the folder of the project's repository, where one was found
    scope: Scope = Scope.TASK  # of an atom whose own words do not tell
    foreign: tuple[Drop, ...] = ()  # code, quotes and pastes, in order: never atoms
    secrets: int = 0  # how many were masked
    heading: str = ""  # in a note, the nearest heading above
    lead_in: str = ""  # in a note, the line that opens this item's list
    label: Label | None = None  # in a note, what governs it
    is_title: bool = False  # it is a heading that states a rule
    owns_quotes: bool = False  # its blockquote is for emphasis, as a rule file's are
    paths: tuple[str, ...] = ()  # in a rule file, the globs of the files that it is about
    replying_to: str = ""  # in a chat, what the assistant had just said: mask it before use
    automated: bool = False  # a program sent it
    trimmed: bool = False  # an earlier version read more of the message, so its spans may not fit

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key, *self.aliases, *self.former_keys)

    @property
    def governed_by(self) -> str:
        """Its label, where the heading and the lead-in do not show that."""
        words = self.label.words if self.label else ""
        return "" if words in self.heading or words in self.lead_in else words

    @property
    def unquoted(self) -> str:
        """The text with blanks for the marks of a blockquote that quotes nobody."""
        return _unquoted(self.text) if self.owns_quotes else self.text

    def own_spans(self) -> list[Span]:
        """The stretches between the foreign parts: the operator's own words."""
        starts = [0, *(drop.span.end for drop in self.foreign)]
        ends = [*(drop.span.start for drop in self.foreign), len(self.text)]
        return [span for span in map(Span, starts, ends) if span.of(self.text).strip()]


@lru_cache(maxsize=8)
def _unquoted(text: str) -> str:
    return _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)
