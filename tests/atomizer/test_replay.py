import json

import pytest

from atomizer import extract
from atomizer.archiving import archive
from atomizer.replay import Stopped, replay
from registry.guards.matching import Pattern
from tests.support import repository, write

AMEND, DRAFT = Pattern("git commit --amend"), Pattern("gh pr create", ("--draft",))
MIGRATIONS = Pattern(path="migrations/**")


def bash(command):
    return "Bash", {"command": command, "description": "Don't git commit --amend"}


def edit(path):
    return "Edit", {"file_path": str(path), "old_string": "a", "new_string": "b path=c"}


def claude(path, *calls, cwd="/home/ada/shop", ids=None, day="2026-03-01", **more):
    contents = [("user", "Please fix the build.")]
    for name, given in calls:
        contents.append(("assistant", [{"type": "tool_use", "name": name, "input": given}]))
        output = {"type": "tool_result", "content": "bash git commit --amend"}
        contents.append(("user", [output]))
    shared = {"sessionId": path.stem, "cwd": str(cwd), "timestamp": f"{day}T12:00:00Z"} | more
    records = (
        {"type": role, "uuid": f"{ids or path.stem}-{at}", "message": {"content": content}} | shared
        for at, (role, content) in enumerate(contents)
    )
    return write(path, "".join(json.dumps(record) + "\n" for record in records))


def stopped(registry, pattern, project="*"):
    return [each.text for each in replay(registry, [pattern], project)[0].stopped]


@pytest.fixture(params=["extracted", "both", "expired"])
def keep(request, registry):
    """Each way in which a registry may know of transcripts."""

    def kept(*paths):
        if request.param != "expired":
            extract(registry, paths)
        if request.param != "extracted":
            archive(registry, paths)
        for path in paths if request.param == "expired" else ():
            path.unlink()

    return kept


def test_it_shows_what_each_pattern_would_have_stopped(registry, home, keep):
    calls = bash("git commit --amend"), bash("git commit -m x"), ("Read", {"file_path": "a"})
    file = "/home/ada/shop/migrations/1.sql"
    keep(claude(home / "s1.jsonl", *calls, edit(file), edit("/tmp/migrations/2.sql")))
    amends, edits = replay(registry, [AMEND, MIGRATIONS], "shop")
    assert amends == (AMEND, [Stopped("2026-03-01", "s1", "git commit --amend", "~/s1.jsonl")], 4)
    assert [each.text for each in edits.stopped] == [file]


def test_a_fork_counts_once_and_another_day_again(registry, home, keep):
    amend = bash("git commit --amend")
    keep(
        claude(home / "s1.jsonl", amend),
        claude(home / "fork.jsonl", amend, bash("git commit --amend -a"), ids="s1"),
        claude(home / "s2.jsonl", amend, day="2026-03-02"),
    )
    assert len(stopped(registry, AMEND)) == 3


def test_it_keeps_to_the_project(registry, home, keep):
    shop = home / "shop"
    repository(shop, "https://example.org/ada/shop.git")
    keep(
        claude(home / "s1.jsonl", edit(shop / "migrations/1.sql"), cwd=shop / "web"),
        claude(home / "s2.jsonl", edit("/srv/blog/migrations/1.sql"), cwd="/srv/blog"),
    )
    assert stopped(registry, MIGRATIONS, "ada/shop") == [str(shop / "migrations/1.sql")]
    assert len(stopped(registry, MIGRATIONS)) == 2


def test_the_root_of_a_worktree_that_is_gone_is_guessed(registry, home, keep):
    files = ["/home/ada/fix/migrations/1.sql", "/home/ada/fix/docs/migrations/1.md"]
    plan = edit("/home/ada/.claude/plans/a.md")
    keep(claude(home / "s1.jsonl", *map(edit, files), plan), claude(home / "s2.jsonl", plan))
    assert stopped(registry, MIGRATIONS) == files[:1]
    assert stopped(registry, Pattern(path="*.md")) == files[1:]


def test_a_subagents_calls_count_as_the_hook_would_stop_them(registry, home):
    errand = home / "s1/subagents/agent-a1.jsonl"
    claude(errand, bash("git commit --amend -a"), isSidechain=True, sessionId="s1")
    extract(registry, [claude(home / "s1.jsonl", bash("ls"))])
    assert stopped(registry, AMEND) == ["git commit --amend -a"]


def test_secrets_are_masked(registry, home, keep):
    token = "ghp_" + "a1B2c3D4e" * 4
    keep(claude(home / "s1.jsonl", bash(f"GH_TOKEN={token} gh pr create")))
    [text] = stopped(registry, DRAFT)
    assert token[4:] not in text and text.endswith("* gh pr create")


def test_an_exemption_at_the_end_of_a_long_command_is_never_overlooked(registry, home, keep):
    keep(claude(home / "s1.jsonl", bash(f"gh pr create --body '{'word ' * 200}' --draft")))
    assert replay(registry, [DRAFT], "*") == [(DRAFT, [], 1)]


def test_codex(registry, home, keep):
    script = "git commit --amend -m '" + "word " * 200 + "'"
    patch = "*** Begin Patch\n*** Add File: migrations/1.sql\n+x\n*** End Patch"
    calls = [
        {"name": "shell", "arguments": json.dumps({"command": ["bash", "-lc", script]})},
        {"name": "exec", "input": 'await tools.exec_command({cmd: "git commit --amend"})'},
        {"name": "apply_patch", "input": patch},
    ]
    records = [
        ("session_meta", {"id": "c1", "cwd": "/home/ada/shop"}),
        ("event_msg", {"type": "user_message", "message": "Please fix the build."}),
        *(("response_item", {"type": "function_call"} | call) for call in calls),
    ]
    lines = (json.dumps({"type": kind, "payload": payload}) + "\n" for kind, payload in records)
    keep(write(home / "rollout.jsonl", "".join(lines)))
    assert len(stopped(registry, AMEND)) == 2
    assert stopped(registry, MIGRATIONS) == ["migrations/1.sql"]


def test_a_transcript_that_cannot_be_read_is_named_and_the_archive_serves(registry, home, notices):
    path = claude(home / "s1.jsonl", bash("git commit --amend"))
    archive(registry, [path])
    path.write_bytes(b"\x28\xb5\x2f\xfd damaged")
    assert stopped(registry, AMEND) == ["git commit --amend"]
    assert "s1.jsonl" in notices[-1]
