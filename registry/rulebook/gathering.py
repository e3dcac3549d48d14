"""Each rule once, with all the atoms that say it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from registry.governance.guesses import likely_guesses
from registry.handle import Registry
from registry.index.atoms import (
    atoms_numbered,
    atoms_standing_for,
    confirmed_rules,
    elevated_rules,
    latest_said,
    likeliest,
    numbers_in_projects,
    retracted_rules,
    stated_rules,
)
from registry.index.database import Index
from registry.index.events import events_of_kind, undone_atoms
from registry.lasting.chance import PLAIN
from registry.learned import LearnedRule, learned_rules
from registry.records.atom import Atom, paths_of_rule
from registry.records.event import EventKind
from registry.records.vocabulary import EVERYWHERE, AtomClass, State, Status
from registry.recurrence.candidates import Candidate, CandidateKind, Repeats
from registry.recurrence.comparison import SUBSTANCE, Gist, compare, gist_of, says_the_same
from registry.recurrence.pool import GUESSES_REVIEWED, Pool, pool_of
from registry.recurrence.rules import concerning, names_binding, paths_meet
from registry.recurrence.stance import UNWANTED
from registry.recurrence.verdicts import Rulings, Verdict
from registry.search.atoms import texts_worded_like

_LATEST_ATOMS = 5000  # that are read one by one for repeats
_LATEST_RULES = 2000  # among which undecided ones that recur, and conflicts, are
_WORDINGS_COMPARED = 10  # of each rule
_MOST, _NEARLY_ALL = 0.7, 0.85  # of what two wordings name


@dataclass(eq=False)
class Group:
    text: str
    atoms: list[Atom]  # the one that stands for it is the first
    learned: LearnedRule | None = None
    echoes: list[Atom] = field(default_factory=list)  # only their wording ties them to it

    @property
    def head(self) -> Atom:
        return self.atoms[0]

    @property
    def members(self) -> list[Atom]:
        return [*self.atoms, *self.echoes]

    @property
    def is_elevated(self) -> bool:
        return self.head.state == State.ELEVATED

    @property
    def is_decided(self) -> bool:
        return self.head.confirmed or self.is_elevated

    @cached_property
    def projects(self) -> set[str | None]:
        return {atom.project for atom in ([self.head] if self.is_decided else self.atoms)}

    @cached_property
    def paths(self) -> tuple[str, ...]:
        return self.head.paths if self.is_decided else paths_of_rule(self.atoms)

    @property
    def wordings(self) -> list[str]:
        """A rule that was reworded may no longer say what its quotes do."""
        said = () if self.head.supersedes and self.is_decided else self.atoms
        return list(dict.fromkeys([self.text, *(atom.text for atom in said)]))[:_WORDINGS_COMPARED]

    def binds(self, atom: Atom) -> bool:
        in_project = not self.projects.isdisjoint({EVERYWHERE, atom.project})
        return in_project and paths_meet(self.paths, atom.paths)


def latest_pool(registry: Registry, project: str | None) -> Pool:
    """Review's pool with every plain rule, cut short only where comparing them all is slow."""
    index = registry.index
    names = names_binding(index, project) if project else None
    stated = sorted(stated_rules(index))
    own = sorted(numbers_in_projects(index, stated, names)) if names else stated
    plain = len(likeliest(index, names, PLAIN, None))
    if max(len(own), plain) > _LATEST_RULES:
        registry.folder.notify(
            f"of the rules that nobody has decided on, only the latest {_LATEST_RULES:,} were "
            "compared; `atoms candidates` and `atoms conflicts` compare all"
        )
    kept = (atom.minted for atom in confirmed_rules(index))
    latest = {*stated[-_LATEST_RULES:], *own[-_LATEST_RULES:], *kept}
    guesses = max(GUESSES_REVIEWED, min(plain, _LATEST_RULES))
    return pool_of(index, project, stated=latest, most_guesses=guesses)


