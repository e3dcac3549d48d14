"""Ranks by meaning, and fuses that with the ranking by keywords."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from registry.errors import AtomsError
from registry.handle import Registry
from registry.index.segments import read_segment
from registry.masking.redaction import without_secrets
from registry.search.chunks import LONGEST, chunks_in, digest
from registry.search.embedding import Embedder
from registry.search.excerpts import best_window
from registry.search.hits import Found, Key, Kind, Reach
from registry.search.nearness import YARDSTICKS, nearness, yardsticks
from registry.search.scoring import Weights
from registry.search.vectors import Vectors
from registry.search.worth import Worth
from registry.text.dates import day_terms

T = TypeVar("T")

BACKLOG = 1000  # how many chunks a search embeds by itself

_AT_ONCE = 4000  # vectors in memory
_NEVER_SURE = 0.95  # so that the very words can always beat the like of them


def fused(
    registry: Registry, reach: Reach, query: str, by_keywords: list[Found], weights: Weights
) -> list[Found] | None:
    """Both rankings in one. Where there is no model to be had, say so and give None.

    Words and meaning are two chances to be the answer, and a score is that of at least one.
    It depends on no other hit, so the best of bad hits still scores low.
    """
    worth = Worth(query)
    try:
        together = _by_meaning(registry, reach, query, worth)
    except AtomsError as error:
        registry.folder.notify(f"{error}; searching by keywords only")
        return None
    for worded in by_keywords:
        worded = worded._replace(score=_for_its_words(registry, reach, worth, worded, weights))
        meant = together.get(worded.key, worded._replace(score=0))
        surer = max(worded, meant, key=lambda each: each.score)  # it gives the excerpt
        together[worded.key] = surer._replace(score=1 - (1 - worded.score) * (1 - meant.score))
    return sorted(together.values(), key=lambda each: -each.score)


def embed_missing(registry: Registry, reach: Reach, *, afresh: bool) -> tuple[int, int]:
    """Level the vectors with these texts, and count those embedded and those dropped."""
    model, vectors = Embedder(registry.settings), Vectors(registry)
    current = {digest(chunk.text) for chunk in chunks_in(registry, reach)}
    dropped = vectors.keep_only(current | set(map(digest, YARDSTICKS)))
    due = len(current if afresh else current - vectors.digests())
    embedded = 0
    for chunks in _batches(chunks_in(registry, reach)):
        texts = dict.fromkeys(chunk.text for chunk in chunks)
        stored = {} if afresh else vectors.read(texts)
        for batch, matrix in model.embed([text for text in texts if text not in stored]):
            if afresh:  # not before the model has shown that it answers
                vectors.clear()
                afresh = False
            vectors.write(batch, matrix)
            embedded += len(batch)
            registry.progress("Embedding", embedded, max(due, embedded))
    if current:
        yardsticks(model, vectors)
    return embedded, dropped


def _for_its_words(
    registry: Registry, reach: Reach, worth: Worth, found: Found, weights: Weights
) -> float:
    if not found.segment:
        return worth.of_holding(found.score)
    if found.key.kind == Kind.SESSION:  # some chunk of a long text is near anything
        return 1 - (1 - found.score) ** 2  # so its words count twice
    if not reach.is_mixed:
        return worth.of_holding(max(found.score, best_window(found.text, weights).weight))
    segment = registry.index.using(partial(read_segment, name=found.segment))
    of_its_day = sum(weights.get(term, 0) for term in day_terms(segment.day))
    return max(
        worth.of_saying(each.speaker, each.text)
        * worth.of_holding(of_its_day + best_window(each.text, weights).weight)
        for each in segment.messages
    )


def _by_meaning(registry: Registry, reach: Reach, query: str, worth: Worth) -> dict[Key, Found]:
    """Each thing that can be found, scored by the nearest of its chunks."""
    model, vectors = Embedder(registry.settings), Vectors(registry)
    if not query.strip() or not registry.folder.head():
        return {}
    # Masked before it is cut, as half of a secret may not be known for one.
    [(_, asked)] = model.embed([without_secrets(query).strip()[:LONGEST]])
    vectors.check_size(asked, vectors.size())
    sticks = yardsticks(model, vectors)
    nearest: dict[Key, Found] = {}
    allowance, left_out = BACKLOG, 0
    for chunks in _batches(chunks_in(registry, reach)):
        texts = dict.fromkeys(chunk.text for chunk in chunks)
        stored = vectors.read(texts)
        missing = [text for text in texts if text not in stored]
        now, later = missing[:allowance], missing[allowance:]
        allowance, left_out = allowance - len(now), left_out + len(later)
        for batch, matrix in model.embed(now):
            vectors.check_size(matrix, asked.shape[1])
            vectors.write(batch, matrix)
            stored.update(zip(batch, matrix, strict=True))
            registry.progress("Embedding", len(stored), len(texts) - len(later))
        chunks = [chunk for chunk in chunks if chunk.text in stored]
        rows = np.reshape([stored[chunk.text] for chunk in chunks], (-1, asked.shape[1]))
        for chunk, score in zip(chunks, nearness(asked[0], rows, sticks), strict=True):
            score *= _NEVER_SURE
            if score and chunk.speaker and reach.is_mixed:
                score *= worth.of_saying(chunk.speaker, chunk.text)
            if score > (nearest[chunk.key].score if chunk.key in nearest else 0):
                text = chunk.shown or chunk.text
                nearest[chunk.key] = Found(chunk.key, score, text, chunk.segment)
    if left_out:
        registry.folder.notify(
            f"chunks without a vector yet, found by keywords only: {left_out:,}; "
            "`atoms index --semantic` embeds them"
        )
    return nearest


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, _AT_ONCE)):
        yield batch
