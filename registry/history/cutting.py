"""Messages to segments, and back.

A segment's messages are numbered by their place in the archive, not in the source: formats count
differently, and the pieces of a long message need an order. A piece of `FULL` characters or more is
continued by the next.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from registry.records.conversation import Message, Speaker
from registry.records.segment import Segment

FULL = 3000  # stored segments are read by this figure, so it may never change
_SLACK = 500  # how far past that a cut may go to fall between words
_LARGEST = 4000
_HEADING = 20  # about what a message adds to a segment, besides its text


@dataclass(frozen=True, slots=True)
class Said:
    """A whole message, masked."""

    speaker: Speaker
    text: str
    day: str
    holders: tuple[tuple[str, int], ...] = ()  # once stored: each piece's segment and length
    known_as: str | None = None  # while it is aligned: its text as another version masked it


@dataclass(frozen=True, slots=True)
class Transcript:
    """A conversation as one file has it."""

    session: str
    file: str | None
    project: str | None
    messages: list[Said]


def cut(transcript: Transcript, first: int) -> Iterator[Segment]:
    """Segments whose messages are numbered from `first`."""
    numbers = count(first)
    for day, pieces in _packed(transcript.messages):
        yield Segment.of(
            [Message(next(numbers), speaker, text) for speaker, text in pieces],
            session=transcript.session,
            file=transcript.file,
            project=transcript.project,
            day=day,
        )


def joined(segments: Iterable[Segment]) -> list[Said]:
    """The whole messages of consecutive segments."""
    messages: list[list[tuple[Segment, Message]]] = []
    last = None
    for segment in segments:
        for piece in segment.messages:
            if not (last and last.speaker == piece.speaker and len(last.text) >= FULL):
                messages.append([])
            messages[-1].append((segment, piece))
            last = piece
    return [
        Said(
            speaker=pieces[0][1].speaker,
            text="".join(piece.text for _, piece in pieces),
            day=pieces[0][0].day,
            holders=tuple((segment.id, len(piece.text)) for segment, piece in pieces),
        )
        for pieces in messages
    ]


def _packed(messages: Iterable[Said]) -> Iterator[tuple[str, list[tuple[Speaker, str]]]]:
    pieces: list[tuple[Speaker, str]] = []
    day, size = "", 0
    for message in messages:
        for text in _pieces(message.text):
            is_full = pieces and (size + len(text) > _LARGEST or len(pieces[-1][1]) >= FULL)
            if text and pieces and (is_full or message.day != day):
                yield day, pieces
                pieces, size = [], 0
            pieces.append((message.speaker, text))
            day, size = message.day, size + len(text) + _HEADING
    if pieces:
        yield day, pieces


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start >= FULL:
        least = start + FULL
        breaks = (text.find(mark, least - 1, least + _SLACK) for mark in "\n。 ，")
        end = next((at + 1 for at in breaks if at >= 0), least)
        yield text[start:end]
        start = end
    yield text[start:]
