"""Gives another registry's records their names here, and passes over those that came before.

An imported run or event keeps the first half of its random ID, and draws the second half anew.
By the first half it is known again, whichever registries it came through, with no list to keep.
By the second, two clones that import it write different paths, and their atoms, being of different
runs, fold like any turn that was read twice. Events keep their `seq`, and so their order.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from registry.files import random_id
from registry.importing.foreign import Foreign
from registry.importing.staging import Staging
from registry.index.atoms import atoms_numbered, runs_and_turns_of_all
from registry.index.database import Index
from registry.index.events import event_orders
from registry.index.runs import runs_in_order
from registry.index.segments import segment_ids
from registry.records import files
from registry.records.atom import Atom
from registry.records.event import Event
from registry.records.ids import atom_id, atom_number
from registry.records.vocabulary import Status

_HALF = 8


def stage_records(index: Index, foreign: Foreign, staging: Staging) -> dict[int, int]:
    """Returns the number here of each atom there."""
    runs = _stage_runs(index, foreign, staging)
    numbers = _stage_atoms(index, foreign, staging, runs)
    _stage_events(index, foreign, staging, runs, numbers)
    here = segment_ids(index)
    for name, segment in foreign.segments.items():
        if name not in here and segment.id not in here:
            staging.segments[files.path_of(segment)] = files.encode(segment)
    return numbers


def _renamed(name: str) -> str:
    return name[:_HALF] + random_id()[_HALF:]


def _stage_runs(index: Index, foreign: Foreign, staging: Staging) -> dict[str, str]:
    ours = [*runs_in_order(index), *((run.id, run.at) for run in staging.runs)]
    here = {(name[:_HALF], at): name for name, at in ours}
    names = {}
    for run in foreign.runs:
        if (identity := (run.id[:_HALF], run.at)) not in here:
            here[identity] = _renamed(run.id)
            staging.runs.append(replace(run, id=here[identity]))
        names[run.id] = here[identity]
    return names


def _stage_atoms(
    index: Index, foreign: Foreign, staging: Staging, runs: dict[str, str]
) -> dict[int, int]:
    stored = runs_and_turns_of_all(index)
    here: dict[str, int] = {}
    for number, identity in _identities([*stored, *_rows(staging.atoms)]):
        here.setdefault(identity, number)
    theirs = dict(_identities(_rows(foreign.atoms)))
    new: dict[str, Atom] = {}
    for atom in foreign.atoms:
        if theirs[atom.minted] not in here:
            new.setdefault(theirs[atom.minted], atom)
    here.update(zip(new, sorted(staging.mint.take(len(new))), strict=True))
    numbers = {number: here[identity] for number, identity in theirs.items()}
    staging.known += len(foreign.atoms) - len(new)

    moved = [_remapped(atom, numbers, runs[atom.run or ""]) for atom in new.values()]
    staging.atoms += _quoting_predecessors(index, moved)
    return numbers


def _quoting_predecessors(index: Index, atoms: list[Atom]) -> Iterator[Atom]:
    """A successor keeps its predecessor's `raw`, from which a secret may have been purged here."""
    superseded = (atom.supersedes for atom in atoms if atom.supersedes)
    raws = {atom.number: atom.raw for atom in atoms_numbered(index, superseded)}
    for atom in atoms:
        if atom.supersedes in raws:
            raws[atom.number] = raws[atom.supersedes]
        yield replace(atom, raw=raws[atom.number]) if atom.number in raws else atom


def _rows(atoms: Iterable[Atom]) -> Iterator[tuple[int, str, str]]:
    return ((atom.minted, atom.run or "", atom.turn) for atom in atoms)


def _identities(rows: Iterable[tuple[int, str, str]]) -> Iterator[tuple[int, str]]:
    """An atom is the nth that its run read from its turn. Its words may since have been purged."""
    seen: Counter[str] = Counter()
    for number, run, turn in rows:
        seen[run + turn] += 1
        yield number, f"{run[:_HALF]} {turn} {seen[run + turn]}"


def _remapped(atom: Atom, numbers: dict[int, int], run: str) -> Atom:
    successor = atom.superseded_by
    return replace(
        atom,
        number=numbers[atom.minted],
        origin=atom.id,
        run=run,
        status=f"{Status.SUPERSEDED}:{atom_id(numbers[successor])}" if successor else atom.status,
        links=_each(numbers, atom.links),
        evidence=_each(numbers, atom.evidence),
        supersedes=numbers[atom.supersedes] if atom.supersedes else None,
        replaced_by=(),
        replaces=(),
    )


def _stage_events(
    index: Index, foreign: Foreign, staging: Staging, runs: dict[str, str], numbers: dict[int, int]
) -> None:
    ours = [*event_orders(index), *(event.order for event in staging.events)]
    here: dict[tuple[int, str], list[str]] = {}  # several, where two clones imported one event
    for seq, name in ours:
        here.setdefault((seq, name[:_HALF]), []).append(name)
    names: dict[str, list[str]] = {}
    new: list[Event] = []
    for event in foreign.events:
        if (identity := (event.seq, event.id[:_HALF])) not in here:
            here[identity] = [_renamed(event.id)]
            new.append(event)
        names[event.id] = here[identity]
    for event in new:
        details = dict(event.details)
        if "run" in details:
            details["run"] = runs.get(details["run"], details["run"])
        if "events" in details:
            details["events"] = [name for old in details["events"] for name in names.get(old, ())]
        for key in details.keys() & {"minted", "replaced_by"}:
            named = (numbers.get(atom_number(old)) for old in details[key])
            details[key] = [atom_id(number) for number in named if number]
        atoms = _each(numbers, event.atoms)
        staging.events.append(replace(event, id=names[event.id][0], atoms=atoms, details=details))


def _each(numbers: dict[int, int], named: Iterable[int]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(numbers[number] for number in named))
