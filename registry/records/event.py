"""An event: something that happened to atoms, or to the registry, after they were written."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from registry.records.ids import atom_id, atom_number
from registry.records.vocabulary import Actor

# Only damage reaches this. Writers count on from below it, or one event could use up the range.
ABSURD_SEQ = 10**14


class EventKind(StrEnum):
    RESOLVE = "resolve"
    REOPEN = "reopen"
    RETRACT = "retract"
    CONFIRM = "confirm"
    LINK = "link"
    TAG = "tag"
    EVIDENCE = "evidence"
    VERDICT = "verdict"
    UNDO = "undo"
    MERGE_PROJECTS = "merge-projects"
    ACCEPT = "accept"
    LEARN = "learn"
    GUARD = "guard"
    UNGUARD = "unguard"


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    id: str
    seq: int
    kind: str  # an EventKind, or a later version's, which has no effect here
    by: Actor
    at: str
    atoms: tuple[int, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def order(self) -> tuple[int, str]:
        """Every clone replays events in this order, whatever its clock says."""
        return self.seq, self.id

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "seq": self.seq,
            "kind": str(self.kind),
            "by": self.by.value,
            "at": self.at,
            "atoms": [atom_id(number) for number in self.atoms],
            **self.details,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        details = dict(data)
        return cls(
            id=details.pop("id"),
            seq=details.pop("seq"),
            kind=details.pop("kind"),
            by=Actor(details.pop("by")),
            at=details.pop("at"),
            atoms=tuple(map(atom_number, details.pop("atoms"))),
            details=details,
        )
