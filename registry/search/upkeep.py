"""Says how the indexes stand, and brings the vectors level. It imports numpy only for those."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from registry.config import semantic_is_set_up
from registry.errors import AtomsError
from registry.handle import Registry
from registry.index.atoms import Filter, count_matching
from registry.index.segments import count_segments_and_sessions
from registry.search.hits import Kind, Reach
from registry.search.memory import all_cards

_POLL = 0.5  # seconds
_AFTER_A_FAILURE = 30.0


@dataclass(frozen=True, slots=True)
class IndexStatus:
    commit: str
    atoms: int
    segments: int
    sessions: int
    model: str | None = None  # None where semantic search is not set up
    chunks: int = 0  # different ones
    pending: int = 0  # of those, how many have no vector yet

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class VectorUpdate:
    embedded: int = 0
    dropped: int = 0  # because their text is gone

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def index_status(registry: Registry) -> IndexStatus:
    """Loads no model and sends nothing."""
    commit = registry.folder.require_head()
    atoms = count_matching(registry.index, Filter())
    segments, sessions = count_segments_and_sessions(registry.index)
    if not semantic_is_set_up(registry.settings):
        return IndexStatus(commit, atoms, segments, sessions)
    from registry.search.chunks import chunks_in, digest
    from registry.search.vectors import Vectors

    vectors = Vectors(registry)
    chunks = {digest(chunk.text) for chunk in chunks_in(registry, _everything(registry))}
    pending = len(chunks - vectors.digests())
    return IndexStatus(commit, atoms, segments, sessions, vectors.model, len(chunks), pending)


def update_vectors(registry: Registry, *, afresh: bool = False) -> VectorUpdate:
    """Embed the chunks that have no vector, or all `afresh`. A failure loses none."""
    from registry.search.meaning import embed_missing

    registry.folder.require_head()
    return VectorUpdate(*embed_missing(registry, _everything(registry), afresh=afresh))


def watch(registry: Registry) -> Iterator[VectorUpdate]:
    """Catch up now and after every change, for ever. A failure is told, and tried again."""
    level_with = None
    while True:
        if (state := _state(registry)) == level_with:
            time.sleep(_POLL)
            continue
        try:
            registry.index.refresh()
            semantic = semantic_is_set_up(registry.settings)
            yield update_vectors(registry) if semantic else VectorUpdate()
            level_with = state
        except AtomsError as error:
            registry.folder.notify(f"{error}; trying again in {_AFTER_A_FAILURE:g} s")
            time.sleep(_AFTER_A_FAILURE)


def _everything(registry: Registry) -> Reach:
    return Reach((Kind.ATOM, Kind.MEMORY, Kind.HISTORY), all_cards(registry.path), everything=True)


def _state(registry: Registry) -> tuple[object, ...]:
    from registry.store.memory_pages import MEMORY, paths_under

    stamps = {}
    for path in paths_under(registry.path, MEMORY):
        with suppress(OSError):  # an editor may be replacing it
            status = (registry.path / path).stat()
            stamps[path] = (status.st_mtime_ns, status.st_size)
    return registry.folder.head(), stamps
