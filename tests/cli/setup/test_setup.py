import json
import shlex
import subprocess
import tomllib
from pathlib import Path

import pexpect
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli.setup.agents import Agent, parts_of
from cli.setup.changes import changes_for, make
from cli.setup.inspection import guarding_agents
from cli.setup.launch import Launch, this_launch
from cli.setup.toml_part import TomlServer
from registry import add_atom, open_registry
from registry.errors import AtomsError, BadInput, Refused
from registry.files import state_folder
from tests.support import COMMAND, write

HERE = Launch(("/opt/new place/atoms",))
BEFORE = Launch(("/opt/old/atoms",), ("--card", "work"))
SECRET = "lighthouse-keeper"

CLAUDE_JSON = f"""\
{{
\t"mcpServers": {{
\t\t// for the tides
\t\t"tides": {{"command": "tides", "env": {{"WORD": "{SECRET}"}}}} // keep
\t}},
\t"zoom": 1.50
}}"""
CLAUDE_SETTINGS = """\
\ufeff{
    "hooks": {
        "SessionStart": [
            {"hooks": [{"type": "command", "command": "atoms hook SessionEnd && say hello"}]},
        ]
    }
}
""".replace("\n", "\r\n")
CODEX_TOML = f"""\
model = "small"  # for now

[mcp_servers.tides]
command = 'tides'
env = {{ WORD = "{SECRET}" }}

# about the screen
[tui]
theme   = "dusk"
"""
THEIRS = {
    Agent.CLAUDE_CODE: {".claude.json": CLAUDE_JSON, ".claude/settings.json": CLAUDE_SETTINGS},
    Agent.CODEX: {".codex/config.toml": CODEX_TOML, ".codex/hooks.json": '{"description": "x"}'},
    Agent.CURSOR: {".cursor/mcp.json": CLAUDE_JSON, ".cursor/hooks.json": '{\n  "version": 1\n}'},
    Agent.GEMINI: {".gemini/settings.json": CLAUDE_JSON},
    Agent.OPENCODE: {".config/opencode/opencode.json": CLAUDE_JSON.replace("mcpServers", "mcp")},
    Agent.COPILOT: {".copilot/mcp-config.json": CLAUDE_JSON},
}


def set_up(agent, launch=HERE):
    changes = changes_for(agent, launch)
    make(changes)
    return changes


def files_in(home):
    """The agents' own, and not the originals that are set aside."""
    found = (p for p in home.rglob("*") if p.is_file() and not p.is_relative_to(state_folder()))
    return {str(path.relative_to(home)): path.read_bytes().decode() for path in found}


@pytest.mark.parametrize("agent", Agent)
def test_set_up_is_idempotent_shows_no_secret_and_is_undone_to_the_byte(agent, home):
    for name, text in THEIRS[agent].items():
        write(home / name, text)
    changes = set_up(agent)
    shown = json.dumps([change.to_json() for change in changes])
    assert len(changes) == 3 and "/opt/new place/atoms" in shown and SECRET not in shown
    assert not changes_for(agent, HERE)
    assert SECRET not in str([change.diff for change in set_up(agent, None)])
    assert files_in(home) == THEIRS[agent]
    assert not changes_for(agent, None)


@pytest.mark.parametrize("agent", Agent)
def test_a_stale_entry_is_brought_up_to_date(agent, home):
    set_up(agent)
    fresh = files_in(home)
    set_up(agent, BEFORE)
    diffs = [line for change in set_up(agent) for line in change.diff]
    assert files_in(home) == fresh
    assert any(line.startswith("-") and "/opt/old/atoms" in line for line in diffs)


