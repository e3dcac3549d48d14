"""Find files under the folders that are named."""

import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from atomizer.readers.source import Warn

_NEVER_ENTERED = frozenset(
    [
        ".git",
        ".hg",
        ".svn",
        "node_modules",
        "site-packages",
        "__pycache__",
        "__MACOSX",
        ".tox",
        ".mypy_cache",
        ".pytest_cache",
        ".ruff_cache",
    ]
)
# A virtualenv, a conda environment and an atom registry, by what each holds.
_MARKS = ({"pyvenv.cfg"}, {"conda-meta"}, {"registry.yaml", "counter"})


def walk(paths: Iterable[Path], warn: Warn) -> Iterator[Path]:
    """Each file once, a folder's in sorted order.

    A named path that is no folder comes back even if it is missing, for `read_file` to judge.
    """
    seen: set[tuple[int, int]] = set()
    pending = [(path, True) for path in reversed(list(paths))]
    while pending:
        path, named = pending.pop()
        try:
            status = path.stat()
            if (status.st_dev, status.st_ino) in seen:
                continue
            is_folder = stat.S_ISDIR(status.st_mode)
            children = _children(path, named, warn) if is_folder else []
        except OSError as error:
            if named:
                yield path
            else:
                warn(f"{path}: {error.strerror}")
            continue
        if children or not is_folder:  # a folder that was passed over may yet be named
            seen.add((status.st_dev, status.st_ino))
        pending += [(child, False) for child in reversed(children)]
        if stat.S_ISREG(status.st_mode) or (named and not is_folder):
            yield path


def _children(folder: Path, named: bool, warn: Warn) -> list[Path]:
    if folder.name in _NEVER_ENTERED and not named:
        return []
    children = sorted(folder.iterdir())
    names = {child.name for child in children}
    if any(marks <= names for marks in _MARKS):
        if named:
            warn(f"{folder}: not read, as it is a registry or a Python environment")
        return []
    return children
