import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import MCPError
from ruamel.yaml import YAML

from atomizer.engines.llm.teaching import TEACHING
from atomizer.extraction import make_plan
from cli.mcp.skill import INSTRUCTIONS, skill_text
from registry import list_atoms
from registry.audit.verification import verify_registry
from registry.store.lock import locked
from tests.fake_llm import FakeLlm, Response
from tests.support import COMMAND, ROOT, git, repository, transcript, turn, write

APPENDING = {"atoms_extract", "atoms_resolve", "atoms_judge", "atoms_elevate", "memory_append"}
APPENDING |= {"history_append"}
REPLACING = {
    "atoms_learn",
    "atoms_apply",
    "atoms_supersede",
    "memory_replace",
    "memory_rewrite",
    "soul_update",
}
VECTORS = {"memory_vsearch", "memory_vindex", "memory_vstatus"}


def test_tools_say_whether_they_write(agent):
    hints = {tool.name: tool.annotations for tool in agent.ask("list_tools").tools}
    assert {
        name for name in hints if hints[name].read_only_hint is not True
    } == APPENDING | REPLACING
    assert {name for name in hints if hints[name].destructive_hint is False} == APPENDING
    assert {name for name in hints if hints[name].destructive_hint} == REPLACING


def test_a_server_with_embeddings_and_arguments_of_its_own(serving, home):
    def embeddings(request):
        vectors = ([1.0, "ship" in text or "deploy" in text] for text in request.json["input"])
        rows = [{"index": at, "embedding": [*map(float, v)]} for at, v in enumerate(vectors)]
        return Response({"data": rows})

    project = repository(home / "till")
    arguments = ("--registry", "kept", "--card", "reviewer")
    with FakeLlm(embeddings) as endpoint:
        env = {"ATOMS_EMBEDDINGS_URL": endpoint.url, "ATOMS_EMBEDDINGS_MODEL": "m"}
        with serving(home, home, *arguments, CLAUDE_PROJECT_DIR=str(project), **env) as agent:
            tools = agent.ask("list_tools").tools
            agent("memory_append", text="- We deploy on Tuesdays.\n- The logo is teal.")
            assert agent("memory_vstatus")["pending"] == agent("memory_vindex")["embedded"] > 0
            assert "Tuesdays" in agent("memory_vsearch", query="ship")["rows"][0]["text"]
            assert agent.apply(turn("never round twice"))["atoms"][0]["project"] == "till"
    assert "Tuesdays" in (home / "kept/memory/reviewer/core.md").read_text()

    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(json.dumps(listed, separators=(",", ":"))) < 10_000
    names = {tool.name for tool in tools}
    assert names >= VECTORS
    assert names == set(re.findall(r"^\| `(\w+_\w+)`", (ROOT / "docs/mcp.md").read_text(), re.M))
    assert set(re.findall(r"\b[a-z]+_[a-z]+\b", INSTRUCTIONS + skill_text())) <= names
    taken = {name for tool in tools for name in tool.input_schema["properties"]}
    assert not taken & {"registry", "card", "surface", "file", "url", "command", "confirmed", "by"}


def test_prompts_teach_and_never_come_back_as_the_users_words(agent, registry, tmp_path):
    assert "handoff first" in agent.client.instructions
    names = [prompt.name for prompt in agent.ask("list_prompts").prompts]
    atomize, review = (agent.ask("get_prompt", name).messages[0].content.text for name in names)
    assert TEACHING in atomize and "atoms_elevate" in review
    assert agent("atoms_unread", guide=True)["guide"] in atomize
    with pytest.raises(MCPError, match="atomize and review"):
        agent.ask("get_prompt", "other")
    transcript(tmp_path / "a.jsonl", "s1", atomize, "Done.", review)
    write(tmp_path / "SKILL.md", skill_text())
    assert make_plan(registry, [tmp_path]).readings == ()


