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
from registry.text.decoding import decoded
from registry.text.showing import flat

RULE_FILES = (
    "CLAUDE.md",
    "AGENTS.md",
    "GEMINI.md",
    ".claude/CLAUDE.md",
    ".claude/rules/**/*.md",
    ".cursorrules",
    ".cursor/rules/**/*.md*",
    ".github/copilot-instructions.md",
    ".github/instructions/**/*.md",
)
_LARGEST = 1 << 20  # bytes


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


def _lines_under(root: Path) -> Iterator[RuleLine]:
    read: set[Path] = set()
    for path in (path for pattern in RULE_FILES for path in sorted(root.glob(pattern))):
        with suppress(OSError, RuntimeError, AtomsError):  # context that cannot be had is left out
            real = path.resolve()
            inside = real.is_relative_to(root) and ".git" not in real.relative_to(root).parts
            if inside and real not in read and real.is_file() and real.stat().st_size <= _LARGEST:
                read.add(real)
                name = without_secrets(path.relative_to(root).as_posix())
                yield from hand_written_lines(real.read_bytes(), name)
