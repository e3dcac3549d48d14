"""An archived conversation as it is read: each message once, in order, in numbered segments."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import merge
from itertools import pairwise
from typing import Self

from registry.history.aligning import align, is_unfinished
from registry.history.appended import appended_messages
from registry.history.cutting import FULL, Said, Transcript, cut, joined
from registry.index.database import Index
from registry.index.segments import stored_segments
from registry.records.conversation import Speaker
from registry.records.keys import digest
from registry.records.segment import Segment

REFERENCE = "history:"  # and a segment's hash, which unlike its number never shifts


@dataclass(frozen=True, slots=True)
class ArchivedMessage:
    """A whole message, and where it is to be read."""

    speaker: Speaker
    text: str
    starts: tuple[tuple[int, int], ...]  # each piece's offset in the text, and segment number

    def segment_at(self, offset: int = 0) -> int:
        return self.starts[bisect_right(self.starts, offset, key=lambda start: start[0]) - 1][1]


@dataclass(frozen=True, slots=True)
class Numbered:
    """What is shown of a stored segment: all of it, unless another clone archived some first."""

    number: int
    stored: Segment
    pieces: list[tuple[Speaker, str]]

    @property
    def ref(self) -> str:
        return REFERENCE + self.stored.id


@dataclass(frozen=True, slots=True)
class Archive:
    session: str
    entries: list[ArchivedMessage]
    segments: list[Numbered]

    @classmethod
    def load(cls, index: Index, session: str) -> Self:
        """Empty if nothing of that session is archived."""
        stored = stored_segments(index, session)
        by_id = {segment.id: segment for segment in stored}
        entries: list[ArchivedMessage] = []
        segments: list[Numbered] = []
        for message in messages_of(stored):
            starts, offset = [], 0
            for name, length in message.holders:
                if not segments or segments[-1].stored.id != name:
                    segments.append(Numbered(len(segments) + 1, by_id[name], []))
                if length:
                    piece = message.text[offset : offset + length]
                    segments[-1].pieces.append((message.speaker, piece))
                starts.append((offset, len(segments)))
                offset += length
            entries.append(ArchivedMessage(message.speaker, message.text, tuple(starts)))
        return cls(session, entries, segments)

    def continued_by(self, told: Sequence[Said]) -> "Archive":
        """With what is new in another telling, in segments that are not stored."""
        known = [Said(entry.speaker, entry.text, "") for entry in self.entries]
        body, tail = align(known, told)
        archived = {(each.speaker, each.text) for each in known}
        skipped = [
            each
            for each in body
            if each.speaker == Speaker.OPERATOR and (each.speaker, each.text) not in archived
        ]
        added = list(cut(Transcript(self.session, "", None, [*skipped, *tail]), 1))
        segments = [
            Numbered(number, segment, [(piece.speaker, piece.text) for piece in segment.messages])
            for number, segment in enumerate(added, len(self.segments) + 1)
        ]
        numbers = {segment.stored.id: segment.number for segment in segments}
        entries = [
            ArchivedMessage(message.speaker, message.text, ((0, numbers[message.holders[0][0]]),))
            for message in joined(added)
        ]
        return Archive(self.session, self.entries + entries, self.segments + segments)

    def turns(self) -> dict[str, ArchivedMessage]:
        """What the operator said, in order, by the digests under which extraction records it."""
        return {digest(e.text): e for e in self.entries if e.speaker == Speaker.OPERATOR}


def messages_of(segments: Sequence[Segment]) -> list[Said]:
    """The one conversation that a session's segments tell, whichever clones wrote them."""
    starts = {segment.id: segment.messages[0].number for segment in segments}
    # A transcript that has earlier turns is numbered from 1, and tells those appended again.
    numbers = {each.number for one in segments if not one.appended for each in one.messages}
    retold = {one.appended.batch for one in segments if one.appended and starts[one.id] in numbers}
    keyed = {one.id: one for one in segments if one.appended and one.appended.batch not in retold}
    told = _aligned([one for one in segments if one.id not in keyed])
    appended = appended_messages(keyed.values())
    return list(merge(told, appended, key=lambda said: starts[said.holders[0][0]]))


def _aligned(segments: Sequence[Segment]) -> list[Said]:
    messages: list[Said] = []
    for telling in _tellings(segments):
        body, tail = align(messages, telling)
        messages = body + tail
    finished = [each for each, after in pairwise(messages) if not _was_archived_again(each, after)]
    return finished + messages[-1:]


def _tellings(segments: Sequence[Segment]) -> Iterator[list[Said]]:
    """Each chain of segments whose numbers run on, the shortest first. One clone writes one."""
    ending_at: dict[int, list[Segment]] = defaultdict(list)
    parents: dict[str, Segment | None] = {}
    previous = None
    for segment in sorted(segments, key=lambda each: (each.messages[0].number, each.id)):
        first = segment.messages[0].number
        parents[segment.id] = _parent(segment, ending_at[first - 1]) or (
            previous if first > 1 else None
        )
        ending_at[segment.messages[-1].number].append(segment)
        previous = segment
    continued = {parent.id for parent in parents.values() if parent}
    ends = [segment for segment in segments if segment.id not in continued]
    starts = {segment.messages[0].number for segment in segments}
    for end in sorted(ends, key=_extent):
        chain = [end]
        while parent := parents[chain[-1].id]:
            chain.append(parent)
        messages, last = joined(reversed(chain)), end.messages[-1]
        # Two clones may write the very same segment for the rest of a long message. It then
        # follows only one of them, and the other's chain stops within the message.
        is_cut_off = len(last.text) >= FULL and last.number + 1 in starts
        yield messages[:-1] if is_cut_off else messages


def _extent(end: Segment) -> tuple[int, int, str]:
    return end.messages[-1].number, len(end.messages[-1].text), end.id


def _parent(segment: Segment, candidates: list[Segment]) -> Segment | None:
    """Of two that end where it starts, its own came from its file and does not repeat it."""
    texts = {message.text for message in segment.messages}
    return min(
        candidates,
        key=lambda each: (
            each.file != segment.file,
            sum(message.text in texts for message in each.messages),
        ),
        default=None,
    )


def _was_archived_again(reply: Said, after: Said) -> bool:
    return is_unfinished(reply, after) and reply.holders[-1][0] != after.holders[0][0]
