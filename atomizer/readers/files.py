"""From bytes to the right reader."""

import io
import json
import re
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple, TextIO

from atomizer.readers import limits, released
from atomizer.readers.exchanges import refuse_dialogue
from atomizer.readers.formats import JSON_FORMATS, TEXT_FORMATS, JsonFormat, opencode_database
from atomizer.readers.json_stream import json_records
from atomizer.readers.kinds import kind_other_than_notes
from atomizer.readers.notes import Note, read_note
from atomizer.readers.record import Record
from atomizer.readers.source import Called, Source, Warn
from registry.errors import BadInput
from registry.records.conversation import Conversation, Speaker
from registry.text.decoding import NotText, decoded

_HEAD_BYTES = 256 * 1024
_RECORDS_TO_RECOGNISE = 50
_EXPORT = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json", re.IGNORECASE)
_ZIP, _ZSTANDARD = (b"PK\x03\x04", b"PK\x05\x06"), b"\x28\xb5\x2f\xfd"
_SQLITE = b"SQLite format 3\0"
_ZIP_FAILURES = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


class _Readers(NamedTuple):
    of_json: tuple[JsonFormat, ...]
    of_text: Callable[[list[str], Source], Iterator[Conversation | Note]]


def read_file(
    path: Path,
    warn: Warn,
    advance: Callable[[int], None] | None = None,
    *,
    as_notes: bool = False,
    session: str | None = None,
) -> Iterator[Conversation | Note]:
    """Read a transcript or a note. `advance` is told of each further stretch of bytes read.

    Raises `Unsupported` for any other file, and `BadInput` for one that cannot be read, possibly
    after yielding the conversations that came before the fault. With `as_notes`, a text that only
    looks like a dialogue is a note. With `session`, a database gives only that conversation.
    """
    source = Source(str(path), None, warn, only_session=session)
    return _read_path(path, source, advance, _readers(as_notes))


def read_calls(path: Path) -> list[Called]:
    """The calls of tools in a transcript, rewound ones too. Raises as `read_file` does."""
    calls: list[Called] = []
    source = Source(str(path), None, lambda _: None, on_call=calls.append)
    for _ in _read_path(path, source, None, _readers(as_notes=True)):
        pass
    return calls


def read_as_released(path: Path) -> Iterator[Conversation | Note]:
    """What version 0.1 made of a chat that it had no reader for."""
    readers = _Readers(released.JSON_FORMATS, released.read_lines)
    with suppress(BadInput):
        yield from _read_path(path, Source(str(path), None, lambda _: None), None, readers)


def _readers(as_notes: bool) -> _Readers:
    return _Readers(JSON_FORMATS, partial(_read_lines, as_notes=as_notes))


def _read_path(
    path: Path, source: Source, advance: Callable[[int], None] | None, readers: _Readers
) -> Iterator[Conversation | Note]:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            with path.open("rb") as pipe:
                yield from _read_piped(pipe, source, readers)
            return
        source.path = path.absolute()
        with io.BufferedReader(_MeteredFile(path, advance), _HEAD_BYTES) as file:
            yield from _read(file, source, readers)
    except OSError as error:
        raise source.bad(error.strerror or str(error)) from None


def read_stream(
    stream: BinaryIO, warn: Warn, *, as_notes: bool = False
) -> Iterator[Conversation | Note]:
    """As `read_file`, for standard input."""
    source = Source("standard input", None, warn)
    try:
        yield from _read_piped(stream, source, _readers(as_notes))
    except OSError as error:
        raise source.bad(error.strerror or str(error)) from None


class _MeteredFile(io.FileIO):
    """Reports bytes as they are read: no more than the file's size, and all of it by the end."""

    def __init__(self, path: Path, advance: Callable[[int], None] | None) -> None:
        self._advance = advance
        self._size = self._read = self._reported = 0
        super().__init__(path)
        self._size = path.stat().st_size

    def readinto(self, buffer: Any) -> int | None:
        count = super().readinto(buffer)
        self._read += count or 0
        if self._read - self._reported >= limits.MB:
            self._report(min(self._read, self._size))
        return count

    def close(self) -> None:
        super().close()
        self._report(self._size)

    def _report(self, total: int) -> None:
        count, self._reported = total - self._reported, total
        if count and self._advance:
            self._advance(count)


def _read_piped(pipe: BinaryIO, source: Source, readers: _Readers) -> Iterator[Conversation | Note]:
    with _spooled(iter(partial(pipe.read, limits.MB), b""), "input", source) as spool:
        yield from _read(spool, source, readers)


@contextmanager
def _spooled(pieces: Iterable[bytes], what: str, source: Source) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as spool:
        for piece in pieces:
            if (
                not spool.tell()
                and len(piece) == limits.MB
                and piece[:4] not in (*_ZIP, _ZSTANDARD)
            ):
                lines = piece[: piece.rfind(b"\n") + 1] or piece  # so as to cut no character
                _text(lines, source)  # refuses an endless binary stream at once
            spool.write(piece)
            _check_size(spool.tell(), limits.FILE_BYTES, what, source)
        yield spool


def _read(file: IO[bytes], source: Source, readers: _Readers) -> Iterator[Conversation | Note]:
    size = file.seek(0, io.SEEK_END)
    _check_size(size, limits.FILE_BYTES, "a file", source)
    spoke = False
    for item in _read_any(file, size, source, readers):
        spoke = spoke or isinstance(item, Note) or _has_operator(item)
        source.has_messages = True
        yield item
    if source.has_messages and not (spoke or source.prompted):
        source.warn(
            "a transcript, but nothing in it was typed by a person; has its format changed?"
        )


