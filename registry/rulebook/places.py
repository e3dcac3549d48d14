"""The line at which a rule is written: in a hand-written rule file, or in a surface."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from registry.errors import AtomsError
from registry.files import on_this_machine, recorded
from registry.handle import Registry
from registry.projects.checkout import worktree_around
from registry.projects.current import current_project, names_of
from registry.projects.resolve import Projects
from registry.queries import owner_mark
from registry.records.atom import Atom
from registry.records.vocabulary import EVERYWHERE
from registry.recurrence.repeats import meaning_of
from registry.recurrence.written import Written, written_among
from registry.rulebook.gathering import Group
from registry.rulebook.line_ages import time_saved, times_added
from registry.surfaces.advice import best_surface
from registry.surfaces.block import find_block
from registry.surfaces.entries import Entry
from registry.surfaces.known import known_surfaces
from registry.surfaces.loading import LOADERS, RULE_FILES, Loading
from registry.surfaces.prose import read_if_small
from registry.surfaces.rule_files import RuleLine, checkout_of, hand_written_lines, rule_files_in


class Whereabouts(NamedTuple):
    line: RuleLine | None = None
    entered: str | None = None  # when a hand-written line was committed, or else last saved
    contradicted_at: RuleLine | None = None


def is_rule_file_line(atom: Atom) -> bool:
    patterns = (f"*/{pattern.replace('**/', '')}" for pattern in RULE_FILES)
    return bool(atom.place.lines) and any(fnmatchcase(f"/{atom.place.file}", p) for p in patterns)


class Places:
    """The files that reach one project, as they are now."""

    def __init__(self, registry: Registry, project: str | None, agents: Sequence[str]) -> None:
        index = registry.index
        self._registry, self._project, self._agents = registry, project, agents
        self.checkout = checkout_of(index, project) if project else None
        is_here = project in {EVERYWHERE, *names_of(index, current_project(index))}
        here = worktree_around(Path.cwd()) or Path.cwd()
        self.folder = self.checkout or (here if is_here else None)
        self._owner = owner_mark(registry)
        self._times_added = cache(partial(times_added, self.folder or here))
        self._lines: list[RuleLine] = []
        self._entries: list[tuple[Entry, RuleLine]] = []
        for file in dict.fromkeys(self._files()):
            name, content = self._name_of(file), read_if_small(file)
            try:
                self._entries += _entries_in(content, name)
                self._lines += hand_written_lines(content, name)
            except AtomsError as error:  # else its rules would seem to be in no file
                registry.folder.notify(f"passed over {name}: {error}")

    @cached_property
    def surface(self) -> Path:
        """Where a rule would be written."""
        return best_surface(self.folder or Path.cwd(), self._agents, known_surfaces(self._registry))

    def of(self, group: Group) -> Whereabouts:
        says, contradicts = self._by_hand(group)
        if not says:
            return Whereabouts(self._in_a_block(group), None, contradicts)
        file = (self.folder or Path()) / on_this_machine(says.file)
        entered = self._times_added(says.file).get(says.text) or time_saved(file)
        return Whereabouts(says, entered, contradicts)

    def _by_hand(self, group: Group) -> Written:
        found = written_among(self._lines, group.text, group.learned)
        quoted = (atom.raw for atom in group.members if is_rule_file_line(atom))
        others = (written_among(self._lines, text).says for text in quoted)
        return found if any(found) else Written(next(filter(None, others), None))

    def _in_a_block(self, group: Group) -> RuleLine | None:
        """Our entry for it, or a teammate's in the same words."""
        ours, meaning = {(self._owner, a.minted) for a in group.atoms}, meaning_of(group.text)
        for entry, line in self._entries:
            if (entry.owner, entry.number) in ours or meaning_of(entry.text) == meaning:
                return line
        return None

    def _files(self) -> Iterator[Path]:
        """The project's rule files, what else an agent loads there, and the surfaces."""
        if self.folder:
            yield from rule_files_in(self.folder)
            yield from (file for agent in LOADERS for file in Loading(agent, self.folder).files())
        index = self._registry.index
        for file in known_surfaces(self._registry):
            home = Projects(index).of_prose(file.parent)
            if home.name == EVERYWHERE or self._project in {EVERYWHERE, *names_of(index, home)}:
                yield file

    def _name_of(self, file: Path) -> str:
        inside = self.folder and file.is_relative_to(self.folder)
        return os.path.relpath(file, self.folder) if inside else recorded(file)


def _entries_in(content: bytes, name: str) -> Iterator[tuple[Entry, RuleLine]]:
    if block := find_block(content):
        for entry in block.entries:
            opening = entry.source.partition("\n")[0].encode(errors="surrogateescape")
            above = content[: content.find(opening, block.start) + 1]
            yield entry, RuleLine(name, len(above.splitlines()), entry.text)
