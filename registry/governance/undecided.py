"""The questions and forks that wait for an answer."""

from typing import NamedTuple

from registry.governance.agenda import Card, Topic
from registry.handle import Registry
from registry.projects.current import project_for_typed_text
from registry.queries import Selection, count_atoms, list_atoms
from registry.records.atom import Atom
from registry.records.vocabulary import EVERYWHERE, AtomClass, Scope, Status
from registry.recurrence.rules import names_binding

UNDECIDED = {AtomClass.BRANCH_VECTOR: "An open fork", AtomClass.QUESTION: "An open question"}


class Undecided(NamedTuple):
    cards: list[Card]
    elsewhere: int  # in other projects
    lapsed: int  # in any


def undecided(registry: Registry, project: str | None) -> Undecided:
    """Those of the project named, else of this repository, else of all.

    Most questions in a chat were put to the assistant and answered on the spot. So the lapsed stay
    out, and those that somebody kept or wrote down come first; then forks; then the latest.
    """
    live = [atom for kind in UNDECIDED for atom in list_atoms(registry, Selection(kind=kind))]
    still_open = sum(
        count_atoms(registry, Selection(kind=k, status=Status.OPEN)) for k in UNDECIDED
    )
    here = live
    if project is not None:
        names = names_binding(registry.index, project)
        here = [atom for atom in live if atom.project in names]
    elif project_for_typed_text(registry.index, None).name != EVERYWHERE:
        names = names_binding(registry.index, ".")
        here = [atom for atom in live if atom.project in names or not atom.project]
    cards = [open_card(atom) for atom in sorted(here, key=_urgency, reverse=True)]
    return Undecided(cards, len(live) - len(here), still_open - len(live))


def open_card(atom: Atom) -> Card:
    return Card(Topic.OPEN, UNDECIDED[atom.kind], atom.text, (atom,))


def _urgency(atom: Atom) -> tuple[bool, bool, str, int]:
    lasts = atom.confirmed or atom.scope == Scope.STANDING
    return lasts, bool(atom.options), atom.captured, -atom.minted
