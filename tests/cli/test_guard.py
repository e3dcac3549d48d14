import json
import shlex

import pytest

from registry.governance.elevation import elevate
from registry.guards.standing import standing_guards
from tests.fake_llm import completion
from tests.learning import DRAFT_RULE, DRAFTS
from tests.support import assert_fits, say

CREATE = ("--command", "gh pr create", "--unless", "--draft", "--unless", "-d")


@pytest.fixture
def drafts(history):
    return history.of_drafts().ran("gh pr create --fill", "gh pr create -d", "git status")


def test_a_guard_is_tried_added_listed_replayed_and_removed(atoms, drafts, registry):
    rule = say(registry, DRAFTS, "s9", project="ada/shop")
    [tried] = atoms.json("guard", "replay", *CREATE, cwd=drafts.shop)
    assert ([call["text"] for call in tried["stopped"]], tried["calls"]) == (
        ["gh pr create --fill"],
        3,
    )

    said = atoms("guard", "add", rule.id, *CREATE).stdout
    assert all(words in said for words in (DRAFTS, "stopped 1 of 3", "--fill", "atoms setup"))
    assert "Changed" in atoms("guard", "add", rule.id, *CREATE, "--action", "deny").stdout
    [guard] = atoms.json("guard", "list")
    assert (guard["rule"], guard["unless"], guard["action"]) == (rule.id, ["--draft", "-d"], "deny")
    assert atoms.json("guard", "replay", cwd=drafts.shop) == [guard | tried]
    assert atoms.json("guard", "list", "--project", "ada/blog") == []
    assert "gh pr create unless --draft or -d (deny)" in atoms("log", rule.id).stdout

    assert atoms.json("guard", "remove", guard["id"]) == [guard]
    assert "has no guard" in atoms.refusal("guard", "replay", rule.id)
    for path in atoms.path.glob("events/*/*.json"):
        assert_fits("event", json.loads(path.read_bytes()))


@pytest.mark.parametrize(
    "wrong", [(), ("--command", "ls", "--path", "a"), ("--path", "a", "--unless", "-d")]
)
def test_a_guard_takes_a_command_or_a_path(atoms, wrong):
    atoms("guard", "add", "1", *wrong, status=2)


def test_review_prints_a_proposal_with_its_replay_and_the_command_for_it(atoms, drafts, registry):
    drafts.learn(DRAFT_RULE | {"guard": {"command": "gh pr create", "unless": ["--draft", "-d"]}})
    card = atoms.json("review")[0]
    assert (card["guard"]["command"], len(card["guard"]["stopped"])) == ("gh pr create", 1)
    shown = atoms("review").stdout
    assert "Proposed guard: gh pr create unless --draft or -d" in shown and "1 of 3" in shown
    assert (
        "--command 'gh pr create' --unless --draft --unless -d"
        in card["actions"][-1]["commands"][0]
    )
    assert not standing_guards(registry)


def test_learn_offers_the_guard_of_a_rule_that_review_will_not_show(atoms, history, registry, llm):
    [found] = history.of_drafts().learn(DRAFT_RULE).found(registry)
    [rule] = elevate(registry, [atom.id for atom in found.rule.atoms]).atoms
    history.talk("again, a draft PR please")
    said_again = {"quotes": ["a draft PR please"], "guard": {"command": "gh pr create"}}
    llm.script = [completion({"rules": [DRAFT_RULE | said_again]})]
    offer = atoms("learn", "--yes", env=llm.env).stdout.partition("Proposed guard: atoms ")[2]
    assert not standing_guards(registry)
    assert atoms.json(*shlex.split(offer.splitlines()[0]))["rule"] == rule.id


def test_a_replay_shows_a_script_from_the_command_that_matches(atoms, history):
    history.of_drafts().ran(f"git add {'file ' * 40}&& gh pr create --fill; git log {'-1 ' * 40}")
    assert "… gh pr create --fill" in atoms("guard", "replay", *CREATE).stdout
