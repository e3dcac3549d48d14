"""What all decisions share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from registry.errors import Refused
from registry.handle import Registry
from registry.operation import Operation, operation
from registry.queries import get_atoms
from registry.records.atom import Atom
from registry.records.vocabulary import State
from registry.surfaces.known import follow_confirmed
from registry.surfaces.writing import refresh_known

Names = Sequence[str | int]


@dataclass
class Decision:
    """The atoms that it concerns, as they are afterwards, and the commit that `undo` takes."""

    atoms: list[Atom] = field(default_factory=list)
    commit: str | None = None


@dataclass
class Deliberation:
    """A decision being made under the lock, about atoms as they are at this moment."""

    change: Operation
    atoms: list[Atom]
    decision: Decision = field(default_factory=Decision)

    def conclude(self, verb: str, atoms: Iterable[Atom] | None = None) -> None:
        self.decision.atoms = self.atoms if atoms is None else list(atoms)
        self.decision.commit = self.change.commit(verb, (a.minted for a in self.decision.atoms))


@contextmanager
def deciding(registry: Registry, names: Names, minting: int = 0) -> Iterator[Deliberation]:
    get_atoms(registry, names)  # a mistyped ID must not create a registry
    with operation(registry, minting) as change:
        deliberation = Deliberation(change, get_atoms(registry, names))
        yield deliberation
    decision = deliberation.decision
    decision.atoms = get_atoms(registry, [a.minted for a in decision.atoms or deliberation.atoms])
    if any(atom.state == State.ELEVATED for atom in (*decision.atoms, *deliberation.atoms)):
        refresh_known(registry)
    else:
        follow_confirmed(registry)


def require_open(atom: Atom) -> None:
    if not atom.is_open:
        advice = "act on that one" if atom.superseded_by else "reopen it first"
        raise Refused(f"{atom.id} is {atom.status}; {advice}")
