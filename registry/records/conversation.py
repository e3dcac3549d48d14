"""A conversation as a reader finds it, before masking."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from registry.records.times import timestamp


class Speaker(StrEnum):
    OPERATOR = "operator"
    ASSISTANT = "assistant"
    TOOL = "tool"  # a call or its output, cut short


@dataclass(frozen=True, slots=True)
class Message:
    """What one speaker said. An operator's text is what they sent, less anything injected."""

    number: int  # from 1, over all of the source's messages, kept or not; parts of one share it
    speaker: Speaker
    text: str
    id: str | None = None  # the format's own: the same in forks, copies and the grown file
    time: str | None = None  # ISO 8601
    directory: str | None = None  # the agent's working directory
    aliases: tuple[str, ...] = ()  # its IDs in other files: a fork may not know that it was queued
    automated: bool = False  # sent by a program that ran the agent
    imported: bool = False  # copied from another agent's conversation
    keyed: str | None = None  # the text that its keys are made from, where that is more than `text`

    def disowned(self) -> "Message":
        """With nothing typed in it, but with its keys, by which an earlier reading is found."""
        return replace(self, text="", keyed=self.keyed or self.text)

    @property
    def day(self) -> str | None:
        try:
            return datetime.fromisoformat(self.time or "").date().isoformat()
        except ValueError:
            return None

    @property
    def at(self) -> str | None:
        """None without a zone, since the time could then be set against no other."""
        try:
            time = datetime.fromisoformat(self.time or "")
            return timestamp(time) if time.tzinfo else None
        except (ValueError, OverflowError):
            return None


@dataclass(frozen=True, slots=True)
class Conversation:
    format: str
    session: str | None  # the source's full ID, where the format has one
    messages: tuple[Message, ...]
    remote: str | None = None  # the repository's URL, where the format records it
    untyped: tuple[Message, ...] = ()  # under the operator's name, but not their words

    def without_automated(self) -> "Conversation":
        """Where a program did all the prompting, no message is left."""
        prompts = [each for each in self.messages if each.speaker == Speaker.OPERATOR]
        if not (automated := [each for each in prompts if each.automated]):
            return self
        kept = (each for each in self.messages if not each.automated)
        return replace(
            self,
            messages=() if automated == prompts else tuple(kept),
            untyped=(*self.untyped, *(each.disowned() for each in automated)),
        )
