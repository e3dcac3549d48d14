"""New atoms that say, beyond reasonable doubt, what an elevated rule says."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from registry.index.atoms import atoms_numbered, elevated_rules
from registry.index.database import Index
from registry.index.events import merged_names
from registry.records.atom import Atom, paths_with
from registry.records.vocabulary import RULE_CLASSES, State
from registry.recurrence.lexicon import LONGEST_READ, Sense, Tier, senses
from registry.recurrence.rules import covers

CONNECTIVES = {Sense(Tier.GRAMMAR, role) for role in ("break", "modal", "prefer", "setting", "to")}
_EVIDENCE_READ = 20  # of each rule: the earliest, which a person chose


def repeats_of_elevated(index: Index, new_atoms: Sequence[Atom]) -> dict[int, list[int]]:
    """Each elevated rule's number, and the new rules of its project that repeat it.

    Nobody is asked, so similarity is not enough: a repeat has the same concepts and negations, in
    the same order, as the rule or a piece of its evidence.
    """
    said = [a for a in new_atoms if a.kind in RULE_CLASSES and a.state == State.CLEANED]
    if not said or not (rules := elevated_rules(index)):
        return {}
    numbers = (number for rule in rules for number in rule.evidence[:_EVIDENCE_READ])
    evidence = {atom.minted: atom for atom in atoms_numbered(index, numbers) if atom.is_open}
    saying: dict[Hashable, list[Atom]] = defaultdict(list)
    for rule in rules:
        # A rule that was reworded may no longer say what its evidence does.
        quoted = () if rule.supersedes else rule.evidence[:_EVIDENCE_READ]
        for text in {rule.text, *(evidence[n].text for n in quoted if n in evidence)}:
            saying[meaning_of(text)].append(rule)
    renamed = merged_names(index)
    repeats: dict[int, list[int]] = {}
    for atom in said:
        placed = replace(atom, project=renamed.get(atom.project or "", atom.project))
        alike = (rule for rule in saying[meaning_of(atom.text)] if covers(rule, placed))
        if rule_said := next((r for r in alike if paths_with(r, [atom]) == r.paths), None):
            repeats.setdefault(rule_said.minted, []).append(atom.minted)
    return repeats


def meaning_of(text: str) -> Hashable:
    """Equal for two texts that have the same concepts and negations, in the same order."""
    words = tuple(word for word in senses(text) if word not in CONNECTIVES)
    understood = len(text) <= LONGEST_READ and sum(w.tier != Tier.GRAMMAR for w in words) > 1
    return words if understood else text.casefold().rstrip(".!。！")
