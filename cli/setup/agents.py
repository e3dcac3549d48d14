"""Each agent as data: where it keeps its user's settings, and what it is given there."""

import os
import shutil
from dataclasses import fields
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from registry.config import Settings

if TYPE_CHECKING:
    from cli.setup.part import Part


class Agent(StrEnum):
    CLAUDE_CODE = "claude-code"
    CODEX = "codex"
    CURSOR = "cursor"
    GEMINI = "gemini"
    OPENCODE = "opencode"
    COPILOT = "copilot"


class Retention(NamedTuple):
    """How an agent is told, in its settings.json, when to delete its transcripts."""

    folder: str  # that holds them
    age: str  # the setting
    switch: str = ""  # beside it, to turn that off


class Host(NamedTuple):
    title: str
    program: str
    folder: Path
    parts: list["Part"]
    retention: Retention | None = None
    plugin: str | None = None  # ours, as `enabledPlugins` in its settings.json names it
    trust: Path | None = None  # lists the hooks that the user allows it to run


# Time-outs are past the hooks' own deadlines.
_PATIENCE = 20  # seconds
_AT_EXIT = 3  # the most that Codex allows
_SERVER_START = 60

_OUR_VARIABLES = [
    "ATOMS_REGISTRY",
    *(f"ATOMS_{each.name.upper()}" for each in fields(Settings)),
    *(f"XDG_{kind}_HOME" for kind in ("CACHE", "CONFIG", "DATA", "STATE")),
]


def hosts() -> dict[Agent, Host]:
    from cli.setup.json_parts import Hook, Hooks, JsonServer
    from cli.setup.own_files import OpenCodePlugin, Skill
    from cli.setup.toml_part import TomlServer
    from registry.surfaces.agent_homes import agent_homes

    at = agent_homes()
    shared_skill = Skill(Path.home() / ".agents" / "skills")
    patient, brief = {"timeout": _PATIENCE}, {"timeout": _AT_EXIT}
    # Else Codex cuts the middle out of more than 2,500 tokens. The hook keeps its own limit.
    uncut = patient | {"additionalContextLimit": 0}
    in_milliseconds = {"timeout": _PATIENCE * 1000}
    in_seconds = {"timeoutSec": _PATIENCE}
    return {
        Agent.CLAUDE_CODE: Host(
            "Claude Code",
            "claude",
            at.claude,
            [
                # With `alwaysLoad` it waits for the server, but starts without one that fails.
                JsonServer(at.claude_json, {"type": "stdio", "alwaysLoad": True}),
                Hooks(
                    at.claude / "settings.json",
                    Agent.CLAUDE_CODE,
                    {
                        "SessionStart": Hook("SessionStart", patient),
                        "SubagentStart": Hook("SubagentStart", patient),
                        "PreToolUse": Hook(
                            "PreToolUse", patient, "Bash|Edit|MultiEdit|NotebookEdit|Write"
                        ),
                        "Stop": Hook("Stop", patient),
                        "PreCompact": Hook("PreCompact", patient),
                        "SessionEnd": Hook("SessionEnd", brief),
                    },
                ),
                Skill(at.claude / "skills"),
            ],
            retention=Retention("projects", "cleanupPeriodDays"),
            plugin="atoms@atom-registry",
        ),
        Agent.CODEX: Host(
            "Codex",
            "codex",
            at.codex,
            [
                # Not `required`, with which Codex would not start once `atoms` is gone.
                TomlServer(
                    at.codex / "config.toml",
                    {"startup_timeout_sec": _SERVER_START},
                    _OUR_VARIABLES,
                    grace=5,
                ),
                Hooks(
                    at.codex / "hooks.json",
                    Agent.CODEX,
                    {
                        "SessionStart": Hook("SessionStart", uncut),
                        "SubagentStart": Hook("SubagentStart", uncut),
                        "PreToolUse": Hook("PreToolUse", patient, "Bash|apply_patch"),
                        "Stop": Hook("Stop", patient),
                        "PreCompact": Hook("PreCompact", patient),
                        "SessionEnd": Hook("SessionEnd", brief),
                    },
                ),
                shared_skill,
            ],
            trust=at.codex / "config.toml",
        ),
        Agent.CURSOR: Host(
            "Cursor",
            "cursor",
            at.cursor,
            [
                # Cursor may start the server in the home folder, and fills this in.
                JsonServer(
                    at.cursor / "mcp.json", {"type": "stdio"}, ("--project", "${workspaceFolder}")
                ),
                Hooks(
                    at.cursor / "hooks.json",
                    Agent.CURSOR,
                    {
                        "sessionStart": Hook("SessionStart", patient),
                        "preToolUse": Hook("PreToolUse", patient, "Shell|Write|StrReplace|Delete"),
                        "stop": Hook("Stop", patient),
                        "preCompact": Hook("PreCompact", patient),
                        "sessionEnd": Hook("SessionEnd", brief),
                    },
                    grouped=False,
                ),
                Skill(at.cursor / "skills"),
            ],
        ),
        Agent.GEMINI: Host(
            "Gemini CLI",
            "gemini",
            at.gemini,
            [
                JsonServer(at.gemini / "settings.json", {}),
                # Not PreCompress, which fires before every request.
                Hooks(
                    at.gemini / "settings.json",
                    Agent.GEMINI,
                    {
                        "SessionStart": Hook("SessionStart", in_milliseconds),
                        "BeforeTool": Hook(
                            "PreToolUse",
                            in_milliseconds,
                            "^(run_shell_command|write_file|replace)$",
                        ),
                        "AfterAgent": Hook("Stop", in_milliseconds),
                        "SessionEnd": Hook("SessionEnd", in_milliseconds),
                    },
                    failure_blocks=True,  # after a turn, it then asks its model again without end
                ),
                Skill(at.gemini.parent / ".agents" / "skills"),
            ],
            retention=Retention("tmp", "general.sessionRetention.maxAge", "enabled"),
        ),
        Agent.OPENCODE: Host(
            "OpenCode",
            "opencode",
            at.opencode,
            [
                JsonServer(
                    at.opencode / "opencode.json",
                    {"type": "local", "timeout": _SERVER_START * 1000},
                    key="mcp",
                    as_one_list=True,
                ),
                OpenCodePlugin(at.opencode / "plugins" / "atoms.js", _PATIENCE),
                shared_skill,
            ],
        ),
        Agent.COPILOT: Host(
            "Copilot CLI",
            "copilot",
            at.copilot,
            [
                JsonServer(at.copilot / "mcp-config.json", {"type": "local", "tools": ["*"]}),
                Hooks(
                    at.copilot / "hooks" / "atoms.json",
                    Agent.COPILOT,
                    {
                        "sessionStart": Hook("SessionStart", in_seconds),
                        "preToolUse": Hook(
                            "PreToolUse",
                            in_seconds,
                            "bash|create|edit|str_replace_editor|apply_patch",
                        ),
                        "agentStop": Hook("Stop", in_seconds),
                        "preCompact": Hook("PreCompact", in_seconds),
                        "sessionEnd": Hook("SessionEnd", in_seconds),
                    },
                    grouped=False,
                    command_key="bash",
                    own_file=True,
                ),
                shared_skill,
            ],
        ),
    }


def parts_of(agent: Agent) -> list["Part"]:
    return hosts()[agent].parts


def found_agents() -> list[Agent]:
    """Those with a folder of settings, or a program on the PATH. None is run."""
    return [
        agent
        for agent, host in hosts().items()
        if os.access(host.folder, os.F_OK) or shutil.which(host.program)
    ]
