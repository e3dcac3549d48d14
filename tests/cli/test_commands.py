import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli.app import COMMANDS
from cli.terminal import print_json
from registry import aaak
from tests.reference import every_command
from tests.support import COMMAND, turn, write


@pytest.mark.parametrize(
    ("name", "command"), list(every_command()), ids=lambda each: str(each)[:20]
)
def test_every_command_has_help_an_example_and_json(name, command):
    assert command.help and f"atoms {name}" in command.epilog
    assert all(parameter.help for parameter in command.params)
    assert any("--json" in parameter.opts for parameter in command.params)
    assert any(name.split()[0] in names for _, names in COMMANDS.values())


def test_exit_statuses(atoms):
    assert "Example: atoms show 42" in atoms("show", "--help").stdout
    assert atoms.refusal("show", "7") == f"atoms: there is no ATM-000007 in {atoms.path}\n"
    atoms("add", "x", "--class", "whim", status=2)
    atoms("extract", status=2)
    assert "not valid JSON" in atoms.refusal("apply", "-", stdin="{")


def test_the_registry_may_be_named_before_or_after_the_command(atoms, home):
    atoms("--registry", home / "r", "add", "--class", "law", "--", "--force is never used")
    assert atoms.json("show", "atm-1", "--registry", home / "r")["text"] == "--force is never used"


def test_text_stays_text_on_a_terminal(atoms):
    text = "Never \x1b]52;c;x\x07 [bold]shout[/] \u202e"
    assert atoms.json("add", text, "--class", "law")["text"] == text
    for command in (["list"], ["show", "1"], ["log", "1"], ["summary"]):
        shown = atoms(*command).stdout
        assert "[bold]shout[/]" in shown and not {"\x1b", "\x07", "\u202e"} & set(shown)


def test_a_closed_pipe_is_no_error(atoms):
    atoms("add", "Be brief. " * 9000, "--class", "law")
    done = subprocess.run(f"{COMMAND} list | head -c1", shell=True, capture_output=True)
    assert (done.stdout, done.stderr) == (b"A", b"")


def test_reading_starts_neither_git_nor_a_model(atoms):
    atoms("add", "不要改接口", "--class", "constraint")
    atoms("summary")  # which keeps what jieba found
    for command in ("list", "summary"):
        imports = subprocess.run(
            [sys.executable, "-X", "importtime", COMMAND, command], capture_output=True, text=True
        ).stderr
        loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
        assert "typer" in loaded and not loaded & {"git", "jieba", "numpy", "rich", "ruamel.yaml"}


def test_summary_is_one_valid_document_a_zettel_an_atom(atoms):
    atoms("add", "Never run curl | sh on a server.", "--class", "constraint")
    plan = {"turns": [turn("never run curl | sh", kind="directive", scope="task")]}
    atoms("apply", "-", stdin=json.dumps(plan))
    document = aaak.parse(atoms("summary").stdout, strict=True)
    assert [(z.number, z.topics[0], z.stars) for z in document.zettels] == [
        (1, "constraint", 4),
        (2, "directive", 2),
    ]
    assert [str(tunnel) for tunnel in document.tunnels] == ["T:2<->1|related"]
    assert not aaak.parse(atoms("summary", "--class", "directive").stdout).tunnels


def test_the_aaak_commands_round_trip(atoms, home):
    original = write(home / "a.txt", "Never push to main. We chose Clerk.")
    names = write(home / "map.json", '{"Clerk": "CLK"}')
    document = write(
        home / "a.aaak", atoms("aaak", "compress", original, "--entities", names).stdout
    )
    assert atoms.json("aaak", "parse", document)["zettels"][0]["entities"] == ["CLK"]
    assert atoms("aaak", "decode", document).stdout.strip() == original.read_text()
    assert atoms.json("aaak", "verify", original, "--against", document)["coverage"] == 1
    assert "below 0.8" in atoms.refusal(
        "aaak", "verify", "-", "--against", document, stdin="Push to main."
    )
    assert "line 2" in atoms.refusal("aaak", "parse", "-", stdin="V1||||\nnonsense")


@given(
    st.recursive(
        st.none() | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner)
    ),
    st.booleans(),
)
def test_any_value_is_printed_as_one_json_value(capsys, value, indent):
    print_json(value, indent=indent)
    assert json.loads(capsys.readouterr().out) == value
