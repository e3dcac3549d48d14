"""Transcripts to archived history."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from atomizer.readers import read_file
from atomizer.turns.inputs import Document, Inputs, Tally
from atomizer.turns.maker import TurnMaker
from atomizer.turns.warnings import UNKNOWN_PROJECT
from registry.errors import BadInput
from registry.handle import Registry
from registry.history.archive import Archive
from registry.history.cutting import Said, Transcript
from registry.history.sessions import latest_first
from registry.history.storing import store
from registry.masking.redaction import Redactor, without_secrets
from registry.records.conversation import Conversation

# A commit ends at whichever comes first. That bounds memory, and what an interruption can waste.
COMMIT_CHARACTERS = 8_000_000
COMMIT_BYTES_READ = 200_000_000


@dataclass
class Archived:
    files: Tally
    added: dict[str, int] = field(default_factory=dict)  # each session's new segments
    conversations: int = 0  # that were read, with news or not
    notes: int = 0
    masked: int = 0  # secrets in the conversations that had news
    commit: str | None = None  # the last
    unplaced: bool = False  # some of what was added has no known project

    def to_json(self) -> dict[str, Any]:
        return {
            "segments": sum(self.added.values()),
            "sessions": self.added,
            "conversations": self.conversations,
            "notes": self.notes,
            "automated": self.files.automated,
            "masked": self.masked,
            "commit": self.commit,
            "warnings": self.files.warnings,
            "files": self.files.to_json(),
        }


class _Read(NamedTuple):
    document: Document
    conversation: Conversation
    transcript: Transcript  # yet to be given its session
    secrets: int


def archive(
    registry: Registry, paths: Iterable[str | os.PathLike[str]], *, project: str | None = None
) -> Archived:
    """Store what is new in the transcripts among some files, folders or `-`."""
    return archive_inputs(registry, Inputs(registry, paths, purpose="archive"), project)


def archive_inputs(registry: Registry, inputs: Inputs, project: str | None = None) -> Archived:
    done = _archive(registry, inputs, inputs, project)
    if done.notes and not (done.conversations or inputs.tally.unchanged or inputs.tally.failures):
        raise BadInput("found only notes, and no transcript; `atoms extract` is what reads notes")
    if done.unplaced:
        registry.folder.notify(UNKNOWN_PROJECT)
    inputs.checkpoint()
    return done


def archive_too(registry: Registry, read: Inputs, *, project: str | None = None) -> Archived:
    """As `archive`, for inputs that another job has been through, having opened them `twice`."""
    inputs = read.once_more("archive")
    done = _archive(registry, inputs, chain(read.held, inputs), project)
    inputs.checkpoint()
    return done


def _archive(
    registry: Registry, inputs: Inputs, documents: Iterable[Document], project: str | None
) -> Archived:
    maker = TurnMaker(registry.index, project)
    maker.survey(inputs.files)
    done = Archived(inputs.tally)
    batch: list[_Read] = []
    characters = bytes_before = 0
    for document in documents:
        if not isinstance(document.content, Conversation):
            done.notes += 1
            continue
        if not document.content.messages:
            continue
        batch.append(_read(document, document.content, maker))
        characters += sum(len(message.text) for message in document.content.messages)
        if characters >= COMMIT_CHARACTERS or inputs.bytes_read - bytes_before >= COMMIT_BYTES_READ:
            _commit(registry, batch, done)
            inputs.checkpoint()
            batch, characters, bytes_before = [], 0, inputs.bytes_read
    _commit(registry, batch, done)
    return done


def sessions_in(registry: Registry, path: Path) -> list[str]:
    """The archived sessions among a file's conversations."""
    maker = TurnMaker(registry.index)
    found = (
        maker.session_of(document.content, document)
        for document in Inputs(registry, [path.absolute()])
        if isinstance(document.content, Conversation)
    )
    return latest_first(registry.index, sessions=list(filter(None, found)))


def with_unarchived(archive: Archive, path: Path, warn: Callable[[str], None]) -> Archive:
    """As it would be, had this transcript just been archived. It writes nothing, and needs no lock.

    Another conversation's transcript adds nothing.
    """
    told = [
        message
        for content in read_file(path, warn)
        if isinstance(content, Conversation)
        and archive.session in (without_secrets(content.session or ""), path.stem)
        for message in _masked(content)[0]
    ]
    return archive.continued_by(told)


def _read(document: Document, conversation: Conversation, maker: TurnMaker) -> _Read:
    messages, secrets = _masked(conversation)
    project = maker.project_of(conversation).name
    file = without_secrets(document.file)
    transcript = Transcript("", file, project and without_secrets(project), messages)
    return _Read(document, conversation, transcript, secrets)


def _masked(conversation: Conversation) -> tuple[list[Said], int]:
    """Its messages, dated, and how many different secrets were in them."""
    days = (message.day for message in conversation.messages)
    day = next(filter(None, days), date.today().isoformat())
    messages = []
    secrets: set[str] = set()
    redact = Redactor()
    for message in conversation.messages:
        text, found = redact(message)
        secrets.update(found)
        day = message.day or day
        messages.append(Said(message.speaker, text, day))
    return messages, len(secrets)


def _commit(registry: Registry, batch: list[_Read], done: Archived) -> None:
    secrets: dict[str, int] = {}

    def named() -> Iterator[Transcript]:
        # What a chat without an ID is called depends on what is stored, which may have changed.
        maker = TurnMaker(registry.index)
        for read in batch:
            if session := maker.session_of(read.conversation, read.document):
                secrets[session] = read.secrets
                yield replace(read.transcript, session=session)

    segments, commit = store(registry, named)
    for segment in segments:
        done.added[segment.session] = done.added.get(segment.session, 0) + 1
    done.masked += sum(secrets[session] for session in {each.session for each in segments})
    done.unplaced |= any(segment.project is None for segment in segments)
    done.conversations += len(batch)
    done.commit = commit or done.commit
