"""The rules that a conversation is told before a person has reviewed them."""

from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from registry.briefing.loaded import Had
from registry.briefing.standing import Said, Standing, Told
from registry.index.atoms import atoms_numbered, latest_unreviewed, plainest_unreviewed
from registry.index.database import Index
from registry.index.events import events_of_kind
from registry.learned import LearnedRule, by_quote
from registry.records.atom import Atom
from registry.records.event import EventKind
from registry.records.vocabulary import State
from registry.recurrence.independence import Sources
from registry.recurrence.verdicts import Verdict
from registry.text.lasting import says_it_lasts

FEW_UNREVIEWED = 8
_FEWEST_LEARNED = 5
_CONSIDERED = 3 * FEW_UNREVIEWED
_LATEST_HEEDED = 40  # standing atoms that are not told, but may have overturned one that is


class Learned(NamedTuple):
    told: list[Said]  # best first
    quotes: set[int]  # all that nobody has confirmed, for which those stand
    rules: int  # that wait for review


def unreviewed(
    index: Index,
    projects: Collection[str],
    but: set[int],
    learned: list[Said],
    upheld: list[Told],
    has: Had,
) -> list[Told]:
    """A few, each once, and none that is contradicted by what is upheld or was said later."""
    plain = [
        Said.of(atom)
        for atom in plainest_unreviewed(index, projects, but | has.numbers, _CONSIDERED)
    ]
    if not (plain or learned):
        return []
    lost = _overturned(index, {})
    latest = map(Said.of, latest_unreviewed(index, projects, but, _LATEST_HEEDED))
    stands = Standing(upheld, [*learned, *plain, *latest])
    plain = [said for said in plain if not has.rule(said.told)]
    learned = list(filter(stands.admit, learned[:_CONSIDERED]))
    fresh = filter(stands.admit, (said for said in plain if said.number not in lost))
    plain = list(islice(fresh, FEW_UNREVIEWED))
    # What was said since the model last read must not wait for its next run.
    for_learned = max(_FEWEST_LEARNED, FEW_UNREVIEWED - len(plain))
    return [said.told for said in [*learned[:for_learned], *plain][:FEW_UNREVIEWED]]


def learned_unreviewed(
    index: Index, projects: Collection[str], rules: list[LearnedRule], had: set[int]
) -> Learned:
    """One that a rule file already gives comes last, and one that it contradicts stays out."""
    if not rules:
        return Learned([], set(), 0)
    quotes = {atom.minted for rule in rules for atom in rule.atoms if not atom.confirmed}
    waiting = [r for r in rules if r.is_pending and not any(a.confirmed for a in r.atoms)]
    waiting = [rule for rule in waiting if not had.issuperset(a.minted for a in rule.atoms)]
    sources = Sources(index, [atom for rule in waiting for atom in rule.atoms])
    overturned = _overturned(index, by_quote(rules))
    ranked = []
    for rule in waiting:
        here = [atom for atom in rule.atoms if atom.project in projects]
        count = len(sources.parted(rule.atoms))
        contested = rule.contradicts or any(atom.number in overturned for atom in rule.atoms)
        if here and not contested and (count > 1 or _is_stated(rule)):
            ranked.append((bool(rule.written), -count, here[0].minted, rule))
    told = [Said.of_learned(rule, number) for *_, number, rule in sorted(ranked)]
    return Learned(told, quotes, len(waiting))


def _is_stated(rule: LearnedRule) -> bool:
    return any(atom.place.lines or says_it_lasts(atom.raw) for atom in rule.atoms)


def _overturned(index: Index, rule_of: dict[int, LearnedRule]) -> set[int]:
    """The losing side of each conflict: what a person stands by wins, and then the later."""

    def weight(atom: Atom) -> tuple[bool, str, int]:
        return atom.confirmed or atom.state == State.ELEVATED, atom.captured, atom.minted

    # Only the last word on two rules counts, since a mind can be changed back.
    last = {
        frozenset(rule_of[n].name if n in rule_of else n for n in event.atoms): event
        for event in events_of_kind(index, EventKind.VERDICT)
    }
    opposed = [e.atoms for e in last.values() if e.details["verdict"] == Verdict.CONFLICT]
    atoms = {a.minted: a for a in atoms_numbered(index, set().union(*opposed)) if a.is_open}
    sides = (sorted((atoms[n] for n in numbers if n in atoms), key=weight) for numbers in opposed)
    return {atom.minted for ranked in sides for atom in ranked[:-1]}
