"""The rules that a person confirmed or added, as a block shows them."""

from dataclasses import replace

from registry.index.atoms import confirmed_rules, ever_elevated
from registry.index.database import Index
from registry.index.events import undone_atoms
from registry.learned import LearnedRule, by_quote
from registry.records.atom import Atom, paths_of_rule
from registry.records.vocabulary import RULE_CLASSES, Scope, State
from registry.surfaces.entries import wording_of
from registry.surfaces.prose import Prose


def is_kept_rule(atom: Atom) -> bool:
    """Whether it is of the kind that `--confirmed` adds to a block."""
    stands = atom.is_open and atom.scope == Scope.STANDING and atom.kind in RULE_CLASSES
    return stands and atom.confirmed and atom.state != State.ELEVATED


def confirmed_to_show(
    index: Index, projects: set[str], learned: list[LearnedRule], by_hand: Prose
) -> list[Atom]:
    """Each rule once, less what was elevated, even if that is retracted, and what the file says."""
    undone = undone_atoms(index)
    raised = (rule for rule in ever_elevated(index) if rule.number not in undone)
    evidence = {number for rule in raised for number in rule.evidence}
    read_here = by_hand.atoms(index, projects)
    rule_of = by_quote(learned)
    shown: dict[str, Atom] = {}
    for atom in confirmed_rules(index):
        if not is_kept_rule(atom) or atom.project not in projects or atom.number in evidence:
            continue
        rule = rule_of.get(atom.minted)
        if rule and (rule.elevated or (rule.cited and by_hand.has_line(rule.cited))):
            continue
        told = replace(atom, text=rule.text, paths=paths_of_rule(rule.atoms)) if rule else atom
        if atom.number not in read_here and wording_of(told.told) not in by_hand.wordings:
            shown.setdefault(wording_of(told.told), told)
    return list(shown.values())
