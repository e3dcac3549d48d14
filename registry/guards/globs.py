"""Whether a file is under a glob, which is read as a line of .gitignore is.

Importing pathspec would take longer than all the rest of a hook, so this stands on fnmatch.
"""

import os
import re
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from registry.projects.checkout import checkout_around, worktree_around

_CHOICE = re.compile(r"\{([^{}]*,[^{}]*)\}")


def is_under(glob: str, path: str, cwd: str, roots: tuple[str, ...]) -> bool:
    """A relative glob starts at the repository's root, and holds for no file outside it."""
    try:
        absolute, relative = _names_of(path, cwd, roots)
    except (OSError, ValueError):  # no file can have such a name
        return False
    if glob.startswith("~/"):
        glob = os.path.expanduser(glob)  # noqa: PTH111
    # As in .gitignore, a slash in front may also mean the root.
    names = (*absolute, *relative) if glob.startswith("/") else relative
    return any(_fits(parts, name) for parts in _spellings(glob) for name in names)


@lru_cache(maxsize=1024)
def _spellings(glob: str) -> list[list[str]]:
    """The parts of the glob, for each way of making its choices, as in `*.{ts,tsx}`."""
    if choice := _CHOICE.search(glob):
        before, after = glob[: choice.start()], glob[choice.end() :]
        return [way for each in choice[1].split(",") for way in _spellings(before + each + after)]
    parts = [part for part in glob.split("/") if part not in ("", ".")]
    return [parts if "/" in glob.rstrip("/") else ["**", *parts]]


def _fits(parts: list[str], name: tuple[str, ...]) -> bool:
    """Whether the glob's parts fit the name, or a folder that it is in."""
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(name) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(name) and _is(name[at], part)}
        if not reached:
            return False
    return True


def _is(name: str, part: str) -> bool:
    """A part is also itself, as the folder `[id]` is. Most need no regular expression."""
    return name == part or (not set(part).isdisjoint("*?[") and fnmatchcase(name, part))


@lru_cache(maxsize=64)
def _names_of(path: str, cwd: str, roots: tuple[str, ...]) -> tuple[set[tuple[str, ...]], ...]:
    """A file's names from `/`, and from the root: as it was spelt, and with links followed."""
    spelt = Path(os.path.normpath(Path(cwd, os.path.expanduser(path))))  # noqa: PTH111
    absolute, relative = set(), set()
    for file in {spelt, Path(os.path.realpath(spelt))}:
        absolute.add(file.parts[1:])
        root = _root_for(file, Path(cwd))
        tops = (
            [os.path.realpath(root), str(root)] if root else roots or [os.path.realpath(cwd), cwd]
        )
        relative |= {file.relative_to(top).parts for top in tops if file.is_relative_to(top)}
    return absolute, relative


def _root_for(file: Path, cwd: Path) -> Path | None:
    """The file's own worktree if that is of the same repository, else the one worked in."""
    ours = checkout_around(cwd)
    return ours and worktree_around(file.parent if checkout_around(file.parent) == ours else cwd)
