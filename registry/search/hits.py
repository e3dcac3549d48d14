"""What a search is asked, and what it answers."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from registry.records.ids import atom_id
from registry.records.turn import Span


class Within(StrEnum):
    ATOMS = "atoms"
    MEMORY = "memory"
    HISTORY = "history"
    SESSIONS = "sessions"


class Kind(StrEnum):
    ATOM = "atom"
    MEMORY = "memory"
    HISTORY = "history"
    SESSION = "session"


class Reach(NamedTuple):
    """What one search covers."""

    kinds: tuple[Kind, ...]
    cards: tuple[str, ...]
    everything: bool = False  # also superseded and retracted atoms
    projects: frozenset[str] | None = None
    session: str | None = None
    persona: bool = False  # also the cards' souls

    @property
    def is_mixed(self) -> bool:
        return len(self.kinds) > 1


class Key(NamedTuple):
    """One thing that can be found."""

    kind: Kind
    name: str  # an atom's number, a page's path, a segment's ID or a session's
    passage: int = 0  # within a page


class Found(NamedTuple):
    """A hit before its excerpt is cut."""

    key: Key
    score: float
    text: str
    segment: str | None = None  # the one that the text is from


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    kind: Kind
    ref: str
    text: str  # an excerpt
    score: float
    matches: tuple[Span, ...] = ()  # within the excerpt
    status: str | None = None  # an atom's
    paths: tuple[str, ...] = ()  # likewise
    replaces: tuple[int, ...] = ()
    replaced_by: tuple[int, ...] = ()
    file: str | None = None
    session: str | None = None
    segment: str | None = None  # a reference to where in the conversation the excerpt stands
    day: str | None = None

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "kind": self.kind.value,
            "ref": self.ref,
            "text": self.text,
            "score": self.score,
            "matches": [list(span) for span in self.matches],
        }
        ends = {"replaces": self.replaces, "replaced_by": self.replaced_by}
        fields |= {end: [*map(atom_id, numbers)] for end, numbers in ends.items() if numbers}
        if self.kind == Kind.ATOM:
            paths = {"paths": list(self.paths)} if self.paths else {}
            return fields | {"status": self.status, "day": self.day} | paths
        if self.kind == Kind.MEMORY:
            return fields
        where = {"file": self.file, "session": self.session, "segment": self.segment}
        return fields | where | {"day": self.day}
