import json
import random

import pytest

from registry.guards.calls import EDIT_TOOLS, SHELL_TOOLS, ToolCall, call_of

PATCH = "*** Begin Patch\n*** Update File: a b\n*** Move to: c\n+*** Add File: no\n*** End Patch"
RUNS, EDITS = ToolCall("ls -l", (), "/w"), ToolCall(None, ("a",), "/w")
PATCHES = ToolCall(None, ("a b", "c"), "/w")


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("Bash", {"command": "ls -l", "description": "List"}, RUNS),
        ("bash", '{"command": "ls -l"}', RUNS),
        ("shell", {"command": ["sh", "-c", "ls -l"]}, ToolCall("sh -c 'ls -l'", (), "/w")),
        ("exec_command", {"cmd": "ls -l", "workdir": "/x"}, RUNS._replace(cwd="/x")),
        ("run_shell_command", {"command": "ls -l", "dir_path": "x"}, RUNS._replace(cwd="/w/x")),
        ("exec", "// it's {cmd: 'no'}\nawait tools.exec_command({cmd: `ls -l`})", RUNS),
        ("exec", 'text(await tools.exec_command({"cmd":"ls\\u0020-l"}))', RUNS),
        ("exec", f"await tools.apply_patch({json.dumps(PATCH)})", PATCHES),
        ("exec", "text('ls -l')", None),
        ("Edit", {"file_path": "a", "new_string": PATCH}, EDITS),
        ("NotebookEdit", {"notebook_path": "a"}, EDITS),
        ("write", {"filePath": "a"}, EDITS),
        ("create", '{"path": "a"}', EDITS),
        ("apply_patch", PATCH, PATCHES),
        ("apply_patch", {"command": PATCH}, PATCHES),
        ("apply_patch", {"patchText": PATCH}, PATCHES),
        ("str_replace_editor", {"command": "view", "path": "a"}, None),
        ("Read", {"file_path": "a"}, None),
        ("mcp__notes__write", {"path": "a", "command": "ls"}, None),
    ],
)
def test_each_agents_tools(tool, arguments, expected):
    assert call_of(tool, arguments, "/w") == expected


def test_arguments_of_any_shape_are_survived():
    rng = random.Random(0)
    values = [None, 1, "", "a", "[", [], [1, None], {}, {"a": 1}, "[" * 5000]
    for tool in sorted({*SHELL_TOOLS, *EDIT_TOOLS, "exec"}):
        fields = {key: rng.choice(values) for key in ("command", "path", "input", "workdir")}
        for arguments in (fields, *values):
            call = call_of(tool, arguments, "/w")
            assert call is None or call.command or call.paths
