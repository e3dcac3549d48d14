"""What each agent calls the fields of an event, and the shape of the answer that it takes."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

START, SUBAGENT, TOOL, STOP, COMPACT, END = EVENTS = (
    "SessionStart",
    "SubagentStart",
    "PreToolUse",
    "Stop",
    "PreCompact",
    "SessionEnd",
)
CATCH_UP = "catch-up"  # no agent's event: it runs the worker


class Host(NamedTuple):
    context: tuple[str, ...] = ()  # the keys down to our text in its JSON. Without any, plain text
    session: str = "session_id"
    transcript: str = "transcript_path"
    kept_at: Callable[[str], Path] | None = None  # a session's transcript, if the event has none
    one_file: bool = False  # all its conversations share a transcript
    replays: bool = True  # on resuming, the model sees a wake-up that the transcript has
    forks: bool = False  # a subagent may inherit the conversation, and its event has its transcript
    call: tuple[str, str] = ("tool_name", "tool_input")

    def answer(self, event: str, text: str) -> str:
        if not self.context:
            return text
        *outer, key = self.context
        fields: dict[str, object] = {key: text}
        for name in outer:
            fields = {name: {"hookEventName": event, **fields}}
        return json.dumps(fields, ensure_ascii=False) + "\n"


def folder_in(variable: str, otherwise: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / otherwise).absolute()


def _copilot_log(session: str) -> Path:
    return folder_in("COPILOT_HOME", ".copilot") / "session-state" / session / "events.jsonl"


def _opencode_database(_session: str) -> Path:
    name = os.environ.get("OPENCODE_DB") or "opencode.db"
    return folder_in("XDG_DATA_HOME", ".local/share") / "opencode" / name


_NESTED = ("hookSpecificOutput", "additionalContext")

UNNAMED = Host()
HOSTS = {
    "claude-code": Host(_NESTED),
    "codex": Host(_NESTED, forks=True),
    "gemini": Host(_NESTED, replays=False),
    "cursor": Host(("additional_context",), "conversation_id"),
    "copilot": Host(
        ("additionalContext",),
        "sessionId",
        "transcriptPath",
        _copilot_log,
        replays=False,
        call=("toolName", "toolArgs"),
    ),
    "opencode": Host(kept_at=_opencode_database, one_file=True, replays=False),
}
