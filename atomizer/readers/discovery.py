"""Where agents keep their transcripts."""

import os
from collections.abc import Iterator
from glob import iglob
from pathlib import Path
from typing import NamedTuple

from atomizer.readers.formats import aider
from registry.surfaces.agent_homes import agent_homes, folder_in

_TASKS = "*/api_conversation_history.json"
_TRANSCRIPTS = {
    "Claude Code": ("*/*.jsonl",),
    "Codex": ("**/rollout-*.jsonl", "**/rollout-*.jsonl.zst"),
    "Gemini CLI": ("*/chats/session-*.json", "*/chats/session-*.jsonl"),
    "Cursor": (
        *("*/agent-transcripts/*.jsonl", "*/agent-transcripts/*.txt"),
        *("*/agent-transcripts/*/*.jsonl", "*/agent-transcripts/*/*.txt"),
    ),
    "Copilot CLI": ("*/events.jsonl", "*.jsonl"),
    "Copilot Chat": ("*/chatSessions/*.json", "*/chatSessions/*.jsonl", "*.json", "*.jsonl"),
    "OpenCode": ("opencode*.db",),
    "Qwen Code": ("*/chats/*.jsonl", "*/chats/session-*.json"),
    "pi": ("*/*.jsonl",),
    "Cline": (_TASKS, "*/*.messages.json"),
    "Roo Code": (_TASKS,),
    "SpecStory": ("*.md",),
    "aider": (aider.FILE_NAME,),
}
_EDITORS = ("Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf")
_SERVERS = (".vscode-server", ".vscode-server-insiders", ".cursor-server")


class AgentFolder(NamedTuple):
    agent: str
    folder: Path

    def transcripts(self) -> list[Path]:
        """The conversations that a person took part in, without what else the agent keeps."""
        found = (path for pattern in _TRANSCRIPTS[self.agent] for path in self._glob(pattern))
        return sorted(filter(os.path.isfile, found))

    def closed(self) -> list[Path]:
        """The folders on the way to them that this user may not look into."""
        ways = {way for pattern in _TRANSCRIPTS[self.agent] for way in Path(pattern).parents[:-1]}
        inner = (path for way in ways for path in self._glob(str(way)) if os.path.isdir(path))  # noqa: PTH112
        return sorted({path for path in (self.folder, *inner) if not _is_open(path)})

    def _glob(self, pattern: str) -> Iterator[Path]:
        """Unlike `Path.glob`, this never raises."""
        found = iglob(pattern, root_dir=self.folder, recursive=True, include_hidden=True)  # noqa: PTH207
        return (self.folder / name for name in found)


def discover() -> list[AgentFolder]:
    """The transcript folders of the agents that are installed, and this repository's own."""
    places = (*_of_terminal_agents(), *_of_editors(), *_of_repository())
    return [place for place in dict.fromkeys(places) if _may_exist(place.folder)]


def _of_terminal_agents() -> Iterator[AgentFolder]:
    home, homes = Path.home(), agent_homes()
    data = folder_in("XDG_DATA_HOME") or home / ".local/share"
    qwen = folder_in("QWEN_RUNTIME_DIR") or folder_in("QWEN_HOME") or home / ".qwen"
    yield AgentFolder("Claude Code", homes.claude / "projects")
    yield AgentFolder("Codex", homes.codex / "sessions")
    yield AgentFolder("Codex", homes.codex / "archived_sessions")
    yield AgentFolder("Gemini CLI", homes.gemini / "tmp")
    yield AgentFolder("Cursor", homes.cursor / "projects")
    yield AgentFolder("Copilot CLI", homes.copilot / "session-state")
    yield AgentFolder("OpenCode", data / "opencode")
    yield AgentFolder("Qwen Code", qwen / "projects")
    yield AgentFolder("pi", (folder_in("PI_CODING_AGENT_DIR") or home / ".pi/agent") / "sessions")
    yield AgentFolder("Cline", home / ".cline/data/tasks")
    yield AgentFolder("Cline", home / ".cline/data/sessions")
    # No reader knows what these hold. They are listed so that the user is told.
    yield AgentFolder("Cursor", homes.cursor / "chats")
    yield AgentFolder("Copilot CLI", homes.copilot / "history-session-state")


def _of_editors() -> Iterator[AgentFolder]:
    home = Path.home()
    roots = (folder_in("XDG_CONFIG_HOME") or home / ".config", home / "Library/Application Support")
    users = [root / editor / "User" for root in roots for editor in _EDITORS]
    for user in (*users, *(home / server / "data/User" for server in _SERVERS)):
        chats = AgentFolder("Copilot Chat", user / "workspaceStorage")
        if chats.transcripts() or chats.closed():  # every editor has the folder, chats or not
            yield chats
        yield AgentFolder("Copilot Chat", user / "globalStorage/emptyWindowChatSessions")
        yield AgentFolder("Cline", user / "globalStorage/saoudrizwan.claude-dev/tasks")
        yield AgentFolder("Roo Code", user / "globalStorage/rooveterinaryinc.roo-cline/tasks")


def _of_repository() -> Iterator[AgentFolder]:
    """From here up to the top of the working tree; outside a repository, only here."""
    here = Path.cwd()
    way = [here, *here.parents]
    top = next((at for at, folder in enumerate(way) if os.path.lexists(folder / ".git")), 0)
    for folder in way[: top + 1]:
        yield AgentFolder("SpecStory", folder / ".specstory/history")
        if os.path.lexists(folder / aider.FILE_NAME):
            yield AgentFolder("aider", folder)


def _may_exist(folder: Path) -> bool:
    try:
        return folder.is_dir()
    except PermissionError:
        return True
    except OSError:
        return False


def _is_open(folder: Path) -> bool:
    return os.access(folder, os.R_OK | os.X_OK)


def subagents_of(transcript: Path) -> list[Path]:
    """Claude Code keeps theirs in a folder that is named after the session's own."""
    return sorted((transcript.parent / transcript.stem).glob("subagents/**/agent-*.jsonl"))
