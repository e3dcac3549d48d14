"""Correcting an atom, by writing its successor."""

from dataclasses import replace

from registry.errors import BadInput, Refused
from registry.governance.decision import Decision, deciding, require_open
from registry.governance.guarding import guards_on, keep_agents_off_guarded
from registry.handle import Registry
from registry.masking.redaction import without_secrets
from registry.projects.current import named_project
from registry.records.atom import Atom
from registry.records.vocabulary import (
    RULE_CLASSES,
    Actor,
    AtomClass,
    Scope,
    State,
    Status,
    scope_for,
)


def supersede(
    registry: Registry,
    name: str | int,
    *,
    text: str | None = None,
    kind: AtomClass | None = None,
    scope: Scope | None = None,
    project: str | None = None,
) -> Decision:
    """Replace an atom by one with another text, class, scope or project."""
    if project is not None:
        project = without_secrets(named_project(registry.index, project).name or project)
    with deciding(registry, [name], minting=1) as matter:
        [old] = matter.atoms
        require_open(old)
        keep_agents_off_guarded(registry, [old])
        new = successor(old, registry.actor, text=text, kind=kind, scope=scope, project=project)
        if _substance(new) == _substance(old):
            raise Refused(f"that would change nothing about {old.id}")
        if guards_on(registry, old):  # a rule that stops calls must not lapse
            new = replace(new, confirmed=True)
        minted = matter.change.mint(new, matter.change.run("supersede"))
        matter.conclude(f"Supersede {old.id} with", [minted])
    return matter.decision


def successor(
    old: Atom,
    by: Actor,
    *,
    text: str | None = None,
    kind: AtomClass | None = None,
    scope: Scope | None = None,
    project: str | None = None,
) -> Atom:
    if text is not None and not text.strip():
        raise BadInput("an atom needs some text")
    kind = kind or old.kind
    if scope and scope_for(kind, scope) != scope and (kind, scope) != (old.kind, old.scope):
        raise Refused(f"a {kind} always stands; for one task, make it a directive or a constraint")
    no_longer_a_rule = old.kind in RULE_CLASSES and kind not in RULE_CLASSES
    scope = scope or (Scope.TASK if no_longer_a_rule else old.scope)
    if kind != old.kind:  # a law that was read as for one task stays so when it is only reworded
        scope = scope_for(kind, scope)
    if old.state == State.ELEVATED and (scope == Scope.TASK or kind not in RULE_CLASSES):
        raise Refused(f"{old.id} is elevated, so it stays a standing rule; retract it instead")
    # Marking words as meant for one task must let them lapse, which confirmed ones never do.
    vouched_for = scope == Scope.STANDING or (old.confirmed and old.scope == Scope.TASK)
    new = replace(
        old,
        kind=kind,
        state=State.CLEANED if text and old.state == State.RAW else old.state,
        text=without_secrets(text) if text else old.text,
        scope=scope,
        project=project or old.project,
        status=Status.OPEN,
        by=by,
        confirmed=by == Actor.PERSON and vouched_for,
        options=old.options if kind == AtomClass.BRANCH_VECTOR else (),
        confidence=None,
        origin=None,
        note=None,
    )
    return new.succeeding(old)


def _substance(atom: Atom) -> tuple[object, ...]:
    return atom.text, atom.kind, atom.state, atom.scope, atom.project
