"""Reading atoms, as they are now."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from registry.errors import Refused
from registry.handle import Registry
from registry.index.atoms import (
    Filter,
    atoms_matching,
    atoms_numbered,
    count_matching,
    decisions_matching,
    numbers_matching,
)
from registry.index.database import Index
from registry.index.runs import runs_starting
from registry.projects.current import named_project, names_of
from registry.records.atom import Atom
from registry.records.ids import OWNER, atom_id, atom_number
from registry.records.keys import fingerprint
from registry.records.manifest import MANIFEST, id_if_sound
from registry.records.vocabulary import AtomClass, Scope, State, Status

FEW_DECISIONS = 5


@dataclass(frozen=True, slots=True)
class Selection:
    """Which atoms to list. They are the live ones unless `everything` or `status` is given."""

    everything: bool = False
    kind: AtomClass | str | None = None
    state: State | str | None = None
    status: Status | str | None = None
    scope: Scope | str | None = None
    tag: str | None = None
    project: str | None = None
    run: str | None = None
    limit: int | None = None


def list_atoms(registry: Registry, selection: Selection | None = None) -> list[Atom]:
    """The selected atoms, in the order of their IDs."""
    selection = selection or Selection()
    return atoms_matching(registry.index, _filter(registry, selection), selection.limit)


def live_and_decided(registry: Registry, selection: Selection) -> list[Atom]:
    """As `list_atoms`, but a decision counts as live."""
    wanted = _filter(registry, selection)._replace(or_decided=True)
    return atoms_matching(registry.index, wanted, selection.limit)


def recent_decisions(registry: Registry, selection: Selection) -> list[Atom]:
    """The last few that the selection hides only for being closed, the latest first."""
    if selection.everything or selection.status:
        return []
    wanted = _filter(registry, replace(selection, everything=True))
    most = FEW_DECISIONS if selection.limit is None else min(selection.limit, FEW_DECISIONS)
    return decisions_matching(registry.index, wanted, most)


def count_atoms(registry: Registry, selection: Selection) -> int:
    return count_matching(registry.index, _filter(registry, selection))


def get_atom(registry: Registry, name: str | int) -> Atom:
    """One atom, by its number or by its ID, which may be typed short."""
    return get_atoms(registry, [name])[0]


def get_atoms(registry: Registry, names: Iterable[str | int]) -> list[Atom]:
    """In the order named, each once."""
    numbers = list(dict.fromkeys(_our_number(registry, str(name)) for name in names))
    found = {a.number: a for a in atoms_numbered(registry.index, numbers)}
    for number in numbers:
        if number not in found:
            raise Refused(f"there is no {atom_id(number)} in {registry.path}")
    return [found[number] for number in numbers]


def owner_mark(registry: Registry) -> str:
    """What stands after the `@` in this registry's pointers: the start of its `id`."""
    folder = registry.folder
    if found := id_if_sound(folder.git.blob(f"{folder.require_head()}:{MANIFEST}")):
        # An `id` that was set by hand may be any text.
        return (found if re.match(OWNER, found) else fingerprint(found))[:8]
    raise Refused(f"{registry.path / MANIFEST} is missing or damaged; `atoms init` restores it")


def run_named(index: Index, typed: str) -> str:
    """A run's ID, from its first four or more characters."""
    found = runs_starting(index, typed)
    if len(found) != 1 or len(typed) < 4:
        raise Refused(f"there is no run {typed!r}; `atoms show ID` names an atom's run")
    return found[0]


def live_since(registry: Registry) -> date:
    """The earliest day on which an atom that can lapse may have been said, and still be live."""
    today = registry.as_of or date.today()
    return today - timedelta(days=min(registry.settings.lapse_days, today.toordinal() - 1))


def live_numbers(registry: Registry) -> set[int]:
    return numbers_matching(registry.index, Filter(live_since(registry)))


def _our_number(registry: Registry, typed: str) -> int:
    name, pointed, owner = typed.strip().partition("@")
    number = atom_number(name)
    if pointed and owner.lower() != (ours := owner_mark(registry)):
        raise Refused(f"{typed} is an atom of another registry; {registry.path} is @{ours}")
    return number


def _filter(registry: Registry, selection: Selection) -> Filter:
    index, project = registry.index, selection.project
    return Filter(
        live_since=None if selection.everything or selection.status else live_since(registry),
        kind=selection.kind,
        state=selection.state,
        status=selection.status,
        scope=selection.scope,
        run=selection.run and run_named(index, selection.run),
        projects=names_of(index, named_project(index, project)) if project else None,
        tag=selection.tag,
    )
