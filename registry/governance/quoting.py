"""Storing the words that a person picks out of a turn: an atom's pieces, or a dropped fragment."""

from collections.abc import Sequence
from dataclasses import replace

from registry.errors import Refused
from registry.governance.decision import Decision, Deliberation, deciding, require_open
from registry.governance.guarding import keep_agents_off_guarded
from registry.governance.replacing import give_way
from registry.handle import Registry
from registry.index.atoms import atoms_of_turns, elevated_rules
from registry.records.atom import Atom, line_of
from registry.records.event import EventKind
from registry.records.run import Run
from registry.records.vocabulary import RESCUE, RULE_CLASSES, SPLIT, State
from registry.text.terms import closest


def require_splittable(atom: Atom) -> None:
    require_open(atom)
    if atom.state == State.ELEVATED:
        raise Refused(
            f"{atom.id} is elevated, and each piece would need evidence of its own: "
            "retract it, split its evidence, and elevate the pieces"
        )


def store_pieces(registry: Registry, whole: Atom, pieces: Sequence[Atom]) -> Decision:
    with deciding(registry, [whole.minted], minting=len(pieces)) as matter:
        [old] = matter.atoms
        require_splittable(old)
        keep_agents_off_guarded(registry, [old])
        run, kin = matter.change.run(SPLIT), _kin(registry, old)
        heirs = [_standing_twin(kin, p) or _mint(matter, run, kin, p) for p in pieces]
        give_way(matter.change, [old], heirs, SPLIT)
        rules = [heir for heir in heirs if heir.kind in RULE_CLASSES]
        for raised in elevated_rules(registry.index):
            if rules and old.number in raised.evidence:
                evidence = rules[closest(raised.text, [rule.text for rule in rules])]
                matter.change.event(EventKind.EVIDENCE, [raised.minted, evidence.minted])
        matter.conclude(f"Split {old.id} into", heirs)
    return matter.decision


def store_rescued(registry: Registry, atom: Atom) -> Decision:
    with deciding(registry, [], minting=1) as matter:
        kin = _kin(registry, atom)
        if twin := _standing_twin(kin, atom):
            registry.folder.notify(f"those words are {twin.id} already")
            return Decision([twin])
        for other in kin.values():
            if other.span.overlaps(atom.span) and not other.is_withdrawn:
                raise Refused(f"some of those words are {other.id} already; quote the others")
        matter.conclude("Rescue", [_mint(matter, matter.change.run(RESCUE), kin, atom)])
    return matter.decision


def _kin(registry: Registry, atom: Atom) -> dict[int, Atom]:
    of_turn = atoms_of_turns(registry.index, [atom.turn])
    return {each.minted: each for each in of_turn if each.state != State.ELEVATED}


def _twins(kin: dict[int, Atom], atom: Atom) -> list[Atom]:
    """What has become of the atoms that were made of the very same words."""
    same = (n for n, other in kin.items() if (other.span, other.raw) == (atom.span, atom.raw))
    return [line_of(kin, number)[-1] for number in same]


def _standing_twin(kin: dict[int, Atom], atom: Atom) -> Atom | None:
    return next((twin for twin in _twins(kin, atom) if not twin.is_withdrawn), None)


def _mint(matter: Deliberation, run: Run, kin: dict[int, Atom], atom: Atom) -> Atom:
    """It succeeds a withdrawn twin, into which it would otherwise fold as a duplicate."""
    if twins := _twins(kin, atom):
        atom = replace(atom.succeeding(twins[-1]), links=(*atom.links, twins[-1].minted))
    return matter.change.mint(atom, run)
