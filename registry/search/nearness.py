"""Puts every model's similarities on one scale: 0 for unrelated texts, and 1 for the same.

Unrelated texts have a cosine near 0 in one model and near 0.8 in another, and a vague text is
near everything. So each text is measured against a few that are about nothing in particular.
"""

import numpy as np

from registry.search.embedding import Embedder, Matrix
from registry.search.vectors import Vectors

YARDSTICKS = (
    "Okay, I see.",
    "What about the other one?",
    "It was mentioned some time ago.",
    "There are several of them, more or less.",
    "好的，知道了。",
    "那另外一个是什么？",
    "这件事以前提到过。",
    "大概有那么几个。",
)


def yardsticks(model: Embedder, vectors: Vectors) -> Matrix:
    """Their vectors, which are stored like any others."""
    stored = vectors.read(YARDSTICKS)
    for batch, matrix in model.embed([text for text in YARDSTICKS if text not in stored]):
        vectors.write(batch, matrix)
        stored.update(zip(batch, matrix, strict=True))
    return np.array([stored[text] for text in YARDSTICKS])


def nearness(asked: Matrix, texts: Matrix, sticks: Matrix) -> list[float]:
    """How far each text's cosine with the query is, on the way from what chance gives to 1."""
    # The lower quartile, since some of the sticks will be like a text in language or in form.
    own, each = (np.quantile(rows @ sticks.T, 0.25, axis=-1) for rows in (asked, texts))
    chance = np.clip((own + each) / 2, 0, 0.999)
    return list(np.clip((texts @ asked - chance) / (1 - chance), 0, 1).tolist())
