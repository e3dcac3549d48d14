"""A segment: a stretch of an archived conversation, both speakers verbatim."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from registry.errors import BadInput
from registry.records.conversation import Message, Speaker
from registry.records.keys import fingerprint


class Sent(NamedTuple):
    """A message that was appended."""

    key: str  # a hash of its session and its ID, which is random if the sender gave none
    number: int  # over all of the session's messages, kept or not
    parts: int  # how many of the archive's messages it made


class Appended(NamedTuple):
    batch: str  # random, and shared by the segments of one call
    sent: tuple[Sent, ...]  # the call's messages, in its first segment only


@dataclass(frozen=True, slots=True, kw_only=True)
class Segment:
    id: str
    session: str
    file: str | None
    project: str | None
    day: str
    messages: tuple[Message, ...]
    appended: Appended | None = None  # None if it came from a transcript

    @classmethod
    def of(
        cls,
        messages: Sequence[Message],
        *,
        session: str,
        file: str | None,
        project: str | None,
        day: str,
    ) -> Self:
        """Named for all that it holds, so two clones never write different bytes to one path."""
        kept = tuple(Message(each.number, each.speaker, each.text) for each in messages)
        parts = (part for each in kept for part in (each.number, each.speaker, each.text))
        name = fingerprint(session, file, project, day, *parts)[:16]
        return cls(id=name, session=session, file=file, project=project, day=day, messages=kept)

    def appended_as(self, appended: Appended) -> Self:
        return replace(self, id=fingerprint(self.id, appended.batch)[:16], appended=appended)

    @property
    def sent(self) -> tuple[Sent, ...]:
        return self.appended.sent if self.appended else ()

    def body(self) -> str:
        return "".join(
            f"{_heading(each.number, each.speaker)}{each.text}\n" for each in self.messages
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "session": self.session,
            **({"file": self.file} if self.file else {}),
            "project": self.project,
            "day": self.day,
            "messages": [
                [each.number, each.speaker.value, len(each.text)] for each in self.messages
            ],
            **({"batch": self.appended.batch} if self.appended else {}),
            **({"sent": list(map(list, self.sent))} if self.sent else {}),
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any], body: str) -> Self:
        """The body is cut by length, not at headings: a message may hold anything."""
        messages, position = [], 0
        for number, speaker, length in fields["messages"]:
            heading = _heading(number, speaker)
            if not body.startswith(heading, position):
                raise BadInput(f"message {number} is not where the frontmatter puts it")
            start = position + len(heading)
            messages.append(Message(number, Speaker(speaker), body[start : start + length]))
            position = start + length + 1
        sent = tuple(Sent(*each) for each in fields.get("sent", ()))
        return cls(
            id=fields["id"],
            session=fields["session"],
            file=fields.get("file"),
            project=fields["project"],
            day=fields["day"],
            messages=tuple(messages),
            appended=Appended(fields["batch"], sent) if "batch" in fields else None,
        )


def _heading(number: int, speaker: str) -> str:
    return f"\n## {number} {speaker}\n\n"