def test_what_each_agent_is_given(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "c"))
    monkeypatch.setenv("CODEX_HOME", str(home / "x"))
    monkeypatch.setenv("COPILOT_HOME", str(home / "p"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "o"))
    for agent in Agent:
        set_up(agent, BEFORE)
    written = files_in(home)
    server = {"command": "/opt/old/atoms", "args": ["mcp", "--card", "work"]}
    codex = tomllib.loads(written.pop("x/config.toml"))
    assert codex["mcp_optional_startup_grace_ms"] == 5000
    assert {"ATOMS_LLM_KEY", "XDG_STATE_HOME"} < {*codex["mcp_servers"]["atoms"].pop("env_vars")}
    assert codex["mcp_servers"] == {"atoms": server | {"startup_timeout_sec": 60}}
    in_workspace = [*server["args"], "--project", "${workspaceFolder}"]
    for name, more in {
        "c/.claude.json": {"type": "stdio", "alwaysLoad": True},
        ".cursor/mcp.json": {"type": "stdio", "args": in_workspace},
        "p/mcp-config.json": {"type": "local", "tools": ["*"]},
    }.items():
        assert json.loads(written.pop(name))["mcpServers"]["atoms"] == server | more
        assert (home / name).stat().st_mode & 0o777 == 0o600
    assert json.loads(written[".gemini/settings.json"])["mcpServers"]["atoms"] == server
    opencode = json.loads(written.pop("o/opencode/opencode.json"))["mcp"]["atoms"]
    assert opencode["command"] == BEFORE.server() and opencode["type"] == "local"
    assert '["--card", "work"]' in written.pop("o/opencode/plugins/atoms.js")

    def start(agent, key="command", ending="", **more):
        command = f"/opt/old/atoms hook SessionStart --agent {agent} --card work{ending}"
        return {"type": "command", key: command, **more}

    all_six = "SessionStart SubagentStart PreToolUse Stop PreCompact SessionEnd"
    for name, events, first in [
        ("c/settings.json", all_six, {"hooks": [start("claude-code", timeout=20)]}),
        (
            "x/hooks.json",
            all_six,
            {"hooks": [start("codex", timeout=20, additionalContextLimit=0)]},
        ),
        (
            ".gemini/settings.json",
            "SessionStart BeforeTool AfterAgent SessionEnd",
            {"hooks": [start("gemini", ending=" || true", timeout=20_000)]},
        ),
        (
            ".cursor/hooks.json",
            "sessionStart preToolUse stop preCompact sessionEnd",
            start("cursor", timeout=20),
        ),
        (
            "p/hooks/atoms.json",
            "sessionStart preToolUse agentStop preCompact sessionEnd",
            start("copilot", "bash", timeoutSec=20),
        ),
    ]:
        file = json.loads(written.pop(name))
        assert list(file["hooks"]) == events.split()
        assert file["hooks"][events.split()[0]] == [first]
        assert file.get("version") == (None if "hooks" in first else 1)
    assert set(written) == {f"{at}/skills/atoms/SKILL.md" for at in ("c", ".agents", ".cursor")}
    assert all(text.startswith("---\nname: atoms\n") for text in written.values())


@pytest.mark.parametrize("agent", Agent)
def test_the_hook_before_a_tool_comes_and_goes(agent):
    set_up(agent, Launch((COMMAND,)))
    assert guarding_agents() == [agent]
    assert not changes_for(agent, Launch((COMMAND,)))
    set_up(agent, Launch(("/gone/atoms",)))
    assert guarding_agents() == []
    set_up(agent, None)
    assert not any("PreToolUse" in text for text in files_in(Path.home()).values())


def test_the_hook_before_a_tool_is_for_some_tools_and_cannot_fail(home):
    set_up(Agent.COPILOT, Launch((str(home / "gone/atoms"),)))
    [hook] = json.loads((home / ".copilot/hooks/atoms.json").read_text())["hooks"]["preToolUse"]
    assert "bash" in hook["matcher"].split("|")
    assert subprocess.run(["sh", "-c", hook["bash"]], capture_output=True).returncode == 0


def test_a_shared_skill_goes_with_the_last_agent_that_uses_it(home):
    skill = home / ".agents/skills/atoms/SKILL.md"
    set_up(Agent.CODEX)
    set_up(Agent.OPENCODE)
    set_up(Agent.CODEX, None)
    assert skill.exists()
    set_up(Agent.OPENCODE, None)
    assert not skill.exists()


def test_what_the_release_wrote_is_upgraded_and_the_user_s_choices_stay(home):
    start = {"type": "command", "command": "/old/atoms hook SessionStart --cursor", "timeout": 20}
    cursor = write(home / ".cursor/hooks.json", json.dumps({"hooks": {"sessionStart": [start]}}))
    codex = write(
        home / ".codex/config.toml",
        "mcp_optional_startup_grace_ms = 0\n[mcp_servers.atoms]\ncommand = '/old/atoms'\n"
        "args = ['mcp']\nenv_vars = ['MINE']\nstartup_timeout_sec = 7\n",
    )
    set_up(Agent.CURSOR)
    set_up(Agent.CODEX)
    upgraded = start | {"command": HERE.hook("SessionStart", "--agent", "cursor")}
    assert json.loads(cursor.read_text())["hooks"]["sessionStart"] == [upgraded]
    server = tomllib.loads(codex.read_text())["mcp_servers"]["atoms"]
    assert server["env_vars"][:2] == ["MINE", "ATOMS_REGISTRY"]
    assert server["startup_timeout_sec"] == 7
    set_up(Agent.CODEX, None)
    assert codex.read_text().strip() == "mcp_optional_startup_grace_ms = 0"


