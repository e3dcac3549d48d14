"""The main job: files to turns, turns to an engine, and its plans into the registry."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from atomizer.engines import Engine
from atomizer.engines.read_ahead import LazyOfflineEngine, ReadAhead
from atomizer.pastes import with_foreign
from atomizer.turns.inputs import Inputs, Tally
from atomizer.turns.maker import TurnMaker
from atomizer.turns.misread import Misreadings
from atomizer.turns.warnings import UNKNOWN_PROJECT
from registry.capture.append import append_plan
from registry.capture.known import stored_keys
from registry.capture.outcome import Outcome
from registry.handle import Registry
from registry.records.plan import Plan, Reading
from registry.records.turn import Turn
from registry.records.vocabulary import OFFLINE

# A run ends at whichever comes first. That bounds memory, and what an interruption can waste.
RUN_TURNS = 2_500
RUN_CHARACTERS = 5_000_000
RUN_BYTES_READ = 200_000_000

Paths = Iterable[str | os.PathLike[str]]


@dataclass
class Extraction(Outcome):
    files: Tally = field(default_factory=Tally)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "automated": self.files.automated,
            "warnings": self.files.warnings,
            "files": self.files.to_json(),
        }


def extract(
    registry: Registry,
    paths: Paths,
    *,
    project: str | None = None,
    since: date | None = None,
    again: bool = False,
    dry_run: bool = False,
) -> Extraction:
    """Append the atoms in some files, folders or `-`, as the offline engine reads them."""
    backlog = Backlog(registry, paths, project=project, since=since, again=again)
    return backlog.extract(LazyOfflineEngine(), dry_run=dry_run)


def make_plan(registry: Registry, paths: Paths, *, project: str | None = None) -> Plan:
    """The offline engine's plan for the turns that the registry has not read. Writes nothing."""
    return Backlog(registry, paths, project=project).plan(LazyOfflineEngine())


class Batch(NamedTuple):
    """A run's worth of turns."""

    turns: list[Turn]
    checkpoint: Callable[[], None]  # to call once they are stored
    is_last: bool


class Backlog:
    """The turns of some files that are still to be read: the new ones, or with `again` all."""

    def __init__(
        self,
        registry: Registry,
        paths: Paths,
        *,
        found: Iterable[Path] = (),
        project: str | None = None,
        since: date | None = None,
        again: bool = False,
        twice: bool = False,
        as_notes: bool = False,
        session: str | None = None,
    ) -> None:
        purpose = None if again else "extract"
        self.inputs = Inputs(
            registry,
            paths,
            found=found,
            purpose=purpose,
            since=since,
            twice=twice,
            as_notes=as_notes,
            session=session,
        )
        self.known = 0
        self._registry = registry
        self._maker = TurnMaker(registry.index, project)
        self._misread = Misreadings(registry.index, self.inputs, again=again)
        self._since = since
        self._again = again
        self._listed: list[Batch] = []
        self._mistaken: dict[str, Turn] = {}  # by stored key: not typed, or a copy of another

    def look_ahead(self) -> list[Turn]:
        """All the turns at once. `plan` and `extract` then take just these."""
        self._listed = list(self._batches())
        return [turn for batch in self._listed for turn in batch.turns]

    def plan(self, engine: Engine) -> Plan:
        readings = (each for _, found in self._read(engine) for each in found)
        return Plan(engine.name, tuple(readings))

    def extract(self, engine: Engine, *, dry_run: bool = False) -> Extraction:
        total = Extraction(files=self.inputs.tally)
        all_read = True
        for batch, found in self._read(engine):
            readings: list[Reading] = []
            try:
                readings.extend(found)
            finally:  # what was read before a failure or Ctrl-C is kept
                plan = Plan(engine.name, tuple(readings))
                total.extend(append_plan(self._registry, plan, again=self._again, dry_run=dry_run))
            all_read = all_read and len(readings) == len(batch.turns)
            if all_read and not (dry_run or self._since):
                batch.checkpoint()
        self._mistaken |= self._misread.withdrawals() if all_read else {}
        if self._mistaken:
            plan = Plan(OFFLINE, tuple(map(Reading, self._mistaken.values())))
            withdrawn = append_plan(self._registry, plan, again=True, dry_run=dry_run)
            total.extend(replace(withdrawn, turns=0, known=0))
        total.known += self.known
        if any(atom.project is None for atom in total.atoms):
            self._registry.folder.notify(UNKNOWN_PROJECT)
        return total

    def _read(self, engine: Engine) -> Iterator[tuple[Batch, Iterable[Reading]]]:
        batches = iter(self._listed or self._batches())
        current = next(batches)
        if current.is_last or not isinstance(engine, LazyOfflineEngine):
            for batch in chain([current], batches):
                yield batch, engine.read(batch.turns) if batch.turns else ()
            return
        with closing(ReadAhead()) as helper:
            helper.send(current.turns)
            for following in batches:
                readings = helper.receive()
                helper.send(following.turns)
                yield current, readings
                current = following
            yield current, helper.receive()

    def _batches(self) -> Iterator[Batch]:
        self._maker.survey(self.inputs.files)
        batch: list[Turn] = []
        characters = 0
        bytes_before = 0
        for turn in self._turns():
            batch.append(self._misread.less_taken(with_foreign(turn)))
            characters += len(turn.text) + len(turn.replying_to)
            if (
                len(batch) >= RUN_TURNS
                or characters >= RUN_CHARACTERS
                or self.inputs.bytes_read - bytes_before >= RUN_BYTES_READ
            ):
                yield Batch(batch, self.inputs.checkpoint_for_later(), is_last=False)
                batch, characters, bytes_before = [], 0, self.inputs.bytes_read
        yield Batch(batch, self.inputs.checkpoint_for_later(), is_last=True)

    def _turns(self) -> Iterator[Turn]:
        seen: set[str] = set()
        standing: set[str] = set()
        for document in self.inputs:
            turns = self._maker.turns_typed_or_not(document)
            self._misread.see(document, turns)
            if self._since:
                earliest, undated = self._since.isoformat(), document.modified.isoformat()
                turns = [turn for turn in turns if (turn.said or undated) >= earliest]
            stored = stored_keys(self._registry.index, turns)
            for turn in turns:
                key = stored.get(turn.key)
                if turn.text and seen.isdisjoint(turn.keys) and (self._again or not key):
                    standing.add(key or turn.key)
                    self._mistaken.pop(key or turn.key, None)
                    yield turn
                else:
                    self.known += bool(turn.text)
                    if self._again and key and key not in standing:
                        self._mistaken[key] = replace(
                            turn, key=key, aliases=(), text="", secrets=0, trimmed=True
                        )
                if turn.text:
                    seen.update(turn.keys)
