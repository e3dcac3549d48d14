"""Makes turns of what readers find: masked, keyed, dated and placed in a project."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path

from atomizer.readers import Note
from atomizer.turns.inputs import Document
from registry.capture.copies import LONG_REPLY, Copies, Opening
from registry.capture.known import Sources
from registry.index.database import Index
from registry.masking import Finder, find_secrets, found_by_release
from registry.masking.redaction import Redactor, redacted, without_secrets
from registry.projects.current import named_project
from registry.projects.resolve import Project, Projects
from registry.records.conversation import Conversation, Message, Speaker
from registry.records.keys import digest, spoken_key, turn_key
from registry.records.turn import Drop, Label, Place, Span, Turn
from registry.records.vocabulary import Scope

_OPENING = 80  # characters of a first reply, which may still be growing
_UNIQUE_ID = 16  # a shorter message ID, such as "3", is unique only within its conversation
_CWD = re.compile(rb'"cwd": ?("(?:[^"\\]|\\.){1,1000}")')


class TurnMaker:
    def __init__(self, index: Index, project: str | None = None) -> None:
        self._projects = Projects(index)
        self._sources = Sources(index)
        self._copies = Copies(index)
        self._chosen = None if project is None else named_project(index, project)

    def survey(self, paths: Iterable[Path]) -> None:
        """Glance at where each transcript began, since each path helps to place the others."""
        for path in paths:
            with suppress(OSError, ValueError):
                if path.suffix.lower() == ".jsonl" and path.is_file():
                    with path.open("rb") as file:
                        if match := _CWD.search(file.read(32_768)):
                            self._projects.see(json.loads(match[1]))

    def turns(self, document: Document) -> list[Turn]:
        return [turn for turn in self.turns_typed_or_not(document) if turn.text]

    def turns_typed_or_not(self, document: Document) -> list[Turn]:
        """Those that nobody typed have their keys, and no text."""
        if isinstance(document.content, Note):
            return list(self._of_note(document.content, document))
        return self._of_chat(document.content, document)

    def session_of(self, conversation: Conversation, document: Document) -> str | None:
        """The conversation's own ID, or one derived from how it opens; None if nobody spoke."""
        if conversation.session:
            return without_secrets(conversation.session)
        file = document.file if document.path else None
        typed = _opening(conversation.messages)
        for earlier in _earlier_openings(conversation):
            if earlier != typed and (known := self._sources.known_chat(file, *earlier)):
                return known
        return self._sources.of_chat(file, *typed) if typed else None

    def project_of(self, conversation: Conversation) -> Project:
        directory = next(filter(None, (each.directory for each in conversation.messages)), None)
        return self._chosen or self._projects.of_chat(directory, conversation.remote)

    def _of_chat(self, conversation: Conversation, document: Document) -> list[Turn]:
        session = self.session_of(conversation, document)
        if not session:
            return []
        file = without_secrets(document.file)
        turns = self._traced(conversation, session, file, find_secrets)
        if all(find_secrets(text) == found_by_release(text) for text in _keyed_by(conversation)):
            return turns
        released = self._traced(conversation, session, file, found_by_release)
        return [
            replace(
                turn,
                source=former.source if turn.source == session else turn.source,
                former_keys=tuple(key for key in former.keys if key not in turn.keys),
            )
            for turn, former in zip(turns, released, strict=True)
        ]

    def _traced(
        self, conversation: Conversation, session: str, file: str, find: Finder
    ) -> list[Turn]:
        spoken = list(self._spoken(conversation, session, file, find))
        typed = [(message, turn) for message, turn in spoken if turn.text]
        opening = [Opening(t.key, digest(t.text), m.time, m.imported) for m, t in typed[:2]]
        reply = _long_reply(conversation.messages)
        source, marks = self._copies.trace(
            session, opening, reply and digest(without_secrets(reply, find))
        )
        aliases = {turn.key: own for turn, own in zip(opening, marks, strict=True)}
        if source != session:
            originals = _spoken_keys(source, (digest(turn.text) for _, turn in typed))
            for (_, turn), original in zip(typed, originals, strict=True):
                aliases[turn.key] = [*aliases.get(turn.key, ()), original]
        return [
            replace(turn, source=source, aliases=(*turn.aliases, *aliases[turn.key]))
            if turn.key in aliases
            else turn
            for _, turn in spoken
        ]

    def _spoken(
        self, conversation: Conversation, session: str, file: str, find: Finder
    ) -> Iterator[tuple[Message, Turn]]:
        project = self.project_of(conversation)
        said_before: Counter[str] = Counter()
        redact = Redactor(find)
        last_reply = ""
        for message in _with_untyped(conversation):
            if message.speaker == Speaker.ASSISTANT:
                last_reply = redact(message)[0] if redact.seen else message.text
            if message.speaker != Speaker.OPERATOR:
                continue
            text, secrets = redact(_as_keyed(message))
            words = digest(text)
            if message.keyed:
                text, secrets = redact(message)
            spoken = spoken_key(session, words, said_before[words])
            key, *aliases = (*_own_keys(message, session), spoken)
            said_before[words] += 1
            # The agent may have moved. Only a repository found there outweighs where it began.
            moved = None if self._chosen or conversation.remote else message.directory
            name, root = (moved and self._projects.repository_at(moved)) or project
            turn = Turn(
                text=text,
                key=key,
                aliases=tuple(aliases),
                source=session,
                place=Place(file, session, message.number),
                said=message.day,
                at=message.at,
                project=name,
                root=root,
                secrets=len(secrets),
                replying_to=last_reply,
                automated=message.automated and bool(text),
                trimmed=message.keyed is not None,
            )
            yield message, turn
            last_reply = ""

    def _of_note(self, note: Note, document: Document) -> Iterator[Turn]:
        file = without_secrets(document.file)
        masked = [(*redacted(each.text), without_secrets(each.lead_in)) for each in note.passages]
        digests = [digest(text, lead_in) for text, _, lead_in in masked]
        body = [one for one, each in zip(digests, note.passages, strict=True) if not each.is_title]
        released = [
            digest(*(without_secrets(text, found_by_release) for text in (each.text, each.lead_in)))
            for each in note.passages
        ]
        path = document.file if document.path else None
        source = self._sources.of_note(path, digests, body or digests, released)
        folder = document.path.parent if document.path else Path()
        project = self._chosen or self._projects.of_prose(folder)
        globs = tuple(map(without_secrets, note.paths))
        keys = zip(_spoken_keys(source, digests), _spoken_keys(source, released), strict=True)
        for passage, (text, secrets, lead_in), (key, former) in zip(
            note.passages, masked, keys, strict=True
        ):
            yield Turn(
                text=text,
                key=key,
                former_keys=() if former == key else (former,),
                source=source,
                place=Place(file, lines=passage.lines),
                project=project.name,
                root=project.root,
                scope=Scope.STANDING,
                secrets=len(secrets),
                heading=without_secrets(passage.heading),
                lead_in=lead_in,
                label=passage.label and _masked(passage.label),
                is_title=passage.is_title,
                owns_quotes=passage.owns_quotes,
                foreign=(Drop(Span(0, len(text)), passage.foreign),) if passage.foreign else (),
                paths=globs,
            )


