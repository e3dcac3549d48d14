"""OpenAI-style messages that a program hands over, to be appended.

A file is read as far as it makes sense. These are checked, since the sender keeps no other copy.
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from atomizer.readers.dialogue import Dialogue
from atomizer.readers.formats import openai
from atomizer.readers.record import Record
from atomizer.readers.source import Source
from registry.errors import BadInput
from registry.records.conversation import Message

_BLANK = re.compile(r"\s*")


class Incoming(NamedTuple):
    id: str | None
    parts: tuple[Message, ...]  # none in a system message, or in our own words coming back


def parse_messages(data: bytes, name: str) -> list[Any]:
    """From an array, one message, `{"messages": […]}`, or lines of those."""
    messages: list[Any] = []
    try:
        text, at = data.decode(json.detect_encoding(data)).strip(), 0
        if not text:
            raise BadInput(
                f'{name} is empty; give messages like {{"role": "user", "content": "…"}}'
            )
        while at < len(text):
            value, at = json.JSONDecoder().raw_decode(text, at)
            at = next(_BLANK.finditer(text, at)).end()
            if isinstance(value, dict) and "role" not in value:
                value = value.get("messages", value)
            messages += value if isinstance(value, list) else [value]
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name} is not JSON in UTF-8 or UTF-16: {error}") from error
    return messages


def read_messages(messages: Sequence[object]) -> list[Incoming]:
    if isinstance(messages, str | bytes) or not isinstance(messages, Sequence):
        raise BadInput("messages are given as a list, even if there is only one")
    return [_read(message, f"message {number}") for number, message in enumerate(messages, 1)]


def _read(message: object, name: str) -> Incoming:
    source = Source(name, None, on_warning=lambda _: None)
    if not isinstance(message, Mapping):
        raise source.bad("it is not an object with a role and content")
    record = Record(dict(message))
    id, content = record.get("id"), record.get("content")
    if openai.role_of(record) not in openai.ROLES:
        raise source.bad("its role must be user, assistant, system or tool")
    if not ("content" in record or record.get("tool_calls")):
        raise source.bad("it has no content")
    parts = content if isinstance(content, list) else [content]
    if not all(isinstance(part, str | dict | None) for part in parts):
        raise source.bad("its content must be text, a list of parts, or null")
    if id == "" or isinstance(id, bool) or not isinstance(id, str | int | None):
        raise source.bad("its id must be some text or a whole number")
    dialogue = Dialogue("openai", source)
    openai.add_message(dialogue, record)
    kept = tuple(part for conversation in dialogue.finish() for part in conversation.messages)
    return Incoming(None if id is None else str(id), kept)
