import json
import os
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from tests.fake_agent import READS
from tests.fake_llm import claim, reading, refusal
from tests.support import COMMAND, ROOT, assert_fits, chat, everything_in, transcript, write

LLM = ("--engine", "llm")
ONE_BY_ONE = {"ATOMS_LLM_BATCH": "1", "ATOMS_LLM_CONCURRENCY": "1"}
AGENT = f"""
import json, sys
sys.path.insert(0, {str(ROOT)!r})
from tests.fake_llm import answer
prompt = sys.stdin.read()
if "fix the docs" in prompt and sys.argv[2:]:
    held = open(sys.argv[2], "w")
    __import__("time").sleep(600)
open(sys.argv[1], "w").write(prompt)
print("```json", json.dumps(answer(prompt)), "```", sep="\\n")
"""


@pytest.fixture
def talk(home):
    return chat(
        home / "talk.json", "fix the build", "Done.", "never skip CI", "Ok.", "fix the docs"
    )


def agent(home, *more):
    words = [sys.executable, write(home / "agent.py", AGENT), home / "prompt.txt", *more]
    return {"ATOMS_LLM_COMMAND": shlex.join(map(str, words))}


def raws(atoms):
    return sorted(atom["raw"] for atom in atoms)


def test_without_a_model_it_says_how_to_name_one(atoms, talk):
    assert "no LLM is configured" in atoms.refusal("extract", talk, *LLM)
    assert "--dry-run" in atoms("extract", talk, *LLM, "--send", status=2).stderr


@pytest.mark.parametrize("command", ["extract", "plan"])
def test_a_found_agent_gets_nothing_without_a_yes(atoms, fake_agents, talk, command):
    fake_agents.install("claude", READS)
    said = atoms.refusal(command, talk, *LLM)
    assert all(part in said for part in ("Claude Code", "1 request and about 1,", "--yes"))
    assert "Would send 3 turns to Claude Code" in atoms("extract", talk, *LLM, "--dry-run").stdout
    assert "Claude Code" in atoms("doctor").stdout
    assert not fake_agents.calls and not atoms.path.exists()
    assert "never skip CI" in atoms(command, "-", *LLM, "--yes", stdin=talk.read_text()).stdout
    assert not atoms(command, talk, *LLM).stderr  # with nothing to send, there is nothing to ask
    assert len(fake_agents.calls) == 1


@pytest.mark.parametrize(("typed", "status"), [(b"y\n", 0), (b"\n", 1), (b"\x04", 1)])
def test_a_terminal_is_asked(fake_agents, talk, typed, status):
    fake_agents.install("claude", READS)
    ours, theirs = os.openpty()
    with os.fdopen(ours, "r+b", 0) as keyboard, os.fdopen(theirs, "r+b", 0) as terminal:
        keyboard.write(typed)
        done = subprocess.run([COMMAND, "plan", talk, *LLM], stdin=terminal, stderr=terminal)
    assert (done.returncode, len(fake_agents.calls)) == (status, 1 - status)


def test_a_spent_quota_stops_the_run_at_once(atoms, fake_agents, talk):
    fake_agents.install("claude", "print('Claude AI usage limit reached')")
    said = atoms.refusal("extract", talk, *LLM, "--yes", env=ONE_BY_ONE)
    assert "the quota is spent" in said and "3 turns are left" in said
    assert len(fake_agents.calls) == 1


def test_secrets_and_misquotes_reach_no_store(atoms, llm, home):
    llm.respond = reading(lambda words: [claim("fix the login"), claim("an invented wish")])
    talk = chat(home / "talk.json", "fix the login, the password is hunter22")
    done = atoms.json("extract", talk, *LLM, env=llm.env)
    assert_fits("extraction", done)
    assert raws(done["atoms"]) == ["fix the login"]
    assert ["an invented wish" in warning for warning in done["warnings"]] == [True]
    assert b"hunter22" not in everything_in(atoms.path)
    shutil.rmtree(atoms.path / ".git/atoms/llm")  # the reply as it came, which is of masked text
    assert b"invented" not in everything_in(atoms.path)
    assert not any("hunter22" in request.user for request in llm.requests)


