"""Turns in, readings out: the model's findings, restated and set in their turn."""

import math
import re
from collections.abc import Iterator, Sequence

from atomizer.engines.offline.arrays import log_odds, softmax
from atomizer.engines.offline.brackets import balanced
from atomizer.engines.offline.choosing import Choice
from atomizer.engines.offline.classifying import Label, bound_lasts, classify, corrected
from atomizer.engines.offline.inference import Passage, find_atoms
from atomizer.engines.offline.network import Network, shipped_network
from atomizer.engines.offline.outlined import Finding, as_outlined
from atomizer.engines.offline.scoping import scoped
from atomizer.engines.offline.tokens import MARK, passages, tokenize
from atomizer.restating import context_class, restate, tags_of
from atomizer.restating.clauses import chinese_lines
from atomizer.restating.filler import drop_reason
from atomizer.restating.leftovers import leftovers
from registry.records.plan import Draft, Reading
from registry.records.turn import Span, Turn
from registry.records.vocabulary import OFFLINE, AtomClass, Scope, scope_for
from registry.text.list_markers import CHECKBOX
from registry.text.options import options_of
from registry.text.patterns import in_both_scripts

CHARACTERS_AT_ONCE = 200_000

_FILLER, _LONGEST_FILLER = ("go-ahead", "acknowledgement", "connective"), 24
_CHECKBOX = re.compile(rf"\s*+[-*+]\s++{CHECKBOX}")
_TO_DO = re.compile(
    in_both_scripts(r"\b(?:to-? ?dos?|next steps|backlog|action items)\b|待办|下一步"), re.I
)


class OfflineEngine:
    name = OFFLINE

    def __init__(self, network: Network | None = None) -> None:
        self._network = network

    def read(self, turns: Sequence[Turn]) -> Iterator[Reading]:
        for group in _groups(turns):
            yield from _read(self._network or shipped_network(), group)


def class_of(sentence: str, scope: Scope) -> AtomClass:
    """For words that somebody says are one atom, whether or not the network would find it."""
    network, in_note = shipped_network(), scope is Scope.STANDING
    tokens = next(iter(passages(tokenize(sentence.rstrip(".。"), 0))), None)
    if not tokens:
        return AtomClass.DIRECTIVE
    states = network.encode([network.lexicon.rows(tokens, in_note)])
    [chances] = softmax(network.label_scores([states[:, : len(tokens), 0]]))
    label, _ = classify(chances.tolist())
    return corrected(label.kind, sentence, is_to_do=False, in_note=in_note)


def _groups(turns: Sequence[Turn]) -> Iterator[Sequence[Turn]]:
    first = size = 0
    for end, turn in enumerate(turns, start=1):
        size += len(turn.text)
        if size >= CHARACTERS_AT_ONCE or end == len(turns):
            yield turns[first:end]
            first, size = end, 0


def _read(network: Network, turns: Sequence[Turn]) -> Iterator[Reading]:
    by_turn = [list(_passages(turn)) for turn in turns]
    found = iter(find_atoms(network, [passage for some in by_turn for passage in some]))
    for turn, some in zip(turns, by_turn, strict=True):
        chosen = [
            (Span(tokens[choice.first].start, tokens[choice.last].end), choice)
            for tokens, _ in some
            for choice in next(found)
        ]
        spans = balanced(turn, [span for span, _ in chosen])
        findings = [
            Finding(span, choice.label, _confidence(network, choice))
            for span, (_, choice) in zip(spans, chosen, strict=True)
            if not _is_filler(span.of(turn.text))
        ]
        atoms = tuple(_draft(turn, *finding) for finding in as_outlined(turn, findings))
        yield scoped(Reading(turn, atoms, leftovers(turn, [atom.span for atom in atoms])))


def _is_to_do(turn: Turn) -> bool:
    return bool(_CHECKBOX.match(turn.text) or _TO_DO.search(f"{turn.heading} {turn.lead_in}"))


def _passages(turn: Turn) -> Iterator[Passage]:
    # A to-do list is worded like a chat: its imperatives are jobs, not rules.
    in_note = turn.scope is Scope.STANDING and not _is_to_do(turn)
    text, spans = turn.unquoted, turn.own_spans()
    if turn.place.lines and not text.isascii():
        spans = [line for span in spans for line in chinese_lines(text, span)]
    for span in spans:
        for tokens in passages(tokenize(span.of(text), span.start)):
            if any(token.tag != MARK for token in tokens):
                yield Passage(tokens, in_note)


def _draft(turn: Turn, span: Span, label: Label, confidence: float | None) -> Draft:
    raw, asked = span.of(turn.text), turn.text.startswith(("?", "？"), span.end)
    kind = context_class(turn, span) or corrected(
        label.kind, raw, is_to_do=_is_to_do(turn), in_note=turn.scope is Scope.STANDING, asked=asked
    )
    lasts = kind is AtomClass.CONSTRAINT and bound_lasts(raw, label.scope)
    return Draft(
        span=span,
        kind=kind,
        text=restate(turn, span, kind),
        scope=scope_for(kind, Scope.STANDING if lasts else turn.scope),
        tags=tags_of(raw),
        options=options_of(raw) if kind is AtomClass.BRANCH_VECTOR else (),
        confidence=confidence,
    )


def _is_filler(raw: str) -> bool:
    return len(raw) <= _LONGEST_FILLER and drop_reason(raw) in _FILLER


def _confidence(network: Network, choice: Choice) -> float:
    slope, intercept = network.calibration
    return round(1 / (1 + math.exp(-slope * log_odds(choice.chance) - intercept)), 2)
