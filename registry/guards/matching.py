"""Whether a guard's pattern fits a call of a tool.

This runs before every call that an agent makes, so the parser is loaded only for a command that
holds a pattern's words. In doubt there is no match: a wrong stop costs more than a missed one.
"""

import posixpath
import re
import shlex
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from registry.errors import BadInput
from registry.guards.calls import ToolCall
from registry.guards.words import ASSIGNMENT, Argument, Word, arguments_of, doubtful_options, holds

__all__ = ["Pattern", "ToolCall", "matches", "written_under"]

_MAY_WRITE = r">(?!&|\s*/dev/null)|\b(?:apply_patch|cp|mv|rm|sed|tee|touch)\b"
_MOST_CHOICES = 3
_HELP = Argument("--help", is_option=True)


class Pattern(NamedTuple):
    """A command's words, with those that exempt it, or the glob of files not to be written."""

    command: str | None = None
    unless: tuple[str, ...] = ()
    path: str | None = None

    @classmethod
    def checked(
        cls, command: str | None = None, unless: Iterable[str] = (), path: str | None = None
    ) -> "Pattern":
        """The pattern, if it is one that can match. Otherwise `BadInput` says why not."""
        unless = tuple(dict.fromkeys(each.strip() for each in unless))
        if (command is None) == (path is None):
            raise BadInput("a guard takes either --command or --path")
        if path is not None:
            if unless:
                raise BadInput("--unless goes with --command, not with --path")
            _check_glob(path.strip())
            return cls(path=path.strip())
        command = (command or "").strip()
        _check_words("--command", command)
        if _wanted(command)[0][:1] in ("", "-"):
            raise BadInput(f"--command must start with a program, as 'git push' does: {command!r}")
        for each in unless:
            _check_words("--unless", each)
            if holds(_wanted(command)[1], _exempting(each)):
                raise BadInput(f"--unless {each!r} would exempt every {command!r}")
        return cls(command, unless)

    def __str__(self) -> str:
        if self.command is None:
            return f"writing {self.path}"
        return self.command + (f" unless {' or '.join(self.unless)}" if self.unless else "")


def matches(pattern: Pattern, call: ToolCall) -> bool:
    if pattern.path is not None:
        return bool(written_under(pattern.path, call))
    if not (pattern.command and call.command):
        return False
    if not all(word in _unquoted(call.command) for word in _clues(pattern)):
        return False
    from registry.guards.effects import effects_of

    program, wanted = _wanted(pattern.command)
    return any(
        f"/{run.program}".endswith(f"/{program}")
        and holds(run.arguments, wanted, leading=True)
        and (_HELP in wanted or _HELP not in run.arguments)
        and not _is_exempt(run.arguments, pattern.unless)
        for run in effects_of(call.command).runs
    )


def written_under(glob: str, call: ToolCall) -> list[str]:
    """The files under a glob that a call writes, by an edit tool or from a shell."""
    paths = call.paths
    if call.command and _may_write(call.command):
        text = f"{call.cwd} {_unquoted(call.command)}"
        if all(clue in text for clue in _clues(Pattern(path=glob))):
            from registry.guards.effects import effects_of

            paths += tuple(effects_of(call.command).writes)
    if not paths:
        return []
    from registry.guards.globs import is_under

    return [path for path in paths if is_under(glob, path, call.cwd, call.roots)]


@lru_cache(maxsize=1024)
def _clues(pattern: Pattern) -> list[str]:
    """Letters that a matching call must hold, which are far cheaper to seek than it is to parse."""
    if pattern.path is not None:
        return re.findall(r"\w+", re.sub(r"\[.*\]|\{.*\}", "*", pattern.path))[-1:]
    program, wanted = _wanted(pattern.command or "")
    return re.findall(r"\w\w+", " ".join([program, *(each.text for each in wanted)]))


@lru_cache(maxsize=1)
def _unquoted(command: str) -> str:
    return command.replace("\\\n", "").replace("\\", "").replace('"', "").replace("'", "")


@lru_cache(maxsize=1)
def _may_write(command: str) -> bool:
    return bool(re.search(_MAY_WRITE, command))


@lru_cache(maxsize=1024)
def _wanted(command: str) -> tuple[str, list[Argument]]:
    variables, words = _variables_and_words(command)
    program = posixpath.normpath(words[0].text).lstrip("/") if words else ""
    return program, [*arguments_of(words[1:]), *variables]


def _is_exempt(given: list[Argument], unless: Iterable[str]) -> bool:
    at_most = [*given, *doubtful_options(given)]
    return any(holds(at_most, _exempting(each)) for each in unless)


def _exempting(unless: str) -> list[Argument]:
    variables, words = _variables_and_words(unless)
    return [*arguments_of(words), *variables]


def _variables_and_words(text: str) -> tuple[list[Argument], list[Word]]:
    words = shlex.split(text)
    count = next((at for at, word in enumerate(words) if not ASSIGNMENT.match(word)), len(words))
    variables = [Argument(each, is_option=True) for each in words[:count]]
    return variables, [Word(each) for each in words[count:]]


def _check_words(flag: str, text: str) -> None:
    try:
        if not any(shlex.split(text)):
            raise BadInput(f"{flag} is empty")
    except ValueError as error:
        raise BadInput(f"{flag} cannot be read ({str(error).lower()}): {text!r}") from None
    unquoted = re.sub(r"""\\.|'[^']*'|"(?:\\.|[^"\\$`])*\"""", "_", text)
    if not text.isprintable() or re.search(r"[|&;<>()$`]|(?:^|\s)#", unquoted):
        raise BadInput(
            f"{flag} takes the plain words of one command, "
            f"without pipes, lists, redirections or variables: {text!r}"
        )


def _check_glob(glob: str) -> None:
    if not glob.strip("./"):
        raise BadInput("--path needs a glob, such as 'migrations/**'")
    if glob.startswith("!") or ".." in glob.split("/") or not glob.isprintable():
        raise BadInput(f"--path takes a glob from the repository's root, without ! or ..: {glob!r}")
    if glob.count("{") > _MOST_CHOICES:
        raise BadInput(f"--path takes at most {_MOST_CHOICES} choices in braces: {glob!r}")