def test_with_no_name_it_lists_the_agents_or_asks_and_runs_none(atoms, home, monkeypatch):
    write(home / "bin/gemini", "#!/bin/sh\n: > ~/ran\n").chmod(0o755)
    (home / ".codex").mkdir()
    monkeypatch.setenv("PATH", str(home / "bin"))
    assert atoms.json("setup") == {"found": ["codex", "gemini"]}
    with pexpect.spawn(COMMAND, ["setup"], timeout=60) as terminal:
        for title, answer in [("Codex", "n"), ("Gemini CLI", "y")]:
            terminal.expect_exact(f"Set up {title}?")
            terminal.sendline(answer)
        assert b"deletes transcripts after 30 days" in terminal.read()
    assert set(files_in(home)) == {
        "bin/gemini",
        ".gemini/settings.json",
        ".agents/skills/atoms/SKILL.md",
    }


def test_what_the_user_added_to_our_entries_stays_and_is_not_shown(home):
    server = {"command": "atoms", "args": ["mcp"], "env": {"WORD": SECRET}}
    ours, theirs = {"command": "atoms hook SessionEnd", "timeout": 9}, {"command": "say bye"}
    groups = [{"matcher": "logout", "hooks": [ours, theirs]}, {"hooks": [ours]}]
    servers = write(home / ".claude.json", json.dumps({"mcpServers": {"atoms": server}}))
    hooks = write(home / ".claude/settings.json", json.dumps({"hooks": {"SessionEnd": groups}}))

    assert SECRET not in str([change.diff for change in set_up(Agent.CLAUDE_CODE)])
    assert json.loads(servers.read_text())["mcpServers"]["atoms"]["env"] == server["env"]
    [group] = json.loads(hooks.read_text())["hooks"]["SessionEnd"]
    assert group["hooks"] == [
        ours | {"command": HERE.hook("SessionEnd", "--agent", "claude-code")},
        theirs,
    ]
    set_up(Agent.CLAUDE_CODE, None)
    left = {"SessionEnd": [{"matcher": "logout", "hooks": [theirs]}]}
    assert json.loads(hooks.read_text()) == {"hooks": left}


def test_a_symlink_its_mode_its_bom_and_its_line_ends_are_kept(home):
    target = write(home / "dotfiles/settings.json", CLAUDE_SETTINGS)
    target.chmod(0o640)
    link = home / ".claude/settings.json"
    link.parent.mkdir()
    link.symlink_to(target)
    set_up(Agent.CLAUDE_CODE)
    content = target.read_bytes()
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o640
    assert content.startswith(b"\xef\xbb\xbf") and content.count(b"\n") == content.count(b"\r\n")
    assert b'\r\n        "SessionEnd": [\r\n            {\r\n' in content


@pytest.mark.parametrize(
    ("agent", "name", "content"),
    [
        (Agent.CLAUDE_CODE, ".claude/settings.json", b'{"hooks": '),
        (Agent.CLAUDE_CODE, ".claude/settings.json", b'{"hooks": {"SessionEnd": {}}}'),
        (Agent.CLAUDE_CODE, ".claude/settings.json", b"[" * 9999),
        (Agent.CLAUDE_CODE, ".claude/skills/atoms/SKILL.md", b"My chemistry skill."),
        (Agent.CLAUDE_CODE, ".claude.json", b'{"mcpServers": {"atoms": {"command": "physics"}}}'),
        (Agent.CODEX, ".codex/config.toml", b"model = "),
        (Agent.CODEX, ".codex/config.toml", b"mcp_servers = 3"),
        (Agent.CODEX, ".codex/hooks.json", "{}".encode("utf-16")),
        (Agent.CURSOR, ".cursor/hooks.json", b"[]"),
    ],
    ids=lambda each: str(each)[:24],
)
def test_a_file_that_cannot_be_used_is_refused_by_name(agent, name, content, home):
    write(home / name, "").write_bytes(content)
    with pytest.raises(AtomsError, match=name):
        set_up(agent)
    assert [path for path in home.rglob("*") if path.is_file()] == [home / name]


