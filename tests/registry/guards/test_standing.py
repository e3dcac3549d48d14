import json
import subprocess
import sys
from dataclasses import replace

import pytest

from registry import Selection, get_atom, list_atoms
from registry.errors import BadInput, Refused
from registry.governance import lifecycle
from registry.governance.elevation import elevate
from registry.governance.guarding import add_guard, remove_guards
from registry.governance.projects import merge_projects
from registry.governance.superseding import successor, supersede
from registry.governance.undo import undo
from registry.guards.matching import Pattern
from registry.guards.standing import standing_guards
from registry.handle import connect
from registry.importing.importer import import_paths
from registry.operation import operation
from registry.records.event import EventKind
from registry.records.vocabulary import Actor, GuardAction, Scope
from tests.learning import DRAFT_RULE
from tests.support import Notices, apply, everything_in, say, turn, write

RULE, AMEND = "Never amend a commit.", Pattern("git commit --amend")


def stands(registry):
    return [(guard.rule, guard.text, guard.project) for guard in standing_guards(registry)]


@pytest.fixture
def guarded(registry):
    """Atom 1 has a guard, and atom 2 says the same in another project."""
    say(registry, RULE, "a", project="shop")
    say(registry, RULE, "b", project="blog")
    add_guard(registry, 1, AMEND)
    return registry


def test_adding_again_changes_a_guard_and_each_step_can_be_undone(guarded):
    [first] = standing_guards(guarded)
    assert add_guard(guarded, 1, AMEND).decision.commit is None
    milder = AMEND._replace(unless=("--no-edit",))
    changed, decision = add_guard(guarded, 1, milder, GuardAction.WARN)
    assert standing_guards(guarded) == [changed]
    assert (changed.id, changed.pattern, changed.action) == (first.id, milder, "warn")
    assert remove_guards(guarded, first.id.lower()) == [changed]
    assert not stands(guarded)
    undo(guarded, "HEAD")
    assert standing_guards(guarded) == [changed]
    undo(guarded, decision.commit)
    assert standing_guards(guarded) == [first]


def test_undoing_a_guard_takes_its_confirmation_with_it(guarded):
    assert get_atom(guarded, 1).confirmed
    undo(guarded, "HEAD")
    assert not (stands(guarded) or get_atom(guarded, 1).confirmed)


def test_a_rules_guards_are_removed_by_any_id_that_it_has_had(guarded):
    supersede(guarded, 1, text="Add a commit instead.")
    add_guard(guarded, 3, Pattern(path=".git/**"))
    add_guard(guarded, 2, AMEND)
    assert len(remove_guards(guarded, "1")) == 2
    assert stands(guarded) == [(2, RULE, "blog")]
    with pytest.raises(Refused, match="ATM-000003 has no guard"):
        remove_guards(guarded, "3")


def test_only_an_open_rule_of_a_known_project_is_guarded(guarded):
    unknown = say(guarded, "Never rebase.", "c", project=None)
    with pytest.raises(Refused, match=f"unknown.*atoms supersede {unknown.number} --project"):
        add_guard(guarded, unknown.number, AMEND)
    lifecycle.retract(guarded, [2])
    with pytest.raises(Refused, match="reopen"):
        add_guard(guarded, 2, AMEND)
    with pytest.raises(BadInput):
        add_guard(guarded, 1, Pattern("a | b"))


def test_it_follows_corrections_and_ends_with_a_retraction(guarded):
    supersede(guarded, 1, text="Add a commit instead.", project="wiki")
    assert stands(guarded) == [(3, "Add a commit instead.", "wiki")]
    lifecycle.retract(guarded, [3])
    assert not stands(guarded)
    undo(guarded, "HEAD")
    assert stands(guarded)
    lifecycle.retract(guarded, [3])
    lifecycle.reopen(guarded, [3])
    merge_projects(guarded, ["wiki"], "ada/wiki")
    assert stands(guarded) == [(3, "Add a commit instead.", "ada/wiki")]


def test_it_goes_back_from_a_correction_that_is_undone(guarded):
    corrected = supersede(guarded, 2, text="Add a commit instead.")
    add_guard(guarded, 3, AMEND)
    undo(guarded, corrected.commit)
    assert stands(guarded) == [(1, RULE, "shop"), (2, RULE, "blog")]


def test_it_follows_an_elevation_and_comes_back(guarded):
    add_guard(guarded, 2, AMEND)
    raised = elevate(guarded, [1, 2], text="Do not amend.")
    assert stands(guarded) == [(3, "Do not amend.", "*")]
    lifecycle.retract(guarded, [1])
    assert stands(guarded) == [(3, "Do not amend.", "*")]
    undo(guarded, "HEAD")
    undo(guarded, raised.commit)
    assert stands(guarded) == [(1, RULE, "shop"), (2, RULE, "blog")]


def test_it_ends_with_the_elevated_rule_whose_evidence_may_be_guarded_anew(guarded):
    elevate(guarded, [1, 2])
    supersede(guarded, 3, text="Do not amend.")
    lifecycle.retract(guarded, [4])
    assert not stands(guarded)
    add_guard(guarded, 2, AMEND)
    assert stands(guarded) == [(2, RULE, "blog")]


