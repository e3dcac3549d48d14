"""Raising a rule that recurs to one that every future conversation is told."""

from collections import Counter
from dataclasses import replace

from registry.errors import BadInput, Refused
from registry.governance.decision import Decision, Deliberation, Names, deciding, require_open
from registry.governance.guarding import keep_agents_off_guarded
from registry.governance.superseding import successor
from registry.handle import Registry
from registry.index.atoms import elevated_rules
from registry.learned import by_quote, learned_rules
from registry.masking.redaction import without_secrets
from registry.operation import Operation
from registry.projects.current import named_project
from registry.records.atom import Atom, paths_of_rule, paths_with
from registry.records.event import EventKind
from registry.records.run import Run
from registry.records.vocabulary import (
    EVERYWHERE,
    RULE_CLASSES,
    Actor,
    AtomClass,
    Scope,
    State,
    Status,
)
from registry.recurrence.independence import independent_sources
from registry.recurrence.wording import general_wording


def elevate(
    registry: Registry,
    names: Names,
    *,
    text: str | None = None,
    project: str | None = None,
    if_unknown: str | None = None,
    habit: bool = False,
) -> Decision:
    """Append an ELEVATED atom on the evidence of others; given one, add to its evidence.

    With `habit`, directives are first restated as values. `if_unknown` is the project to use when
    the evidence names none.
    """
    if text is not None and not text.strip():
        raise BadInput("an atom needs some text")
    chosen = None if project is None else named_project(registry.index, project).name
    with deciding(registry, names, minting=1 + len(names) * habit) as matter:
        raised = [atom for atom in matter.atoms if atom.state == State.ELEVATED]
        evidence = [atom for atom in matter.atoms if atom.state != State.ELEVATED]
        keep_agents_off_guarded(registry, evidence)
        for atom in matter.atoms:
            _require_rule(atom, habit=habit)
        if raised:
            if len(raised) > 1 or not evidence or text or project:
                raise Refused(f"{raised[0].id} is already elevated; to change it, supersede it")
            _attach(matter, registry.actor, raised[0], evidence)
        else:
            _require_recurrence(registry, evidence)
            wording = without_secrets(text) if text else _proposed_wording(registry, evidence)
            place = chosen or _project_of(evidence) or if_unknown
            _raise(matter, registry.actor, evidence, wording, place and without_secrets(place))
    return matter.decision


def can_be_evidence(atom: Atom) -> bool:
    """A directive, as a habit, even if it was carried out."""
    if atom.kind == AtomClass.DIRECTIVE:
        return atom.is_open or atom.status == Status.DONE
    return atom.is_open and atom.kind in RULE_CLASSES


def _proposed_wording(registry: Registry, evidence: list[Atom]) -> str:
    """A model's wording is general already."""
    learned = by_quote(learned_rules(registry.index))
    texts = {learned[atom.minted].text for atom in evidence if atom.number in learned}
    return texts.pop() if len(texts) == 1 else general_wording(evidence)


def _require_rule(atom: Atom, *, habit: bool) -> None:
    if atom.kind == AtomClass.DIRECTIVE and not habit:
        raise Refused(
            f"{atom.id} is a directive, and only laws, values and constraints elevate; "
            "if it is a habit, --habit restates it as a value first"
        )
    if atom.kind not in (*RULE_CLASSES, AtomClass.DIRECTIVE):
        raise Refused(f"{atom.id} is a {atom.kind}, which is resolved, and never elevated")
    if not can_be_evidence(atom):
        require_open(atom)


def _require_recurrence(registry: Registry, evidence: list[Atom]) -> None:
    for rule in elevated_rules(registry.index):
        for atom in evidence:
            if atom.number in rule.evidence:
                raise Refused(
                    f"{atom.id} is already evidence for {rule.id}; name that one to add to it"
                )
    if len(independent_sources(registry.index, evidence)) < 2:
        raise Refused(
            "elevation needs two independent sources, and these atoms have one: a conversation, a "
            "note, their copies and pastes, and all that is typed into `add` each count once"
        )


def _attach(matter: Deliberation, by: Actor, rule: Atom, evidence: list[Atom]) -> None:
    matter.decision.atoms = [rule]
    new = [atom for atom in evidence if atom.number not in rule.evidence]
    if any(atom.kind == AtomClass.DIRECTIVE for atom in new):
        new = _as_rules(matter.change, matter.change.run("elevate"), by, new, rule.text)
    if (paths := paths_with(rule, new)) != rule.paths:
        numbers = (*rule.evidence, *(atom.minted for atom in new))
        wider = replace(successor(rule, by), paths=paths, evidence=numbers)
        matter.conclude(
            "Widen a rule as", [matter.change.mint(wider, matter.change.run("elevate"))]
        )
    elif new:
        matter.change.event(EventKind.EVIDENCE, [rule.minted, *(atom.minted for atom in new)])
        matter.conclude("Add evidence for", [rule])


def _as_rules(change: Operation, run: Run, by: Actor, atoms: list[Atom], text: str) -> list[Atom]:
    """Each directive is superseded by a value."""
    return [
        change.mint(successor(atom, by, text=text, kind=AtomClass.VALUE), run)
        if atom.kind == AtomClass.DIRECTIVE
        else atom
        for atom in atoms
    ]


def _raise(
    matter: Deliberation, by: Actor, evidence: list[Atom], text: str, project: str | None
) -> None:
    change = matter.change
    run = change.run("elevate")
    evidence = _as_rules(change, run, by, evidence, text)
    [(kind, _)] = Counter(atom.kind for atom in evidence).most_common(1)
    tags = Counter(tag for atom in evidence for tag in atom.tags)
    rule = replace(
        evidence[0],
        kind=kind,
        state=State.ELEVATED,
        text=text,
        scope=Scope.STANDING,
        project=project,
        by=by,
        confirmed=by == Actor.PERSON,
        links=(),
        tags=tuple(tag for tag, _ in tags.most_common(4)),
        evidence=tuple(atom.minted for atom in evidence),
        paths=paths_of_rule(evidence),
        supersedes=None,
        replaces=(),
        confidence=None,
        origin=None,
    )
    matter.conclude("Elevate", [change.mint(rule, run)])


def _project_of(evidence: list[Atom]) -> str | None:
    known = {atom.project for atom in evidence if atom.project}
    return EVERYWHERE if len(known) > 1 else next(iter(known), None)
