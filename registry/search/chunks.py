"""Cuts what can be found into pieces of a size to embed."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from hashlib import blake2b
from itertools import groupby
from typing import NamedTuple

from registry.handle import Registry
from registry.index.segments import read_segment
from registry.memory.entries import words_of
from registry.records.conversation import Speaker
from registry.records.segment import Segment
from registry.search.atoms import atom_texts_in
from registry.search.excerpts import WIDTH
from registry.search.history import segments_in, spoken_in
from registry.search.hits import Key, Kind, Reach
from registry.search.memory import passages
from registry.text.sentences import BREAKS

SHORTEST, LONGEST = 400, 500  # characters, where a text has to be cut

_BLOCK_BREAK = re.compile(r"\n[ \t\r]*\n|\n(?=#{1,6} )")
_PLACES_TO_CUT = (("\n", *BREAKS), (", ", "; ", "，", "；"), (" ",))


class Chunk(NamedTuple):
    key: Key
    text: str
    segment: str | None = None
    speaker: Speaker | None = None  # in history
    shown: str | None = None  # where a hit shows more than is embedded


def digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()


def chunks_in(registry: Registry, reach: Reach) -> Iterator[Chunk]:
    """Memory, then atoms, then history, the newest first: the order in which to embed a backlog."""
    index = registry.index
    if Kind.MEMORY in reach.kinds:
        # Entries are never joined, or an edit to one would move the cuts in all that follow it.
        for entry in passages(registry.path, reach):
            pieces = list(cut(words_of(entry.text)))
            shown = entry.text if len(pieces) == 1 else None
            yield from (Chunk(entry.key, piece, shown=shown) for piece in pieces)
    if Kind.ATOM in reach.kinds:
        for number, text in atom_texts_in(index, reach):
            yield from (Chunk(Key(Kind.ATOM, str(number)), piece) for piece in cut(text))
    if Kind.HISTORY in reach.kinds or Kind.SESSION in reach.kinds:
        for name, session in segments_in(index, reach):
            whole = Kind.SESSION in reach.kinds
            key = Key(Kind.SESSION, session) if whole else Key(Kind.HISTORY, name)
            yield from _chunks_of(index.using(partial(read_segment, name=name)), key)


def _chunks_of(segment: Segment, key: Key) -> Iterator[Chunk]:
    """Speakers are kept apart: what a user tells is short, and would be lost in the reply."""
    exchange = "\n".join(spoken_in(segment))
    shown = exchange if len(exchange) <= WIDTH else None
    spoken = (each for each in segment.messages if each.speaker != Speaker.TOOL)
    for speaker, run in groupby(spoken, lambda each: each.speaker):
        for piece in packed(each.text for each in run):
            yield Chunk(key, piece, segment.id, speaker, shown)


def cut(text: str) -> Iterator[str]:
    """A text that is too long is cut after a sentence, else a clause, else a word."""
    start = 0
    while start < len(text):
        end = len(text) if len(text) - start <= LONGEST else _end_of_piece(text, start)
        if piece := text[start:end].strip():
            yield piece
        start = end


def packed(texts: Iterable[str]) -> Iterator[str]:
    """Texts that never change, cut at headings and blank lines, with short neighbours joined."""
    chunk = ""
    for block in (block for text in texts for block in _BLOCK_BREAK.split(text)):
        for piece in cut(block):
            if chunk and (len(chunk) + 1 + len(piece) > LONGEST or piece.startswith("#")):
                yield chunk
                chunk = ""
            chunk = f"{chunk}\n{piece}" if chunk else piece
    if chunk:
        yield chunk


def _end_of_piece(text: str, start: int) -> int:
    for marks in _PLACES_TO_CUT:
        at = max(text.rfind(mark, start + SHORTEST, start + LONGEST) for mark in marks)
        if at >= 0:
            return at + 1
    return start + LONGEST
