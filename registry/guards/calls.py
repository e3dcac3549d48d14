"""What any agent's call of a tool comes to: a command that it runs, or files that it writes."""

import json
import posixpath
import re
import shlex
from collections.abc import Mapping
from typing import NamedTuple, TypeGuard

# By their names in lower case. A tool that is not here, such as one that reads, is no concern.
SHELL_TOOLS = frozenset(
    "bash shell shell_command local_shell exec_command container.exec "
    "run_shell_command run_terminal_cmd run_in_terminal execute_command".split()
)
EDIT_TOOLS = frozenset(
    "write edit multiedit notebookedit write_file replace create delete strreplace "
    "str_replace str_replace_editor search_replace edit_file delete_file apply_patch patch".split()
)
SCRIPT_TOOL = "exec"  # Codex's JavaScript, which calls its other tools

_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file")
_PATCH_KEYS = ("input", "command", "patch", "patchText")
_FOLDER_KEYS = ("workdir", "dir_path", "directory", "working_directory", "cwd")

_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"
_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`"""
_IN_SCRIPT = rf"""(?s)(?:["']?\b(cmd|command|workdir)["']?\s*:\s*)?({_STRING})|//[^\n]*"""
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


class ToolCall(NamedTuple):
    command: str | None
    paths: tuple[str, ...]  # the files that it writes
    cwd: str
    roots: tuple[str, ...] = ()  # where the repository may have been, if none is around `cwd`


def call_of(tool: str, arguments: object, cwd: str) -> ToolCall | None:
    """None if it neither runs nor writes. The arguments may be an object, its JSON, or a text."""
    tool = tool.lower().removeprefix("functions.")
    given = _fields(arguments)
    if tool == SCRIPT_TOOL:
        return _call_in_script(_first(given, ("input", "code", "command")), cwd)
    if tool in SHELL_TOOLS:
        command = given.get("command") or given.get("cmd") or given.get("input")
        if isinstance(command, list):
            command = shlex.join(map(str, command))
        folder = posixpath.join(cwd, _first(given, _FOLDER_KEYS) or ".")
        return ToolCall(command, (), posixpath.normpath(folder)) if _is_text(command) else None
    if tool in EDIT_TOOLS and given.get("command") != "view":
        path = _first(given, _PATH_KEYS)
        paths = (path,) if path else patched_files(_first(given, _PATCH_KEYS))
        return ToolCall(None, paths, cwd) if paths else None
    return None


def patched_files(patch: str) -> tuple[str, ...]:
    """The files that a patch in Codex's format adds, changes, moves or deletes."""
    return tuple(path.strip() for path in re.findall(_PATCHED, patch))


def _fields(arguments: object) -> Mapping[str, object]:
    if isinstance(arguments, str):
        try:
            decoded = json.loads(arguments)
        except (ValueError, RecursionError):
            decoded = None
        return decoded if isinstance(decoded, dict) else {"input": arguments}
    return arguments if isinstance(arguments, dict) else {}


def _is_text(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and bool(value)


def _first(given: Mapping[str, object], keys: tuple[str, ...]) -> str:
    return next(filter(_is_text, map(given.get, keys)), "")


def _call_in_script(script: str, cwd: str) -> ToolCall | None:
    """The commands and patches that JavaScript spells out. What it computes is not seen."""
    commands: list[str] = []
    paths: list[str] = []
    folders = set()
    for key, literal in re.findall(_IN_SCRIPT, script):
        text = re.sub(r"(?s)\\(u[0-9a-fA-F]{4}|.)", _unescaped, literal[1:-1])
        if key == "workdir":
            folders.add(text)
        elif key:
            commands.append(text)
        elif text.lstrip().startswith("*** Begin Patch"):
            paths += patched_files(text)
    if len(folders) == 1:
        cwd = posixpath.join(cwd, *folders)
    if len(commands) > 1:  # each has a shell of its own
        commands = [f"(\n{command}\n)" for command in commands]
    return ToolCall("\n".join(commands) or None, tuple(paths), cwd) if commands or paths else None


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1][1:], 16)) if escape[1][1:] else _ESCAPED.get(escape[1], escape[1])
