"""What a script would run and write, as far as its text tells."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from registry.guards.calls import patched_files
from registry.guards.shell import Simple, simple_commands
from registry.guards.words import ASSIGNMENT, UNKNOWN, Argument, Word, arguments_of

# Programs that run the rest of their line, each with those of its options that take a value.
_WRAPPERS = {
    "builtin": "",
    "command": "",
    "doas": "-u",
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "nice": "-n",
    "nohup": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g -p -C -D --user --group",
    "time": "-f -o",
    "timeout": "-k -s --kill-after --signal",
    "xargs": "-I -L -P -E -a -d -n -s",
}
_SHELLS = {"bash", "dash", "ksh", "sh", "zsh"}
_DURATION = re.compile(r"[\d.]+[smhd]?")
_DEEPEST = 8  # wrappers around a command, and scripts within scripts


class Run(NamedTuple):
    program: str
    arguments: list[Argument]  # a variable that is set in front counts as an option


class Effects(NamedTuple):
    runs: list[Run]
    writes: list[str]  # absolute, under `~`, or from the folder that the script starts in


@lru_cache(maxsize=1)  # every guard asks about the same call
def effects_of(script: str) -> Effects:
    effects = Effects([], [])
    _follow(script, "", effects, _DEEPEST)
    return effects


def run_of(words: list[Word]) -> Run:
    variables = list(takewhile(lambda word: ASSIGNMENT.match(word.text), words))
    program, *rest = words[len(variables) :] or [Word("")]
    settings = [Argument(each.text, is_option=True) for each in variables]
    return Run(program.text, [*arguments_of(rest), *settings])


def _follow(script: str, start: str, effects: Effects, depth: int) -> None:
    folders: dict[tuple[int, ...], str] = {(): start}  # a `cd` lasts as long as its subshell
    for simple in simple_commands(script) if depth else ():
        around = (simple.shells[:n] for n in range(len(simple.shells), -1, -1))
        folder = next(folders[shells] for shells in around if shells in folders)
        written = list(simple.targets)
        scripts = list(simple.backquoted)
        for name, rest, run in _unwrapped(simple.words):
            effects.runs.append(run)
            written += _written_by(name, run, simple)
            if name in ("cd", "pushd", "popd"):
                folders[simple.shells] = _from(folder, [UNKNOWN, *_operands(run)][-1])
            scripts += _scripts_of(name, rest, simple)
        for inner in scripts:
            _follow(inner, folder, effects, depth - 1)
        paths = (_from(folder, each) for each in written if each)
        effects.writes.extend(path for path in paths if UNKNOWN not in posixpath.dirname(path))


def _unwrapped(words: list[Word]) -> Iterator[tuple[str, list[Word], Run]]:
    """The command, and then each that it wraps: its name, the words after that, and its run."""
    variables: list[Word] = []
    for _ in range(_DEEPEST):
        own = list(takewhile(lambda word: ASSIGNMENT.match(word.text), words))
        variables, words = variables + own, words[len(own) :]
        if not words:
            return
        name = posixpath.basename(words[0].text)
        yield name, words[1:], run_of(variables + words)
        words = _wrapped(name, words[1:]) if name in _WRAPPERS else []


def _wrapped(wrapper: str, words: list[Word]) -> list[Word]:
    valued = _WRAPPERS[wrapper].split()
    for at, (before, word) in enumerate(zip([Word(""), *words], words, strict=False)):
        if wrapper == "command" and word.text.lower() == "-v":  # only looks the program up
            break
        if not (word.text[:1] == "-" or before.text in valued or _DURATION.fullmatch(word.text)):
            return words[at:]
    return []


def _scripts_of(name: str, words: list[Word], simple: Simple) -> list[str]:
    """The text that a command runs as a script."""
    if name == "eval":
        return [" ".join(word.text for word in words)]
    if name not in _SHELLS:
        return []
    arguments = list(arguments_of(words))
    options = {each.text for each in arguments if each.is_option}
    operands = [each.text for each in arguments if not each.is_option and each.follows != "-o"]
    if "-n" in options:  # only checks the syntax
        return []
    if "-c" in options:
        return operands[:1]
    return [] if operands else simple.fed


def _written_by(name: str, run: Run, simple: Simple) -> list[str]:
    if name in ("mv", "rm", "tee", "touch"):
        return _operands(run)
    if name == "cp":
        return _operands(run)[-1:]
    if name == "sed" and Argument("-i", is_option=True) in run.arguments:
        scripts = max(run.arguments.count(Argument("-e", is_option=True)), 1)
        return [*filter(None, _operands(run))][scripts:]  # on macOS, `-i ''`
    if name == "apply_patch":
        return [path for patch in simple.fed + _operands(run) for path in patched_files(patch)]
    return []


def _operands(run: Run) -> list[str]:
    return [each.text for each in run.arguments if not each.is_option and not each.is_value]


def _from(folder: str, path: str) -> str:
    return path if path.startswith("~") else posixpath.join(folder, path)
