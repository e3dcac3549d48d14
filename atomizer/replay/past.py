"""The calls in a history, each once: from the transcripts, and where one is gone, the archive."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from atomizer.readers import read_calls, subagents_of
from atomizer.replay.archived import call_shown_as
from registry.errors import BadInput
from registry.files import source_path
from registry.guards.calls import ToolCall, call_of
from registry.handle import Registry
from registry.history.cutting import joined
from registry.index.segments import archived_files, stored_segments
from registry.index.turns import chat_files
from registry.projects.current import current_project, names_of
from registry.records.conversation import Speaker
from registry.records.vocabulary import EVERYWHERE

_NOWHERE = "/dev/null"  # for a folder that was not recorded: no repository can be around it
_MAY_BE_A_CHECKOUT = re.compile(r"/[^/]+/[^/]+/[^.]")  # not a home folder, nor one hidden in it


class PastCall(NamedTuple):
    call: ToolCall
    day: str | None
    session: str | None
    file: str | None
    is_cut: bool = False  # the archive keeps only the start of a long call


def past_calls(registry: Registry, project: str | None) -> Iterator[PastCall]:
    index = registry.index
    names = None if project == EVERYWHERE else names_of(index, current_project(index, project))
    read: set[str | None] = set()  # files and sessions
    for past in _in_transcripts(registry, names):
        read |= {past.file, past.session}
        yield past
    archived = archived_files(index, projects=names)
    whole = {session for session, _, file, _ in archived if file and read & {session, file}}
    gone = sorted({session for session, *_ in archived} - whole - read)
    if gone:
        yield from _in_archive(registry, gone, whole)


def _in_transcripts(registry: Registry, names: Collection[str] | None) -> Iterator[PastCall]:
    ours: dict[str, str | None] = {}
    foreign = defaultdict(set)  # one database holds the sessions of many projects
    for file, session, project in chat_files(registry.index):
        if names is None or project in names:
            ours[file] = project
        else:
            foreign[file].add(session)
    seen = set()
    for done, (file, project) in enumerate(ours.items(), 1):
        registry.progress("Reading transcripts", done, len(ours))
        path = source_path(file)
        if not (path.is_absolute() and os.path.isfile(path)):  # noqa: PTH113 - never raises
            continue
        calls = []
        for transcript in (path, *subagents_of(path)):
            try:
                calls += read_calls(transcript)
            except BadInput as error:
                registry.folder.notify(str(error))
        start = next(filter(None, (each.directory for each in calls)), _NOWHERE)
        new = []
        for each in calls:
            call = call_of(each.tool, each.arguments, each.directory or start)
            if not call or each.session in foreign[file]:
                continue
            if (key := hash((each.key, call.command, call.paths))) not in seen:
                seen.add(key)
                new.append(PastCall(call, each.time and each.time[:10], each.session, file))
        yield from _rooted(new, start, project)


def _in_archive(registry: Registry, gone: list[str], whole: set[str]) -> Iterator[PastCall]:
    """It keeps no IDs, so a call is a fork's copy if all that led up to it is the same."""
    seen = set()
    sessions = [*whole, *gone]
    for done, session in enumerate(sessions, 1):
        registry.progress("Reading the archive", done, len(sessions))
        segments = stored_segments(registry.index, session)
        segments.sort(key=lambda each: (each.messages[0].number, each.id))
        file, project, so_far = segments[-1].file, segments[-1].project, 0
        new = []
        for said in joined(segments):
            so_far = hash((so_far, said.day, said.text))
            if said.speaker != Speaker.TOOL or so_far in seen:
                continue
            seen.add(so_far)
            if session not in whole and (call := call_shown_as(said.text, _NOWHERE)):
                is_cut = said.text.endswith("…") and " description=" not in said.text
                new.append(PastCall(call, said.day, session, file, is_cut))
        yield from _rooted(new, _NOWHERE, project)


def _rooted(calls: list[PastCall], start: str, project: str | None) -> Iterator[PastCall]:
    """One session's calls, with guesses at the root in case the repository is not on this machine.

    It is the folder that the session started in. If most of its files are elsewhere, as in another
    worktree, it is one of the folders around those, or one that has the project's name.
    """
    files = {PurePosixPath(start, path) for each in calls for path in each.call.paths}
    around = Counter(str(folder) for file in files for folder in file.parents)
    busy = [folder for folder, count in around.items() if 2 * count > len(files)]
    name = (project or "").rpartition("/")[2]
    named = [folder for folder in around if name and folder.endswith(f"/{name}")]
    roots = (start,) if start in busy else (start, *filter(_MAY_BE_A_CHECKOUT.match, busy), *named)
    return (each._replace(call=each.call._replace(roots=roots)) for each in calls)
