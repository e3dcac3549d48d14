"""Random scripts are run by a real bash, with programs that only record their arguments."""

import random
import shlex
import shutil
import subprocess

import pytest

from registry.guards.effects import effects_of, run_of
from registry.guards.words import UNKNOWN, Word
from tests.support import write

WORDS = [
    "commit",
    "a b",
    "it's",
    'a"b',
    "修复",
    "x;y",
    "#1",
    "$HOME",
    "`no`",
    "a\nb",
    "*",
    "7",
    "a=b",
]
REDIRECTS = [">/dev/null", "2>&1", "2> /dev/null", "</dev/null", "&>/dev/null", "<<< x"]
SHAPES = [
    "{a}; {b}",
    "{a}\n{b}",
    "{a} && {b}",
    "{a} | cat; {b}",
    "( {a} )",
    "{{ {a}; }}",
    "if {a}; then {b}; fi",
    "for x in stub no; do {a}; break; done",
    "case stub in stub) {a};; esac",
    'echo "stub no $( {a} )"',
    "x=$( {a} )",
    "bash -c {quoted}",
    "eval {quoted}",
    "{{ {a} # stub no\n}}",
    "echo {quoted}",
    "{{ cat <<'END{n}'\n{a}\nEND{n}\n}}",
    "{{ cat <<END{n}\nstub no\n$(stub yes) `stub too`\nEND{n}\n{a}; }}",
]


def spelt(rng, word):
    ways = [shlex.quote(word), '"' + "".join("\\" * (c in '"$`') + c for c in word) + '"']
    if "\n" not in word:
        ways.append("".join("\\" * (not c.isalnum()) + c for c in word))
    if len(word) > 1:
        ways.append(shlex.quote(word[:1]) + shlex.quote(word[1:]))
    return rng.choice(ways)


def script(rng, depth):
    if depth:
        a, b = script(rng, depth - 1), script(rng, rng.randrange(depth))
        # Bash 5.2 itself garbles a list with a here-document, within a substitution.
        shapes = [each for each in SHAPES if "$( " not in each or "cat <<" not in a]
        return rng.choice(shapes).format(a=a, b=b, quoted=shlex.quote(a), n=depth)
    words = [spelt(rng, word) for word in ["stub", *rng.sample(WORDS, rng.randrange(4))]]
    if rng.random() < 0.3:
        words.insert(rng.randint(1, len(words)), rng.choice(REDIRECTS))
    wrapper = rng.choice(["", "", "env ", "command ", "nice -n 1 "])
    return wrapper + rng.choice([" ", "  ", " \\\n "]).join(words)


@pytest.mark.parametrize("seed", range(3))
def test_the_same_commands_run_as_in_bash(seed, tmp_path):
    stub, log = tmp_path / "bin" / "stub", tmp_path / "log"
    write(stub, f"#!/bin/sh\nprintf '%s\\0' stub \"$@\" >> {log}.$$\n")
    stub.chmod(0o755)
    for name in ("bash", "cat", "env", "nice"):
        stub.with_name(name).symlink_to(shutil.which(name))
    rng = random.Random(seed)
    for _ in range(60):
        text = script(rng, rng.randrange(4))
        options = {"env": {"PATH": str(stub.parent)}, "cwd": tmp_path, "capture_output": True}
        subprocess.run(["bash", "-c", text], stdin=subprocess.DEVNULL, check=True, **options)
        ran = []
        for file in tmp_path.glob("log.*"):
            ran.append(run_of([Word(each) for each in file.read_text().split("\0")[:-1]]))
            file.unlink()
        read = [run for run in effects_of(text).runs if run.program == "stub"]
        assert sorted(read) == sorted(ran), text


def test_any_text_can_be_read():
    rng = random.Random(0)
    pieces = [
        *"'\"`$(){}[]<>|&;#\\\n =\0\ud800é",
        "<<E",
        "\nE\n",
        "sh -c ",
        "cd ",
        "rm ",
        "if ",
        "a",
    ]
    for _ in range(2000):
        effects = effects_of("".join(rng.choices(pieces, k=rng.randrange(20))))
        assert not any(path.startswith(f"{UNKNOWN}/") for path in effects.writes)
