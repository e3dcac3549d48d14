"""Correcting an atom, by writing its successor."""

from collections.abc import Iterator
from dataclasses import replace

from registry.capture.append import options_for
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
        is_guarded = bool(guards_on(registry, old))  # a rule that stops calls must not lapse
        new = replace(new, confirmed=is_guarded or _is_confirmed(old, new))
        minted = matter.change.mint(new, matter.change.run("supersede"))
        matter.conclude(f"Supersede {old.id} with", [minted])
    for consequence in _consequences(old, minted, asked=scope):
        registry.folder.notify(consequence)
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
    scope = scope or old.scope
    if kind != old.kind:  # a law that was read as for one task stays so when it is only reworded
        scope = scope_for(kind, scope)
    if old.state == State.ELEVATED and (scope == Scope.TASK or kind not in RULE_CLASSES):
        raise Refused(f"{old.id} is elevated, so it stays a standing rule; retract it instead")
    words = without_secrets(text) if text else old.text
    new = replace(
        old,
        kind=kind,
        state=State.CLEANED if text and old.state == State.RAW else old.state,
        text=words,
        scope=scope,
        project=project or old.project,
        status=Status.OPEN,
        by=by,
        confirmed=by == Actor.PERSON,
        options=_options(old, kind, words),
        confidence=None,
        origin=None,
        note=None,
    )
    links = (number for number in old.links if number != old.supersedes)
    return replace(new.succeeding(old), links=(*links, old.minted))


def _options(old: Atom, kind: AtomClass, text: str) -> tuple[str, ...]:
    if (kind, text) == (old.kind, old.text):
        return old.options
    still_named = kind == old.kind and all(each.lower() in text.lower() for each in old.options)
    return options_for(kind, text) or (old.options if still_named else ())


def _is_confirmed(old: Atom, new: Atom) -> bool:
    if new.by == Actor.PERSON:
        only_reclassed = _substance(new) == _substance(replace(old, kind=new.kind))
        if new.scope == Scope.STANDING and (new.kind in RULE_CLASSES or not only_reclassed):
            return True  # they vouch for it, as in `add`
        # Marking words as meant for one task must let them lapse, which confirmed ones never do.
        return old.confirmed and (old.scope, new.scope) != (Scope.STANDING, Scope.TASK)
    binds_as_before = (new.text, new.scope, new.project) == (old.text, old.scope, old.project)
    becomes_a_rule = new.kind in RULE_CLASSES and old.kind not in RULE_CLASSES
    return old.confirmed and binds_as_before and not becomes_a_rule


def _consequences(old: Atom, new: Atom, asked: Scope | None) -> Iterator[str]:
    """What had to change, though nobody asked for it."""
    if new.scope != (asked or old.scope):
        yield f"a {new.kind} always stands, so {new.id} is no longer for one task"
    if old.confirmed and not new.confirmed:
        why = "so that it can lapse" if new.by == Actor.PERSON else "until the user confirms it"
        yield f"{new.id} is not confirmed, as {old.id} was, {why}"
    if new.confirmed and not old.confirmed:
        yield f"{new.id} stands as you put it, and so it is confirmed"
    was_a_bare_fork = old.kind == AtomClass.BRANCH_VECTOR and not old.options
    if new.kind == AtomClass.BRANCH_VECTOR and not (new.options or was_a_bare_fork):
        yield f'{new.id} has no options: its text gives none, as "A or B" would'


def _substance(atom: Atom) -> tuple[object, ...]:
    return atom.text, atom.kind, atom.state, atom.scope, atom.project