def test_a_dry_run_counts_and_sends_only_when_told(atoms, llm, talk, home):
    dry = ("extract", talk, *LLM, "--dry-run")
    said = atoms(*dry, env=llm.env).stdout
    assert f"Would send 3 turns to fake at {llm.url}/chat/completions: 1 request" in said
    assert "--send" in said
    foreseen = atoms.json(*dry, env=llm.env)
    assert (foreseen["atoms"], llm.requests, list(home.iterdir())) == ([], [], [talk])

    sent = atoms.json(*dry, "--send", env=llm.env)
    assert sent["llm"] == foreseen["llm"] | {"sent": True, "left": 0}
    [request] = llm.requests
    assert sent["llm"]["characters"] == sum(len(one["content"]) for one in request.json["messages"])

    kept = atoms.json(*dry, env=llm.env)
    assert len(kept["atoms"]) == kept["llm"]["kept"] == 3
    assert (kept["atoms"], len(llm.requests), atoms.path.exists()) == (sent["atoms"], 1, False)

    assert atoms.json("extract", talk, *LLM, env=llm.env)["llm"]["kept"] == 3
    assert len(llm.requests) == 1 and not list((home / ".cache/atoms/llm").iterdir())


def test_a_failure_keeps_what_was_read_and_a_rerun_does_the_rest(atoms, llm, talk):
    llm.script = [reading(), refusal(401, "key revoked")]
    said = atoms.refusal("extract", talk, *LLM, env=llm.env | ONE_BY_ONE)
    assert said.endswith("answered 401: key revoked; 2 turns are left for another run\n")
    rest = atoms.json("extract", talk, *LLM, env=llm.env)
    assert (raws(rest["atoms"]), rest["known"]) == (["fix the docs", "never skip CI"], 1)
    assert [len(request.messages) for request in llm.requests] == [1, 1, 2]


def test_a_dead_endpoint_fails_in_one_line(atoms, dead_url, talk):
    [line] = atoms.refusal("plan", talk, *LLM, env={"ATOMS_LLM_URL": dead_url}).splitlines()
    assert "Connection refused; 3 turns are left" in line


def test_a_total_failure_is_not_called_nothing_new(atoms, llm, talk):
    llm.respond = refusal(404, "no such model")
    assert "Nothing new" not in atoms("extract", talk, *LLM, env=llm.env, status=1).stdout


def test_a_command_plans_as_an_endpoint_does_and_its_transcript_is_ignored(atoms, llm, talk, home):
    plan = atoms.json("plan", talk, *LLM, env=agent(home))
    assert [len(turn["atoms"]) for turn in plan["turns"]] == [1, 1, 1]
    assert plan == atoms.json("plan", talk, *LLM, env=llm.env)

    transcript(home / "left" / "call.jsonl", "s9", (home / "prompt.txt").read_text(), "{}")
    write(home / "left" / "call.json", json.dumps(llm.requests[0].json["messages"]))
    found = atoms.json("extract", home / "left", "--dry-run")
    assert (found["atoms"], found["dropped"], found["files"]["read"]) == ([], [], 2)


def test_ctrl_c_ends_the_command_and_commits_what_was_read(atoms, talk, home):
    os.mkfifo(home / "held")
    env = os.environ | ONE_BY_ONE | agent(home, home / "held")
    with subprocess.Popen(
        [COMMAND, "extract", talk, *LLM],
        env=env,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        with (home / "held").open() as held:  # opens once the third call is under way
            run.send_signal(signal.SIGINT)
            assert held.read() == ""  # returns once that call has ended
        assert b"Traceback" not in run.stderr.read()
    assert run.returncode == 130
    assert raws(atoms.json("list")) == ["fix the build", "never skip CI"]
