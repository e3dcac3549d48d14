"""Text to a labelled zettel, with a report of all that was changed or left out."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from registry.aaak.document import BROKEN_BAR, Document, Header, Zettel, one_line
from registry.aaak.entities import ASCII_RUN, UNKNOWN, EntityMap, derived_code, entity_map
from registry.aaak.tables import EMOTION_TRIGGERS, FLAG_TRIGGERS
from registry.aaak.words import LATIN, Lexicon, Word

_TOPICS_KEPT = 3
_LATIN_LETTER = re.compile(f"[{LATIN}]")


@dataclass(frozen=True, slots=True)
class Report:
    topics_cut: int
    pipes_replaced: int
    quotes_changed: int
    line_breaks_removed: int
    characters_replaced: int  # lone surrogates, which UTF-8 cannot hold
    collisions: dict[str, list[str]]  # a code, and the names that would share it
    codes_omitted: list[str]  # decoding would have rewritten the quote with them

    def notes(self) -> list[str]:
        """A line for each thing worth telling a person."""
        counts = {
            "topics cut": self.topics_cut,
            f"pipes replaced by {BROKEN_BAR}": self.pipes_replaced,
            "double quotes made single": self.quotes_changed,
            "line breaks made spaces": self.line_breaks_removed,
            "invalid characters replaced": self.characters_replaced,
        }
        return [
            *(f"{what}: {count}" for what, count in counts.items() if count),
            *(f"{code} is the code of {', '.join(who)}" for code, who in self.collisions.items()),
            *(f"{code} is left out: it is also a word in the text" for code in self.codes_omitted),
        ]


@dataclass(frozen=True, slots=True)
class Compression:
    document: Document
    report: Report

    def __str__(self) -> str:
        return str(self.document)

    def to_json(self) -> dict[str, Any]:
        return {"aaak": str(self), **self.document.to_json(), "report": asdict(self.report)}


def compress(
    text: str, header: Header | None = None, *, entities: EntityMap | None = None
) -> Compression:
    """Encode any text as a document of one zettel. `entities` maps names to their codes."""
    quote = normalised(text)
    words = Lexicon([text]).words_of(text)
    topics = _topics(words)
    codes, collisions, omitted = _entities(quote, words, entity_map(entities))
    report = Report(
        topics_cut=len(topics[_TOPICS_KEPT:]),
        pipes_replaced=text.count("|"),
        quotes_changed=text.count('"'),
        line_breaks_removed=len(text.strip().splitlines()[1:]),
        characters_replaced=quote.count("\ufffd") - text.count("\ufffd"),
        collisions=collisions,
        codes_omitted=omitted,
    )
    return Compression(Document(header or Header(), (_zettel(0, quote, codes, topics),)), report)


def annotate(
    text: str,
    words: list[Word],
    *,
    number: int,
    stars: int | None = None,
    topics: Sequence[str] = (),
) -> Zettel:
    """One zettel for a larger document.

    The given `topics` come first, and those of `words` fill what is left of the three places.
    """
    quote = normalised(text)
    leading = filter(None, (one_line(topic).replace("_", "-") for topic in topics))
    codes, _, _ = _entities(quote, words, {})
    return _zettel(number, quote, codes, list(dict.fromkeys([*leading, *_topics(words)])), stars)


def normalised(text: str) -> str:
    return one_line(text).replace('"', "'")


def _zettel(
    number: int, quote: str, codes: list[str], topics: list[str], stars: int | None = None
) -> Zettel:
    lowered = quote.lower()
    flags = _triggered(lowered, FLAG_TRIGGERS) or ("CORE",)
    return Zettel(
        number,
        tuple(codes) or (UNKNOWN,),
        tuple(topics[:_TOPICS_KEPT]) or ("note",),
        quote,
        _stars(flags) if stars is None else stars,
        _triggered(lowered, EMOTION_TRIGGERS) or ("determ",),
        flags,
    )


def _topics(words: list[Word]) -> list[str]:
    return list(dict.fromkeys(word.text.lower() for word in words if word.is_topic))


def _entities(
    quote: str, words: list[Word], mapped: EntityMap
) -> tuple[list[str], dict[str, list[str]], list[str]]:
    """The codes to list, the collisions among them, and the codes that must not be listed."""
    owners = {code: name for name, code in mapped.items()}
    present = {code: [name] for code, name in owners.items() if normalised(name) in quote}
    names: dict[str, dict[str, str]] = {}
    for word in words:
        if word.is_name and word.text not in mapped:
            names.setdefault(derived_code(word.text), {}).setdefault(word.text.lower(), word.text)

    sharing = {code: [owners[code]] if code in owners else [] for code in (*present, *names)}
    for code, spellings in names.items():
        sharing[code] += spellings.values()
    # The decoder expands only codes that the map knows, so only those can do harm.
    literal = set(ASCII_RUN.findall(quote)) if mapped else set()
    omitted = [code for code in sharing if code in literal and owners.get(code, code) != code]
    codes = [code for code in sharing if code in present or code not in owners]
    collisions = {code: who for code, who in sharing.items() if len(who) > 1}
    return [code for code in codes if code not in omitted], collisions, omitted


def _triggered(lowered: str, table: Sequence[tuple[str, Sequence[str]]]) -> tuple[str, ...]:
    matches = (
        code
        for code, triggers in table
        for trigger in triggers
        if trigger in lowered and (not trigger.isascii() or _starts_a_word(trigger, lowered))
    )
    return tuple(dict.fromkeys(matches))


def _starts_a_word(trigger: str, text: str) -> bool:
    starts = (match.start() for match in re.finditer(trigger, text))
    return any(start == 0 or not _LATIN_LETTER.match(text, start - 1) for start in starts)


def _stars(flags: tuple[str, ...]) -> int:
    if "DECISION" in flags or "PIVOT" in flags:
        return 4
    return 3 if "TECHNICAL" in flags else 2
