"""An atom: one intent, with the words and the place that it came from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from registry.records.ids import atom_id, atom_number
from registry.records.turn import Place, Span
from registry.records.vocabulary import SPLIT, Actor, AtomClass, Scope, State, Status


class Decided(NamedTuple):
    """Who answered a question or chose an option, and when."""

    by: Actor
    at: str
    seq: int  # the event's, which orders the decisions of one second

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(Actor(data["by"]), data["at"], data["seq"])


@dataclass(frozen=True, slots=True, kw_only=True)
class Atom:
    """As captured when read from its file; with its events folded in when read from the index."""

    number: int | None  # None in a dry run
    kind: AtomClass
    state: State
    text: str
    raw: str
    place: Place
    span: Span
    captured: str
    scope: Scope
    project: str | None
    run: str | None
    turn: str
    source: str
    by: Actor
    status: str = Status.OPEN
    confirmed: bool = False
    links: tuple[int, ...] = ()
    tags: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()  # globs of the files that it is about; none means all
    confidence: float | None = None
    supersedes: int | None = None
    evidence: tuple[int, ...] = ()
    origin: str | None = None  # its ID where it was imported from
    note: str | None = None  # the answer, the option chosen, or why it was closed
    decided: Decided | None = None  # folded from the event that answered it; never in its file
    replaced_by: tuple[int, ...] = ()  # its pieces, or a later statement; only ever folded in
    replaces: tuple[int, ...] = ()  # the other end of that

    @property
    def id(self) -> str | None:
        return None if self.number is None else atom_id(self.number)

    @property
    def minted(self) -> int:
        """The number of an atom that is known to be stored."""
        if self.number is None:
            raise ValueError("an atom from a dry run has no number")
        return self.number

    @property
    def told(self) -> str:
        """Its text, as it is shown."""
        return with_paths(self.text, self.paths)

    @property
    def answer(self) -> str | None:
        """What was decided, if this is a decision: a question's answer, or the option chosen."""
        closed = self.status in (Status.ANSWERED, Status.COLLAPSED)
        return (self.note or "").strip() or None if closed else None

    @property
    def when_decided(self) -> tuple[str, int]:
        """One that was imported with its answer has no event, and goes by the day it was said."""
        return (self.decided.at, self.decided.seq) if self.decided else (self.captured, 0)

    def answered(self, question: str, shorten: Callable[[str], str] = str) -> str:
        """Some form of its text, and then any answer. Alone, a rejected option seems to stand."""
        if not self.answer:
            return question
        by = self.decided.by if self.decided else self.by
        verb = "decided" if by == Actor.PERSON else "an agent decided"
        return f"{question} → {verb}: {shorten(self.answer)}"

    @property
    def is_open(self) -> bool:
        return self.status == Status.OPEN

    @property
    def is_withdrawn(self) -> bool:
        return self.status.startswith((Status.RETRACTED, Status.SUPERSEDED))

    @property
    def pieces(self) -> tuple[int, ...]:
        """What it was split into."""
        return self.replaced_by if self.note == SPLIT else ()

    @property
    def superseded_by(self) -> int | None:
        status, _, successor = self.status.partition(":")
        return atom_number(successor) if status == Status.SUPERSEDED else None

    def succeeding(self, predecessor: "Atom") -> Self:
        """This atom as a correction of another, whose words and place it keeps."""
        return replace(
            self,
            raw=predecessor.raw,
            place=predecessor.place,
            span=predecessor.span,
            captured=predecessor.captured,
            turn=predecessor.turn,
            source=predecessor.source,
            supersedes=predecessor.number,
            links=(predecessor.minted,),
            replaces=(),
        )

    def to_json(self) -> dict[str, Any]:
        where_they_apply = {
            "options": list(self.options) or None,
            "paths": list(self.paths) or None,
            "confidence": self.confidence,
            "supersedes": self.supersedes and atom_id(self.supersedes),
            "evidence": [atom_id(number) for number in self.evidence] or None,
            "origin": self.origin,
            "note": self.note,
            "decided": self.decided and self.decided._asdict() | {"by": self.decided.by.value},
            "replaced_by": [atom_id(number) for number in self.replaced_by] or None,
            "replaces": [atom_id(number) for number in self.replaces] or None,
        }
        return {
            "id": self.id,
            "class": self.kind.value,
            "state": self.state.value,
            "text": self.text,
            "raw": self.raw,
            "provenance": self.place.to_json(self.span),
            "captured": self.captured,
            "status": str(self.status),
            "scope": self.scope.value,
            "project": self.project,
            "links": [atom_id(number) for number in self.links],
            "tags": list(self.tags),
            "run": self.run,
            "turn": self.turn,
            "source": self.source,
            "by": self.by.value,
            "confirmed": self.confirmed,
        } | {name: value for name, value in where_they_apply.items() if value is not None}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """Build from a record that fits the schema. Unknown keys are ignored."""
        return cls(
            number=atom_number(data["id"]) if data["id"] else None,
            kind=AtomClass(data["class"]),
            state=State(data["state"]),
            text=data["text"],
            raw=data["raw"],
            place=Place.from_json(data["provenance"]),
            span=Span(*data["provenance"]["span"]),
            captured=data["captured"],
            status=data["status"],
            scope=Scope(data["scope"]),
            project=data["project"],
            links=tuple(map(atom_number, data["links"])),
            tags=tuple(data["tags"]),
            run=data["run"],
            turn=data["turn"],
            source=data["source"],
            by=Actor(data["by"]),
            confirmed=data["confirmed"],
            options=tuple(data.get("options", ())),
            paths=tuple(data.get("paths", ())),
            confidence=data.get("confidence"),
            supersedes=atom_number(data["supersedes"]) if "supersedes" in data else None,
            evidence=tuple(map(atom_number, data.get("evidence", ()))),
            origin=data.get("origin"),
            note=data.get("note"),
            decided=Decided.from_json(data["decided"]) if "decided" in data else None,
            replaced_by=tuple(map(atom_number, data.get("replaced_by", ()))),
            replaces=tuple(map(atom_number, data.get("replaces", ()))),
        )


def line_of(kin: Mapping[int, Atom], number: int) -> list[Atom]:
    """An atom, and each that took its place in turn."""
    line = [kin[number]]
    while (heir := kin.get(line[-1].superseded_by or 0)) and heir not in line:
        line.append(heir)
    return line


def with_paths(text: str, paths: Sequence[str]) -> str:
    """The paths come first, so that a line which is cut short still has them."""
    return f"In {', '.join(f'`{path}`' for path in paths)}: {text}" if paths else text


def without_paths(told: str) -> tuple[str, tuple[str, ...]]:
    """The text and the paths that `with_paths` was given."""
    paths, _, text = told.partition("`: ")
    named = text and paths.startswith("In `")
    return (text, tuple(paths.removeprefix("In `").split("`, `"))) if named else (told, ())


def paths_of_rule(quotes: Iterable[Atom]) -> tuple[str, ...]:
    """All that its quotes name, unless a note gives it for every file. A chat says neither."""
    named = [atom.paths for atom in quotes if atom.paths or atom.place.lines]
    return tuple(dict.fromkeys(path for paths in named for path in paths)) if all(named) else ()


def paths_with(rule: Atom, evidence: Iterable[Atom]) -> tuple[str, ...]:
    """An elevated rule's paths, widened so that it can speak for more evidence."""
    return rule.paths and paths_of_rule([rule, *evidence])
