"""Reads the committed main of another registry, which is input like any other."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from subprocess import Popen
from typing import Any

from registry.errors import BadInput, Refused
from registry.importing.staging import Masker
from registry.masking.redaction import without_secrets
from registry.progress import Progress
from registry.records import files
from registry.records.atom import Atom
from registry.records.event import Event, EventKind
from registry.records.ids import atom_number
from registry.records.manifest import MANIFEST, registry_id
from registry.records.run import Run
from registry.records.segment import Segment
from registry.store import changes
from registry.store.folder import MAIN
from registry.store.git import Git
from registry.store.memory_pages import LARGEST_PAGE, MEMORY, is_page
from registry.store.references import RecordCheck
from registry.store.walk import Original
from registry.text.decoding import decoded

_FREE_TEXT = ("raw", "text", "note", "options", "paths", "tags", "rule", "written", "contradicts")
_HASHES = {"key", "aliases", "turn", "digest", "sketch", "heard"}
# The schemas hold these to a pattern or to a closed set.
_FIXED_IN_ATOM = {*"id class state captured status scope links run by evidence supersedes".split()}

_masked_name = lru_cache(maxsize=4096)(without_secrets)  # they recur from one record to the next


@dataclass
class Foreign:
    """Its records, checked and masked, under the names that they have there."""

    path: Path
    atoms: list[Atom] = field(default_factory=list)  # by number
    events: list[Event] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    segments: dict[str, Segment] = field(default_factory=dict)  # by hash before masking
    pages: dict[str, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # files in memory that are no pages
    masked: int = 0


class _LocalGit(Git):
    """A partial clone would fetch what it lacks, by a command that its own config names."""

    def start(self, *arguments: str, **options: Any) -> AbstractContextManager[Popen[bytes]]:  # type: ignore[override]
        options["env"] = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
        return super().start(*arguments, **options)


def is_registry(folder: Path) -> bool:
    """Whether it is meant as one: a bare repository, or a folder with a manifest."""
    bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
    private = folder / ".git" / "atoms"
    return bare or (folder / MANIFEST).exists() or private.is_dir()


def read_registry(folder: Path, progress: Progress) -> Foreign:
    place = folder.absolute()
    git = _LocalGit(place / ".git", place) if (place / ".git").exists() else _LocalGit(place)
    head = git.commit_named(MAIN)
    if not head:
        raise BadInput(f"{folder}: git finds no branch main there, and only commits are imported")
    try:
        tree = _checked_tree(git, head, progress)
        return _read(Foreign(folder), git, tree, progress)
    except (BadInput, Refused) as error:
        raise type(error)(without_secrets(f"{folder}: {error}")) from error


def _checked_tree(git: Git, head: str, progress: Progress) -> dict[str, str]:
    """The blob at each path."""
    manifest = git.blob(f"{head}:{MANIFEST}")
    if manifest is None:
        raise BadInput(f"its main has no {MANIFEST}, so it is not a registry")
    try:
        registry_id(manifest)
    except BadInput as error:
        raise BadInput(f"{MANIFEST} is malformed: {error}") from error
    tree = {}
    for file in changes.between(git, None, head):
        if not file.ordinary:
            raise BadInput(f"{file.path} is a symlink or a submodule")
        if files.number_in(file.path) == 0:
            raise BadInput(f"{file.path} is malformed: IDs count from 1")
        tree[file.path] = file.new or ""
    records = {path: Original(blob, "") for path, blob in tree.items() if _is_record(path)}
    for finding in RecordCheck(git, records, progress).findings:
        raise BadInput(f"{finding.path} {finding.message}")
    return tree


def _is_record(path: str) -> bool:
    return files.is_append_only(path) and not path.startswith("claims/")


def _read(foreign: Foreign, git: Git, tree: dict[str, str], progress: Progress) -> Foreign:
    paths = [path for path in tree if _is_record(path) or path.startswith(f"{MEMORY}/")]
    contents = zip(paths, git.blobs(tree[path] for path in paths), strict=True)
    for done, (path, content) in enumerate(contents, 1):
        progress("Reading", done, len(paths))
        mask = Masker()
        if content is None:
            raise BadInput(f"git has lost {path}")
        if _is_record(path):
            record = files.decode(path, content)
            for number in _also_named(record):
                if files.atom_path(number) not in tree:
                    raise BadInput(f"{path} refers to an atom that does not exist")
            _add_record(foreign, record, mask)
        elif is_page(path.rpartition("/")[2]) and "/." not in path:
            foreign.pages[path] = mask(_page_text(path, content))
        else:
            foreign.left_out.append(path)
        foreign.masked += len(set(mask.secrets))
    foreign.atoms.sort(key=lambda atom: atom.minted)
    return foreign


def _also_named(record: files.Record) -> Iterator[int]:
    """The references that `verify` does not follow."""
    if isinstance(record, Atom) and record.superseded_by is not None:
        yield record.superseded_by
    if isinstance(record, Event):
        yield from map(atom_number, record.details.get("minted", ()))


def _add_record(foreign: Foreign, record: files.Record, mask: Masker) -> None:
    match record:
        case Atom():
            fields = record.to_json()
            # First `raw`: a successor's must come out as its predecessor's does.
            free = [*_FREE_TEXT, *(fields.keys() - _FIXED_IN_ATOM - {*_FREE_TEXT})]
            fields |= {key: _masked(fields[key], key, mask) for key in free if key in fields}
            foreign.atoms.append(Atom.from_json(fields))
        case Event() if record.kind != EventKind.ACCEPT:
            foreign.events.append(Event.from_json(_masked(record.to_json(), "", mask)))
        case Run():
            foreign.runs.append(Run.from_json(_masked(record.to_json(), "", mask)))
        case Segment():
            foreign.segments[record.id] = _masked_segment(record, mask)


def _masked(value: Any, key: str, mask: Masker, depth: int = 0) -> Any:
    if depth > 20:
        raise BadInput("an event is nested too deeply")
    if isinstance(value, dict):
        return {_masked_name(k): _masked(v, k, mask, depth + 1) for k, v in value.items()}
    if isinstance(value, list):
        return [_masked(item, key, mask, depth + 1) for item in value]
    if not isinstance(value, str):
        return value
    if key in _HASHES and not value.removeprefix("k1-").strip("0123456789abcdef"):
        return value
    return mask(value) if key in _FREE_TEXT or len(value) > 500 else _masked_name(value)


def _masked_segment(segment: Segment, mask: Masker) -> Segment:
    """One that masking changes gets another name, since its name stands for its bytes."""
    messages = tuple(replace(each, text=mask(each.text)) for each in segment.messages)
    session = _masked_name(segment.session)
    file, project = (name and _masked_name(name) for name in (segment.file, segment.project))
    if segment == replace(segment, messages=messages, session=session, file=file, project=project):
        return segment
    masked = Segment.of(messages, session=session, file=file, project=project, day=segment.day)
    return masked.appended_as(segment.appended) if segment.appended else masked


def _page_text(path: str, content: bytes) -> str:
    plain = path.isprintable() and "//" not in path and without_secrets(path) == path
    if not plain or any(len(part.encode()) > 200 for part in path.split("/")):
        raise BadInput(f"{path!r} cannot be the name of a memory page")
    if len(content) > LARGEST_PAGE:
        raise BadInput(f"{path} is over the limit of {LARGEST_PAGE >> 20} MB for a memory file")
    return decoded(content, path)
