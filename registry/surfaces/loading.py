"""Which rule files there are, and which of them each agent is sure to load as it starts."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from registry.projects.checkout import worktree_around
from registry.surfaces.agent_homes import agent_homes
from registry.surfaces.prose import prose_lines, read_if_small

COMMON = "AGENTS.md"
# Those that a team commits. A surface is proposed among the usual ones, the first on a tie.
USUAL = (COMMON, "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", ".github/copilot-instructions.md")
RULE_FILES = (
    *USUAL,
    ".claude/rules/**/*.md",
    ".cursorrules",
    ".cursor/rules/**/*.md*",
    ".github/instructions/**/*.md",
)


class Loader(NamedTuple):
    title: str
    home: str  # its field of AgentHomes
    own: tuple[str, ...]  # in a project's folders, the usual one first
    user: tuple[str, ...] = ()  # in its home
    fallback: str | None = None  # in a project's folders, if none has a file of its own
    override: str | None = None  # in any folder, in place of the others
    rules: str | None = None  # a glob of more files, which their frontmatter may hold back
    always: str = r"\A(?![\s\S]*^paths\b)"  # the frontmatter of one that is not held back
    importing: tuple[str, ...] = ()  # globs of the files in which it follows `@FILE`
    confined: bool = False  # it asks before it imports from outside the working directory
    nested: bool = True  # it reads each folder down to the working directory, not just the root
    limit: int | None = None  # bytes of a project's files
    subagents: tuple[str, ...] | None = None  # the kinds that are given the files; None is all
    settings: tuple[str, ...] = ()  # in its home, and in the project's folder named for it
    switches: tuple[str, ...] = ()  # settings or variables by which any of this may be untrue

    def gives(self, subagent: str | None) -> bool:
        return subagent is None or self.subagents is None or subagent in self.subagents


LOADERS = {
    "claude-code": Loader(
        "Claude Code",
        "claude",
        own=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
        user=("CLAUDE.md", "rules/**/*.md"),
        fallback=COMMON,
        rules=".claude/rules/**/*.md",
        importing=("*",),
        confined=True,
        subagents=("general-purpose",),
        settings=("settings.json", "settings.local.json"),
        switches=("claudeMdExcludes", "CLAUDE_CODE_DISABLE_CLAUDE_MDS"),
    ),
    "codex": Loader(
        "Codex",
        "codex",
        own=(COMMON,),
        user=(COMMON,),
        override="AGENTS.override.md",
        limit=32 << 10,
        settings=("config.toml",),
        switches=("project_doc_max_bytes", "project_root_markers"),
    ),
    "gemini": Loader(
        "Gemini CLI",
        "gemini",
        own=("GEMINI.md",),
        user=("GEMINI.md",),
        importing=("*",),
        settings=("settings.json",),
    ),
    "opencode": Loader(
        "OpenCode",
        "opencode",
        own=(COMMON,),
        user=(COMMON,),
        fallback="CLAUDE.md",
        switches=(
            "OPENCODE_DISABLE_PROJECT_CONFIG",
            "OPENCODE_DISABLE_CLAUDE_CODE",
            "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT",
        ),
    ),
    "copilot": Loader(
        "Copilot CLI",
        "copilot",
        own=(COMMON, "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"),
        user=("copilot-instructions.md",),
        rules=".claude/rules/**/*.md",
        importing=(COMMON, "CLAUDE.md", "copilot-instructions.md"),
    ),
    "cursor": Loader(
        "Cursor",
        "cursor",
        own=(COMMON,),
        rules=".cursor/rules/**/*.mdc",
        always=r"^alwaysApply: *true\b",
        nested=False,
    ),
}

_IMPORT = re.compile(r"(?<!\S)@([\w./~-]++)(?!\S)")
_CODE_SPAN = re.compile(r"`[^`]*+`")
_FRONTMATTER = re.compile(r"\s*+---.*?^---", re.DOTALL | re.MULTILINE)
_COMMENT_LINE = re.compile(rb"^\s*+//.*+", re.MULTILINE)
_DEEPEST_IMPORT = 4


class Loading:
    """One agent, started in one directory. `imagined` is a file that is about to be written."""

    def __init__(self, agent: str, directory: Path, imagined: Path | None = None) -> None:
        self.loader = loader = LOADERS[agent]
        self.home: Path = getattr(agent_homes(), loader.home)
        self._directory = directory = Path(os.path.realpath(directory))
        self._imagined = imagined
        root = directory
        with suppress(OSError):
            root = worktree_around(directory) or directory
        between = [f for f in (directory, *directory.parents) if f.is_relative_to(root)]
        self._folders = between[::-1] if loader.nested else [root]
        places = self.home, root / f".{loader.home}", directory / f".{loader.home}"
        settings = [read_if_small(at / name) for at in places for name in loader.settings]
        renamed = _context_file_names(settings)
        self.own = loader.own if renamed is None else renamed
        self.user = loader.user if renamed is None else renamed
        self.is_certain = bool(self.own) and not any(
            os.environ.get(switch) or any(switch.encode() in each for each in settings)
            for switch in loader.switches
        )

    def files(self) -> dict[Path, bytes]:
        """Each by its real path, imports included."""
        found: dict[Path, bytes] = {}
        if self.is_certain:
            for file in self.user_files():
                self._load(file, found, self.home)
            within = self._directory if self.loader.confined else self._folders[0]
            size = 0
            for file in self.project_files():
                size += len(read_if_small(file)) if self.loader.limit else 0
                if size <= (self.loader.limit or 0):
                    self._load(file, found, within)
        return found

    def user_files(self) -> list[Path]:
        return self._in(self.home, self.user)

    def project_files(self) -> list[Path]:
        """From the root down."""
        names = (self.loader.fallback,) if self._falls_back() else self.own
        patterns = tuple(filter(None, (*names, self.loader.rules)))
        return [file for folder in self._folders for file in self._in(folder, patterns)]

    def _falls_back(self) -> bool:
        """A file above the repository counts too, unless it is the user's own."""
        folders = self._directory, *self._directory.parents
        own = (folder / name for folder in folders for name in self.own)
        return bool(self.loader.fallback) and not any(
            file.parent != self.home and self._exists(file) for file in own
        )

    def _in(self, folder: Path, patterns: tuple[str, ...]) -> list[Path]:
        if self.loader.override and self._exists(folder / self.loader.override):
            return [folder / self.loader.override]
        files: list[Path] = []
        for pattern in patterns:
            with suppress(OSError, ValueError, NotImplementedError):
                if "*" in pattern:
                    files += filter(self._is_always_loaded, sorted(folder.glob(pattern)))
                elif self._exists(folder / pattern):
                    files.append(folder / pattern)
        return files

    def _exists(self, file: Path) -> bool:
        return file == self._imagined or os.path.exists(file)  # noqa: PTH110 - never raises

    def _is_always_loaded(self, file: Path) -> bool:
        frontmatter = _FRONTMATTER.match(read_if_small(file).decode("utf-8-sig", "replace"))
        return bool(re.search(self.loader.always, frontmatter[0] if frontmatter else "", re.M))

    def _load(self, file: Path, found: dict[Path, bytes], within: Path, depth: int = 0) -> None:
        real = Path(os.path.realpath(file))
        if real in found:
            return
        found[real] = content = read_if_small(real)
        if depth < _DEEPEST_IMPORT and any(map(file.match, self.loader.importing)):
            for imported in _imports(content, file.parent):
                if imported.is_relative_to(os.path.realpath(within)) and self._exists(imported):
                    self._load(imported, found, within, depth + 1)


def _imports(content: bytes, folder: Path) -> Iterator[Path]:
    for line in prose_lines(content) if b"@" in content else ():
        for name in _IMPORT.findall(_CODE_SPAN.sub("`", line)):
            yield Path(os.path.realpath(folder / os.path.expanduser(name)))  # noqa: PTH111


def _context_file_names(settings: list[bytes]) -> tuple[str, ...] | None:
    """Gemini CLI's `context.fileName`, the last to give it winning. Empty if it cannot be read."""
    for content in reversed(settings):
        if b'"fileName"' in content:
            try:
                named = json.loads(_COMMENT_LINE.sub(b"", content))["context"]["fileName"]
                names = [named] if isinstance(named, str) else named
                return tuple(name for name in names if re.fullmatch(r"[\w.-]+", name))
            except (ValueError, LookupError, TypeError, RecursionError):
                return ()
    return None
