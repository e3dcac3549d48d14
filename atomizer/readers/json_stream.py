"""JSON and JSON Lines as one stream of records, in bounded memory and linear time."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from atomizer.readers import limits
from atomizer.readers.record import Record
from atomizer.readers.source import Source

_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r'\s*+(?:\[\s*+){0,2}(?:\{\s*+["}/]|\][\s\]]*+\Z|\],)|\s*+\[{3}')
_ARRAY_OF_SCALARS = re.compile(
    r'\[[\s\[]*+(?:"[^"]*+"|[-\d.]++|null|true|false|NaN)\s*+(?:,|\]++\Z)'
)
_RECORD_LINE = re.compile(r'[ \t]*+\[?\{ ?"')
_TRANSCRIPT_KEY = re.compile(r'"(?:mapping|chat_messages|role|sessionId)"\s*+:')
_GAP = re.compile(r"[\s,]*+")
_LONGEST_LITERAL = 16  # a cut inside `-Infinity` or an escape is reported at its start
_OVER_LIMIT = f"is over the limit of {limits.RECORD_CHARACTERS // limits.MB} MB"
_TOO_DEEP = "nested too deeply"


def json_records(head: str, text: TextIO, source: Source) -> Iterator[Record] | None:
    """The records of a text that begins with `head`, or None if it is not JSON."""
    head = head.strip()
    if not _OPENING.match(head) and not _ARRAY_OF_SCALARS.match(head):
        if _mostly_records(head.split("\n")[1:]):
            return _lines(text, source)
        if source.name.lower().endswith(".json") and _TRANSCRIPT_KEY.search(head):
            raise source.bad("something stands before the JSON, such as a comment or a fence")
        return None
    try:
        end = _DECODER.raw_decode(head)[1]
        by_line = "\n" not in head[:end] and "\n" in head[end:]
    except json.JSONDecodeError:
        if "\n" not in head:
            by_line = head.startswith("{")
        else:
            by_line = not head.startswith("[\n") and _mostly_records(head.split("\n"))
    except (RecursionError, ValueError):
        by_line = "\n{" in head
    if by_line:
        return _lines(text, source)
    return _Document(text, source, _TRANSCRIPT_KEY.search(head) is not None).records()


def _mostly_records(lines: list[str]) -> bool:
    lines = [line.rstrip() for line in lines if line.strip()]
    records = sum(bool(_RECORD_LINE.match(line)) and not line.endswith("},") for line in lines)
    return records * 2 > len(lines)


def _ran_out(error: json.JSONDecodeError) -> bool:
    return error.msg.startswith("Unterminated") or error.pos > len(error.doc) - _LONGEST_LITERAL


def _record(value: object) -> Record:
    return Record({"messages": value} if isinstance(value, list) else value)


def _lines(text: TextIO, source: Source) -> Iterator[Record]:
    number = skipped = 0
    while line := text.readline(limits.RECORD_CHARACTERS + 1):
        number += 1
        if len(line) > limits.RECORD_CHARACTERS:
            raise source.bad(f"line {number} {_OVER_LIMIT}")
        if line.isspace() or (source.marks and not any(mark in line for mark in source.marks)):
            continue
        try:
            # Joining files leaves BOMs between them, and a crash can leave zeros.
            value = _DECODER.decode(line.lstrip("\ufeff\0"))
        except RecursionError:
            cause = _TOO_DEEP
        except ValueError:
            cause = "not valid JSON" if line.endswith("\n") else "unfinished"
        else:
            yield _record(value)
            continue
        skipped += 1
        if skipped <= limits.LINE_WARNINGS:
            source.warn(f"skipped line {number}: {cause}")
    if skipped > limits.LINE_WARNINGS:
        source.warn(f"skipped {skipped - limits.LINE_WARNINGS} more broken lines")


class _Document:
    """Top-level objects, and the items of top-level arrays, through a sliding window."""

    def __init__(self, text: TextIO, source: Source, resembles_transcript: bool) -> None:
        self._text = text
        self._source = source
        self._refusal = source.bad if resembles_transcript else source.unsupported
        self._window = ""
        self._position = 0
        self._lines_passed = 0

    def records(self) -> Iterator[Record]:
        in_array = False
        while character := self._peek():
            if character == ("]" if in_array else "["):
                in_array = not in_array
                self._position += 1
            else:
                yield _record(self._value())
        if in_array:
            raise self._refusal("the JSON is cut short")

    def _peek(self) -> str:
        while True:
            if gap := _GAP.match(self._window, self._position):
                self._position = gap.end()
            if self._position < len(self._window) or not self._widen():
                return self._window[self._position : self._position + 1]

    def _value(self) -> object:
        while True:
            try:
                value, self._position = _DECODER.raw_decode(self._window, self._position)
            except json.JSONDecodeError as error:
                fault = f"at line {self._lines_passed + error.lineno}: {error.msg}"
                if not _ran_out(error):
                    raise self._refusal(f"broken JSON {fault}") from None
            except RecursionError:
                raise self._source.bad(f"the JSON is {_TOO_DEEP}") from None
            except ValueError:
                raise self._refusal("the JSON holds a number that is too long") from None
            else:
                return value
            if not self._widen():
                raise self._refusal(f"the JSON is broken or cut short {fault}")

    def _widen(self) -> bool:
        """Double what is left of the window, so that parsing a value again stays linear."""
        left = len(self._window) - self._position
        if left >= limits.RECORD_CHARACTERS:
            raise self._refusal(f"one JSON value {_OVER_LIMIT}")
        more = self._text.read(min(max(left, limits.MB), limits.RECORD_CHARACTERS - left))
        self._lines_passed += self._window.count("\n", 0, self._position)
        self._window = self._window[self._position :] + more
        self._position = 0
        return bool(more)
