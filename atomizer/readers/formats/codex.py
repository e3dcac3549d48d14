"""Codex CLI's rollout files: bare items, enveloped, and paginated."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from atomizer.readers.dialogue import Dialogue, digest
from atomizer.readers.formats.codex_questions import labels_offered, typed_answers
from atomizer.readers.injected import inside, uninjected
from atomizer.readers.record import Record, as_name
from atomizer.readers.source import Source
from registry.records.conversation import Conversation, Speaker

_ENVELOPES = ("session_meta", "response_item", "event_msg", "turn_context")
_EVENT_SPEAKERS = {
    "user_message": Speaker.OPERATOR,
    "UserMessage": Speaker.OPERATOR,
    "agent_message": Speaker.ASSISTANT,
    "AgentMessage": Speaker.ASSISTANT,
}
_ITEM_SPEAKERS = {"user": Speaker.OPERATOR, "assistant": Speaker.ASSISTANT}
# Any other originator is taken for somebody's front end.
_PROGRAM = re.compile(r"codex[-_](?:exec|sdk)|claude|gemini|opencode|copilot", re.IGNORECASE)
_IMPORTED = "external-import-turn"


def recognises(record: Record) -> bool:
    return (
        (record.text("type") in _ENVELOPES and "payload" in record)
        or record.text("record_type") == "state"
        or (_is_bare_header(record) and ("instructions" in record or len(record.fields) == 2))
    )


def read(records: Iterable[Record], source: Source) -> Iterator[Conversation]:
    rollout = _Rollout(source)
    for record in records:
        rollout.take(record)
        if rollout.is_subagent:
            source.prompted = True
            return
    yield from rollout.finish()


def _is_bare_header(record: Record) -> bool:
    return "id" in record and "timestamp" in record and "type" not in record


class _Rollout:
    """Most messages are written twice: as an event, and as an item sent to the model."""

    def __init__(self, source: Source) -> None:
        self.is_subagent = False
        self._dialogue = Dialogue("codex", source)
        self._time: str | None = None
        self._thread: str | None = None  # in a fork, the parent's, as its header is copied too
        self._turn: str | None = None
        self._turn_starts: list[tuple[str | None, int]] = []
        self._from_event: list[bool | None] = []  # for each message; None if it has no twin
        self._unpaired: tuple[Speaker, str, bool] | None = None
        self._has_prompt_events = False
        self._times_said: Counter[tuple[str, bool]] = Counter()
        self._offered: dict[str | None, set[str]] = {}  # by the call that awaits an answer

    def take(self, record: Record) -> None:
        kind, payload = record.text("type"), record["payload"]
        self._time = record.time("timestamp") or self._time
        if kind == "session_meta" or _is_bare_header(record):
            self._header(payload if kind else record)
        elif kind == "turn_context":
            self._turn = payload.name("turn_id") or self._turn
            self._dialogue.directory = payload.name("cwd") or self._dialogue.directory
        elif kind == "event_msg":
            self._event(payload)
        else:
            self._item(payload if kind == "response_item" else record)
        self._note_origin(kind == "event_msg")

    def finish(self) -> Iterator[Conversation]:
        pairs = list(zip(self._dialogue.messages, self._from_event, strict=True))
        has_reply_items = any(
            message.speaker is Speaker.ASSISTANT and not event for message, event in pairs
        )
        use_events = {
            Speaker.OPERATOR: self._has_prompt_events,
            Speaker.ASSISTANT: not has_reply_items,
            Speaker.TOOL: False,
        }
        self._dialogue.messages = [
            replace(message, imported=True) if (message.id or "").startswith(_IMPORTED) else message
            for message, event in pairs
            if event in (None, use_events[message.speaker])
        ]
        return self._dialogue.finish()

    def _header(self, header: Record) -> None:
        dialogue = self._dialogue
        self._thread = header.name("id")
        if dialogue.session is None:
            dialogue.session = self._thread
            dialogue.directory = header.name("cwd")
            if dialogue.directory:
                dialogue.source.calls_need_only('_call"', '"turn_context"')
            dialogue.remote = header["git"].name("repository_url")
            origins = (*header["source"].fields, header.text("source"), header.get("thread_source"))
            self.is_subagent = "subagent" in origins
            by_program = _PROGRAM.match(header.text("originator"))
            dialogue.automated = bool(by_program) or header.text("source") in ("exec", "mcp")

    def _event(self, event: Record) -> None:
        kind = event.text("type")
        if kind in ("task_started", "turn_started", "item_completed"):
            self._turn = event.name("turn_id") or self._turn
        if kind == "thread_rolled_back":
            self._roll_back(event.get("num_turns"))
        elif kind == "item_completed":
            if speaker := _EVENT_SPEAKERS.get(event["item"].text("type")):
                self._message(speaker, _texts(event["item"]), event=True)
        elif speaker := _EVENT_SPEAKERS.get(kind):
            self._message(speaker, [event.text("message")], event=True)

    def _item(self, item: Record) -> None:
        dialogue, kind = self._dialogue, item.text("type")
        if kind == "message" and (speaker := _ITEM_SPEAKERS.get(item.text("role"))):
            texts = _texts(item)
            for text in texts:
                if text.startswith("<environment_context>") and "</cwd>" in text:
                    dialogue.directory = dialogue.directory or as_name(inside(text, "cwd"))
            self._message(speaker, texts, event=False)
        elif kind.endswith("_call"):
            dialogue.begin(item.name("call_id"), self._time)
            dialogue.call(item.text("name") or kind, item.get("arguments") or item.get("input"))
            self._offered[item.name("call_id")] = labels = set(labels_offered(item))
            dialogue.offered |= labels
        elif kind.endswith("_call_output"):
            dialogue.begin(item.name("call_id"), self._time)
            output = item.joined("output") or item["output"].text("content")
            dialogue.tool(output, 1)
            offered = self._offered.pop(item.name("call_id"), set())
            self._note_origin(False)
            for part, answer in enumerate(typed_answers(output, offered)):
                dialogue.operator(answer, f"answer{part}")
            self._note_origin(None)

    def _note_origin(self, from_event: bool | None) -> None:
        self._from_event += [from_event] * (len(self._dialogue.messages) - len(self._from_event))

    def _message(self, speaker: Speaker, texts: list[str], event: bool) -> None:
        dialogue, is_prompt = self._dialogue, speaker is Speaker.OPERATOR
        said = "".join(map(uninjected, texts) if is_prompt else texts).strip()
        is_twin = self._unpaired == (speaker, said, not event)
        self._unpaired = None if is_twin else (speaker, said, event)
        if is_prompt:
            self._has_prompt_events |= event
            starts = self._turn_starts
            steers = self._turn and starts and starts[-1][0] == self._turn
            if (said or event) and not (is_twin and said) and not steers:
                starts.append((self._turn, len(dialogue.messages)))
        id = None
        if scope := self._turn or self._thread:
            id = f"{scope}:{digest(said)}"
            self._times_said[id, event] += 1
            id += f":{self._times_said[id, event]}"
        dialogue.begin(id, self._time, dialogue.number if is_twin else 0)
        part = 0
        for text in texts:
            if is_prompt:
                part += bool(dialogue.operator(text, part))
            else:
                dialogue.assistant(text, part)
                part += 1

    def _roll_back(self, turns: object) -> None:
        if not isinstance(turns, int):
            self._dialogue.source.warn("a rollback does not say how many turns: taken as one")
            turns = 1
        if turns > 0 and self._turn_starts:
            start = self._turn_starts[-turns:][0][1]
            del (
                self._turn_starts[-turns:],
                self._dialogue.messages[start:],
                self._from_event[start:],
            )
            self._unpaired = None


def _texts(item: Record) -> list[str]:
    return [text for block in item.blocks("content") if (text := block.text("text"))]
