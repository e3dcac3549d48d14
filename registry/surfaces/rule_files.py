"""The hand-written rule files of a repository, as lines. They are context, and never atoms."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from registry.errors import AtomsError
from registry.files import on_this_machine
from registry.index.database import Index
from registry.index.turns import project_roots
from registry.masking.redaction import without_secrets
from registry.projects.checkout import checkout_around, worktree_around
from registry.projects.current import names_of
from registry.projects.resolve import Projects
from registry.surfaces.block import find_block
from registry.surfaces.loading import RULE_FILES
from registry.surfaces.prose import read_if_small
from registry.text.decoding import decoded
from registry.text.showing import flat


class RuleLine(NamedTuple):
    file: str  # from the repository's root
    line: int
    text: str

    def to_json(self) -> dict[str, Any]:
        return self._asdict()

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def rule_lines(index: Index, project: str | None) -> list[RuleLine]:
    """Masked, and without our own block. None where the repository is not on this machine."""
    root = checkout_of(index, project) if project else None
    return list(_lines_under(root.resolve())) if root else []


def hand_written_lines(content: bytes, name: str) -> Iterator[RuleLine]:
    if block := find_block(content):
        line_ends = b"\n" * content.count(b"\n", block.start, block.end)
        content = content[: block.start] + line_ends + content[block.end :]
    for number, line in enumerate(without_secrets(decoded(content, name)).split("\n"), 1):
        if any(map(str.isalpha, line)):
            yield RuleLine(name, number, flat(line))


def checkout_of(index: Index, project: str) -> Path | None:
    """The registry may name any folder, so one counts only if it is this project's checkout."""
    projects = Projects(index)
    recorded = sorted(root for root, name in project_roots(index) if name == project)
    for folder in (Path.cwd(), *map(on_this_machine, recorded)):
        if folder.is_absolute() and checkout_around(folder):
            found = projects.repository_at(str(folder))
            if found and project in names_of(index, found):
                return worktree_around(folder)
    return None


def rule_files_in(root: Path) -> Iterator[Path]:
    """Each once, and none that is a link to outside the repository's own files."""
    root, seen = root.resolve(), set[Path]()
    for path in (path for pattern in RULE_FILES for path in sorted(root.glob(pattern))):
        with suppress(OSError, RuntimeError):
            real = path.resolve()
            inside = real.is_relative_to(root) and ".git" not in real.relative_to(root).parts
            if inside and real not in seen:
                seen.add(real)
                yield path


def _lines_under(root: Path) -> Iterator[RuleLine]:
    for path in rule_files_in(root):
        with suppress(AtomsError):  # context that cannot be had is left out
            name = without_secrets(path.relative_to(root).as_posix())
            yield from hand_written_lines(read_if_small(path), name)
