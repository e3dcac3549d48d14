"""Each turn that was read, pieced together from its atoms and the runs' dropped fragments."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from registry.errors import BadInput
from registry.handle import Registry
from registry.index.atoms import atoms_of_turns
from registry.index.events import merged_names
from registry.index.runs import runs_in_order
from registry.projects.current import named_project, names_of
from registry.queries import Selection, list_atoms, run_named
from registry.records import files
from registry.records.atom import Atom
from registry.records.run import Fragment, Run, TurnRecord
from registry.records.turn import Place
from registry.records.vocabulary import State


@dataclass(frozen=True, slots=True)
class ReadTurn:
    source: str
    place: Place
    day: str  # empty where it is unknown
    project: str | None
    parts: tuple[Atom | Fragment, ...]  # in the order in which they were said


def read_turns(
    registry: Registry, *, project: str | None = None, run: str | None = None
) -> list[ReadTurn]:
    """The latest conversation or note first, and its turns in their own order.

    A turn that was read twice has the drops of the later reading. Elevated rules are left out:
    they were decided, not said.
    """
    index = registry.index
    run = None if run is None else run_named(registry.index, run)
    wanted = None if project is None else names_of(index, named_project(index, project))
    atoms: dict[str, list[Atom]] = defaultdict(list)
    for atom in list_atoms(registry, Selection(everything=True, project=project, run=run)):
        if atom.state != State.ELEVATED:
            atoms[atom.turn].append(atom)
    records = {
        turn.key: turn for each in _runs(registry, [run] if run else None) for turn in each.turns
    }

    turns = []
    for key, found in atoms.items():
        dropped = records.pop(key).dropped if key in records else ()
        parts: list[Atom | Fragment] = [*found, *_unrescued(dropped, found)]
        parts.sort(key=lambda part: part.span)
        first = found[0]
        turns.append(ReadTurn(first.source, first.place, first.captured, first.project, (*parts,)))

    # A turn that gave no atom, and that its run does not date, goes by its conversation.
    days = {turn.source: turn.day for turn in sorted(turns, key=lambda turn: turn.day)}
    renamed = merged_names(index)
    for record in records.values():
        if record.dropped and (wanted is None or record.project in wanted):
            day = record.said or days.get(record.source, "")
            days[record.source] = max(day, days.get(record.source, ""))
            turns.append(_all_dropped(record, day, renamed))

    turns.sort(key=lambda turn: (turn.source, turn.place.message or 0, turn.place.lines or (0, 0)))
    return sorted(turns, key=lambda turn: days[turn.source], reverse=True)


def turns_with_drops(registry: Registry) -> list[TurnRecord]:
    """Each as it was last read."""
    records = {turn.key: turn for run in _runs(registry, None) for turn in run.turns}
    return [record for record in records.values() if record.dropped]


def dropped_beside(registry: Registry, atom: Atom) -> list[Fragment]:
    """What may be rescued from an atom's turn. Only the runs of that turn's atoms are read."""
    kin = atoms_of_turns(registry.index, [atom.turn])
    runs = _runs(registry, dict.fromkeys(each.run for each in kin if each.run))
    records = [turn for run in runs for turn in run.turns if turn.key == atom.turn]
    left_out = _unrescued(records[-1].dropped, kin) if records else []
    return [each for each in left_out if not each.is_echo]


def rescuable_fragments(registry: Registry) -> list[tuple[str, Fragment]]:
    """Each with its day, the earliest first."""
    found = [
        (turn.day, part)
        for turn in read_turns(registry)
        for part in turn.parts
        if isinstance(part, Fragment) and not part.is_echo
    ]
    return sorted(found, key=lambda each: each[0])


def _unrescued(dropped: Iterable[Fragment], atoms: list[Atom]) -> list[Fragment]:
    taken = [atom.span for atom in atoms if atom.replaced_by or not atom.is_withdrawn]
    return [each for each in dropped if not any(span.holds(each.span) for span in taken)]


def _all_dropped(record: TurnRecord, day: str, renamed: dict[str, str]) -> ReadTurn:
    project = record.project and renamed.get(record.project, record.project)
    parts = tuple(sorted(record.dropped, key=lambda fragment: fragment.span))
    return ReadTurn(record.source, record.place, day, project, parts)


def _runs(registry: Registry, only: Collection[str] | None) -> Iterator[Run]:
    """Oldest first."""
    runs = only or [run for run, _ in runs_in_order(registry.index)]
    paths = list(map(files.run_path, runs))
    head = registry.folder.require_head()
    contents = registry.folder.git.blobs(f"{head}:{path}" for path in paths)
    for path, content in zip(paths, contents, strict=True):
        try:
            record = files.decode(path, content or b"")
        except BadInput as error:
            raise BadInput(f"{path} {error}; see `atoms verify`") from error
        if isinstance(record, Run):
            yield record
