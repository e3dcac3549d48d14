"""Runs of lines that a program printed, or that are a program."""

from collections.abc import Iterator, Sequence

from atomizer.pastes.lines import Line, Look, is_item, is_wordy
from atomizer.pastes.voice import (
    announces_output,
    is_advice,
    is_casual,
    sounds_personal,
    sounds_typed,
)
from registry.records.vocabulary import QUOTATION
from registry.text.chinese import has_han
from registry.text.word_lists import opens_with_verb

Run = tuple[int, int, str]  # the first line, the last, and the reason

_LONGEST_GAP = 12  # lines of plain prose that one paste may hold in a row
_SURE_RUN = 3  # doubtful lines that make a paste by themselves


def find_output(lines: Sequence[Line]) -> Iterator[Run]:
    """Grow each sure line into the whole of its paste."""
    floor = at = 0
    while at < len(lines):
        if not _starts_paste(lines, at):
            at += 1
            continue
        sure = (line for line in lines[at : at + _SURE_RUN] if line.look is Look.MACHINE)
        first, reason = at, next(sure, lines[at]).reason
        if lines[at].reason == QUOTATION:
            last = _end_of_quote(lines, at)
        else:
            while first > floor and _leads_into_paste(lines[first - 1], reason):
                first -= 1
            last = _end_of_paste(lines, at, reason)
        yield first, last, reason
        floor = at = last + 1


def _starts_paste(lines: Sequence[Line], at: int) -> bool:
    line = lines[at]
    if line.look is not Look.DOUBTFUL:
        return line.look is Look.MACHINE
    if sounds_personal(line) and is_wordy(line.head):
        return False
    if line.reason != "code" and any(map(announces_output, lines[max(at - 2, 0) : at])):
        return is_wordy(line.head)
    run = [near for near in lines[at : at + _SURE_RUN + 2] if near.look is not Look.BLANK]
    run = run[:_SURE_RUN]
    return (
        len(run) == _SURE_RUN
        and all(near.look in (Look.MACHINE, Look.DOUBTFUL) for near in run)
        and not all(is_wordy(near.head, 2) for near in run)
    )


def _leads_into_paste(line: Line, reason: str) -> bool:
    if reason == "table":
        return "|" in line.head
    if reason == "code" and line.indented and line.look is Look.PROSE:
        return not is_item(line.head) and not sounds_personal(line) and not has_han(line.head)
    return line.look is Look.DOUBTFUL and not sounds_personal(line) and not announces_output(line)


def _end_of_quote(lines: Sequence[Line], at: int) -> int:
    """An unmarked line continues a quote only if it is indented, as a terminal wraps it."""
    while at + 1 < len(lines):
        line = lines[at + 1]
        if line.reason != QUOTATION and not (line.indented and line.head):
            break
        at += 1
    return at


def _end_of_paste(lines: Sequence[Line], last: int, kind: str) -> int:
    parted = False  # by a blank line, from the last line known to be pasted
    stray = False  # a paragraph of prose has begun since that line
    for at in range(last + 1, len(lines)):
        line = lines[at]
        if at - last > _LONGEST_GAP or line.look is Look.FENCED:
            break
        if parted and line.reason == QUOTATION and kind != "shell session":
            break
        if line.look is Look.BLANK:
            parted = True
            continue
        if line.look is Look.MACHINE:
            if stray and not lines[at - 1].head:
                break
            kind = line.reason if kind != "diff" else kind
        elif stray or not (_continues(line, kind, parted) or _is_last_advice(lines, at, last)):
            if sounds_typed(line) or (parted and _could_be_order(line)):
                break
            stray = stray or parted
            continue
        last, parted, stray = at, False, False
    return last


def _continues(line: Line, kind: str, parted: bool) -> bool:
    head = line.head
    if kind == "diff" and (head[0] in "+-\\" or line.margin):
        bullet = head.startswith("- ") and head[2] != " " and line.look is Look.PROSE
        return not (parted and bullet and is_wordy(head))
    if kind == "table":
        return head[0] in "|+" or (not parted and "|" in head)
    if kind == "code" and head.startswith("#") and not parted:
        return True
    if line.indented:
        return not (parted and is_wordy(head) and (is_item(head) or sounds_personal(line)))
    if line.look is Look.DOUBTFUL:
        return not (is_wordy(head) and sounds_personal(line)) or head.startswith(("/", "<"))
    return is_advice(line)


def _is_last_advice(lines: Sequence[Line], at: int, last: int) -> bool:
    """A formal sentence between a paste and a casual remark is in the tool's voice."""
    line = lines[at]
    below = next((near for near in lines[at + 1 : at + 3] if near.head), None)
    formal = line.head[0].isupper() and line.head.endswith(".") and not sounds_typed(line)
    if at != last + 1 or not formal or below is None or below.look is not Look.PROSE:
        return False
    return is_casual(below) or has_han(below.head[:12])


def _could_be_order(line: Line) -> bool:
    head = line.head
    return (
        opens_with_verb(head.removeprefix("Please "))
        or is_item(head)
        or has_han(head)
        or head.startswith(("#", "Also", "And ", "Then", "Now", "Never", "Always"))
    ) and is_wordy(head, 2)
