import json
import shlex

from tests.fake_llm import FakeLlm, refusal
from tests.support import transcript

RULE = "Never edit the lockfile by hand."


def test_from_standard_input_to_a_handoff(atoms, home):
    said = transcript(home / "a.jsonl", "8bb8f846", RULE, "回滚 \x1b[2J done. " * 400).read_text()
    assert atoms("history", "archive", "-", stdin=said).stdout.startswith("Archived 2 segments")
    assert atoms.json("history", "segments")["rows"][0]["session"] == "8bb8f846"
    ref = atoms.json("history", "segments", "8b")["rows"][1]["ref"]

    first = atoms("history", "read", "1")
    assert "using 8bb8f846, the latest conversation of all" in first.stderr
    assert RULE in first.stdout and "\x1b" not in first.stdout
    following = shlex.split(first.stdout.splitlines()[-1].removeprefix("Next: atoms"))
    assert atoms(*following).stdout == atoms("history", "read", ref).stdout

    found = atoms("history", "find", "LOCKFILE", "回滚", "--session", "a.jsonl", "--budget", 600)
    assert RULE in found.stdout and "left out" in found.stdout and len(found.stdout) <= 600

    with FakeLlm(refusal(401, "bad key")) as server:
        done = atoms("history", "handoff", "--budget", 900, env=server.env)
    assert "built offline" in done.stderr
    assert done.stdout.startswith("<atoms-handoff>\n") and len(done.stdout) <= 900
    assert RULE.rstrip(".") in done.stdout
    atoms("verify")


def test_appended_rules_reach_the_wake_up_and_small_talk_does_not(atoms):
    said = ["嘿嘿", "I never eat breakfast", "以后别叫我主人", "from now on don't call me sir"]
    lines = "\n".join(json.dumps({"role": "user", "content": text}) for text in said)
    assert atoms.json("history", "append", "--session", "42", stdin=lines)["appended"] == 4
    woken = atoms("wake-up").stdout
    assert [text[1:] in woken for text in said] == [False, False, True, True]
    assert "breakfast" in atoms("history", "read", "42").stdout
