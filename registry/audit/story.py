"""`log`: the registry's commits, or all that happened to one atom."""

from dataclasses import asdict, dataclass
from typing import Any

from registry.guards.stored import usable_pattern
from registry.handle import Registry
from registry.index.atoms import atoms_numbered, atoms_of_turns, ever_elevated
from registry.index.events import events_naming
from registry.queries import get_atom
from registry.records import files
from registry.records.atom import Atom
from registry.records.event import Event, EventKind
from registry.records.ids import atom_id
from registry.store import changes


@dataclass(frozen=True, slots=True)
class LogLine:
    commit: str
    at: str
    author: str
    what: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def recent_commits(registry: Registry, limit: int | None = None) -> list[LogLine]:
    """Newest first."""
    head = registry.folder.head()
    if not head:
        return []
    if registry.folder.git.is_shallow():
        registry.folder.notify("this is a shallow clone, so older commits are not listed")
    count = [] if limit is None else [f"--max-count={min(limit, 1 << 30)}"]
    output = registry.folder.git.run("log", "-z", "--format=%H%n%cI%n%cn%n%s", *count, head, "--")
    entries = output.decode(errors="replace").split("\0")[:-1]
    return [LogLine(*entry.split("\n", 3)) for entry in entries]


def story(registry: Registry, name: str) -> list[LogLine]:
    """Oldest first: how the atom came to be, with its predecessors, and what became of it."""
    registry.folder.git.require_history()
    atom = get_atom(registry, name)
    index = registry.index
    kin = atoms_of_turns(index, [atom.turn])
    citing = ever_elevated(index)
    told = {
        files.path_of(other): _origin(other)
        for other in (*kin, *citing)
        if (other.turn, other.span) == (atom.turn, atom.span) or atom.number in other.evidence
    }
    for other in atoms_numbered(index, {*atom.replaces, *atom.replaced_by}):
        told[files.path_of(other)] = _origin(other)
    for event in events_naming(index, atom.minted):
        heirs = event.details.get("replaced_by")
        if event.kind == EventKind.LINK and heirs and atom.id not in heirs:
            continue  # its retraction says the same
        told[files.path_of(event)] = _happening(event, atom)
    entries = []
    for step in changes.commits(registry.folder.git, None, registry.folder.require_head(), *told):
        for change in step.changes:
            if what := told.pop(change.path, None):
                entries.append(LogLine(step.id, step.at, step.author, what))
    return entries


def _origin(atom: Atom) -> str:
    if atom.supersedes:
        how = f"supersedes {atom_id(atom.supersedes)} (by {atom.by})"
    elif atom.evidence:
        how = f"elevated from {', '.join(map(atom_id, atom.evidence))} (by {atom.by})"
    else:
        how = f"captured from {atom.place}"
    return f"{atom.id} {how} as a {atom.scope} {atom.kind}: {atom.told}"


def _happening(event: Event, atom: Atom) -> str:
    others = ", ".join(atom_id(number) for number in event.atoms if number != atom.number)
    match event.kind:
        case EventKind.LINK if heirs := event.details.get("replaced_by"):
            replaced = (name for name in map(atom_id, event.atoms) if name not in heirs)
            detail = f"replaces {', '.join(replaced)}"
        case EventKind.LINK | EventKind.EVIDENCE:
            detail = others
        case EventKind.VERDICT:
            detail = f"{event.details['verdict']} {others}"
        case EventKind.TAG:
            detail = ", ".join(event.details["tags"])
        case EventKind.LEARN:
            detail = event.details["rule"]
        case EventKind.GUARD:
            pattern = usable_pattern(event.details["pattern"]) or "a pattern that cannot be used"
            detail = f"{pattern} ({event.details['action']})"
        case EventKind.RETRACT if "replaced_by" in event.details:
            detail = f"replaced by {', '.join(event.details['replaced_by'])}"
        case _:
            detail = event.details.get("note", "")
    return f"{event.kind} (by {event.by}){': ' if detail else ''}{detail}".rstrip()
