"""A registry of each released format opens whole. The fixtures are never regenerated."""

import json

import pytest

from registry.records.event import EventKind
from tests.support import ROOT, Atoms, git

FIXTURES = ROOT / "tests/fixtures"
NAMES = sorted(path.stem for path in FIXTURES.glob("*.bundle"))


def opened(atoms, name):
    git(atoms.path.parent, "clone", "-q", "-b", "main", FIXTURES / f"{name}.bundle", atoms.path)
    atoms.git("remote", "remove", "origin")
    return atoms


@pytest.fixture
def format_1(atoms):
    return opened(atoms, "format-1")


@pytest.mark.parametrize("name", NAMES)
def test_a_registry_reads_as_it_did(atoms, name):
    expected = json.loads((FIXTURES / f"{name}.json").read_text(encoding="utf-8"))
    for atom, was in zip(opened(atoms, name).json("list", "--all"), expected, strict=True):
        assert {key: atom[key] for key in was} == was
    assert atoms.json("verify")["ok"]


def test_format_1_has_its_memory_and_history(format_1):
    assert "release" in format_1("memory", "read", "--topic", "部署").stdout
    assert (
        format_1.json("search", "retries", "--in", "history")[0]["file"] == "~/chats/monday.jsonl"
    )


def test_learned_rules_stay_grouped_and_their_turns_heard(atoms):
    cards = opened(atoms, "format-1-learned").json("review")
    assert [(len(card["atoms"]), card["learned"]) for card in cards] == [(2, True), (1, True)]
    assert "atoms learn" not in atoms("review").stdout


def test_guards_stand_as_they_did(atoms):
    [guard] = opened(atoms, "format-1-guarded").json("guard", "list")
    assert (guard["rule"], guard["command"], guard["unless"], guard["action"]) == (
        "ATM-000003",
        "gh pr create",
        ["--draft", "-d"],
        "deny",
    )


def test_format_1_can_be_written_to_and_knows_its_turns(format_1):
    known = {"session": "s4", "text": "Never force-push to main.", "atoms": []}
    assert format_1.json("apply", "-", stdin=json.dumps({"turns": [known]}))["known"] == 1
    counter = int((format_1.path / "counter").read_text())
    assert format_1.json("add", "Be brief.", "--class", "law")["id"] == f"ATM-{counter + 1:06d}"


def test_the_fixtures_hold_every_kind_of_record(home):
    paths = [opened(Atoms(home / name), name).path for name in NAMES]
    folders = {folder.name for path in paths for folder in path.iterdir()}
    assert folders >= {"atoms", "events", "runs", "claims", "history", "memory"}
    events = (json.loads(file.read_bytes()) for path in paths for file in path.glob("events/*/*"))
    assert {event["kind"] for event in events} == set(EventKind)
