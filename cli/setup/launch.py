"""The commands by which an agent starts this program, and how to know them again."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from registry.config import Settings, load_settings
from registry.files import registry_folder
from registry.store.memory_pages import card_path

_AS_MODULE = ["-P", "-m", "cli"]


class Launch(NamedTuple):
    program: tuple[str, ...]
    options: tuple[str, ...] = ()

    def server(self) -> list[str]:
        return [*self.program, "mcp", *self.options]

    def hook(self, *words: str) -> str:
        return shlex.join([*self.program, "hook", *words, *self.options])


def this_launch(registry: str | None, card: str | None) -> Launch:
    """An agent may have neither this shell's PATH nor its variables, so both are spelled out."""
    options: list[str] = []
    folder = registry_folder(registry)
    if {folder, registry_folder()} != {registry_folder("~/.atoms")}:
        options += ["--registry", str(folder)]
    # A card in the settings file is left there, to be changed there.
    card = card or os.environ.get("ATOMS_CARD")
    if card and {card, load_settings().card} != {Settings().card}:
        card_path(folder, card)  # refuses a name that no card can have
        options += ["--card", card]
    return Launch(_this_program(), tuple(options))


def runs(words: Sequence[object], command: str) -> bool:
    """Whether the words are `atoms COMMAND …`, wherever that `atoms` is or was installed."""
    program, *rest = [str(word) for word in words] or [""]
    if Path(program).name == "atoms":
        return rest[:1] == [command]
    return rest[:4] == [*_AS_MODULE, command]


def words_of(command: object) -> list[str]:
    """Those of one simple shell command. What a person has built around it is theirs."""
    if not isinstance(command, str):
        return []
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return []
    compound = "\n" in command or any(word and not word.strip("();<>|&") for word in words)
    return [] if compound else words


def _this_program() -> tuple[str, ...]:
    # A symlink is not followed: the one that pipx or uv makes outlives an upgrade.
    for path in (Path(sys.argv[0]), Path(sys.executable).with_name("atoms")):
        if path.name == "atoms" and path.is_file() and os.access(path, os.X_OK):
            return (os.path.normpath(path.absolute()),)
    return (sys.executable, *_AS_MODULE)
