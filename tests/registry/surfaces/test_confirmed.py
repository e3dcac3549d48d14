"""Confirmed rules in a block, and the paths of any rule."""

import pytest

from atomizer import extract
from registry import add_atom
from registry.briefing.wake_up import PlainText, wake_up
from registry.governance.elevation import elevate
from registry.governance.lifecycle import confirm, retract
from registry.governance.superseding import supersede
from registry.governance.undo import undo
from registry.handle import connect
from registry.learned import learned_rules
from registry.surfaces.block import find_block
from registry.surfaces.writing import sync_surface
from tests.learning import DRAFT_RULE, DRAFTS, SHOP, rule
from tests.support import Notices, say, write

RULE = "Never force-push to main."


@pytest.fixture
def file(history, registry):
    say(registry, "Nobody has confirmed this.", project=SHOP.name)
    sync_surface(registry, history.shop / "AGENTS.md", confirmed=True)
    return history.shop / "AGENTS.md"


def shown(file):
    return [entry.text for entry in find_block(file.read_bytes()).entries]


def add(registry, text=RULE, kind="constraint", project=SHOP.name, **more):
    return add_atom(registry, text, kind, project=project, **more)


def noted(registry, history, folder, more=""):
    note = f"---\npaths: {folder}/**\n---\n\n- Never use floats for money.\n{more}"
    return extract(registry, [write(history.shop / f".claude/rules/{folder}.md", note)]).atoms[0]


def test_the_block_follows_each_decision(registry, file):
    added = add(registry)
    kept = confirm(registry, [say(registry, "Mind the kiln.", "s2", project=SHOP.name).id])
    assert sorted(shown(file)) == ["Mind the kiln.", RULE]
    undo(registry, kept.commit)
    [new] = supersede(registry, added.id, text="Never force-push.").atoms
    assert shown(file) == ["Never force-push."]
    retract(registry, [new.id])
    assert shown(file) == []


def test_only_standing_rules_of_the_project_are_shared(registry, file, home):
    add(registry, "Leave billing alone.", scope="task")
    add(registry, "Fix the totals.", "directive", scope="standing")
    add(registry, "Mind the kiln.", project="pottery")
    add(registry, "Call me Ada.", project="*")
    assert shown(file) == []
    sync_surface(registry, personal := home / ".claude/CLAUDE.md", confirmed=True)
    assert shown(personal) == ["Call me Ada."]


def test_evidence_is_not_beside_its_rule_and_does_not_outlast_it(registry, file):
    evidence = [say(registry, f"No pushing, {name}.", name, project=SHOP.name).id for name in "ab"]
    confirm(registry, evidence)
    [raised] = elevate(registry, evidence, text=RULE).atoms
    assert shown(file) == [RULE]
    retract(registry, [raised.id])
    assert shown(file) == []


def test_a_learned_rule_comes_once(registry, history, file):
    history.of_drafts().learn(DRAFT_RULE)
    confirm(registry, [atom.id for atom in learned_rules(registry.index)[0].atoms])
    assert shown(file) == [DRAFTS]


def test_the_block_follows_learn(registry, history, file):
    line = "PRs start out as drafts."
    write(file, f"{line}\n\n{file.read_text()}")
    add(registry, DRAFTS, "value")
    assert shown(file) == [DRAFTS]
    history.of_drafts().learn(DRAFT_RULE | {"written": line})
    assert shown(file) == []


def test_a_chats_quote_has_the_paths_of_its_learned_rule(registry, history, file):
    note = noted(registry, history, "api")
    kept = confirm(registry, [note.id])
    history.talk("ugh, no floats in prices")
    history.learn(rule(note.text, "no floats in prices"))
    undo(registry, kept.commit)
    assert shown(file) == []
    [quote] = [atom for atom in learned_rules(registry.index)[0].atoms if not atom.paths]
    confirm(registry, [quote.id])
    assert shown(file) == ["In `api/**`: Never use floats for money."]


def test_what_is_written_by_hand_is_not_written_again(registry, file):
    write(file, f"- {RULE}\n- don't use floats for money\n\n{file.read_text()}")
    confirm(registry, [atom.id for atom in extract(registry, [file]).atoms])
    add(registry)
    assert shown(file) == []


def test_the_choice_is_one_registrys_own(registry, file, home):
    add(registry)
    with connect(home / "bob", notify=Notices()) as bob:
        add(bob, "Mind the kiln.")
        for choice, count in ((None, 1), (True, 2), (False, 1)):
            sync_surface(bob, file, confirmed=choice)
            assert len(shown(file)) == count and RULE in shown(file)
    assert not sync_surface(registry, file, check=True).drifted


def test_check_covers_it_and_it_can_be_turned_off(atoms, registry, file):
    empty = file.read_text()
    add(registry)
    write(file, empty)
    assert "out of date" in atoms.refusal("surface", file, "--check")
    atoms("surface", file, "--no-confirmed")
    add(registry, "Mind the kiln.")
    assert shown(file) == [] and "confirmed" not in file.read_text()


def test_paths_last_through_elevation_correction_and_more_evidence(atoms, registry, history, file):
    first = noted(registry, history, "api")
    confirm(registry, [first.id])
    assert shown(file) == ["In `api/**`: Never use floats for money."]
    said = say(registry, "No floats for money.", "s2", project=SHOP.name)
    [raised] = elevate(registry, [first.id, said.id], text=first.text).atoms
    other = noted(registry, history, "web", "- Keep pages small.\n- Label each input.\n")
    assert other.told in wake_up(registry, SHOP, PlainText(), card=None).text
    [raised] = elevate(registry, [raised.id, other.id]).atoms
    supersede(registry, raised.id, text="Count in cents.")
    assert shown(file) == ["In `api/**`, `web/**`: Count in cents."]
    atoms("verify")
