"""Claude Code's session files."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace

from atomizer.readers.dialogue import Dialogue, digest
from atomizer.readers.formats.claude_queue import Queue, Queued
from atomizer.readers.injected import is_command, without_slash_command
from atomizer.readers.record import Record
from atomizer.readers.source import Source
from registry.records.conversation import Conversation, Message, Speaker

_QUEUED = "queued:"


def recognises(record: Record) -> bool:
    kind = record.text("type")
    if kind in ("user", "assistant") and "message" in record:
        return "sessionId" in record or "uuid" in record or "role" in record["message"]
    return (
        kind in ("queue-operation", "file-history-snapshot")
        or (kind == "summary" and "leafUuid" in record)
        or ("sessionId" in record and "parentUuid" in record)
    )


def read(records: Iterable[Record], source: Source) -> Iterator[Conversation]:
    session = _Session(source)
    for record in records:
        session.take(record)
    return session.finish()


class _Session:
    def __init__(self, source: Source) -> None:
        self._dialogue = Dialogue("claude-code", source)
        self._queue = Queue()
        self._parents: dict[str, str | None] = {}
        self._latest: str | None = None
        self._owners: list[str | None] = []  # for each message, the record it stands or falls with
        self._prompt_under: dict[str, str] = {}
        self._rewound: set[str] = set()
        self._withdrawn: set[int | None] = set()
        self._has_sidechain = False
        self._by_program: dict[str | None, bool] = {}  # by record: a session may be resumed by hand

    def take(self, record: Record) -> None:
        dialogue, kind, uuid = self._dialogue, record.text("type"), record.name("uuid")
        queued = kind == "attachment" and record["attachment"].text("type") == "queued_command"
        if kind in ("user", "assistant") or queued:
            dialogue.begin(uuid, record.time("timestamp"))
        if record.flag("isSidechain") and not dialogue.source.on_call:
            self._has_sidechain = True
            return
        if uuid in self._parents:
            return
        if uuid:
            self._parents[uuid] = record.name("parentUuid") or record.name("logicalParentUuid")
            self._latest = uuid
        if entrypoint := record.text("entrypoint"):
            self._by_program[self._latest] = entrypoint.startswith("sdk-")
        # A resumed file opens with records of the session before it.
        dialogue.session = record.name("sessionId") or dialogue.session
        if directory := record.name("cwd"):
            dialogue.directory = sys.intern(directory)
            dialogue.source.calls_need_only('"tool_use"')
        if kind == "user":
            self._user(record)
        elif kind == "assistant":
            self._assistant(record["message"])
        elif kind == "queue-operation":
            self._queue_operation(record)
        elif queued:
            attachment = record["attachment"]
            human = attachment.text("commandMode") == "prompt" and _is_human(attachment)
            for part, block in enumerate(attachment.blocks("prompt")):
                self._prompt(without_slash_command(block.text("text")), part, uuid, human)
        self._owners += [self._latest] * (len(dialogue.messages) - len(self._owners))

    def finish(self) -> Iterator[Conversation]:
        dialogue = self._dialogue
        if self._has_sidechain and not self._parents:
            dialogue.source.prompted = True
        for uuid, parent in self._parents.items():  # parents are written first
            if parent in self._rewound:
                self._rewound.add(uuid)
        # A message queued before the first record has no directory of its own.
        first = next((each.directory for each in dialogue.messages if each.directory), None)
        automated = next(iter(self._by_program.values()), False)
        standing = []
        for index, (message, owner) in enumerate(zip(dialogue.messages, self._owners, strict=True)):
            automated = self._by_program.get(owner, automated)
            if index not in self._withdrawn and owner not in self._rewound:
                if automated or not message.directory:
                    directory = message.directory or first
                    message = replace(message, directory=directory, automated=automated)
                standing.append(message)
        dialogue.messages = list(_queued_once(standing))
        return dialogue.finish()

    def _assistant(self, message: Record) -> None:
        for part, block in enumerate(message.blocks("content")):
            if block.text("type") == "tool_use":
                self._dialogue.call(block.text("name"), block.get("input"), part)
            elif block.text("type") == "text":
                self._dialogue.assistant(block.text("text"), part)

    def _user(self, record: Record) -> None:
        uuid, parent = record.name("uuid"), record.name("parentUuid")
        human = _is_human(record)
        prompted = answers_tool = False
        for part, block in enumerate(record["message"].blocks("content")):
            if block.text("type") == "tool_result":
                answers_tool = True
                self._dialogue.result(block, part)
            elif block.text("type") == "text":
                text = block.text("text")
                prompted |= self._prompt(text, part, uuid, human) and not is_command(text)
        for part, answer in enumerate(_typed_answers(record["toolUseResult"])):
            self._dialogue.operator(answer, f"answer{part}")
        for part, note in enumerate(_notes(record["toolUseResult"])):
            self._dialogue.operator(note, f"note{part}")
        if prompted and not answers_tool and uuid and parent:
            if earlier := self._prompt_under.get(parent):
                self._rewound.add(earlier)
            self._prompt_under[parent] = uuid

    def _prompt(self, text: str, part: int, uuid: str | None, human: bool) -> bool:
        """Take a text block, unless it was taken when queued. Return whether the person spoke."""
        self._dialogue.source.prompted |= bool(text)
        if echoed := self._queue.echoed_by(text):
            if not human or text.startswith("<bash-input>"):
                self._withdraw(echoed)
                return False
            for entry in echoed:
                if entry.index is not None and uuid:
                    alias = f"{uuid}#{part}" if part else uuid
                    messages = self._dialogue.messages
                    messages[entry.index] = replace(messages[entry.index], aliases=(alias,))
                    self._owners[entry.index] = uuid
            return True
        if human and self._dialogue.operator(text, part):
            self._queue.forget_delivered()
            return True
        return False

    def _queue_operation(self, record: Record) -> None:
        dialogue, text = self._dialogue, record.joined("content")
        match record.text("operation"):
            case "enqueue":
                time = record.time("timestamp")
                dialogue.begin(f"{_QUEUED}{time or dialogue.session}:{digest(text)}", time)
                spoke = _is_human(record) and dialogue.operator(without_slash_command(text))
                self._queue.add(text, len(dialogue.messages) - 1 if spoke else None)
            case "dequeue" | "remove":
                self._queue.deliver(text)
            case "popAll":
                self._withdraw(self._queue.pull_back(text))

    def _withdraw(self, entries: list[Queued]) -> None:
        self._withdrawn.update(entry.index for entry in entries)


def _queued_once(messages: list[Message]) -> Iterator[Message]:
    """A text queued again is said again only if it was delivered, after other words."""
    queued: set[str] = set()
    latest = ""
    for message in messages:
        if message.speaker is Speaker.OPERATOR and message.text:
            if (message.id or "").startswith(_QUEUED):
                if message.text in queued and (message.text == latest or not message.aliases):
                    yield message.disowned()
                    continue
                queued.add(message.text)
            latest = message.text
        yield message


def _is_human(record: Record) -> bool:
    return not (
        record.flag("isMeta")
        or record.flag("isCompactSummary")
        or record["origin"].get("kind") not in (None, "human")
    )


def _typed_answers(result: Record) -> Iterator[str]:
    """Answers to AskUserQuestion, less the options that were only clicked."""
    questions = result.records("questions")
    labels = {option.text("label") for each in questions for option in each.records("options")}
    multiple = {each.text("question") for each in questions if each.flag("multiSelect")}
    for question in result["answers"].fields:
        answer = result["answers"].text(question)
        if question in multiple:
            # The choices are joined by commas, and what was typed comes last.
            clicked = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
            answer = re.sub(rf"\A(?:(?:{clicked})(?:, |\Z))*+", "", answer)
        yield "" if answer in labels else answer


def _notes(result: Record) -> Iterator[str]:
    """What was typed beside an option."""
    for question in result["annotations"].fields:
        note = result["annotations"][question].text("notes")
        yield "" if note == result["answers"].text(question) else note
