"""The rules that a model is told of, so that repeats attach and nothing rejected returns."""

from dataclasses import dataclass

from registry.index.atoms import confirmed_rules, elevated_rules, rejected_rules
from registry.index.database import Index
from registry.learned import learned_rules
from registry.records.atom import Atom
from registry.records.vocabulary import EVERYWHERE, AtomClass, Scope, State

_MOST_REJECTED = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class KnownRule:
    name: str  # as `learn` events name it, or will
    text: str
    kind: AtomClass
    projects: frozenset[str | None]
    atoms: tuple[Atom, ...] = ()  # that say it
    elevated: Atom | None = None
    rejected: bool = False

    def binds(self, names: frozenset[str | None]) -> bool:
        return EVERYWHERE in self.projects or not names.isdisjoint(self.projects)


def known_rules(index: Index) -> list[KnownRule]:
    """The learned ones, and then the others that a person has elevated, confirmed or retracted."""
    learned = learned_rules(index)
    known = [
        KnownRule(
            name=rule.name,
            text=rule.text,
            kind=rule.kind,
            projects=rule.projects.union([rule.elevated.project] if rule.elevated else ()),
            atoms=rule.atoms,
            elevated=rule.elevated,
            rejected=rule.rejected,
        )
        for rule in learned
    ]
    elevated = elevated_rules(index)
    spoken_for = {atom.minted for rule in learned for atom in (*rule.atoms, rule.elevated) if atom}
    spoken_for.update(number for rule in elevated for number in rule.evidence)
    # A quote that was dropped from its card has the wording of a rule that stands.
    wordings = {text for rule in known for text in (rule.name, rule.text)}
    rejected = (atom for atom in rejected_rules(index, _MOST_REJECTED) if not atom.pieces)
    for atom in (*elevated, *confirmed_rules(index), *rejected):
        lasting = atom.scope == Scope.STANDING and atom.state != State.RAW
        if lasting and atom.number not in spoken_for and atom.text not in wordings:
            wordings.add(atom.text)
            known.append(_of_atom(atom))
    return known


def _of_atom(atom: Atom) -> KnownRule:
    is_elevated = atom.is_open and atom.state == State.ELEVATED
    return KnownRule(
        name=atom.text,
        text=atom.text,
        kind=atom.kind,
        projects=frozenset([atom.project]),
        atoms=(atom,) if atom.is_open and not is_elevated else (),
        elevated=atom if is_elevated else None,
        rejected=not atom.is_open,
    )
