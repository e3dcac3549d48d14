"""Holds a model's reply against its request. Only words that the operator typed come through."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from atomizer.learning.requests import CHECK_WORDS, Request
from atomizer.learning.teaching import MOST_HINTS
from atomizer.llm.errors import PromptCut
from registry.capture.lessons import Lesson, Quote
from registry.guards.matching import Pattern
from registry.guards.stored import usable_pattern
from registry.records.turn import Span, Turn
from registry.records.vocabulary import RULE_CLASSES, AtomClass
from registry.text.negation import negations
from registry.text.showing import flat

_MOST_PLACES = 10  # conversations, for one quote
_SHORTEST_SPREAD = 12  # bytes; shorter words come again by chance, and with another meaning
_SHORTEST_CITATION = 8  # characters of a rule file's line
_LONGEST_RULE = 500
_LONGEST_GUARD = 120
_CLAUSE_END = re.compile(r"[.,;:!?\n。，；：！？]")
_LOOK_BACK = 40
_NUMBER = re.compile(r"\[?(\d{1,6})(?:\.0)?\]?")  # a request shows it as [3]


class Checked(NamedTuple):
    lessons: list[Lesson]
    leads: list[Quote]
    misquotes: list[str]


def mended(reply: Any) -> Any:
    """Without its odd items, one of which must not cost the user a whole request.

    A reply whose every rule is odd is left for the schema to refuse, or its turns would be spent.
    """
    whole = reply if isinstance(reply, dict) else {"rules": reply}
    given = whole.get("rules")
    rules = [rule for each in _listed(given) if (rule := _mended_rule(each))]
    if not (rules or (whole is reply and given == [])):
        return reply
    return {"rules": rules} | {key: _texts(whole.get(key)) for key in ("hints", "checks")}


def _mended_rule(given: Any) -> dict[str, Any] | None:
    if not isinstance(given, dict):
        return None
    texts = {key: given.get(key) for key in ("text", "class", "written", "contradicts")}
    numbers = {key: _NUMBER.fullmatch(str(given.get(key))) for key in ("same_as", "reverses")}
    rule: dict[str, Any] = {"quotes": _texts(given.get("quotes"))}
    rule |= {key: text for key, text in texts.items() if isinstance(text, str)}
    rule |= {key: int(number[1]) for key, number in numbers.items() if number}
    if isinstance(guard := given.get("guard"), dict):
        rule["guard"] = _mended_guard(guard)
    return rule if "text" in rule and rule["quotes"] else None


def _mended_guard(given: dict[str, Any]) -> dict[str, Any]:
    """Some models leave empty what does not apply."""
    named = {key: given.get(key) for key in ("command", "path")}
    guard: dict[str, Any] = {"unless": [*filter(None, _texts(given.get("unless")))]}
    return guard | {key: text for key, text in named.items() if text and isinstance(text, str)}


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


def _texts(given: Any) -> list[str]:
    return [each for each in _listed(given) if isinstance(each, str)]


def checked(reply: dict[str, Any], request: Request) -> Checked:
    """The reply has been held to its schema."""
    if (seen := reply.get("checks")) and not all(w in str(seen).lower() for w in CHECK_WORDS):
        raise PromptCut(
            "the model saw only a part of the request, so its reply was not used: raise the "
            "server's context, or set llm.context to the tokens that it has"
        )
    typed = _TypedWords([*(lead.turn for lead in request.leads), *request.turns])
    found = Checked([], [], [])
    for rule in reply["rules"]:
        places = {quote: typed.places_of(quote) for quote in rule["quotes"]}
        found.misquotes.extend(quote for quote, own in places.items() if not own)
        quotes = tuple(quote for own in places.values() for quote in own)
        text = flat(rule["text"])
        if quotes and any(map(str.isalpha, text)) and len(text) <= _LONGEST_RULE:
            found.lessons.append(_lesson(rule, quotes, request))
    for hint in (reply.get("hints") or ())[:MOST_HINTS]:
        found.leads.extend(typed.places_of(hint)[-1:])
    return found


def _lesson(rule: dict[str, Any], quotes: tuple[Quote, ...], request: Request) -> Lesson:
    names = {number: known.name for number, known in enumerate(request.rules, 1)}
    kind = rule.get("class", "").lower()
    same_as, reverses = (names.get(rule.get(key) or 0) for key in ("same_as", "reverses"))
    return Lesson(
        text=flat(rule["text"]),
        kind=AtomClass(kind) if kind in RULE_CLASSES else AtomClass.VALUE,
        quotes=quotes,
        same_as=None if same_as == reverses else same_as,  # words against a rule are no evidence
        reverses=reverses,
        written=_cited_line(rule.get("written"), request),
        contradicts=_cited_line(rule.get("contradicts"), request),
        guard=_proposed_guard(rule.get("guard") or {}),
    )


def _proposed_guard(given: dict[str, Any]) -> Pattern | None:
    """A person cannot judge one that a card does not show whole."""
    pattern = usable_pattern(given)
    return pattern if pattern and len(str(pattern)) <= _LONGEST_GUARD else None


def _cited_line(words: str | None, request: Request) -> str | None:
    words = flat(words or "").strip("|… ")
    if len(words) < _SHORTEST_CITATION:
        return None
    return next((line.text for line in request.lines if words in line.text), None)


class _TypedWords:
    def __init__(self, turns: list[Turn]) -> None:
        self._turns = [(turn, flat(turn.text)) for turn in turns]

    def places_of(self, quote: str) -> list[Quote]:
        """Once in each conversation that has it. A request shows a line break as a space."""
        words = flat(quote)
        if not any(map(str.isalpha, words)):
            return []
        found = [q for turn, line in self._turns if words in line for q in _within(turn, words)]
        # "amend the commit" is not said by "never amend the commit".
        found = [quote for quote in found if not _is_denied(quote)] or found[:1]
        if len(words.encode()) < _SHORTEST_SPREAD:
            whole = [quote for quote in found if flat(quote.turn.text) == words]
            found = whole or sorted(found, key=lambda quote: len(quote.turn.text))[:1]
        each_once = {quote.turn.source: quote for quote in reversed(found)}
        return list(each_once.values())[:_MOST_PLACES][::-1]


def _within(turn: Turn, words: str) -> Iterator[Quote]:
    spaced = re.compile(r"\s+".join(map(re.escape, words.split())))
    for own in turn.own_spans():
        yield from (Quote(turn, Span(*m.span())) for m in spaced.finditer(turn.text, *own))


def _is_denied(quote: Quote) -> bool:
    before = quote.turn.text[max(0, quote.span.start - _LOOK_BACK) : quote.span.start]
    return negations(_CLAUSE_END.split(before)[-1]) > 0
