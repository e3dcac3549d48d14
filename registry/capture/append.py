"""The one way in: every engine's plan, and every typed atom, is appended here."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from registry.capture.known import stored_keys
from registry.capture.outcome import Outcome
from registry.capture.relatives import relatives
from registry.capture.rereading import EarlierReadings
from registry.errors import BadInput
from registry.files import random_id, replace_keeping_mode
from registry.handle import Registry
from registry.index.atoms import elevated_rules
from registry.index.database import Index
from registry.index.turns import engines_that_read
from registry.masking.redaction import reading_without_secrets, without_secrets
from registry.operation import Operation, operation
from registry.projects.current import project_for_typed_text
from registry.records.atom import Atom
from registry.records.event import EventKind
from registry.records.keys import turn_key
from registry.records.plan import Draft, Plan, Reading
from registry.records.run import TurnRecord
from registry.records.turn import Span, Turn
from registry.records.vocabulary import RULE_CLASSES, Actor, AtomClass, Scope, State, scope_for
from registry.store.minting import OutOfIds
from registry.surfaces.known import follow_confirmed

TYPED = "add"  # the engine of a typed atom, and the one source that all of them share


def append_plan(
    registry: Registry, plan: Plan, *, again: bool = False, dry_run: bool = False
) -> Outcome:
    """Commit a plan's atoms. Known turns are passed over, or with `again` are read anew."""
    engine, readings, by = _prepared(registry, plan)
    seen_at = registry.folder.head()
    news = _what_is_new(registry.index, engine, readings, by, again=again)
    if dry_run or not news.turns:
        return news.outcome(_linked(registry.index, news.atoms))

    try:
        with operation(registry, minting=len(news.atoms)) as change:
            if change.transaction.base != seen_at:  # another writer may have read the same turns
                news = _what_is_new(registry.index, engine, readings, by, again=again)
            return _commit(registry.index, change, engine, news, by)
    except OutOfIds as error:
        kept = _keep(registry, Plan("plan" if engine == TYPED else engine, tuple(readings)))
        flag = " --again" if again else ""
        raise OutOfIds(
            f"{error}. The plan is kept: after a sync, `atoms apply {kept}{flag}`"
        ) from error


def append_within(registry: Registry, change: Operation, plan: Plan) -> Outcome:
    """As `append_plan`, in one commit with what `change` holds; in none, if no turn is new."""
    engine, readings, by = _prepared(registry, plan)
    news = _what_is_new(registry.index, engine, readings, by, again=False)
    return _commit(registry.index, change, engine, news, by)


def _prepared(registry: Registry, plan: Plan) -> tuple[str, list[Reading], Actor]:
    engine = without_secrets(plan.engine)
    by = registry.actor if engine == TYPED or registry.actor == Actor.AGENT else Actor.ENGINE
    return engine, [reading_without_secrets(reading) for reading in plan.readings], by


def add_atom(
    registry: Registry,
    text: str,
    kind: AtomClass | str,
    *,
    scope: Scope | str | None = None,
    project: str | None = None,
    tags: Sequence[str] = (),
) -> Atom:
    """Append one atom in the words given. Rules stand, unless `scope` says otherwise."""
    kind, scope = AtomClass(kind), Scope(scope) if scope else None
    reading = typed(registry, text, kind, scope=scope, project=project, tags=tags)
    outcome = append_plan(registry, Plan(TYPED, (reading,)))
    follow_confirmed(registry)
    return outcome.atoms[0]


def typed(
    registry: Registry,
    text: str,
    kind: AtomClass,
    *,
    scope: Scope | None,
    project: str | None,
    tags: Sequence[str],
) -> Reading:
    """Typed words as a turn that is one atom, with its secrets masked."""
    if not text.strip():
        raise BadInput("an atom needs some text")
    name, root = project_for_typed_text(registry.index, project)
    turn = Turn(text=text, key=turn_key(TYPED, random_id()), source=TYPED, project=name, root=root)
    usual = Scope.STANDING if kind in RULE_CLASSES else Scope.TASK
    draft = Draft(
        span=Span(0, len(text)),
        kind=AtomClass(kind),
        text=text,
        scope=scope_for(kind, Scope(scope or usual)),
        tags=tuple(tags),
        options=options_for(kind, without_secrets(text)),
    )
    if scope and scope != draft.scope:
        registry.folder.notify(f"a {kind} always stands, so this one is not for one task")
    reading = reading_without_secrets(Reading(turn, (draft,)))
    if reading.turn.secrets:
        registry.folder.notify(f"masked {reading.turn.secrets} secret(s) in the text")
    return reading


