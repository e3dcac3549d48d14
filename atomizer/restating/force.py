"""Carries the force of a note's heading, lead-in or mark to every clause that it governs.

"Never do: A. B. C." forbids three things. Where a clause may as well be the remedy as the fault,
it gets no stem, and its atom stays RAW.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from atomizer.readers.labels import CROSS, TICK, forbids_with, is_only_a_label, label_of
from atomizer.restating.clauses import Clause, clauses_of
from registry.records.turn import Force, Label, Span, Turn
from registry.text.chinese import has_han
from registry.text.markup import plain
from registry.text.negation import DO_NOT, FORBIDS_ZH, is_ban
from registry.text.patterns import pattern
from registry.text.word_lists import opens_with_verb

_LONGEST = 400  # characters of a clause that are looked at

_MARKS = re.compile(rf"(?:[*_]*+(?:{CROSS}|{TICK}|[⚠🛑❗])\ufe0f?\s*+)++")
_NAME = re.compile(
    r"(?P<name>[^:：`—–]{1,80}?)[*_]*+"
    r"(?:(?P<colon>:(?=[*_]*+(?:\s|$|[^\x00-\x7f]))|：)| ?[—–]| - |$)[*_\s]*+"
)
_CLOSING_MARK = re.compile(rf" ?(?:{CROSS}|{TICK})(?=[^\w`]*+$)")
_USE = pattern(r"use |[使采]?用")
_HEAD = pattern(r"[:：—–→(（,，]| - | -> | (?:that|which|when|if|unless|because|so|until|before) ")
_OWN_BAN = pattern(rf"\b(?:never|{DO_NOT}|must not|should not)\b|\b(?-i:NO)\b|绝不")
_REMEDY = pattern(r"\binstead\b(?! of)|^(?:prefer|rather)\b|^(?:应[该当]?|请|改[用为]|而[是应])")
_ORDER = pattern(r"^always\b|\b(?:must|should)\b|必须|务必|一律|始终|应该|尽量|优先")
_CONTRAST = pattern(r"[,，] ?(?:not|never|而?不[是要]?)\b")
_STATEMENT = pattern(
    r"^(?:if|when|i|we|you|it|they|this|these|there|see|none)\b|^(?:如果|因为|否则|这|参[见考])"
    r"|\b(?:is|are|was|were|has|does|can|will|\w+n['’]t)\b"
)
_GERUND = pattern(r"(?:not )?(?!\w*(?:thing|string)\b)[a-z-]{2,}ing\b")
_VERB_AND_OBJECT = pattern(r"(?!(?:in|on|for|of|all|from|with)\b)[a-z-]++ (?:the|an?|any|your) ")
# 不写测试 may be the fault or the rule, but 不测试就提交 is the fault.
_DENIED_ZH = pattern(r"不(?!.{1,20}(?:就|便|直接))")
_OMISSION = pattern(r"not \w+ing\b|不[^要得准许允能可应].{0,20}就")
_FORBIDS_ZH = pattern(rf"{FORBIDS_ZH}|避免")
_SERIES = pattern(r"(?:\bn?or|、|或者?) ?$")


class Ruling(NamedTuple):
    """What the label above a clause makes of it."""

    span: Span  # the clause, less any label of its own
    whole: Span  # with that label
    stem: str | None  # its sentence opens so; "" if it stands by itself; None if that is unclear


def rulings(turn: Turn) -> tuple[Ruling, ...]:
    """One for each clause of a note that a label reaches, in order."""
    return _rulings(turn.unquoted, turn.label) if turn.place.lines else ()


def ruling_on(turn: Turn, span: Span) -> Ruling | None:
    """The ruling for some words, which an engine may have cut in its own way."""
    every = rulings(turn)
    first = bisect_right(every, span.start, key=lambda ruling: ruling.whole.end)
    met = [ruling for ruling in every[first : first + 20] if ruling.whole.overlaps(span)]
    if not met or all(ruling.stem == "" for ruling in met):
        return met[0] if met else None
    ruling = met[0]
    before = turn.text[ruling.span.start : max(span.start, ruling.span.start)]
    within = any(map(str.isalnum, before)) and not _SERIES.search(before[-8:])
    if len(met) > 1 or within or span.end <= ruling.span.start:
        return ruling._replace(
            stem="" if within and _speaks_for_itself(span.of(turn.text)) else None
        )
    return ruling


@lru_cache(maxsize=64)
def _rulings(text: str, outer: Label | None) -> tuple[Ruling, ...]:
    found = []
    for group in _groups(text, outer):
        items = [plain(span.of(text)[:_LONGEST]) for span, _ in group.clauses]
        stems = _stems(group.label, items, group.is_series)
        found += [Ruling(*spans, stem) for spans, stem in zip(group.clauses, stems, strict=True)]
    return tuple(found)


class _Group(NamedTuple):
    """The clauses after one label, mark or bullet."""

    label: Label
    is_series: bool  # each clause is an item, where otherwise the first is and the rest explain it
    clauses: list[tuple[Span, Span]]


def _groups(text: str, outer: Label | None) -> list[_Group]:
    groups: list[_Group] = []
    group: _Group | None = None
    for clause in clauses_of(text):
        label, words, has_topic = _opening(text, clause)
        if label and not any(map(str.isalnum, words.of(text))):
            outer, group = label, None  # a label with nothing after it
            continue
        starts_anew = clause.is_item or (clause.opens_line and has_topic)
        if label:
            group = _Group(label, is_series=bool(label.words), clauses=[])
        elif group is None or starts_anew:
            group = outer and _Group(outer, is_series=not clause.is_item, clauses=[])
        if group:
            groups += [] if group.clauses else [group]
            group.clauses.append((words, clause.span))
    return groups


def _opening(text: str, clause: Clause) -> tuple[Label | None, Span, bool]:
    """A clause's own label or mark, its words without that, and whether they open with a topic."""
    start, end = clause.span
    marks = _MARKS.match(text, start, end)
    after = marks.end() if marks else start
    if named := _NAME.match(text, after, end):
        label = label_of(text[start : named.end("name")])
        is_named = bool(named["colon"]) or is_only_a_label(named["name"])
        if is_named and label and label.force is not Force.RULE and label_of(named["name"]):
            return label, Span(named.end(), end), True
    if marks is None and (closing := _CLOSING_MARK.search(text, max(start, end - 8), end)):
        return label_of(closing[0]), Span(start, closing.start()), False
    return marks and label_of(marks[0]), Span(after, end), bool(named and named["colon"])


