"""Closing, reopening, confirming, linking and tagging atoms. Each call is all or nothing."""

from collections.abc import Sequence

from registry.errors import BadInput, Refused
from registry.governance.decision import Decision, Names, deciding, require_open
from registry.governance.guarding import keep_agents_off_guarded
from registry.handle import Registry
from registry.index.atoms import uncorrected_of_run
from registry.index.events import undone_atoms
from registry.index.fold import CLOSES_AS
from registry.masking.redaction import without_secrets
from registry.queries import run_named
from registry.records.atom import Atom
from registry.records.event import EventKind
from registry.records.vocabulary import Status


def resolve(
    registry: Registry, names: Names, note: str | None = None, option: int | None = None
) -> Decision:
    """Close directives, questions and branch-vectors. `option` picks one of a fork's, from 1."""
    with deciding(registry, names) as matter:
        keep_agents_off_guarded(registry, matter.atoms)
        for atom in matter.atoms:
            if atom.kind not in CLOSES_AS:
                raise Refused(
                    f"{atom.id} is a {atom.kind}, which is never finished; supersede or retract it"
                )
            require_open(atom)
            words = [_option(atom, option), note and without_secrets(note)]
            outcome = ": ".join(filter(None, words)) or None
            matter.change.event(EventKind.RESOLVE, [atom.minted], note=outcome)
        matter.conclude("Resolve")
    return matter.decision


def reopen(registry: Registry, names: Names) -> Decision:
    with deciding(registry, names) as matter:
        undone = undone_atoms(registry.index)
        for atom in matter.atoms:
            if atom.is_open:
                raise Refused(f"{atom.id} is already open; if it has lapsed, confirm it")
            if atom.superseded_by:
                raise Refused(f"{atom.id} is {atom.status}; supersede that one to go back")
            if atom.number in undone:
                raise Refused(f"{atom.id} was undone and never stood; decide it afresh")
        matter.change.event(EventKind.REOPEN, _numbers(matter.atoms))
        matter.conclude("Reopen")
    return matter.decision


def confirm(registry: Registry, names: Names) -> Decision:
    """Say that atoms hold, or still hold. They no longer lapse."""
    with deciding(registry, names) as matter:
        for atom in matter.atoms:
            require_open(atom)
        matter.change.event(EventKind.CONFIRM, _numbers(matter.atoms))
        matter.conclude("Confirm")
    return matter.decision


def retract(registry: Registry, names: Names, note: str | None = None) -> Decision:
    with deciding(registry, names) as matter:
        for atom in matter.atoms:
            if atom.superseded_by:
                require_open(atom)
        if standing := [atom for atom in matter.atoms if atom.status != Status.RETRACTED]:
            matter.change.event(
                EventKind.RETRACT, _numbers(standing), note=note and without_secrets(note)
            )
            matter.conclude("Retract")
    return matter.decision


def atoms_of_run(registry: Registry, run: str) -> list[int]:
    """What retracting a run takes back: its atoms, less those that were corrected since."""
    return uncorrected_of_run(registry.index, run_named(registry.index, run))


def link(registry: Registry, one: str | int, other: str | int) -> Decision:
    with deciding(registry, [one, other]) as matter:
        if len(matter.atoms) < 2:
            raise Refused("an atom cannot be linked to itself")
        first, second = matter.atoms
        if first.number not in second.links or second.number not in first.links:
            matter.change.event(EventKind.LINK, _numbers(matter.atoms))
            matter.conclude("Link")
    return matter.decision


def tag(registry: Registry, name: str | int, tags: Sequence[str]) -> Decision:
    wanted = [without_secrets(each).strip() for each in tags]
    if not all(wanted):
        raise BadInput("a tag needs some text")
    with deciding(registry, [name]) as matter:
        if new := [each for each in wanted if each not in matter.atoms[0].tags]:
            matter.change.event(EventKind.TAG, _numbers(matter.atoms), tags=new)
            matter.conclude("Tag")
    return matter.decision


def _option(atom: Atom, position: int | None) -> str | None:
    if position is None:
        return None
    if not 1 <= position <= len(atom.options):
        raise Refused(f"{atom.id} has no option {position}; say what was chosen in a note")
    return atom.options[position - 1]


def _numbers(atoms: list[Atom]) -> list[int]:
    return [atom.minted for atom in atoms]