def gather_rules(
    index: Index, pool: Pool, project: str | None, guarded: Iterable[int]
) -> list[Group]:
    """The elevated, confirmed, guarded and learned rules, and what review offers as recurring."""
    wanted, learned = concerning(index, project), learned_rules(index)
    elevated = elevated_rules(index)
    book = _Book(index, _turned_down(index, learned, elevated))
    learned_as = {rule.elevated.minted: rule for rule in learned if rule.elevated}
    for rule in elevated:
        found = learned_as.get(rule.minted)
        quotes = [*_as_now(index, rule.evidence), *(found.atoms if found else ())]
        book.add(Group(rule.text, [rule, *quotes], found))
    for found in learned:
        if found.is_pending:
            atoms = sorted(found.atoms, key=lambda atom: not atom.confirmed)
            book.add(Group(found.text, atoms, found))
    kept_by = {n: e.id for e in events_of_kind(index, EventKind.CONFIRM) for n in e.atoms}
    for candidate in _recurring(index, pool, wanted):
        if candidate.kind == CandidateKind.EVIDENCE:
            book.echo(candidate.atoms[0], candidate.atoms[1:])
        else:
            for group in _as_kept(candidate, kept_by):
                book.add(group)
    for atom in (*confirmed_rules(index), *atoms_numbered(index, guarded)):
        book.add(Group(atom.text, [atom]))

    groups = [g for g in book.groups if wanted([g.head] if g.is_decided else g.atoms)]
    if groups:
        book.listen(_possible_repeats(index, groups, project))
    return groups


def _possible_repeats(index: Index, groups: list[Group], project: str | None) -> dict[int, str]:
    """All of the latest atoms, and of the older ones those that share most of a rule's words."""
    texts = dict(latest_said(index, project and names_binding(index, project), _LATEST_ATOMS))
    if project and any(EVERYWHERE in group.projects for group in groups):
        texts.update(latest_said(index, None, _LATEST_ATOMS))
    if len(texts) >= _LATEST_ATOMS:
        for wording in {wording for group in groups for wording in group.wordings}:
            texts.update(texts_worded_like(index, wording))
    return texts


class _Book:
    def __init__(self, index: Index, turned_down: set[int]) -> None:
        self.groups: list[Group] = []
        self._index, self._rulings = index, Rulings(index)
        self._turned_down = turned_down
        self._group_of: dict[int, Group] = {}
        self._naming: dict[str, list[tuple[Gist, Group]]] = defaultdict(list)

    def add(self, new: Group) -> None:
        """As a rule of its own, or as more atoms of one that is here."""
        shared = (self._group_of[a.minted] for a in new.atoms if a.minted in self._group_of)
        group = None if new.is_elevated else next(shared, None)
        new.atoms = list(filter(self._is_free, dict.fromkeys(new.atoms)))
        if not new.atoms:
            return
        # To join two rules that a person or a model has worded would hide one, unless they match.
        overlap = _NEARLY_ALL if new.is_decided or new.learned else _MOST
        alike = (g for g in self._saying(new.text, overlap) if self._admits(g, new.head))
        if group := group or next(alike, None):
            group.atoms += new.atoms
        else:
            self.groups.append(group := new)
            for gist in map(gist_of, new.wordings):
                for concept in gist.weights:
                    self._naming[concept].append((gist, new))
        self._group_of.update((atom.minted, group) for atom in new.atoms)

    def echo(self, rule: Atom, atoms: Iterable[Atom]) -> None:
        group = self._group_of[rule.minted]
        for atom in filter(self._is_free, atoms):
            if not atom.confirmed and (group.binds(atom) or not atom.project):
                self._hear(group, atom)

    def listen(self, texts: dict[int, str]) -> None:
        """Give each of these atoms to the rule that it is closest to, if it is close to any."""
        close = [number for number, text in texts.items() if self._saying(text, _MOST)]
        for atom in filter(self._is_free, atoms_numbered(self._index, close)):
            asks = atom.kind == AtomClass.QUESTION  # one on a rule's topic is seldom the rule
            alike = self._saying(atom.text, _NEARLY_ALL if asks else _MOST)
            if group := next((g for g in alike if self._admits(g, atom)), None):
                self._hear(group, atom)

    def _hear(self, group: Group, atom: Atom) -> None:
        if all(atom.turn != member.turn for member in group.atoms):
            group.echoes.append(atom)
        self._group_of[atom.minted] = group

    def _is_free(self, atom: Atom) -> bool:
        return atom.minted not in self._group_of and atom.minted not in self._turned_down

    def _admits(self, group: Group, atom: Atom) -> bool:
        ours = self._rulings.naming(member.minted for member in group.atoms)
        sides = ours, self._rulings.naming([atom.minted])
        apart = self._rulings.between(*sides, Verdict.SAME, Verdict.DIFFERENT, Verdict.CONFLICT)
        return group.binds(atom) and (not apart or apart.verdict == Verdict.SAME)

    def _saying(self, text: str, overlap: float) -> list[Group]:
        """The closest first."""
        gist = gist_of(text)
        near = dict.fromkeys(each for name in gist.weights for each in self._naming.get(name, ()))
        scored = [(score, g) for rule, g in near if (score := _closeness(gist, rule, overlap))]
        scored.sort(key=lambda pair: -pair[0])
        return [g for _, g in scored if not compare(gist, gist_of(g.text), Counter()).opposition]


