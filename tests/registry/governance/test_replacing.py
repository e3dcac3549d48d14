from dataclasses import replace

import pytest

from atomizer import load_plan
from registry import AtomsError, add_atom, append_plan, get_atom, list_atoms
from registry.audit.story import story
from registry.governance.agenda import agenda
from registry.governance.elevation import elevate
from registry.governance.guarding import add_guard
from registry.governance.replacing import replace_by, replace_by_typed
from registry.governance.superseding import supersede
from registry.governance.undo import undo
from registry.guards.matching import Pattern
from registry.guards.standing import standing_guards
from registry.records.vocabulary import Actor, AtomClass, Scope
from registry.surfaces.writing import sync_surface
from tests.support import apply, say, turn

OLD, NEW = "Never deploy on Fridays.", "Deploys on Fridays are fine before noon."


def test_a_changed_mind_ends_a_rule_with_its_evidence_guard_and_surface(registry, home, notices):
    apply(registry, *(turn(OLD, name, project="shop") for name in "ab"), turn(NEW, "c"))
    elevate(registry, [1, 2])
    add_guard(registry, 4, Pattern("make deploy"))
    sync_surface(registry, home / "AGENTS.md", projects=["shop"])
    with pytest.raises(AtomsError, match="has a guard"):
        replace_by(replace(registry, actor=Actor.AGENT), [4], 3)

    done = replace_by_typed(registry, [4], NEW, AtomClass.LAW)
    [new] = done.atoms
    assert (new.raw, new.project, new.confirmed, new.replaces) == (NEW, "shop", True, (1, 2, 4))
    assert (get_atom(registry, 4).raw, get_atom(registry, 4).replaced_by) == (OLD, (5,))
    assert OLD not in [card.text for card in agenda(registry)]
    assert OLD not in (home / "AGENTS.md").read_text()
    assert not standing_guards(registry)
    assert any("make deploy" in notice and "ended" in notice for notice in notices)
    told = "\n".join(line.what for line in story(registry, "5"))
    assert all(words in told for words in (OLD, NEW, "replaces ATM-000004"))

    undo(registry, done.commit)
    assert [atom.number for atom in list_atoms(registry)] == [1, 2, 3, 4]
    assert standing_guards(registry)
    assert OLD in (home / "AGENTS.md").read_text()


def test_the_same_rule_from_another_conversation_goes_too_in_its_project_only(registry):
    for session, project in (("a", "shop"), ("b", "shop"), ("c", "blog")):
        apply(registry, turn(OLD, session, project=project))
    [new] = replace_by_typed(registry, [1], NEW, AtomClass.LAW).atoms
    assert new.replaces == (1, 2)


@pytest.mark.parametrize(
    ("scope", "change", "confirmed"),
    [
        ("task", {"scope": Scope.STANDING}, True),
        ("standing", {"project": "*"}, True),
        ("task", {"project": "*"}, False),
        ("standing", {"kind": AtomClass.QUESTION}, False),
    ],
)
def test_a_person_who_says_that_a_rule_stands_confirms_it(registry, scope, change, confirmed):
    reading = turn("Keep PRs small.", project="shop")
    reading["atoms"][0]["scope"] = scope
    append_plan(registry, load_plan(registry, {"engine": "offline", "turns": [reading]}))
    assert supersede(registry, 1, **change).atoms[0].confirmed == confirmed


def test_a_correction_changes_what_was_asked_and_says_what_else_had_to(registry, notices):
    add_atom(registry, "Redis or Postgres?", AtomClass.LAW, tags=["queue"])
    agent = replace(registry, actor=Actor.AGENT)
    [fork] = supersede(agent, 1, kind=AtomClass.BRANCH_VECTOR).atoms
    assert (fork.scope, fork.confirmed, fork.tags, notices) == ("standing", True, ("queue",), [])
    assert fork.options == ("Redis", "Postgres")
    [fork] = supersede(agent, 2, text="用 Kafka 还是 NATS？").atoms
    assert (fork.options, fork.confirmed) == (("Kafka", "NATS"), False)
    assert "not confirmed" in notices.pop()

    task = say(registry, "Show the tax.", kind="directive", scope="task")
    [law] = supersede(registry, task.number, kind=AtomClass.LAW).atoms
    assert (law.scope, law.confirmed) == ("standing", True)
    assert "is confirmed" in notices.pop() and "always stands" in notices.pop()
    assert add_atom(registry, "Tabs or spaces?", "branch-vector").options == ("Tabs", "spaces")
