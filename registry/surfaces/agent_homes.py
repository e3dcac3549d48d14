"""The folders that agents call home."""

import os
from pathlib import Path
from typing import NamedTuple


class AgentHomes(NamedTuple):
    claude: Path
    claude_json: Path  # beside Claude Code's folder, but inside one that was moved
    codex: Path
    cursor: Path
    gemini: Path
    opencode: Path
    copilot: Path


def agent_homes() -> AgentHomes:
    """Where each agent keeps its user's files, whether or not it is installed."""
    home, claude = Path.home(), folder_in("CLAUDE_CONFIG_DIR")
    return AgentHomes(
        claude=claude or home / ".claude",
        claude_json=(claude or home) / ".claude.json",
        codex=folder_in("CODEX_HOME") or home / ".codex",
        cursor=home / ".cursor",
        gemini=(folder_in("GEMINI_CLI_HOME") or home) / ".gemini",
        opencode=(folder_in("XDG_CONFIG_HOME") or home / ".config") / "opencode",
        copilot=folder_in("COPILOT_HOME") or home / ".copilot",
    )


def folder_in(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(os.path.expanduser(value)).absolute() if value else None  # noqa: PTH111 - never raises
