"""A run: which turns one operation read, where they stand, and what it left out."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from registry.records.keys import digest, fingerprint, sketch
from registry.records.plan import Reading
from registry.records.turn import Place, Span
from registry.records.vocabulary import OWN_SUMMARY, QUOTATION, Actor

KEPT_OF_A_DROP = 200  # characters: pastes are where secrets hide, and git never forgets


@dataclass(frozen=True, slots=True)
class Fragment:
    """The opening of something that was dropped."""

    text: str
    reason: str
    place: Place
    span: Span
    turn: str

    @property
    def id(self) -> str:
        """Derived, so that every clone and every version's run gives the same."""
        return f"D-{fingerprint(self.turn, *self.span)[:8]}"

    @property
    def is_echo(self) -> bool:
        """Our own output, or quoted words such as the assistant's: never to become an atom."""
        return self.reason in (OWN_SUMMARY, QUOTATION)

    @property
    def is_whole(self) -> bool:
        return len(self.text) == self.span.end - self.span.start

    def to_json(self) -> dict[str, Any]:
        provenance = self.place.to_json(self.span)
        return {"id": self.id, "text": self.text, "reason": self.reason, "provenance": provenance}


@dataclass(frozen=True, slots=True, kw_only=True)
class TurnRecord:
    """What is kept of a turn: enough to know it again, and never its text."""

    key: str
    aliases: tuple[str, ...]
    source: str
    digest: str
    sketch: str | None
    place: Place
    project: str | None
    root: str | None
    dropped: tuple[Fragment, ...]
    said: str | None = None
    at: str | None = None
    automated: bool = False

    @classmethod
    def of(cls, reading: Reading) -> Self:
        turn = reading.turn
        return cls(
            key=turn.key,
            aliases=turn.aliases,
            source=turn.source,
            digest=digest(turn.text, turn.lead_in),
            sketch=sketch(turn.text),
            place=turn.place,
            project=turn.project,
            root=turn.root,
            said=turn.said,
            at=turn.at,
            automated=turn.automated,
            dropped=tuple(
                Fragment(span.of(turn.text)[:KEPT_OF_A_DROP], reason, turn.place, span, turn.key)
                for span, reason in reading.dropped
            ),
        )

    def to_json(self) -> dict[str, Any]:
        where_they_apply = {
            "aliases": list(self.aliases),
            "sketch": self.sketch,
            "project": self.project,
            "root": self.root,
            "said": self.said,
            "at": self.at,
            "automated": self.automated,
            "dropped": [
                {"text": fragment.text, "reason": fragment.reason, "span": list(fragment.span)}
                for fragment in self.dropped
            ],
        }
        return {
            "key": self.key,
            "source": self.source,
            "digest": self.digest,
            "provenance": self.place.to_json(),
        } | {name: value for name, value in where_they_apply.items() if value}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        place = Place.from_json(data["provenance"])
        return cls(
            key=data["key"],
            aliases=tuple(data.get("aliases", ())),
            source=data["source"],
            digest=data["digest"],
            sketch=data.get("sketch"),
            place=place,
            project=data.get("project"),
            root=data.get("root"),
            said=data.get("said"),
            at=data.get("at"),
            automated=data.get("automated", False),
            dropped=tuple(
                Fragment(drop["text"], drop["reason"], place, Span(*drop["span"]), data["key"])
                for drop in data.get("dropped", ())
            ),
        )


class Lead(NamedTuple):
    """Words that were said once, and would be a rule if they came again."""

    turn: str
    span: Span


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    id: str
    engine: str
    by: Actor
    at: str
    turns: tuple[TurnRecord, ...] = ()
    heard: tuple[str, ...] = ()  # the keys of the turns that `learn` gave to a model
    leads: tuple[Lead, ...] = ()

    def to_json(self) -> dict[str, Any]:
        where_they_apply = {
            "heard": list(self.heard),
            "leads": [{"turn": turn, "span": list(span)} for turn, span in self.leads],
        }
        return {
            "id": self.id,
            "engine": self.engine,
            "by": self.by.value,
            "at": self.at,
            "turns": [turn.to_json() for turn in self.turns],
        } | {name: value for name, value in where_they_apply.items() if value}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            id=data["id"],
            engine=data["engine"],
            by=Actor(data["by"]),
            at=data["at"],
            turns=tuple(map(TurnRecord.from_json, data["turns"])),
            heard=tuple(data.get("heard", ())),
            leads=tuple(Lead(each["turn"], Span(*each["span"])) for each in data.get("leads", ())),
        )
