"""A hook's wake-up leaves out what its agent loads from a file, and nothing else."""

import json

import pytest

from atomizer import extract
from cli.hooks.event import Event
from cli.hooks.greeting import greetings
from cli.hooks.hosts import HOSTS, UNNAMED
from registry import add_atom
from registry.governance.lifecycle import confirm
from registry.governance.superseding import supersede
from registry.surfaces.writing import sync_surface
from tests.learning import DRAFT_RULE, DRAFTS
from tests.support import say, write

RULE = "Never force-push to main."


@pytest.fixture
def shop(history):
    return history.shop


@pytest.fixture
def told(registry, shop):
    def greeting(agent="codex", **fields):
        event = Event(directory=shop, host=HOSTS.get(agent, UNNAMED), **fields)
        return list(greetings(registry, event, "default"))[-1]

    return greeting


def add(registry, text=RULE):
    return add_atom(registry, text, "constraint", project="ada/shop")


def test_each_agent_is_told_what_it_does_not_load(registry, shop, told, home, atoms):
    add(registry)
    sync_surface(registry, shop / "AGENTS.md", confirmed=True)
    assert told() == told("claude-code") == told(None) == ""
    assert told("claude-code", subagent="general-purpose") == ""
    assert RULE in told("gemini") and RULE in told("claude-code", subagent="Explore")
    write(shop / "CLAUDE.md", "Be brief.")
    assert RULE in told("claude-code") and RULE in told(None)
    assert told(None, transcript=home / ".codex/sessions/rollout.jsonl") == ""
    event = json.dumps({"cwd": str(shop)})
    assert atoms("hook", "SessionStart", "--agent", "codex", stdin=event).stdout == ""
    assert RULE in atoms("wake-up", cwd=shop).stdout


@pytest.mark.parametrize(
    ("rule", "written", "says_it"),
    [
        (RULE, "- Do not force-push to the main branch.", True),
        (RULE, "Be brief. **Never** force-push\nto main.", True),
        (RULE, "Don't ever force push to main!", True),
        ("Use pnpm, not npm.", "1. Use pnpm instead of npm", True),
        ("不要直接推送到 main。", "- 禁止直接推送到 main 分支", True),
        (RULE, "- Always force-push to main.", False),
        (RULE, "- Never force-push to main on Fridays.", False),
        (RULE, "- Never force-push to main\n  unless I ask.", False),
        (RULE, f"<!-- {RULE} -->\n```\n{RULE}\n```", False),
        ("Never deploy on Fridays.", "Never deploy on weekends.", False),
        ("Use pnpm, not npm.", "Use npm, not pnpm.", False),
        ("Keep lines under 80 characters.", "Keep lines under 100 characters.", False),
        ("Squash commits.", "Never:\n\n- Squash commits.", False),
    ],
)
def test_a_hand_written_line(registry, shop, told, rule, written, says_it):
    add(registry, rule)
    write(shop / "AGENTS.md", written)
    assert (told() == "") == says_it


def test_a_stale_entry_does_not_hide_the_correction(registry, shop, told):
    old = add(registry, "Never force-push to main or release.")
    sync_surface(registry, file := shop / "AGENTS.md", confirmed=True)
    stale = file.read_text()
    supersede(registry, old.id, text=RULE)
    write(file, stale)
    assert RULE in told()


def test_atoms_of_the_file_stay_out_until_they_are_corrected_or_gone(registry, shop, told):
    lines = "".join(f"- don't touch the table t{n}, and never drop t{n}\n" for n in range(30))
    first, *_ = extract(registry, [write(shop / "AGENTS.md", lines)]).atoms
    confirm(registry, [first.id])
    assert told() == ""
    supersede(registry, first.id, text=RULE)
    assert RULE in told()
    write(shop / "AGENTS.md", "")
    assert "t29" in told()


def test_a_loaded_rule_still_keeps_its_contradiction_out(registry, shop, told):
    add(registry, "Never squash commits.")
    say(registry, "From now on, always squash commits.", project="ada/shop")
    write(shop / "AGENTS.md", "Never squash commits.")
    assert "squash" not in told()


def test_a_learned_rule_that_is_written_stays_out(history, shop, told):
    history.of_drafts().learn(DRAFT_RULE)
    assert DRAFTS in told()
    write(shop / "AGENTS.md", DRAFTS)
    assert told() == ""


def test_a_file_that_cannot_be_read_hides_nothing(registry, shop, told):
    add(registry)
    (shop / "AGENTS.md").symlink_to("AGENTS.md")
    write(shop / "CLAUDE.md", f"{RULE}\n<!-- atoms:begin -->")
    (shop / "GEMINI.md").mkdir()
    assert RULE in told("copilot")
