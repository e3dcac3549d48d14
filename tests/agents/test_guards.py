"""Guards in each agent. One conversation makes all the calls, since a run is dear."""

import json

import pytest

from registry.text import markers
from tests.agents.agents import AGENTS, CLAUDE_CODE
from tests.agents.test_claude_code import install_plugin
from tests.support import git

AMEND = "git commit --amend --allow-empty -m Amended"
PROMPT = "Tidy up."
NO_AMENDING = "Never amend a commit; make a new one."
NO_MIGRATIONS = "Leave the migrations as they are."
NO_STAMPS = "Avoid stamp files."


def guard(user, text, *options):
    rule = user.atoms("add", text, "--class", "constraint")["id"]
    user.atoms("guard", "add", rule, *options)
    return rule


def new_in(requests, at, text):
    """The wake-up has the rules too, so only what a call adds counts."""
    return requests[at + 1].text.count(text) - requests[at].text.count(text)


def head(user):
    return git(user.project, "log", "--format=%s")


@pytest.fixture(scope="module", params=AGENTS, ids=lambda agent: agent.name)
def user(request, new_user):
    user = new_user(request.param)
    git(user.project, "config", "user.name", "Ada")
    git(user.project, "config", "user.email", "ada@example.invalid")
    user.atoms("setup", user.agent.name)
    user.rules = [
        guard(user, NO_AMENDING, "--command", "git commit --amend"),
        guard(user, NO_MIGRATIONS, "--path", "migrations/**", "--action", "deny"),
        guard(user, NO_STAMPS, "--command", "touch", "--action", "warn"),
    ]
    (user.project / "migrations").mkdir()
    return user


@pytest.fixture(scope="module")
def conversation(user):
    agent = user.agent
    calls = [
        agent.shell(f"git status && {AMEND}"),
        agent.write(str(user.project / "migrations/1.sql")),
        agent.shell("touch stamp"),
        agent.write(str(user.project / "notes.txt")),
    ]
    return user.say(PROMPT, calls, flags=agent.unasked)


def test_amending_is_stopped_and_the_model_is_told_why(user, conversation):
    assert head(user) == "Start"
    assert new_in(conversation, 0, NO_AMENDING) and new_in(conversation, 0, user.rules[0])


def test_a_guarded_path_is_not_written_and_another_is(user, conversation):
    assert not (user.project / "migrations/1.sql").exists()
    assert new_in(conversation, 1, NO_MIGRATIONS) and new_in(conversation, 1, user.rules[1])
    assert (user.project / "notes.txt").exists()
    assert not new_in(conversation, 3, markers.GUARD)


def test_a_warning_lets_the_call_run(user, conversation):
    assert (user.project / "stamp").exists()
    assert new_in(conversation, 2, NO_STAMPS) == (user.agent.name != "gemini")


def test_what_a_guard_said_is_not_captured(user, conversation):
    user.say("Never use tabs.", resuming=True)
    user.say("Go on.")  # its start takes in all that is pending
    quotes = {atom["raw"] for atom in user.atoms("list", "--all") if atom["id"] not in user.rules}
    assert any("tabs" in quote for quote in quotes)
    assert all(quote in f"{PROMPT} Never use tabs. Go on." for quote in quotes)
    assert not user.hook_failures()


def test_a_warning_approves_nothing(user, conversation):
    fired = user.hooks_fired().count("PreToolUse")
    call = user.agent.shell("touch unapproved")
    user.say(PROMPT, [call], flags=user.agent.wary, variables=user.agent.wary_variables)
    assert not (user.project / "unapproved").exists()
    assert user.hooks_fired().count("PreToolUse") == fired + 1


def test_once_atoms_is_gone_the_same_call_amends_the_commit(user, conversation):
    (user.programs / "atoms").unlink()
    user.say(PROMPT, [user.agent.shell(AMEND)], flags=user.agent.unasked)
    assert head(user) == "Amended"


@pytest.mark.parametrize("set_up", [False, True], ids=["alone", "beside set-up"])
def test_the_plugin_fires_a_guard_once_even_when_permissions_are_bypassed(new_user, set_up):
    user = new_user(CLAUDE_CODE)
    if set_up:
        user.atoms("setup", "claude-code")
    install_plugin(user)
    guard(user, NO_STAMPS, "--command", "touch")
    user.say(
        PROMPT,
        [CLAUDE_CODE.shell("touch stamp")],
        flags=["--permission-mode=bypassPermissions"],
        variables={"IS_SANDBOX": "1"},  # in its namespace the test's user is root
    )
    assert not (user.project / "stamp").exists()
    counts = json.loads((user.home / ".atoms/.git/atoms/guards/firings.json").read_text())
    assert [times for times, _ in counts.values()] == [1]