def _read_any(
    file: IO[bytes], size: int, source: Source, readers: _Readers
) -> Iterator[Conversation | Note]:
    file.seek(0)
    magic = file.read(len(_SQLITE))
    if magic.startswith(_ZIP):
        yield from _read_zip(file, source, readers)
    elif magic.startswith(_ZSTANDARD):
        from atomizer.readers.compressed import expanded

        with _spooled(expanded(file, size, source), "what it expands to", source) as content:
            yield from _read_text(content, content.tell(), source, readers)
    elif magic == _SQLITE:
        yield from opencode_database.read(source)
    else:
        yield from _read_text(file, size, source, readers)


def _has_operator(conversation: Conversation) -> bool:
    return any(message.speaker is Speaker.OPERATOR for message in conversation.messages)


def _check_size(size: int, limit: int, what: str, source: Source) -> None:
    if size > limit:
        raise source.bad(f"over the limit of {limit // limits.MB:,} MB for {what}")


def _read_zip(file: IO[bytes], source: Source, readers: _Readers) -> Iterator[Conversation | Note]:
    try:
        with zipfile.ZipFile(file) as archive:
            members = [each for each in archive.infolist() if _EXPORT.fullmatch(each.filename)]
            if not members:
                raise source.unsupported("a zip without conversations.json")
            _check_members(members, source)
            for member in sorted(members, key=lambda each: each.filename):
                inner = Source(f"{source.name}: {member.filename}", None, source.on_warning)
                with archive.open(member) as packed:
                    yield from _read_text(packed, member.file_size, inner, readers)
    except _ZIP_FAILURES as error:
        raise source.bad(f"a damaged or unfinished zip ({error})") from None


def _check_members(members: list[zipfile.ZipInfo], source: Source) -> None:
    """Declared sizes can be trusted, as `zipfile` reads no further than they say."""
    for member in members:
        encrypted = member.flag_bits & 1
        if encrypted or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise source.bad("the zip is encrypted or unusually compressed: unpack it first")
    size = sum(member.file_size for member in members)
    packed = sum(member.compress_size for member in members)
    _check_size(size, limits.FILE_BYTES, "what a zip expands to", source)
    if size > max(limits.ZIP_RATIO_FROM, packed * limits.ZIP_RATIO):
        raise source.bad(f"the zip expands past the limit of {limits.ZIP_RATIO} times its size")


def _read_text(
    file: IO[bytes], size: int, source: Source, readers: _Readers
) -> Iterator[Conversation | Note]:
    with _json_text(file) as text:
        opening = text.read(_HEAD_BYTES)
        text.seek(0)
        if records := json_records(opening, text, source):
            yield from _read_json(records, source, readers.of_json)
            return
    file.seek(0)
    head = file.read(_HEAD_BYTES) + file.readline(_HEAD_BYTES)  # so as to cut no character
    opening = _text(head, source)  # a binary file is read no further
    if size > limits.TEXT_BYTES and (kind := kind_other_than_notes(opening.split("\n"), source)):
        raise source.unsupported(kind)
    _check_size(size, limits.TEXT_BYTES, "text", source)
    whole = _text(head + file.read(), source) if size > len(head) else opening
    yield from readers.of_text(_lines(whole, source), source)


@contextmanager
def _json_text(file: Any) -> Iterator[TextIO]:
    """UTF-8, or the UTF-16 that PowerShell saves. The file is left open."""
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors="replace")
    try:
        yield text
    finally:
        text.detach()


def _text(data: bytes, source: Source) -> str:
    try:
        return decoded(data, source.name, errors="replace")
    except NotText:
        raise source.unsupported("binary") from None


def _lines(text: str, source: Source) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.removesuffix("\n").split("\n", limits.TEXT_LINES) if text else []
    if len(lines) > limits.TEXT_LINES:
        raise source.bad(f"over the limit of {limits.TEXT_LINES:,} lines for text")
    return lines


def _read_json(
    records: Iterator[Record], source: Source, formats: Iterable[JsonFormat]
) -> Iterator[Conversation]:
    # Until the format is known this may be somebody else's file, whose faults are no concern.
    held: list[str] = []
    warn, source.on_warning = source.on_warning, held.append
    passed = []
    for record in islice(records, _RECORDS_TO_RECOGNISE):
        passed.append(record)
        for format in formats:
            if format.recognises(record):
                source.on_warning = warn
                for warning in held:
                    warn(warning)
                return _reporting_damage(format.read(chain(passed, records), source), source)
    if held and not passed:
        raise BadInput(held[0].replace("skipped line", "no line can be read; line"))
    raise source.unsupported("other JSON")


def _reporting_damage(chats: Iterator[Conversation], source: Source) -> Iterator[Conversation]:
    for chat in chats:
        yield chat
        if any("\ufffd" in one.text and one.speaker is Speaker.OPERATOR for one in chat.messages):
            source.warn("a message holds bytes that could not be read; JSON must be UTF-8")
            break
    yield from chats


def _read_lines(lines: list[str], source: Source, as_notes: bool) -> Iterator[Conversation | Note]:
    for format in TEXT_FORMATS:
        if format.recognises(lines, source):
            return format.read(lines, source)
    if kind := kind_other_than_notes(lines, source):
        raise source.unsupported(kind)
    if not as_notes:
        refuse_dialogue(lines, source)
    if damaged := next((n for n, line in enumerate(lines, 1) if "\ufffd" in line), None):
        source.warn(f"line {damaged} holds bytes that could not be read as text")
    return iter([read_note(lines, source)])
