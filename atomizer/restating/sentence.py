"""From an atom's verbatim words to one minimal sentence."""

import re
from dataclasses import replace

from atomizer.readers.labels import ASKS
from atomizer.restating import chinese, english
from atomizer.restating.force import ruling_on
from atomizer.restating.lead_ins import joined, lead_of, row_subject
from atomizer.restating.sharing import shared_opening
from registry.records.plan import Draft
from registry.records.turn import Span, Turn
from registry.records.vocabulary import AtomClass
from registry.text.chinese import HAN, has_han
from registry.text.markup import SHIELD, Shielded, plain
from registry.text.negation import is_ban, negations
from registry.text.word_lists import opens_with_verb

_STOPS = " ,;:!?，。；：！？、…~～"
# A dot after a space or a slash is a path, as in `git add .` and `./...`.
_CLOSING = re.compile(rf"(?:[{_STOPS}\U0001f300-\U0001faff\ufe0f]|(?<![ /.])\.+)+$")
_HAN_WORD = re.compile(f"[{HAN}]{{1,2}}")
_LATIN_WORD = re.compile("[A-Za-z]+")
_CONTENT = re.compile(rf"[^\W\d_]|{SHIELD}")


def restate(turn: Turn, span: Span, kind: AtomClass) -> str | None:
    """The words as a sentence that stands alone, or None if they cannot be made to."""
    if turn.owns_quotes:
        turn = replace(turn, text=turn.unquoted)
    ruling = ruling_on(turn, span)
    if ruling and ruling.stem is None:
        return None
    if ruling and ruling.stem:
        span = Span(max(span.start, ruling.span.start), span.end)
    shielded = Shielded.of(span.of(turn.text))
    whole = plain(shielded.words)
    said = _unclosed(whole).lstrip(" ,;，；、。")
    if not _CONTENT.search(said):
        return None
    in_chinese = _is_chinese(said)
    language = chinese if in_chinese else english

    governed = bool(ruling and ruling.stem)
    stem, said = ("", said) if governed else shared_opening(turn, span, said, kind)
    words, ordered = language.trim(said, kind)
    words = _unclosed(words)
    if negations(words) != negations(said) or not _CONTENT.search(words):
        words, ordered = said, False
    stem = stem or lead_of(turn, span, words).stem or ""
    if not stem and language.depends_on_context(words):
        return None

    ending = whole[-3:] + turn.text[span.end : span.end + 2].lstrip()[:1]
    marked = ("?" in ending or "？" in ending) and not opens_with_verb(words)
    asks = chinese.is_question(words, kind) if in_chinese else english.is_question(words)
    question = (marked or (asks and not stem)) and not ordered

    sentence = shielded.restore(words)
    if stem:
        sentence = joined(stem, sentence)
    if subject := row_subject(turn):
        sentence = subject + ("：" if in_chinese else ": ") + sentence
    if in_chinese or has_han(stem):
        return sentence + ("？" if question else "。")
    if sentence.endswith((".", '."', '?"', '!"')):
        return english.capitalised(sentence)
    return english.capitalised(sentence) + ("?" if question else ".")


def held_to_its_label(turn: Turn, draft: Draft) -> Draft:
    """Somebody else's reading of a note, less any wording that drops the force of a label."""
    ruling = ruling_on(turn, draft.span)
    if ruling is None or ruling.stem == "":
        return draft
    text = draft.text
    if text and not (ruling.stem and _has_force(text, ruling.stem)):
        text = restate(turn, draft.span, AtomClass.CONSTRAINT)
    return replace(draft, text=text, kind=AtomClass.CONSTRAINT, options=())


def _has_force(text: str, stem: str) -> bool:
    return bool(ASKS.search(text)) if ASKS.search(stem) else is_ban(text)


def _unclosed(words: str) -> str:
    if words[-1:].isalnum():
        return words
    closing = _CLOSING.search(words, max(len(words) - 24, 0))
    return words[: closing.start()] if closing else words


def _is_chinese(words: str) -> bool:
    """Chinese is full of English names, so a little of it outweighs several of them."""
    if not has_han(words):
        return False
    english_order = opens_with_verb(words) and not has_han(words[-1])
    return len(_HAN_WORD.findall(words)) * (1 if english_order else 3) >= len(
        _LATIN_WORD.findall(words)
    )
