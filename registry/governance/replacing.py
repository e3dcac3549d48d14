"""A changed mind: a new statement, with its own words, takes the place of an old one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from registry.capture.append import atom_of, typed
from registry.errors import Refused
from registry.governance.decision import Decision, Deliberation, Names, deciding, require_open
from registry.governance.guarding import guards_on, keep_agents_off_guarded
from registry.handle import Registry
from registry.index.atoms import atoms_standing_for, elevated_rules
from registry.learned import by_quote, learned_rules
from registry.masking.redaction import without_secrets
from registry.memory.entries import essence
from registry.operation import Operation
from registry.queries import Selection, get_atom, list_atoms
from registry.records.atom import Atom
from registry.records.event import EventKind
from registry.records.run import TurnRecord
from registry.records.vocabulary import (
    EVERYWHERE,
    REPLACE,
    RULE_CLASSES,
    SPLIT,
    Actor,
    AtomClass,
    Scope,
    State,
    scope_for,
)


def replace_by(
    registry: Registry, names: Names, later: str | int, note: str | None = None
) -> Decision:
    """Let an atom stand instead of others. A person who says so confirms it."""
    if note == SPLIT:
        raise Refused("that note is kept for `atoms split`; give another")
    with deciding(registry, names) as matter:
        new = get_atom(registry, later)
        if new in matter.atoms:
            raise Refused(f"{new.id} cannot replace itself")
        if new.is_withdrawn:
            require_open(new)
        if registry.actor == Actor.PERSON:
            matter.change.event(EventKind.CONFIRM, [new.minted])
        old, notices = _withdraw(registry, matter, new, note and without_secrets(note))
        matter.conclude("Change a mind about", [*old, new])
    for notice in notices:
        registry.folder.notify(notice)
    return matter.decision


def replace_by_typed(
    registry: Registry,
    names: Names,
    text: str,
    kind: AtomClass,
    *,
    scope: Scope | None = None,
    project: str | None = None,
    tags: Sequence[str] = (),
) -> Decision:
    """Unless told otherwise, the new atom binds where and for as long as the first old one did."""
    first = get_atom(registry, names[0])
    scope = scope or scope_for(kind, first.scope)
    reading = typed(registry, text, kind, scope=scope, project=project, tags=tags)
    if project is None and first.project:
        turn = replace(reading.turn, project=first.project, root=None, paths=first.paths)
        reading = replace(reading, turn=turn)
    with deciding(registry, names, minting=1) as matter:
        new = atom_of(reading.turn, reading.atoms[0], registry.actor)
        new = matter.change.mint(new, matter.change.run(REPLACE, [TurnRecord.of(reading)]))
        _, notices = _withdraw(registry, matter, new, None)
        matter.conclude(f"Replace {first.id} with", [new])
    for notice in notices:
        registry.folder.notify(notice)
    return matter.decision


def give_way(change: Operation, old: list[Atom], heirs: list[Atom], note: str | None) -> None:
    """The link tells the heirs, which may be of other turns, what they replace."""
    names, numbers = [heir.id for heir in heirs], [atom.minted for atom in old]
    change.event(EventKind.RETRACT, numbers, note=note, replaced_by=names)
    change.event(EventKind.LINK, [*numbers, *(heir.minted for heir in heirs)], replaced_by=names)


def _withdraw(
    registry: Registry, matter: Deliberation, new: Atom, note: str | None
) -> tuple[list[Atom], list[str]]:
    for atom in matter.atoms:
        if atom.is_withdrawn:
            require_open(atom)
    old = _with_repeats(registry, matter.atoms, new)
    keep_agents_off_guarded(registry, old)
    give_way(matter.change, old, [new], note)
    return old, list(_consequences(registry, old, new))


def _with_repeats(registry: Registry, named: list[Atom], new: Atom) -> list[Atom]:
    """With their evidence and other sayings, which would otherwise go on saying the old thing."""
    index = registry.index
    learned = by_quote(learned_rules(index))
    numbers = {number for atom in named for number in atom.evidence}
    numbers.update(a.minted for n in named if n.number in learned for a in learned[n.minted].atoms)
    numbers.update(a.minted for a in _said_alike(registry, named) if a.captured <= new.captured)
    others = (rule for rule in elevated_rules(index) if rule not in named)
    spared = {new.minted, *(number for rule in others for number in rule.evidence)}
    repeats = atoms_standing_for(index, sorted(numbers - spared))
    return list(dict.fromkeys([*named, *(a for a in repeats if a.is_open and a != new)]))


def _said_alike(registry: Registry, named: list[Atom]) -> Iterator[Atom]:
    def gist(atom: Atom) -> tuple[object, ...]:
        return essence(atom.text), atom.project, atom.paths

    gists = set(map(gist, named))
    for kind in RULE_CLASSES.intersection(atom.kind for atom in named):
        live = list_atoms(registry, Selection(kind=kind))
        yield from (atom for atom in live if atom.state != State.ELEVATED and gist(atom) in gists)


def _consequences(registry: Registry, old: list[Atom], new: Atom) -> Iterator[str]:
    numbers = {atom.minted for atom in old}
    for guard in guards_on(registry, *old):
        if guard.rule in numbers:
            yield f"the guard {guard.id} on {guard.pattern} has ended with its rule"
    if new.state != State.ELEVATED and any(atom.state == State.ELEVATED for atom in old):
        yield f"{new.id} is not elevated, so only a surface kept with --confirmed shows it"
    for rule in elevated_rules(registry.index):
        if rule.number not in (*numbers, new.number) and numbers.intersection(rule.evidence):
            yield f"{rule.id}, which was elevated from the old words, still stands"
    if old[0].project and new.project not in (EVERYWHERE, old[0].project):
        yield f"{new.id} is not for {old[0].project}, as {old[0].id} was"
