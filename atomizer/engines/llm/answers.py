"""What a model said of one piece, held against the words that it was shown."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from atomizer.engines.llm.pieces import Piece
from atomizer.restating import held_to_its_label, restate, tags_of
from atomizer.restating.force import ruling_on
from atomizer.turns.quotes import QuoteFinder
from registry.masking.redaction import without_secrets
from registry.records.plan import Draft
from registry.records.turn import Span, Turn
from registry.records.vocabulary import AtomClass, Scope, scope_for
from registry.text.negation import negations
from registry.text.options import options_of
from registry.text.showing import flat

Claim = dict[str, Any]  # an atom as the model gave it, which fits CLAIM

CLAIM = {
    "type": "object",
    "properties": {
        "quote": {"type": "string"},
        "class": {"type": "string", "enum": [kind.value for kind in AtomClass]},
        "scope": {"type": "string", "enum": [scope.value for scope in Scope]},
        "text": {"type": ["string", "null"]},
        "options": {"type": ["array", "null"], "items": {"type": "string"}},
        "confidence": {"type": ["number", "null"]},
    },
    "required": ["quote", "class"],
}

# A dot after a space, a slash or a dot is a path, as in `git add .` and `./...`.
_CLOSING = re.compile(r"(?:[,;!?，。；！？]{1,3}|(?<![ /.])\.)$")
_ROOM_TO_RESTATE = 300  # characters that a lead-in or an antecedent may add


class Answer(NamedTuple):
    claims: list[Claim]  # each of them verbatim
    misquotes: list[str]
    retried: bool = False

    @property
    def final(self) -> bool:
        return self.retried or not self.misquotes


def checked(piece: Piece, claims: list[Claim], first: Answer | None = None) -> Answer:
    """The answer that some claims make. With a `first` one, they are the retry of its misquotes."""
    earlier = first.claims if first else []
    misquotes = [
        without_secrets(claim["quote"]) for claim in claims if not _is_verbatim(piece, claim)
    ]
    repeats = {_bare(claim) for claim in earlier}
    new = [claim for claim in claims if _is_verbatim(piece, claim) and _bare(claim) not in repeats]
    if first is None:
        return Answer(new, misquotes)
    unrepaired = first.misquotes[len(new) :]
    return Answer([*earlier, *new], misquotes or unrepaired, retried=True)


def drafts_of(piece: Piece, answer: Answer) -> Iterator[Draft]:
    """Where two quotes overlap, the first stands."""
    finder = QuoteFinder(piece.turn.text, piece.spans)
    taken: list[Span] = []
    for claim in answer.claims:
        span = finder.locate(_bare(claim))
        if span and not any(map(span.overlaps, taken)):
            taken.append(span)
            yield held_to_its_label(piece.turn, _draft(piece.turn, span, claim))


def _bare(claim: Claim) -> str:
    return _CLOSING.sub("", claim["quote"].strip()).rstrip()


def _is_verbatim(piece: Piece, claim: Claim) -> bool:
    quote = _bare(claim)
    has_words = any(map(str.isalnum, quote))
    return has_words and QuoteFinder(piece.turn.text, piece.spans).locate(quote) is not None


def _draft(turn: Turn, span: Span, claim: Claim) -> Draft:
    raw, kind = span.of(turn.text), AtomClass(claim["class"])
    scope = turn.scope if turn.scope is Scope.STANDING else Scope(claim.get("scope", turn.scope))
    options = tuple(filter(None, map(_one_line, claim.get("options") or ())))
    confidence = claim.get("confidence")
    return Draft(
        span=span,
        kind=kind,
        text=_faithful(turn, span, kind, _one_line(claim.get("text") or "")),
        scope=scope_for(kind, scope),
        tags=tags_of(raw),
        options=(options or options_of(raw)) if kind is AtomClass.BRANCH_VECTOR else (),
        confidence=round(confidence, 2)
        if confidence is not None and 0 <= confidence <= 1
        else None,
    )


def _faithful(turn: Turn, span: Span, kind: AtomClass, text: str) -> str | None:
    """The model's restatement, unless it rambles, or turns a ban into an order or the reverse."""
    if not text:
        return None
    raw, by_rule = span.of(turn.text), restate(turn, span, kind)
    if bool(negations(text)) != bool(negations(by_rule or raw)):
        # Words with no negation of their own may take one from a context that the rules misread.
        return by_rule if negations(raw) or ruling_on(turn, span) else None
    return text if len(text) <= len(raw) + _ROOM_TO_RESTATE else by_rule


def _one_line(text: str) -> str:
    return without_secrets(flat(text))
