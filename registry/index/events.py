"""Reading events from the index."""

import json
from collections.abc import Iterable

from registry.index.database import AMONG, Index, among
from registry.index.fold import in_effect
from registry.records.event import ABSURD_SEQ, Event, EventKind
from registry.records.ids import atom_number

# The events that somebody chose to make, as against those that a run or a model made unasked.
DECISIONS = (
    "FROM event_atoms JOIN events ON event = id "
    "WHERE json_extract(record, '$.run') IS NULL AND json_extract(record, '$.by') != 'engine'"
)


def events_of_kind(index: Index, *kinds: str) -> list[Event]:
    """In the order of replay, less those that were undone."""
    sql = f"SELECT record FROM events WHERE kind {AMONG}"
    records = index.column(sql, among({*kinds, EventKind.UNDO}))
    events = in_effect(Event.from_json(json.loads(record)) for record in records)
    return [event for event in events if event.kind in kinds]


def undone_atoms(index: Index) -> set[int]:
    events = events_of_kind(index, EventKind.UNDO)
    return {atom_number(name) for event in events for name in event.details["minted"]}


def events_naming(index: Index, number: int) -> list[Event]:
    """Also those that were undone."""
    sql = "SELECT record FROM event_atoms JOIN events ON event = id WHERE number = ?"
    return [Event.from_json(json.loads(record)) for record in index.column(sql, number)]


def event_orders(index: Index) -> list[tuple[int, str]]:
    return index.rows("SELECT seq, id FROM events")


def count_events(index: Index) -> int:
    return int(index.column("SELECT count(*) FROM events")[0])


def highest_seq(index: Index) -> int:
    sql = "SELECT coalesce(max(seq), 0) FROM events WHERE seq < ?"
    return int(index.column(sql, ABSURD_SEQ)[0])


def acted_on(index: Index, numbers: Iterable[int]) -> list[int]:
    return index.column(f"SELECT number {DECISIONS} AND number {AMONG}", among(numbers))


def grouped_as_learned(index: Index, numbers: Iterable[int]) -> list[int]:
    return index.column(
        f"SELECT number FROM event_atoms JOIN events ON event = id WHERE number {AMONG} "
        "AND kind = ?",
        among(numbers),
        EventKind.LEARN,
    )


def merged_names(index: Index) -> dict[str, str]:
    """Each name that was merged away, and the name that stands for it now."""
    return names_after(events_of_kind(index, EventKind.MERGE_PROJECTS))


def names_after(merges: Iterable[Event]) -> dict[str, str]:
    standing: dict[str, str] = {}
    for event in merges:
        gone, kept = event.details["project"], event.details["into"]
        if standing.get(kept) == gone:  # merging back the other way swaps the names
            del standing[kept]
        kept = standing.get(kept, kept)
        standing = {old: kept if new == gone else new for old, new in standing.items()}
        standing[gone] = kept
    return standing