def _spoken_keys(source: str, digests: Iterable[str]) -> Iterator[str]:
    said_before: Counter[str] = Counter()
    for words in digests:
        yield spoken_key(source, words, said_before[words])
        said_before[words] += 1


def _keyed_by(conversation: Conversation) -> Iterator[str]:
    """The texts that its keys are made of."""
    yield _long_reply(conversation.messages) or ""
    for message in _with_untyped(conversation):
        if message.speaker == Speaker.OPERATOR:
            yield from filter(None, (message.text, message.keyed))


def _with_untyped(conversation: Conversation) -> Sequence[Message]:
    if not conversation.untyped:
        return conversation.messages
    return sorted((*conversation.untyped, *conversation.messages), key=lambda each: each.number)


def _as_keyed(message: Message) -> Message:
    return replace(message, text=message.keyed) if message.keyed else message


def _from_first_turn(messages: Iterable[Message]) -> Iterator[Message]:
    spoken = (each for each in messages if each.speaker != Speaker.TOOL)
    return dropwhile(lambda each: each.speaker != Speaker.OPERATOR, spoken)


def _earlier_openings(conversation: Conversation) -> Iterator[tuple[str | None, list[str]]]:
    """As earlier versions saw it, which read more of a message and masked less."""
    for messages in (list(map(_as_keyed, _with_untyped(conversation))), conversation.messages):
        if (now := _opening(messages)) and (released := _opening(messages, found_by_release)):
            yield now
            yield released
            yield released[0], [released[1][0], *now[1][1:]]  # it has grown since


def _opening(
    messages: Iterable[Message], find: Finder = find_secrets
) -> tuple[str | None, list[str]] | None:
    """The digests of what follows the first turn, and of the first two turns."""
    if not (spoken := list(_from_first_turn(messages))):
        return None
    reply = digest(without_secrets(spoken[1].text, find)[:_OPENING]) if len(spoken) > 1 else None
    own = [each for each in spoken if each.speaker == Speaker.OPERATOR]
    redact = Redactor(find)
    return reply, [digest(redact(each)[0]) for each in own[:2]]


def _long_reply(messages: Iterable[Message]) -> str | None:
    for message in _from_first_turn(messages):
        if message.speaker == Speaker.ASSISTANT and len(message.text.encode()) >= LONG_REPLY:
            return message.text
    return None


def _masked(label: Label) -> Label:
    return Label(label.force, without_secrets(label.words), without_secrets(label.condition))


def _own_keys(message: Message, session: str) -> list[str]:
    names = [message.id, *message.aliases] if message.id else []
    return [turn_key("id", name, "" if len(name) >= _UNIQUE_ID else session) for name in names]
