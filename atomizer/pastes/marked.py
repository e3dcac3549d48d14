"""Pastes that say what they are, so that nothing about them needs to be guessed."""

import re
from collections.abc import Iterator

from registry.records.turn import Drop, Span
from registry.records.vocabulary import OWN_SUMMARY
from registry.text.markers import TAG_NAME

_PASTE_TAG = re.compile(r"<(?P<closes>/?)(?P<name>(?:pasted_content|stdin)\b)[^<>\n]{0,80}>")
_PICKED_ELEMENT = re.compile(
    r"""(?:DOM\ Path:\ [^\n]{1,5000}+\n)?
        Position:\ top=[^\n]{1,100}+
        (?:\nReact\ Component:\ [^\n]*+)?
        (?:\nHTML\ Element:\ <(?P<tag>[\w-]++)(?:(?s:.{0,2000}?)</(?P=tag)>|[^>]{0,2000}+>))?""",
    re.VERBOSE,
)

_LEFT_OUT = r"\d++\ more\ left\ out(?:;\ the\ soul\ is\ cut\ short)?"
_AAAK = rf"""
      V1\|[^|\n]{{0,100}}\|[\w-]{{1,20}}\|[\d-]{{0,10}}\|(?:{_LEFT_OUT}|summary)?
    | \d{{1,15}}:[^|\s]{{1,100}}\|[^|\n]{{0,200}}\|"[^|]*+\|★[★☆]*+\|[\w+]*+\|[\w+]*+
    | T:\d++<->\d++\|\w++
"""
_NEXT_LINE = r"[ \t\r]*+\n[ \t]*+"
_WRAPPED = r"(?:\n[^\n]++){0,3}?"
_PAGE = rf"(?:{_NEXT_LINE}-\ [^\n]*+)++"
_TIER = r"(?:elevated|confirmed|unreviewed|decisions,)(?:\ [\w-]++,?){1,5}:"
_ATOMS = rf"{_TIER}(?:{_WRAPPED}{_NEXT_LINE}ATM-\d[^\n]*+)++"
_COUNT = rf"{_LEFT_OUT}\."
_WAKE_UP = re.compile(
    rf"""(?<!\S)(?:{_AAAK} | {_ATOMS}) | ^[ \t]*+(?:
      soul:{_PAGE}(?:{_NEXT_LINE}memory:{_PAGE})?
    | memory:{_PAGE}(?={_NEXT_LINE}(?:{_ATOMS}|{_COUNT}|</{TAG_NAME}>))
    | (?:{_COUNT}|</?{TAG_NAME}>)(?=[ \t\r]*+$)
    )""",
    re.VERBOSE | re.MULTILINE,
)


def find_marked(text: str) -> Iterator[Drop]:
    yield from _tagged(text)
    if "Position: top=" in text:
        yield from (Drop(Span(*each.span()), "markup") for each in _PICKED_ELEMENT.finditer(text))
    yield from (Drop(Span(*each.span()), OWN_SUMMARY) for each in _WAKE_UP.finditer(text))


def _tagged(text: str) -> Iterator[Drop]:
    opening = None
    for tag in _PASTE_TAG.finditer(text):
        if not tag["closes"]:
            opening = opening or tag
        elif opening and opening["name"] == tag["name"]:
            whole = Span(opening.start(), tag.end())
            if tag["name"] != "stdin" and whole.of(text) == text.strip():
                # Some clients send every prompt as a paste.
                yield from (Drop(Span(*each.span()), "markup") for each in (opening, tag))
            else:
                yield Drop(whole, "marked paste")
            opening = None
