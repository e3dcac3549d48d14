"""Reads a call back from the archive, which has it as `Dialogue.call` shows it, and cut short."""

import re

from atomizer.readers.record import Record
from registry.guards.calls import EDIT_TOOLS, SCRIPT_TOOL, SHELL_TOOLS, ToolCall, call_of

_FIELD = re.compile(r"(?:^| )(\w+)=")
# A command may hold `name=` itself, so only what agents are known to send with one can end it.
_COMMAND = re.compile(
    r"(?:^| )(?:command|cmd)=(.*?)"
    r"(?= (?:description|explanation|timeout|workdir|dir_path|\w+_background)=|\Z)",
    re.DOTALL,
)


def call_shown_as(text: str, cwd: str) -> ToolCall | None:
    """None for any other text, such as a tool's output."""
    tool, _, rest = text.removesuffix("…").partition(" ")
    if tool.lower() not in (*SHELL_TOOLS, *EDIT_TOOLS, SCRIPT_TOOL):
        return None
    if rest.startswith("{"):
        mended = (Record.parsed(rest + ending).fields for ending in ("", '"}', '"]}'))
        return call_of(tool, next(filter(None, mended), None), cwd)
    if tool.lower() in SHELL_TOOLS:
        command = _COMMAND.search(rest)
        return call_of(tool, {"command": command[1]}, cwd) if command else None
    if not _FIELD.match(rest):
        return call_of(tool, rest, cwd)
    _, *parts = _FIELD.split(rest)
    fields = list(zip(parts[::2], parts[1::2], strict=True))
    return call_of(tool, dict(reversed(fields)), cwd)