def _closeness(said: Gist, rule: Gist, overlap: float) -> float:
    """Nought unless it says the same. To name what a rule bans is not to ban it."""
    if min(said.total, rule.total) < overlap * max(said.total, rule.total):
        return 0
    found = compare(said, rule, Counter())
    has_substance = min(said.total, rule.total) >= SUBSTANCE or said.weights == rule.weights
    bans = [name for name, stance in rule.stances.items() if stance == UNWANTED]
    agrees = not bans or any(said.stances.get(name) == UNWANTED for name in bans)
    is_close = says_the_same(found) and found.overlap >= overlap
    return found.similarity if is_close and has_substance and agrees else 0


def _as_kept(candidate: Candidate, kept_by: dict[int, str]) -> list[Group]:
    """A likeness of words must not join rules that a person confirmed one by one."""
    kept: dict[object, Group] = {}
    for atom in (atom for atom in candidate.atoms if atom.confirmed):
        decision = kept_by.get(atom.minted, atom.minted)
        kept.setdefault(decision, Group(atom.text, [])).atoms.append(atom)
    groups = [*kept.values()] or [Group(candidate.text, [])]
    for atom in (atom for atom in candidate.atoms if not atom.confirmed):
        found = [compare(gist_of(atom.text), gist_of(g.text), Counter()).similarity for g in groups]
        groups[found.index(max(found))].atoms.append(atom)
    return groups


def _recurring(
    index: Index, pool: Pool, wanted: Callable[[Iterable[Atom]], bool]
) -> Iterator[Candidate]:
    """Of the offline engine's guesses, only those that would earn a card in review."""
    repeats = Repeats(index, pool, None)
    candidates = [each for each in repeats.candidates(wanted) if not each.learned]
    yield from (each for each in candidates if each.chance == 1)
    guessed = (g for g in repeats.groups if wanted(g) and all(a.number in pool.chances for a in g))
    guesses = likely_guesses(index, pool, guessed, candidates, lambda _: True)
    yield from (guess.candidate for guess in guesses if guess.candidate)


def _turned_down(index: Index, learned: list[LearnedRule], elevated: list[Atom]) -> set[int]:
    """Atoms that are still open, though the rule that they say was rejected or retracted."""
    undone = undone_atoms(index)
    spent = {
        n for rule in retracted_rules(index) if rule.number not in undone for n in rule.evidence
    }
    atoms = [*_as_now(index, spent), *(a for rule in learned if rule.rejected for a in rule.atoms)]
    return {atom.minted for atom in atoms} - {n for rule in elevated for n in rule.evidence}


def _as_now(index: Index, numbers: Collection[int]) -> list[Atom]:
    """Each atom, or what has taken its place, unless that was retracted."""
    return [atom for atom in atoms_standing_for(index, numbers) if atom.status != Status.RETRACTED]
