"""One operation: the atoms, events and run that go into one commit."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from registry.errors import AtomsError, StoreError
from registry.files import random_id
from registry.handle import Registry
from registry.index.events import highest_seq
from registry.records import files
from registry.records.atom import Atom
from registry.records.event import Event, EventKind
from registry.records.ids import atom_id
from registry.records.run import Run, TurnRecord
from registry.records.times import timestamp
from registry.records.vocabulary import Actor
from registry.store.holdings import Holdings
from registry.store.memory_edits import commit_hand_edits
from registry.store.minting import OutOfIds
from registry.store.transaction import Transaction, transaction

_PUSH_PATIENCE = 5.0  # seconds: a push after a write is a convenience


class Operation:
    def __init__(self, registry: Registry, held: Transaction) -> None:
        self.transaction = held
        self.events: list[Event] = []
        self._registry = registry
        self._at = timestamp(datetime.now(UTC))

    def put(self, record: files.Record) -> None:
        self.transaction.put(files.path_of(record), files.encode(record))

    def mint(self, atom: Atom, run: Run) -> Atom:
        [number] = self.transaction.mint.take(1)
        minted = replace(atom, number=number, run=run.id)
        self.put(minted)
        return minted

    def run(
        self, engine: str, turns: Iterable[TurnRecord] = (), by: Actor | None = None, **more: Any
    ) -> Run:
        by = by or self._registry.actor
        run = Run(id=random_id(), engine=engine, by=by, at=self._at, turns=tuple(turns), **more)
        self.put(run)
        return run

    def event(
        self, kind: EventKind, atoms: Iterable[int] = (), by: Actor | None = None, **details: Any
    ) -> Event:
        highest = self.events[-1].seq if self.events else highest_seq(self._registry.index)
        event = Event(
            id=random_id(),
            seq=highest + 1,
            kind=kind,
            by=by or self._registry.actor,
            at=self._at,
            atoms=tuple(atoms),
            details={name: value for name, value in details.items() if value is not None},
        )
        self.events.append(event)
        self.put(event)
        return event

    def commit(self, verb: str, numbers: Iterable[int] = ()) -> str:
        """Commit all that was put. The message names IDs and never quotes the user."""
        return self.transaction.commit(f"{verb} {_ranges(sorted(set(numbers)))}".strip())


@contextmanager
def operation(registry: Registry, minting: int = 0) -> Iterator[Operation]:
    """Hold the lock. What is read from the index meanwhile stays true until the commit.

    `minting` is the most IDs that it will take: any that must be claimed are, before the lock.
    """
    folder = registry.folder
    registry.index.refresh()  # the slow part of catching up happens outside the lock
    while True:
        if not _holds(registry, minting):
            claim_ahead(registry, minting)
        with transaction(folder, registry.settings.lock_timeout) as held:
            if not _holds(registry, minting):  # another process spent them first
                continue
            start = held.base
            commit_hand_edits(held)
            yield Operation(registry, held)
        break
    with suppress(StoreError):  # the write stands; the next reader will catch up
        registry.index.refresh()
    if registry.settings.push and held.base != start and folder.remote():
        _push(registry)


def claim_ahead(registry: Registry, count: int, through: int = 0) -> None:
    if not registry.may_claim:
        raise OutOfIds("this clone has too few IDs left")
    from registry.sync.claiming import claim_ids
    from registry.sync.link import Link

    try:
        claim_ids(Link(registry), count, through)
    except AtomsError as error:
        raise OutOfIds(
            f"this clone has too few IDs left, and cannot claim more: {error}"
        ) from error


def _holds(registry: Registry, count: int) -> bool:
    holdings = Holdings.load(registry.folder)
    return holdings is None or holdings.remaining >= count


def _push(registry: Registry) -> None:
    from registry.sync.syncing import sync

    try:
        sync(registry, patience=min(registry.settings.remote_timeout, _PUSH_PATIENCE))
    except AtomsError as error:
        registry.folder.notify(f"committed here, but not pushed: {error}")


def _ranges(numbers: list[int]) -> str:
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{atom_id(numbers[0])}..{atom_id(numbers[-1])}"
    more = f" and {len(numbers) - 3} more" if len(numbers) > 3 else ""
    return ", ".join(map(atom_id, numbers[:3])) + more
