"""The line at which a rule is written: in a hand-written rule file, or in a surface."""

import os
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from registry.errors import AtomsError
from registry.files import recorded
from registry.handle import Registry
from registry.projects.current import names_of
from registry.projects.resolve import Projects
from registry.queries import owner_mark
from registry.records.atom import Atom
from registry.records.vocabulary import EVERYWHERE
from registry.recurrence.repeats import meaning_of
from registry.recurrence.written import RuleFiles, Written
from registry.rulebook.gathering import Group
from registry.rulebook.line_ages import times_added
from registry.surfaces.block import find_block
from registry.surfaces.entries import Entry
from registry.surfaces.known import known_surfaces
from registry.surfaces.rule_files import RULE_FILES, RuleLine, checkout_of


class Whereabouts(NamedTuple):
    line: RuleLine | None = None
    entered: str | None = None  # when a hand-written line was committed
    contradicted_at: RuleLine | None = None


def is_rule_file_line(atom: Atom) -> bool:
    patterns = (f"*/{pattern.replace('**/', '')}" for pattern in RULE_FILES)
    return bool(atom.place.lines) and any(fnmatchcase(f"/{atom.place.file}", p) for p in patterns)


class Places:
    """The files that reach one project, as they are now."""

    def __init__(self, registry: Registry, project: str | None) -> None:
        self._registry, self._project = registry, project
        self._files = RuleFiles(registry.index)
        self._root = checkout_of(registry.index, project) if project else None
        self._owner = owner_mark(registry)
        self._entries = [each for file in self._surfaces() for each in self._entries_of(file)]
        self._ages: dict[str, dict[str, str]] = {}

    @property
    def surface(self) -> Path:
        """The repository's file that has entries, or else the usual one."""
        names = (line.file for _, line in self._entries if not line.file.startswith(("~", "/")))
        return (self._root or Path()) / next(names, "AGENTS.md")

    def of(self, group: Group) -> Whereabouts:
        says, contradicts = self._by_hand(group)
        if not (says and self._root):
            return Whereabouts(self._in_a_block(group), None, contradicts)
        if says.file not in self._ages:
            self._ages[says.file] = times_added(self._root, says.file)
        return Whereabouts(says, self._ages[says.file].get(says.text), contradicts)

    def _by_hand(self, group: Group) -> Written:
        found = self._files.on(group.text, [self._project], group.learned)
        quoted = (atom.raw for atom in group.members if is_rule_file_line(atom))
        others = (self._files.on(text, [self._project]).says for text in quoted)
        return found if any(found) else Written(next(filter(None, others), None))

    def _in_a_block(self, group: Group) -> RuleLine | None:
        """Our entry for it, or a teammate's in the same words."""
        ours, meaning = {(self._owner, a.minted) for a in group.atoms}, meaning_of(group.text)
        for entry, line in self._entries:
            if (entry.owner, entry.number) in ours or meaning_of(entry.text) == meaning:
                return line
        return None

    def _surfaces(self) -> Iterator[Path]:
        """A fresh clone has a block that this machine never wrote."""
        if self._root:
            yield from (file for pattern in RULE_FILES for file in sorted(self._root.glob(pattern)))
        index = self._registry.index
        for file in known_surfaces(self._registry):
            home = Projects(index).of_prose(file.parent)
            if home.name == EVERYWHERE or self._project in {EVERYWHERE, *names_of(index, home)}:
                yield file

    def _entries_of(self, file: Path) -> Iterator[tuple[Entry, RuleLine]]:
        inside = self._root and file.is_relative_to(self._root)
        name = os.path.relpath(file, self._root) if inside else recorded(file)
        with suppress(OSError, AtomsError):  # `surface` says what is wrong with it
            content = file.read_bytes() if file.is_file() else b""
            if block := find_block(content):
                for entry in block.entries:
                    opening = entry.source.partition("\n")[0].encode(errors="surrogateescape")
                    above = content[: content.find(opening, block.start) + 1]
                    yield entry, RuleLine(name, len(above.splitlines()), entry.text)
