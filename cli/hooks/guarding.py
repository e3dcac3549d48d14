"""The hook before a tool call. Nearly every call matches no guard, and then little is imported."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cli.hooks import log
from cli.hooks.deadline import within
from cli.hooks.event import Event
from cli.hooks.guard_copy import Copied, read_copy, write_copy
from registry.errors import AtomsError, BadInput
from registry.guards.calls import call_of
from registry.guards.matching import matches
from registry.store.folder import Folder

if TYPE_CHECKING:
    from registry.handle import Registry

_DEADLINE = 8.0  # seconds


def before_tool(event: Event, path: Path, agent: str) -> dict[str, Any]:
    """The answer for that agent. An empty one leaves the call to it."""
    answer: dict[str, Any] = {}

    def judge() -> None:
        if not event.tool:
            raise BadInput("standard input: the event names no tool")
        directory = str(event.directory or Path.cwd())
        if not (call := call_of(event.tool, event.arguments, directory)):
            return
        guards = _Guards(path)
        if matched := [each for each in guards.standing() if matches(each.pattern, call)]:
            from cli.hooks.rulings import answer_for

            if fired := guards.binding(matched, directory):
                answer.update(answer_for(agent, fired))  # which stands, even if counting fails
                guards.count(fired)

    with log.logging_failure("PreToolUse"):
        within(_DEADLINE, judge)
    return dict(answer)


class _Guards:
    """A registry's guards, from its index if that can be had soon, else as they last were."""

    def __init__(self, path: Path) -> None:
        self.folder = Folder(path, log.note)
        self.folder.check_is_ours()

    def standing(self) -> list[Copied]:
        if not (head := self.folder.head()):
            return []
        commit, guards = read_copy(self.folder)
        if commit != head and (registry := self._open()):
            from registry.guards.standing import standing_guards
            from registry.records.ids import atom_id

            with registry:
                guards = [
                    Copied(g.id, atom_id(g.rule), g.text, g.project, g.action, g.pattern)
                    for g in standing_guards(registry)
                ]
            write_copy(self.folder, head, guards)
        return guards

    def binding(self, guards: list[Copied], directory: str) -> list[Copied]:
        from cli.hooks.opening import no_registry
        from registry.config import Settings
        from registry.projects.current import names_of
        from registry.projects.resolve import Projects
        from registry.records.vocabulary import EVERYWHERE

        # Without the index a project is still known, by its remote or its folder.
        with self._open() or no_registry(Settings()) as registry:
            project = Projects(registry.index).of_chat(os.path.realpath(directory))
            names = {EVERYWHERE, *names_of(registry.index, project)}
        return [guard for guard in guards if guard.project in names]

    def count(self, fired: list[Copied]) -> None:
        from cli.hooks.opening import open_without_recovery
        from registry.config import Settings
        from registry.guards.firings import record_firing

        registry = open_without_recovery(self.folder.root, Settings())
        record_firing(registry, *(guard.id for guard in fired))

    def _open(self) -> "Registry | None":
        """None while the worker has the index to bring up to date, so that only one call waits."""
        from cli.hooks import jobs
        from cli.hooks.opening import open_within_deadline
        from registry.config import Settings

        indexing = jobs.Job(self.folder.root)
        if not jobs.is_pending(indexing):
            try:
                return open_within_deadline(self.folder.root, Settings())
            except (AtomsError, OSError) as error:
                log.log_failure("PreToolUse: keeping to the guards last seen", error)
        with log.logging_failure("PreToolUse: starting the worker"):
            if not jobs.is_pending(indexing):
                jobs.enqueue(indexing)
            jobs.start_worker()
        return None
