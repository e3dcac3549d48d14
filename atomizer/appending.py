"""Turns as they come: a chat's new messages are archived and extracted, in one commit."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple

from atomizer.engines.read_ahead import LazyOfflineEngine
from atomizer.pastes import with_foreign
from atomizer.readers.sent import Incoming, read_messages
from registry.capture.append import append_plan, append_within
from registry.capture.outcome import Outcome
from registry.errors import BadInput
from registry.files import random_id
from registry.handle import Registry
from registry.history.appended import segments_for, unanswered_reply
from registry.history.cutting import Said, Transcript
from registry.index.database import Index
from registry.index.segments import appended_keys, messages_counted
from registry.index.turns import times_typed
from registry.masking.redaction import Redactor, without_secrets
from registry.operation import operation
from registry.projects.current import named_project
from registry.projects.resolve import Project
from registry.records.atom import Atom
from registry.records.conversation import Message, Speaker
from registry.records.keys import digest, spoken_key, turn_key
from registry.records.plan import Plan, Reading
from registry.records.segment import Segment, Sent
from registry.records.turn import Place, Turn
from registry.records.vocabulary import EVERYWHERE, OFFLINE
from registry.store.minting import OutOfIds

_LONGEST_NAME = 500


@dataclass(frozen=True)
class AppendedTurns:
    """What came of one call of `append_turns`."""

    session: str
    appended: int = 0  # messages that joined the conversation
    known: int = 0  # retries: messages whose `id` it already had
    skipped: int = 0  # messages with nothing to keep, such as a system prompt
    masked: int = 0  # secrets
    atoms: list[Atom] = field(default_factory=list)
    commit: str | None = None

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"atoms": [atom.to_json() for atom in self.atoms]}


def append_turns(
    registry: Registry,
    session: str,
    messages: Sequence[Mapping[str, object]],
    *,
    project: str | None = None,
) -> AppendedTurns:
    """Add OpenAI-style messages to the end of a conversation, and extract what the user said.

    A message whose `id` the session already has is a retry, and is passed over. The turns are for
    the whole registry, unless a `project` is given.
    """
    _check_name(session)
    index = registry.index
    chosen = named_project(index, EVERYWHERE if project is None else project)
    batch = _Batch(session, chosen, read_messages(messages))
    news = batch.news(index)
    if not news.segments:
        return news.result
    readings = {each.turn.key: each for each in LazyOfflineEngine().read(news.turns)}

    def commit(*, extracting: bool) -> tuple[_News, Outcome]:
        most = sum(len(each.atoms) for each in readings.values())
        with operation(registry, minting=most * extracting) as change:
            news = batch.news(index)  # another writer may have come between
            for segment in news.segments:
                change.put(segment)
            outcome = Outcome()
            if extracting:
                outcome = append_within(registry, change, _plan(news.turns, readings))
            if news.segments and not outcome.commit:
                outcome.commit = change.commit("Archive history")
        return news, outcome

    try:
        news, outcome = commit(extracting=True)
    except OutOfIds:  # the chat must go on, and `append_plan` keeps the plan for after a sync
        news, outcome = commit(extracting=False)
        try:
            outcome.extend(append_plan(registry, _plan(news.turns, readings)))
        except OutOfIds as error:
            registry.folder.notify(f"archived, but not extracted: {error}")
    return replace(news.result, atoms=outcome.atoms, commit=outcome.commit)


def _check_name(session: object) -> None:
    if not (isinstance(session, str) and session.strip() and len(session) <= _LONGEST_NAME):
        raise BadInput(f"a session needs a name: some text, of up to {_LONGEST_NAME} characters")
    if "\0" in session or without_secrets(session) != session:
        # Masked, it could be taken for another.
        raise BadInput("that session's name holds a secret or a broken character; give another")


def _plan(turns: list[Turn], readings: dict[str, Reading]) -> Plan:
    return Plan(OFFLINE, tuple(replace(readings[turn.key], turn=turn) for turn in turns))


class _News(NamedTuple):
    segments: list[Segment]
    turns: list[Turn]
    result: AppendedTurns


class _Masked(NamedTuple):
    key: str
    parts: list[Message]
    secrets: set[str]


class _Batch:
    """One call's messages, masked and keyed."""

    def __init__(self, session: str, project: Project, messages: list[Incoming]) -> None:
        self._session = session
        self._project = project
        self._messages: list[_Masked] = []
        redact, today = Redactor(), date.today().isoformat()
        for id, parts in messages:
            masked = _Masked(turn_key("sent", session, id or random_id()), [], set())
            for part in parts:
                text, secrets = redact(part)
                masked.parts.append(replace(part, text=text, time=part.time or today))
                masked.secrets.update(secrets)
            self._messages.append(masked)

    def news(self, index: Index) -> _News:
        """What the session lacks, numbered on from what it has."""
        fresh, known = self._fresh(index)
        first = messages_counted(index, self._session) + 1
        sent = [Sent(each.key, number, len(each.parts)) for number, each in enumerate(fresh, first)]
        said = [Said(p.speaker, p.text, p.day or "") for each in fresh for p in each.parts]
        project = self._project.name and without_secrets(self._project.name)
        segments = segments_for(index, Transcript(self._session, None, project, said), sent)
        appended = sum(bool(each.parts) for each in fresh)
        result = AppendedTurns(
            self._session,
            appended=appended,
            known=known,
            skipped=len(self._messages) - appended - known,
            masked=len({secret for each in fresh for secret in each.secrets}),
        )
        return _News(list(segments), list(self._turns(index, fresh, first)), result)

    def _fresh(self, index: Index) -> tuple[list[_Masked], int]:
        """And how many are retries."""
        seen = appended_keys(index, (each.key for each in self._messages))
        fresh: list[_Masked] = []
        known = 0
        for each in self._messages:
            if each.key in seen:
                known += 1
                if not any(earlier.parts for earlier in fresh):
                    fresh.clear()  # the system prompt, sent again with the rest
            else:
                seen.add(each.key)
                fresh.append(each)
        return fresh, known

    def _turns(self, index: Index, fresh: list[_Masked], first: int) -> Iterator[Turn]:
        session = self._session
        reply = unanswered_reply(index, session)
        digests = (digest(part.text) for each in fresh for part in each.parts)
        said_before = Counter(times_typed(index, session, digests))
        for number, message in enumerate(fresh, first):
            for place, part in enumerate(message.parts):
                if part.speaker == Speaker.ASSISTANT:
                    reply = part.text
                elif part.speaker == Speaker.OPERATOR:
                    words = digest(part.text)
                    turn = Turn(
                        text=part.text,
                        key=turn_key(message.key, place) if place else message.key,
                        # By this it is known in a transcript of the same session.
                        aliases=(spoken_key(session, words, said_before[words]),),
                        source=session,
                        place=Place(None, session, number),
                        said=part.day,
                        at=part.at,
                        project=self._project.name,
                        root=self._project.root,
                        replying_to=reply,
                    )
                    yield with_foreign(turn)
                    said_before[words] += 1
                    reply = ""