def test_remove_leaves_another_s_server_and_skill_of_our_name(home):
    write(home / ".claude.json", '{"mcpServers": {"atoms": {"command": "physics"}}}')
    write(home / ".claude/skills/atoms/SKILL.md", "My chemistry skill.")
    assert not changes_for(Agent.CLAUDE_CODE, None)


def test_what_a_running_agent_wrote_meanwhile_is_not_lost(home):
    changes = changes_for(Agent.CLAUDE_CODE, HERE)
    write(home / ".claude.json", '{"starts": 2}')
    with pytest.raises(Refused, match="changed meanwhile"):
        make(changes)
    assert files_in(home) == {".claude.json": '{"starts": 2}'}


OPENINGS = ["", "a = 1.0 # x\n", "mcp_servers.b.command = 'b'\n", "# only a comment\n"]
TABLES = ["[tui]\nx = nan\n", "# above\n[mcp_servers.c]\nargs = [\n  ['c'],\n]\n", "\n", "[[p]]\n"]


@given(
    st.sampled_from(OPENINGS),
    st.lists(st.sampled_from(TABLES), unique=True),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_any_toml_comes_back_to_the_byte(opening, tables, newline, unfinished):
    part = TomlServer("config.toml", {"startup_timeout_sec": 9}, ["A"], grace=5)
    text = (opening + "".join(tables)).replace("\n", newline)
    text = text.rstrip() if unfinished else text
    installed = part.installed(part.installed(text, BEFORE), HERE)
    assert installed.partition("\n")[2].startswith(text) and part.programs(installed) == [
        *HERE.program
    ]
    assert part.removed(installed) == text


def test_toml_that_the_user_has_rearranged():
    part = TomlServer("config.toml")
    inline = 'mcp_servers = { tides = { command = "tides" } } # all of them\n'
    installed = part.installed(inline, HERE)
    assert part.programs(installed) and installed.endswith("# all of them\n")
    assert tomllib.loads(part.removed(installed)) == tomllib.loads(inline)

    grown = part.installed("", HERE) + "\n[mcp_servers.atoms.env]\nA = '1'\n\n# the screen\n[tui]\n"
    assert "A = '1'\n\n# the screen\n[tui]\n" in part.installed(grown, BEFORE)
    assert part.removed(grown).strip() == "# the screen\n[tui]"


def test_the_registry_and_the_card_are_carried_only_when_they_are_not_the_defaults(
    home, monkeypatch
):
    assert this_launch("~/.atoms", "default") == Launch((COMMAND,))
    assert this_launch("kept", "work").options == (
        "--registry",
        str(home / "kept"),
        "--card",
        "work",
    )
    with pytest.raises(BadInput):
        this_launch(None, "../up")
    monkeypatch.setenv("ATOMS_REGISTRY", "/srv/atoms")
    monkeypatch.setenv("ATOMS_CARD", "home")
    assert this_launch(None, None).options == ("--registry", "/srv/atoms", "--card", "home")


def test_the_command_and_the_hook_that_it_registers(atoms, host, home):
    elsewhere = home / "my rule's $place"
    dry = atoms("setup", "claude-code", "--dry-run", "--registry", elsewhere).stdout
    assert f'+    "command": "{COMMAND}",' in dry and "Nothing was written" in dry
    assert not any(part.path.exists() for part in parts_of(Agent.CLAUDE_CODE))
    assert atoms.json("setup", "claude-code", "--registry", elsewhere)["written"]

    with open_registry(elsewhere) as registry:
        add_atom(registry, "Never guess.", "law", project="*")
    [group] = json.loads((home / ".claude/settings.json").read_text())["hooks"]["SessionStart"]
    command = group["hooks"][0]["command"]
    assert shlex.split(command)[0] == COMMAND
    done = subprocess.run(command, shell=True, input=b"{}", capture_output=True, check=True)
    assert b"Never guess." in done.stdout
    assert len(atoms.json("setup", "claude-code", "--remove")["changes"]) == 3


def test_a_settings_file_is_copied_before_it_is_changed(atoms, home):
    write(home / ".claude/settings.json", '{"theme": "dark"}')
    assert "originals" in atoms("setup", "claude-code").stdout
    [original] = (home / ".local/state/atoms/originals").glob("*/settings.json")
    assert original.read_text() == '{"theme": "dark"}'