def options_for(kind: AtomClass, text: str) -> tuple[str, ...]:
    if kind != AtomClass.BRANCH_VECTOR:
        return ()
    from registry.text.options import options_of  # its patterns take time to compile

    return options_of(text)


@dataclass
class _News:
    turns: list[TurnRecord] = field(default_factory=list)
    atoms: list[Atom] = field(default_factory=list)
    retracted: list[int] = field(default_factory=list)
    known: int = 0
    masked: int = 0

    def outcome(self, atoms: list[Atom]) -> Outcome:
        return Outcome(
            atoms=atoms,
            dropped=[fragment for turn in self.turns for fragment in turn.dropped],
            retracted=self.retracted,
            turns=len(self.turns),
            known=self.known,
            masked=self.masked,
        )


def _commit(index: Index, change: Operation, engine: str, news: _News, by: Actor) -> Outcome:
    if not news.turns:
        return news.outcome([])
    run = change.run(engine, news.turns, by)
    numbers = change.transaction.mint.take(len(news.atoms))
    minted = [
        replace(atom, number=number, run=run.id)
        for atom, number in zip(news.atoms, numbers, strict=True)
    ]
    outcome = news.outcome(_linked(index, minted))
    for atom in outcome.atoms:
        change.put(atom)
    if news.retracted:
        change.event(EventKind.RETRACT, news.retracted, by, run=run.id, note="read again")
    for rule, repeats in _repeats(index, minted).items():
        change.event(EventKind.EVIDENCE, [rule, *repeats], Actor.ENGINE, run=run.id)
    verb = "Add" if engine == TYPED else "Extract" if minted else "Record turns with no new atom"
    outcome.commit = change.commit(verb, numbers)
    outcome.runs = [run.id]
    return outcome


def _repeats(index: Index, atoms: list[Atom]) -> dict[int, list[int]]:
    if not (any(atom.kind in RULE_CLASSES for atom in atoms) and elevated_rules(index)):
        return {}
    from registry.recurrence.repeats import repeats_of_elevated

    return repeats_of_elevated(index, atoms)


def _keep(registry: Registry, plan: Plan) -> Path:
    path = registry.folder.private / "plans" / f"{random_id()}.json"
    replace_keeping_mode(path, json.dumps(plan.to_json(), ensure_ascii=False).encode())
    return path


def _what_is_new(
    index: Index, engine: str, readings: list[Reading], by: Actor, *, again: bool
) -> _News:
    stored = stored_keys(index, (reading.turn for reading in readings))
    earlier = EarlierReadings(index, list(stored.values()) if again else (), engine)
    read_before = engines_that_read(index, stored.values())
    news = _News()
    in_this_plan: set[str] = set()
    for reading in readings:
        turn = reading.turn
        key = stored.get(turn.key)
        repeated = not in_this_plan.isdisjoint(turn.keys)
        in_this_plan.update(turn.keys)
        if repeated or (key and not again):
            news.known += 1
            continue
        if key:
            reading = replace(reading, turn=replace(turn, key=key))
        atoms = [atom_of(reading.turn, draft, by) for draft in reading.atoms]
        if key:
            revision = earlier.revise(reading.turn, atoms)
            if (key, engine) in read_before and not (revision.new or revision.retracted):
                news.known += 1
                continue
            atoms = revision.new
            news.retracted += revision.retracted
        news.turns.append(TurnRecord.of(reading))
        news.atoms += atoms
        news.masked += turn.secrets
    return news


def atom_of(turn: Turn, draft: Draft, by: Actor) -> Atom:
    raw = draft.span.of(turn.text)
    return Atom(
        number=None,
        kind=draft.kind,
        state=State.CLEANED if draft.text else State.RAW,
        text=draft.text or raw,
        raw=raw,
        place=turn.place,
        span=draft.span,
        captured=turn.said or date.today().isoformat(),
        scope=draft.scope,
        project=turn.project,
        run=None,
        turn=turn.key,
        source=turn.source,
        by=by,
        confirmed=by == Actor.PERSON,
        tags=tuple(dict.fromkeys(filter(None, map(str.strip, draft.tags)))),
        options=draft.options,
        paths=turn.paths,
        confidence=draft.confidence,
    )


def _linked(index: Index, atoms: list[Atom]) -> list[Atom]:
    found = relatives(index, [(atom.number, atom.text) for atom in atoms])
    return [
        replace(atom, links=tuple(dict.fromkeys([*atom.links, *near]))) if near else atom
        for atom, near in zip(atoms, found, strict=True)
    ]
