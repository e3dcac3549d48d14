"""OpenAI-style messages: an array of them, one a line, or whole conversations."""

import re
from collections.abc import Iterable, Iterator

from atomizer.readers.dialogue import Dialogue
from atomizer.readers.record import Record
from atomizer.readers.source import Source
from registry.records.conversation import Conversation

_USERS = ("user", "human")
_ASSISTANTS = ("assistant", "model", "ai")
_TOOLS = ("tool", "function")
ROLES = (*_USERS, *_ASSISTANTS, *_TOOLS, "system", "developer")
_TEXT_BLOCKS = ("text", "input_text", "output_text", "")
_TOOL_OUTPUT = re.compile(
    r"\s*+(?:<(?:returncode|output|tool_response|tool_result|function_results)>"
    r"|(?:OBSERVATION|Observation):\s*?(?:\n|<returncode>))"
)
_OPEN_AT_ONCE = 100  # conversations that a request log may interleave


def recognises(record: Record) -> bool:
    return any(
        role_of(message) in ROLES and "content" in message
        for message in (record, *_history(record))
    )


def read(records: Iterable[Record], source: Source) -> Iterator[Conversation]:
    loose = Dialogue("openai", source)
    log = _RequestLog(source)
    unknown = 0
    for record in records:
        history = _history(record)
        unknown += sum(role_of(message) not in ("", *ROLES) for message in history or [record])
        if history:
            yield from log.take(history, record)
        elif "role" in record:
            add_message(loose, record)
    if unknown:
        source.warn(f"skipped messages with an unknown role: {unknown}")
    yield from log.finish()
    yield from loose.finish()


class _RequestLog:
    """Conversations of which each may be sent again and again, a little longer every time."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._seen: set[int] = set()  # a hash for each prefix of each conversation
        self._open: dict[int, Dialogue] = {}  # by the hash of all that it holds

    def take(self, history: list[Record], record: Record) -> Iterator[Conversation]:
        prefix = known_prefix = known = 0
        first_new = len(history)
        for number, message in enumerate(history, 1):
            role, text = role_of(message), message.joined("content")
            # System prompts and tool output can change from one request to the next.
            if text and role in (*_USERS, *_ASSISTANTS):
                prefix = hash((prefix, role, text))
                if prefix in self._seen:
                    known_prefix, known = prefix, number
                else:
                    first_new = min(first_new, number - 1)
                self._seen.add(prefix)
        dialogue = self._open.pop(known_prefix, None) if known else None
        if dialogue is None:
            if known and prefix == known_prefix:
                return
            session = record.name("conversation_id") or record.name("session_id")
            dialogue = Dialogue("openai", self._source, session)
        # Tool calls after the last known words were taken along with them.
        start = min(max(known, dialogue.number), first_new)
        dialogue.number = start
        for message in history[start:]:
            add_message(dialogue, message)
        self._open[prefix] = dialogue
        if len(self._open) > _OPEN_AT_ONCE:
            yield from self._open.pop(next(iter(self._open))).finish()

    def finish(self) -> Iterator[Conversation]:
        for dialogue in self._open.values():
            yield from dialogue.finish()


def role_of(message: Record) -> str:
    return message.text("role").strip().lower()


def _history(record: Record) -> list[Record]:
    holders = (record, record["request"], record["body"])
    return next((found for holder in holders if (found := holder.records("messages"))), [])


def add_message(dialogue: Dialogue, message: Record) -> None:
    dialogue.begin(time=message.time("timestamp") or message.time("created_at"))
    role = role_of(message)
    for block in message.blocks("content"):
        kind, text = block.text("type"), block.text("text")
        if kind == "tool_use":
            dialogue.call(block.text("name"), block.get("input"))
        elif kind == "tool_result":
            dialogue.result(block)
        elif kind not in _TEXT_BLOCKS:
            continue
        elif role in _ASSISTANTS:
            dialogue.assistant(text)
        elif role in _TOOLS or (role in _USERS and _TOOL_OUTPUT.match(text)):
            dialogue.tool(text)
        elif role in _USERS:
            dialogue.operator(text)
    for call in message.records("tool_calls"):
        dialogue.call(call["function"].text("name"), call["function"].get("arguments"))