def test_the_skill_is_whole_and_needs_no_sdk():
    _, frontmatter, body = skill_text().split("---\n", 2)
    assert YAML(typ="safe").load(frontmatter).keys() == {"name", "description"}
    assert TEACHING in body
    probe = "import sys, cli.mcp.skill, cli.commands.mcp; sys.exit('mcp' in sys.modules)"
    subprocess.run([sys.executable, "-c", probe], check=True, cwd=ROOT)


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("atoms_confirm", {"ids": ["1"]}, "there is no tool"),
        ("atoms_show", {}, "must contain ['id']"),
        ("atoms_show", {"id": "ATM-7"}, "there is no ATM-000007"),
        ("atoms_show", {"id": "9" * 40}, "9999"),
        ("atoms_list", {"limit": 51}, "limit must be smaller than or equal to 50"),
        ("atoms_list", {"offset": -1}, "offset must be bigger"),
        ("atoms_list", {"offset": 1.0}, "offset must be integer"),
        ("atoms_list", {"class": "rule"}, "class must be one of"),
        ("atoms_list", {"registry": "/elsewhere"}, "no argument 'registry'; it takes class, "),
        ("atoms_resolve", {"ids": []}, "name an atom"),
        ("atoms_extract", {"paths": []}, "name a file"),
        ("atoms_extract", {"paths": ["-"]}, "'-' is no file or folder"),
        ("atoms_unread", {"paths": ["-"]}, "'-' is no file or folder"),
        ("atoms_unread", {"paths": ["/dev/stdin"]}, "is no file or folder"),
        ("atoms_unread", {"paths": ["a\0b"]}, "is no file or folder"),
        ("atoms_unread", {"paths": ["x" * 50_000]}, "xxx"),
        ("atoms_apply", {"plan": "{}"}, "plan must be object"),
        ("atoms_apply", {"plan": {"turns": [{"atoms": []}]}}, "turns[0] must contain ['text']"),
        ("atoms_apply", {"plan": {"turns": [{"turn": "ab", "atoms": []}]}}, "call atoms_unread"),
        ("memory_append", {"text": "- a\n- b\n- c"}, "at most two entries"),
        ("memory_append", {"text": "a", "cite": ["history:abcdef"]}, "archived segment"),
        ("memory_rewrite", {"text": "a", "topic": "../up"}, "a plain name"),
        ("memory_read", {"topic": "deploy"}, "there is no topic"),
        ("soul_read", {"offset": 5}, "fewer than the offset"),
        ("history_read", {}, "nothing is archived"),
        ("history_read", {"segment": "nonsense"}, "segment's hash"),
        ("history_find", {"terms": ["a"], "session": "-"}, "no archived conversation"),
    ],
)
def test_a_wrong_call_is_a_tool_error_that_writes_nothing(agent, shop, tool, arguments, advice):
    assert advice in agent.refusal(tool, **arguments)
    assert not (shop.parent / ".atoms").exists()


def test_stdout_holds_only_protocol_while_jieba_loads(home, tmp_path):
    note = write(home / "规则.md", "- 以后提交之前一定要先跑一遍测试，不要直接推到主分支。\n")
    opening = {"protocolVersion": "2025-06-18", "capabilities": {}}
    extract = {"name": "atoms_extract", "arguments": {"paths": [str(note)]}}
    report = {"name": "atoms_apply", "arguments": {"plan": {"turns": [turn("别动线上配置")]}}}
    server = subprocess.Popen(
        [COMMAND, "mcp", "--project", "named"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=(tmp_path / "imports").open("w"),
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
        encoding="utf-8",
    )

    def send(method, **fields):
        print(
            json.dumps({"jsonrpc": "2.0", "method": method, **fields}),
            file=server.stdin,
            flush=True,
        )
        return json.loads(server.stdout.readline())["result"] if "id" in fields else None

    with server:
        send("initialize", id=1, params=opening | {"clientInfo": {"name": "t", "version": "1"}})
        send("notifications/initialized")
        assert "主分支" in send("tools/call", id=2, params=extract)["content"][0]["text"]
        assert '"project":"named"' in send("tools/call", id=3, params=report)["content"][0]["text"]
        assert server.communicate()[0] == ""
    assert server.returncode == 0
    assert "jieba" in (tmp_path / "imports").read_text()


def test_calls_at_once_while_another_process_writes(agent, atoms, registry):
    with ThreadPoolExecutor(16) as pool:
        typed = [pool.submit(atoms.json, "add", f"Rule {n}.", "--class", "law") for n in range(2)]
        calls = [pool.submit(agent.apply, turn(f"never touch table {n}")) for n in range(6)]
        others = [pool.submit(agent, "memory_append", text=f"Fact {n}.") for n in range(3)]
        others += [pool.submit(agent, "atoms_search", query="table") for _ in range(3)]
        while not all(each.done() for each in typed):
            others.append(pool.submit(agent, "memory_rewrite", text=str(len(others)), topic="n"))
            others[-1].result()
    assert all(each.result() for each in others)
    made = [*(each.result() for each in typed), *(each.result()["atoms"][0] for each in calls)]
    assert sorted(atom["id"] for atom in made) == [f"ATM-{n:06}" for n in range(1, 9)]
    assert len(agent.rows("atoms_list")) == len(list_atoms(registry)) == 8
    assert agent("memory_read")["text"].count("Fact") == 3
    assert not verify_registry(registry).findings
    assert git(registry.path, "status", "--porcelain") == ""


def test_a_write_that_waits_for_the_lock_holds_no_reader_up(agent, registry):
    agent("soul_update", text="Terse.")
    with ThreadPoolExecutor() as pool:
        with locked(registry.folder, 5):
            waiting = pool.submit(agent, "soul_update", text="Chatty.")
            assert agent("soul_read")["text"] == "Terse.\n"
            assert not waiting.done()
        assert waiting.result()["commit"]
    assert agent("soul_read")["text"] == "Chatty.\n"