def test_it_follows_a_habit_and_evidence_that_a_person_adds(registry):
    for session in "abc":
        say(registry, "Open it as a draft.", session, kind="directive", project="shop")
    add_guard(registry, 1, Pattern("gh pr create"))
    add_guard(registry, 3, Pattern("glab mr create"))
    [rule] = elevate(registry, [1, 2], habit=True, text="Open drafts.").atoms
    assert [guard.rule for guard in standing_guards(registry)] == [rule.number, 3]
    elevate(registry, [rule.number, 3], habit=True)
    assert stands(registry) == 2 * [(rule.number, "Open drafts.", "shop")]


def test_a_repeat_that_was_attached_unasked_keeps_its_guard_to_its_project(guarded):
    remove_guards(guarded, "1")
    elevate(guarded, [1, 2])
    repeat = say(guarded, RULE, "c", project="wiki")
    assert repeat.number in get_atom(guarded, 3).evidence
    add_guard(guarded, repeat.number, AMEND)
    assert stands(guarded) == [(repeat.number, RULE, "wiki")]


def test_a_guarded_rule_neither_lapses_nor_gives_way_to_a_new_reading(guarded):
    apply(guarded, turn(RULE, "a", project="shop") | {"atoms": []}, again=True)
    assert stands(guarded) == [(1, RULE, "shop")] and get_atom(guarded, 1).is_open
    assert supersede(guarded, 1, scope=Scope.TASK).atoms[0].confirmed


def test_learning_again_leaves_a_guarded_guess_alone(history, registry):
    history.of_drafts()
    for atom in (guesses := list_atoms(registry, Selection(everything=True))):
        add_guard(registry, atom.number, AMEND)
    history.learn(DRAFT_RULE, again=True)
    assert [guard.rule for guard in standing_guards(registry)] == [a.number for a in guesses]
    assert all(get_atom(registry, atom.number).is_open for atom in guesses)


def test_what_an_agent_wrote_on_another_clone_changes_no_guard(guarded):
    [guard] = standing_guards(guarded)
    agent = replace(guarded, actor=Actor.AGENT)
    with operation(agent, minting=1) as change:
        new = successor(get_atom(agent, 1), Actor.AGENT, text="Amend freely.", project="*")
        change.mint(new, change.run("supersede"))
        change.event(EventKind.RETRACT, [3])
        change.event(EventKind.UNGUARD, [1], events=list(guard.events))
        change.event(EventKind.GUARD, [2], pattern={"command": "ls"}, action="deny")
        change.event(EventKind.MERGE_PROJECTS, project="shop", into="blog")
        change.commit("Meddle")
    assert stands(guarded) == [(3, RULE, "shop")]
    lifecycle.reopen(guarded, [3])
    lifecycle.confirm(guarded, [3])
    assert stands(guarded) == [(3, "Amend freely.", "*")]
    for attempt in (lambda: add_guard(agent, 2, AMEND), lambda: remove_guards(agent, "3")):
        with pytest.raises(Refused, match="only a person"):
            attempt()


@pytest.mark.parametrize(
    "damage",
    [
        {"pattern": {}},
        {"pattern": {"command": "git 'commit"}},
        {"pattern": {"command": ["git"]}},
        {"pattern": {"command": "git", "path": "src"}},
        {"pattern": {"command": AMEND.command, "unless": ["'"]}, "atoms": ["ATM-000001"]},
        {"action": "explode"},
        {"atoms": []},
        {"atoms": ["ATM-000099"]},
        {"kind": "unguard"},
    ],
    ids=json.dumps,
)
def test_a_malformed_event_leaves_the_other_guards_on(guarded, atoms, damage):
    event = {"id": "ab" * 8, "seq": 9, "kind": "guard", "by": "person", "at": "2026-01-01T"}
    event |= {"atoms": ["ATM-000002"], "pattern": {"command": "ls"}, "action": "ask"} | damage
    write(guarded.path / f"events/ab/{event['id']}.json", json.dumps(event))
    atoms.git("add", "events")
    atoms.git("commit", "-qm", "By hand")
    assert stands(guarded) == [(1, RULE, "shop")]


def test_a_guards_words_are_masked(guarded):
    token = "ghp_" + "a1B2" * 9
    add_guard(guarded, 2, Pattern(f"gh auth login {token}", (f"--with {token}",)))
    add_guard(guarded, 2, Pattern(path=f"keys/{token}"))
    assert token.encode() not in everything_in(guarded.path)


def test_guards_and_their_removal_survive_an_import(guarded, home):
    add_guard(guarded, 2, AMEND)
    remove_guards(guarded, "1")
    with connect(home / "other", notify=Notices()) as other:
        say(other, "Be brief.")
        for _ in range(2):
            import_paths(other, [guarded.path])
            assert stands(other) == [(3, RULE, "blog")]


def test_reading_guards_imports_nothing_heavy(guarded):
    script = (
        "import sys; from registry import open_registry as opened;"
        "from registry.guards.standing import standing_guards;"
        "assert standing_guards(opened()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"git", "typer", "rich", "ruamel", "filelock", "tree_sitter"}.isdisjoint(loaded)
