"""Gather a conversation's messages, the same way for every format."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from atomizer.readers import limits
from atomizer.readers.injected import rejection_feedback, uninjected
from atomizer.readers.own_words import own_words
from atomizer.readers.record import Record, well_formed
from atomizer.readers.source import Called, Source
from registry.records.conversation import Conversation, Message, Speaker
from registry.text import markers

_WHOLE_TOKENS = re.compile(r".*[\s，。；]", re.DOTALL)


@dataclass(slots=True)
class Dialogue:
    """Call `begin` for each of the source's messages, then add its parts."""

    format: str
    source: Source
    session: str | None = None
    directory: str | None = None
    remote: str | None = None
    automated: bool = False  # a program ran the agent: set it at any time before `finish`
    number: int = 0
    messages: list[Message] = field(default_factory=list)
    offered: set[str] = field(default_factory=set)  # the answers that could be clicked
    _id: str | None = None
    _time: str | None = None
    _tool_messages: int = 0
    _prompted: bool = False
    _own_call: bool = False

    def begin(self, id: str | None = None, time: str | None = None, number: int = 0) -> None:
        self.number = number or self.number + 1
        self._id, self._time = id, time
        self.source.has_messages = True

    def operator(self, sent: str, part: int | str = 0) -> str:
        """Add the person's own words, and return the text that keys them.

        `part` tells apart those of one message.
        """
        if not self._prompted and markers.opening(markers.ENGINE) in sent:
            self._own_call = True
        self.source.prompted |= bool(sent.strip())
        keyed = uninjected(sent)
        text = own_words(sent, keyed, self.offered)
        self._prompted |= bool(keyed)
        if keyed:
            self._add(Speaker.OPERATOR, text, part, None if keyed == text else well_formed(keyed))
        else:
            self._add(Speaker.OPERATOR, text, f"comments{part}")
        return keyed

    def assistant(self, text: str, part: int | str = 0) -> None:
        self._add(Speaker.ASSISTANT, text, part)

    def tool(self, text: str, part: int | str = 0) -> None:
        self._tool_messages += 1
        if self._tool_messages <= limits.TOOL_MESSAGES:
            self._add(Speaker.TOOL, _clipped(text), f"tool{part}")

    def result(self, block: Record, part: int = 0) -> None:
        """A `tool_result` block: output, or what the person typed on refusing the call."""
        output = block.joined("content")
        if block.flag("is_error") and (feedback := rejection_feedback(output)):
            self.operator(feedback, part)
        else:
            self.tool(output, part)

    def call(self, name: str, arguments: object, part: int | str = 0) -> None:
        """Arguments are shown unescaped, as masking expects to find a secret."""
        if on_call := self.source.on_call:
            key = f"{self._id or (self.session, self.number, self._time)}#{part}"
            on_call(Called(name, arguments, key, self.session, self._time, self.directory))
            return
        words = [name, arguments] if isinstance(arguments, str) else [name]
        for key, value in Record(arguments).fields.items():
            if isinstance(value, str | int | float):
                words.append(f"{key}={str(value)[: limits.TOOL_CHARACTERS + 1]}")
        self.tool(" ".join(words), part)

    def finish(self) -> Iterator[Conversation]:
        if self.automated:
            self.messages = [replace(message, automated=True) for message in self.messages]
        if self.messages and not self._own_call:
            spoken = tuple(message for message in self.messages if message.text)
            untyped = tuple(message for message in self.messages if not message.text)
            yield Conversation(self.format, self.session, spoken, self.remote, untyped)

    def _add(self, speaker: Speaker, text: str, part: int | str, keyed: str | None = None) -> None:
        if keyed or (text and not text.isspace()):
            id = f"{self._id}#{part}" if self._id and part else self._id
            text = well_formed(text)
            self.messages.append(
                Message(self.number, speaker, text, id, self._time, self.directory, keyed=keyed)
            )


def digest(text: str) -> str:
    return hashlib.sha256(well_formed(text).encode()).hexdigest()[:12]


def _clipped(text: str) -> str:
    """Cut between tokens, and before any private key: half a secret would escape masking."""
    if len(text) <= limits.TOOL_CHARACTERS:
        return text
    whole = _WHOLE_TOKENS.match(text, 0, limits.TOOL_CHARACTERS)
    return (whole[0] if whole else "").partition("-----BEGIN")[0] + "…"