def _stems(label: Label, items: list[str], is_series: bool) -> Iterator[str | None]:
    first = _stem(label, items[0])
    yield first
    for item in items[1:]:
        stem = _stem(label, item)
        if stem == "" or (first == "" and not is_series):  # "Don't mock it. Use a fake."
            yield ""
        else:
            yield stem if first and is_series and not _may_be_remedy(label, item, items) else None


def _may_be_remedy(label: Label, item: str, series: list[str]) -> bool:
    """As "Use const" is, after "Never: use var" or "Avoid: global state"."""
    if label.force is Force.CONDITION or not _USE.match(item):
        return False
    if len(series) == 2 and (_USE.match(series[0]) or forbids_with(label) != "Never"):
        return True
    return not (has_han(item) or is_order(series[0]))


def _stem(label: Label, item: str) -> str | None:
    force, head = label.force, _HEAD.split(item)[0]
    if force is Force.FREE or not item:
        return ""
    is_fault = _OMISSION.match(item)
    if force in (Force.MISTAKE, Force.UNCLEAR) and item.lower().startswith("no "):
        return None  # "No tests" may be the mistake
    if not is_fault and _speaks_for_itself(item):
        return ""
    if force is Force.UNCLEAR:
        return "" if _ORDER.search(head) else None
    if force in (Force.CONDITION, Force.RULE):
        stem = label.words + ("：" if has_han(label.words[-1:]) else ":")
    elif (
        _ORDER.search(head)
        or _STATEMENT.search(head)
        or _CONTRAST.search(item)
        or _DENIED_ZH.match(item)
    ):
        return None
    else:
        stem = _ban(label, item)
    if not label.condition:
        return stem
    if has_han(label.condition):
        return f"{label.condition}，{stem}"
    return f"{label.condition}, {stem[0].lower()}{stem[1:]}"


def _speaks_for_itself(item: str) -> bool:
    """Whether words hold their own ban, perhaps after a topic, or say what to do instead."""
    head = _HEAD.split(item)[0]
    topic, *said = re.split(": |：", item, maxsplit=1)
    if is_ban(item) or _OWN_BAN.search(head) or _REMEDY.search(head):
        return True
    return bool(said) and not opens_with_verb(topic) and is_ban(said[0])


def is_order(item: str) -> bool:
    """A verb that is in no list still shows by its object: "query the database"."""
    if item.partition(" ")[2].startswith("of "):  # "use of globals"
        return False
    return opens_with_verb(item) or bool(_VERB_AND_OBJECT.match(item) and not _GERUND.match(item))


def _ban(label: Label, item: str) -> str:
    stem = forbids_with(label)
    is_verb = is_order(item)
    if has_han(item) and not (is_verb and not has_han(label.words)):
        own = _FORBIDS_ZH.search(label.words)
        word = own[0] if own else {"Never": "禁止", "Do not": "不要", "Avoid": "避免"}[stem]
        return f"{word}：" if item.startswith("不") else word  # or it reads as a double negative
    if is_verb and not re.match(r"[\w -]{1,30}: ", item):
        return "Do not" if stem == "Avoid" else stem
    if _GERUND.match(item) and not item.lower().startswith("not "):
        return "No" if stem == "Never" else "Avoid"
    return "Never:" if stem == "Never" else "Avoid:"
