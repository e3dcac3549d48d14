"""Taking back a decision, by an event that says to disregard it."""

from registry.errors import Refused
from registry.governance.decision import Decision, deciding
from registry.handle import Registry
from registry.index.events import events_of_kind, undone_atoms
from registry.index.runs import engines_of
from registry.records import files
from registry.records.atom import Atom
from registry.records.event import Event, EventKind
from registry.records.ids import atom_id
from registry.records.vocabulary import QUOTING_DECISIONS
from registry.store import changes
from registry.surfaces.writing import refresh_known


def undo(registry: Registry, commit: str) -> Decision:
    """Disregard the events of one commit, and withdraw the atoms that it decided on."""
    registry.folder.git.require_history()
    named = registry.folder.git.commit_named(commit)
    if not named or not registry.folder.git.is_ancestor(named, registry.folder.require_head()):
        raise Refused(f"{commit} is not one of the commits that `atoms log` shows")
    records = _records_added(registry, named)
    events = [record for record in records if isinstance(record, Event)]
    minted = [record for record in records if isinstance(record, Atom)]
    quoting = [atom for atom in minted if not (atom.supersedes or atom.evidence)]
    engines = engines_of(registry.index, (atom.run or "" for atom in quoting))
    read_from_turns = engines.difference(QUOTING_DECISIONS) or any(a.origin for a in quoting)
    final = any(event.kind in (EventKind.UNDO, EventKind.ACCEPT) for event in events)
    if read_from_turns or final or not (events or minted):
        raise Refused(
            f"{named[:10]} is not a decision that can be undone; retract its atoms instead"
        )

    numbers = [atom.minted for atom in minted]
    concerned = [
        *numbers,
        *(atom.supersedes for atom in minted if atom.supersedes),
        *(number for event in events for number in event.atoms),
    ]
    with deciding(registry, concerned) as matter:
        standing = {event.id for event in events_of_kind(registry.index, *{e.kind for e in events})}
        if any(event.id not in standing for event in events) or undone_atoms(registry.index) & {
            *numbers
        }:
            raise Refused(f"{named[:10]} is already undone")
        for atom in matter.atoms:
            if atom.number in numbers and atom.superseded_by:
                raise Refused(f"{atom.id} is {atom.status}; undo that first")
            if atom.number in numbers and atom.replaced_by:
                raise Refused(f"{atom.id} has itself been replaced; undo that first")
        matter.change.event(
            EventKind.UNDO,
            (atom.minted for atom in matter.atoms),
            events=[event.id for event in events],
            minted=[atom_id(number) for number in numbers],
        )
        matter.conclude("Undo the decision on" if matter.atoms else "Undo a decision")
    if not matter.atoms:  # a merge of projects, which decides what each surface shows
        refresh_known(registry)
    return matter.decision


def _records_added(registry: Registry, commit: str) -> list[files.Record]:
    git = registry.folder.git
    if git.commit_named(f"{commit}^2"):
        return []
    differing = changes.between(git, git.commit_named(f"{commit}^"), commit, "atoms", "events")
    added = [change for change in differing if files.is_append_only(change.path) and not change.old]
    contents = git.blobs(change.new or "" for change in added)
    return [
        files.decode(change.path, content or b"")
        for change, content in zip(added, contents, strict=True)
    ]
