"""Words that a person cut out of a sentence, with whatever governed them there.

The engine cuts where a thought ends. A person may cut anywhere: between "never" and its verb, or
between two things that share a condition. Where the reach of either is in doubt, there is no text.
"""

from collections.abc import Sequence

from atomizer.restating.lead_ins import joined
from atomizer.restating.sentence import restate
from registry.records.turn import Span, Turn
from registry.records.vocabulary import AtomClass
from registry.text.chinese import has_han
from registry.text.negation import DO_NOT, is_ban, negations
from registry.text.patterns import pattern
from registry.text.word_lists import opens_with_verb

_LOOK_AROUND = 600  # characters

_SENTENCE_BREAK = pattern(r"(?<!\be\.g)(?<!\bi\.e)[.!?]\s+|;\s+|[。！？；]\s*|\n\s*\n")
_CLAUSE_BREAK = pattern(r"[,:，：\n]\s*|\b(?:and|but|so|then) |[-*+] |然后|但是?")
_JOINER = r"(?:\b(?:and(?: also| then)?|or|nor|but|then)\b|并且?|而且|或者?|以及|和|然后|但是?)"
_OPENING_JOINER = pattern(rf"[\s,，、]*(?:{_JOINER}\s*)?")
_CLOSING_JOINER = pattern(r"[\s,，、]*(?:\b(?:and|n?or|but)\s*)?$")
_ALTERNATIVE = pattern(r"\bn?or\b|或|、")
_COMMA = pattern("[,，]")
_TURN = pattern(r"\b(?:but|instead|so|also)\b|^[^,]*, and\b|但|而是|顺便|另外|[，,]然后")
_OWN_FORCE = pattern(
    r"(?:always|only|just|prefer|please|make sure|i|we|you|let'?s)\b"
    r"|(?:[\w`'-]+ ){1,4}(?:must|should|is|are)\b"
    r"|.{0,8}?(?:必须|务必|一律|始终|应该|尽量|优先|记得)|请(?!求)|要(?!求)|只|改用"
)
_CONDITION = r"(?:if|when(?:ever)?|while|before|after|once|unless|until|except)\b"
_SETS_THE_SCENE = pattern(rf"(?:{_CONDITION}|(?:in|on|for|during)\b)|如果|要是|除非|对于|在|每次")
_SCENE = pattern(
    rf"(?:{_SETS_THE_SCENE.pattern})[^,，]{{1,100}}[,，]\s*|[^:：,，]{{1,80}}(?::\s+|：)"
    r"|[^,，]{1,20}?(?:的时候|的话|(?<![目当提以同暂及随临超小])[前时](?![端缀面间区])|之后"
    r"|(?<![以今然最])[后里中下上](?=[，,]))[，,]?\s*"
)
_PROVISO = pattern(rf"\b(?:{_CONDITION}|without\b|only (?:if|when)\b)|除非|除了")
_ENDS_IN_A_VERB = pattern(rf"(?:(?:never|always|{DO_NOT}) )?[a-z-]+")
_SHARES_AN_OBJECT = pattern(rf" (?:n?or|and) [a-z-]+ (?!{_CONDITION})\S")
_WANTS_MORE = pattern(r"(?:\b(?:always|must|should|to)|必须|务必|一律|应该|要)\s*$")


def restate_cut(turn: Turn, span: Span, cuts: Sequence[Span], kind: AtomClass) -> str | None:
    """One of the `cuts` of a turn as a sentence that stands alone, or None."""
    text = turn.text
    span = _without_joiners(text, span)
    sentence = _sentence_around(text, span)
    own = sorted(_without_joiners(text, cut) for cut in cuts if cut.overlaps(sentence))
    scene = _SCENE.match(text, sentence.start, span.start)
    body = scene.end() if scene else sentence.start
    first = next(cut for cut in own if cut.end > body)
    breaks = _CLAUSE_BREAK.finditer(text, body, first.start)
    opening = Span(max((each.end() for each in breaks), default=body), max(body, first.start))
    if span == first:  # what runs straight into it is part of its clause
        span = Span(min(opening.start, span.start), span.end)
    elif not scene and _SETS_THE_SCENE.match(text, body):
        return None  # and nothing shows where that ends

    said = restate(turn, span, kind)
    if said is None:
        return None
    words, before, after = span.of(text), text[body : span.start], text[span.end : sentence.end]
    if (
        _ENDS_IN_A_VERB.fullmatch(words)
        and opens_with_verb(words.split()[-1])
        and _SHARES_AN_OBJECT.match(after)
    ):
        return None  # "never force-push or rebase on main"
    was_lent_a_ban = negations(said) > negations(words)
    if not (was_lent_a_ban or _is_free_of(before, words, after)):
        return None
    if span.start > opening.end and _WANTS_MORE.search(stem := opening.of(text)):
        is_bare = not (was_lent_a_ban or _has_own_force(words))
        said = joined(stem.strip(), said) if is_bare else said
    if scene and not said.casefold().startswith(scene[0].strip().casefold()):
        said = joined(scene[0].strip(), said)
    said = _with_proviso(said, text, Span(span.end, sentence.end), own)
    return said and said[0].upper() + said[1:] if scene else said


def _without_joiners(text: str, span: Span) -> Span:
    opening, closing = _OPENING_JOINER.match(text, *span), _CLOSING_JOINER.search(text, *span)
    inner = Span(opening.end() if opening else span.start, closing.start() if closing else span.end)
    return inner if inner.start < inner.end else span


def _sentence_around(text: str, span: Span) -> Span:
    floor, ceiling = max(0, span.start - _LOOK_AROUND), min(len(text), span.end + _LOOK_AROUND)
    starts = (each.end() for each in _SENTENCE_BREAK.finditer(text, floor, span.start))
    end = _SENTENCE_BREAK.search(text, span.end - 1, ceiling)
    return Span(max(starts, default=floor), max(span.end, end.start()) if end else ceiling)


def _has_own_force(words: str) -> bool:
    return is_ban(words) or _OWN_FORCE.match(words) is not None


def _is_free_of(before: str, words: str, after: str) -> bool:
    """Whether no negation earlier in the sentence can reach the words."""
    before = _TURN.split(before)[-1]
    if not negations(before):
        return True
    if _has_own_force(words):
        return is_ban(words) or _CLAUSE_BREAK.search(before[-6:]) is not None
    # "Don't mock it, use a fake" is a ban and its remedy. A longer series may all be banned.
    banned, *rest = _COMMA.split(before)
    is_remedy = [part.strip() for part in rest] == [""] and not after.strip(" .!。！")
    is_order = has_han(words) or opens_with_verb(words)
    return is_remedy and is_order and not _ALTERNATIVE.search(banned + words)


def _with_proviso(said: str, text: str, rest: Span, cuts: list[Span]) -> str | None:
    """With the "unless…" that ends its sentence, if that is meant for it too."""
    proviso = _PROVISO.search(text, *rest)
    if not proviso:
        return said
    later = [cut for cut in cuts if rest.start <= cut.start <= proviso.start()]
    if any(_has_own_force(cut.of(text)) or cut.start == proviso.start() for cut in later):
        return said
    is_quoted = bool(later) and later[-1].end > proviso.start()
    if is_quoted and not _ALTERNATIVE.search(text, rest.start, later[-1].start):
        return None
    tail = text[proviso.start() : rest.end].rstrip(" .!。！")
    return f"{said[:-1]}{'，' if has_han(tail[0]) else ' '}{tail}{said[-1]}"
