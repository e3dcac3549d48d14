"""Embedding models: behind the user's endpoint, or on this machine. They see only masked text."""

import os
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from registry.config import Settings, semantic_is_set_up
from registry.errors import AtomsError
from registry.masking.redaction import without_secrets

if TYPE_CHECKING:
    from registry.endpoint import Endpoint

Matrix: TypeAlias = NDArray[np.float32]

LOCAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_BATCH = 32
_TOO_MANY = (400, 413, 422)  # how servers refuse more texts than they take at once
_LOCAL_TURN = threading.Lock()  # a model is loaded once, and its tokenizer serves one thread


class EmbeddingError(AtomsError):
    """There is no embedding model, or it gave no usable answer."""


def model_name(settings: Settings) -> str:
    """What the model's vectors are kept under. A server that takes no name goes by its address."""
    if settings.embeddings_model or not settings.embeddings_url:
        return settings.embeddings_model or LOCAL_MODEL
    return without_secrets(settings.embeddings_url.partition("?")[0])


class Embedder:
    """Loads nothing and sends nothing until it is given a text."""

    def __init__(self, settings: Settings) -> None:
        if not semantic_is_set_up(settings):
            raise EmbeddingError(
                "semantic search has no model: set ATOMS_EMBEDDINGS_URL and "
                "ATOMS_EMBEDDINGS_MODEL, or install atom-registry with its `semantic` extra"
            )
        self.name = model_name(settings)
        self._server = _Server(settings) if settings.embeddings_url else None

    def embed(self, texts: Sequence[str]) -> Iterator[tuple[Sequence[str], Matrix]]:
        """Batches of the texts with their unit vectors, so that each can be kept as it comes."""
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            masked = [without_secrets(text) for text in batch]
            rows = self._server.embed(masked) if self._server else _locally(self.name, masked)
            yield batch, self._checked(rows)

    def _checked(self, rows: Any) -> Matrix:
        try:
            matrix = np.array(rows)
        except ValueError:
            raise EmbeddingError(f"{self.name} gave vectors of different sizes") from None
        numbers = matrix.dtype.kind in "fi" and matrix.ndim == 2 and matrix.size
        if not (numbers and (np.abs(matrix) < np.finfo(np.float32).max).all()):
            raise EmbeddingError(f"{self.name} gave vectors that are not lists of finite numbers")
        return unit_rows(matrix)


def unit_rows(matrix: NDArray[Any]) -> Matrix:
    """A row of zeros stays one."""
    lengths = np.linalg.norm(matrix.astype(np.float64), axis=1, keepdims=True)
    return np.asarray(matrix / np.where(lengths, lengths, 1), np.float32)


class _Server:
    def __init__(self, settings: Settings) -> None:
        self._endpoint = _endpoint(settings.embeddings_url, settings.embeddings_key)
        self._named = {"model": settings.embeddings_model} if settings.embeddings_model else {}
        self._most = _BATCH

    def embed(self, texts: list[str]) -> list[Any]:
        from registry.endpoint import EndpointError

        rows: list[Any] = []
        while batch := texts[len(rows) : len(rows) + self._most]:
            try:
                reply = self._endpoint.post({**self._named, "input": batch})
            except EndpointError as error:
                if error.status not in _TOO_MANY or len(batch) == 1:
                    raise
                self._most = len(batch) // 2
            else:
                rows += self._in_order(reply, len(batch))
        return rows

    def _in_order(self, reply: Any, count: int) -> list[Any]:
        address = self._endpoint.address
        try:
            items = reply["data"]
            # Servers that speak protobuf leave out an index of 0.
            placed = {item.get("index", at): item["embedding"] for at, item in enumerate(items)}
        except (AttributeError, KeyError, TypeError):
            raise EmbeddingError(f"{address} did not answer with a list of embeddings") from None
        if len(items) != count:
            raise EmbeddingError(f"{address} gave {len(items)} vectors for {count} texts")
        if placed.keys() != set(range(count)):
            raise EmbeddingError(f"{address} did not number its vectors from 0, each once")
        return [placed[at] for at in range(count)]


@cache
def _endpoint(url: str, key: str) -> "Endpoint":
    """One for all the registries of a process."""
    from registry.endpoint import Endpoint, api_url

    return Endpoint(api_url(url, "/embeddings"), key=key)


def _locally(name: str, texts: list[str]) -> Any:
    # The library prefers a folder of that name, and the working directory may be anybody's.
    if not Path(name).is_absolute() and os.path.lexists(name):
        raise EmbeddingError(f"{name} is also a path here; name a model's folder by its full path")
    try:
        with _LOCAL_TURN:
            return _loaded(name).encode(texts, show_progress_bar=False)
    except Exception as error:  # torch, the hub's client and the tokenizers share no base class
        cause = without_secrets(str(error)).strip().partition("\n")[0]
        raise EmbeddingError(f"cannot use the model {name}: {cause}") from error


@cache
def _loaded(name: str) -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(name, local_files_only=True)  # no network once it is here
    except (OSError, ValueError):
        return SentenceTransformer(name)
