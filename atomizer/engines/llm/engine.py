"""Turns in, readings out, by way of the user's model."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from atomizer.engines.llm.answers import drafts_of
from atomizer.engines.llm.asking import INSTRUCTIONS, SCHEMA, Asker
from atomizer.engines.llm.pieces import Piece, batches_of, pieces_of
from atomizer.llm.concurrency import concurrently
from atomizer.llm.model import find_model, prompt_for
from atomizer.llm.tokens import estimated_tokens
from atomizer.restating.leftovers import leftovers
from registry.config import Settings
from registry.progress import Progress, silent
from registry.records.plan import Reading
from registry.records.turn import Turn

_SHOWN_OF_A_MISQUOTE = 100


class Traffic(NamedTuple):
    """What went to the model, or if not `sent`, what would go before any retry."""

    destination: str
    sent: bool
    turns: int
    requests: int
    characters: int
    kept: int  # turns that kept replies answered
    left: int  # turns that are still unread
    failure: str | None  # why they are


class Forecast(NamedTuple):
    requests: int
    tokens: int


class LlmEngine:
    """Without `send`, it reads only what the kept `replies` answer, and counts the rest."""

    name = "llm"

    def __init__(
        self,
        settings: Settings,
        replies: Callable[[], Path],
        *,
        warn: Callable[[str], None],
        progress: Progress = silent,
        send: bool = True,
    ) -> None:
        self.model = find_model(settings)
        self._asker = Asker(self.model, replies)
        self._size = settings.llm_batch
        self._warn = warn
        self._progress = progress
        self._send = send
        self._asked = self._kept = self._left = 0

    @property
    def traffic(self) -> Traffic:
        asker = self._asker
        return Traffic(
            destination=self.model.destination,
            sent=self._send,
            turns=self._asked,
            requests=asker.requests,
            characters=asker.characters,
            kept=self._kept,
            left=self._left,
            failure=asker.failure if self._left else None,
        )

    def forecast(self, turns: Sequence[Turn]) -> Forecast:
        """What reading these would send, before any retry."""
        pieces = {piece.shown: piece for turn in turns for piece in pieces_of(turn, self._size)}
        unanswered = [piece for piece in pieces.values() if not self._asker.answer_to(piece)]
        requests = map(self._asker.request_for, batches_of(unanswered, self._size))
        prompts = ["".join(prompt_for(INSTRUCTIONS, request, SCHEMA)) for request in requests]
        return Forecast(len(prompts), sum(map(estimated_tokens, prompts)))

    def read(self, turns: Sequence[Turn]) -> Iterator[Reading]:
        by_turn = [pieces_of(turn, self._size) for turn in turns]
        unanswered: dict[str, Piece] = {}  # by what the model is shown, so that it is shown once
        for pieces in filter(None, by_turn):
            missing = {piece.shown: piece for piece in pieces if not self._asker.answer_to(piece)}
            unanswered |= missing
            self._asked += bool(missing)
            self._kept += not missing
        try:
            self._ask(batches_of(list(unanswered.values()), self._size))
        except KeyboardInterrupt:
            self._asker.stopped = True
            yield from self._readings(turns, by_turn)
            raise
        yield from self._readings(turns, by_turn)

    def _ask(self, batches: Sequence[Sequence[Piece]]) -> None:
        if not self._send:
            for batch in batches:
                self._asker.count(batch)
            return
        concurrently(self._asker.settle, batches, self.model.concurrency, self._progress)
        if batches and self._asker.cache.trouble:
            self._warn(self._asker.cache.trouble)

    def _readings(self, turns: Sequence[Turn], by_turn: list[list[Piece]]) -> Iterator[Reading]:
        for turn, pieces in zip(turns, by_turn, strict=True):
            answers = [(one, answer) for one in pieces if (answer := self._asker.answer_to(one))]
            if len(answers) < len(pieces):
                self._left += 1
                continue
            misquotes = (quote for _, answer in answers for quote in answer.misquotes)
            for quote in dict.fromkeys(misquotes):
                shown = quote[:_SHOWN_OF_A_MISQUOTE]
                self._warn(f"{turn.place}: not stored, as the quote is not verbatim: {shown!r}")
            drafts = (draft for piece, answer in answers for draft in drafts_of(piece, answer))
            atoms = tuple(sorted(drafts, key=lambda draft: draft.span))
            yield Reading(turn, atoms, leftovers(turn, [atom.span for atom in atoms]))
