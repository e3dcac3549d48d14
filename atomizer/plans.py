"""Takes a plan in JSON from a person or an agent, and checks every quote in it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from atomizer.readers import read_file
from atomizer.restating import held_to_its_label
from atomizer.turns.inputs import STDIN, Document
from atomizer.turns.maker import TurnMaker
from atomizer.turns.quotes import QuoteFinder, same_but_for_masks
from registry.errors import BadInput
from registry.files import source_path
from registry.handle import Registry
from registry.masking import Finder, find_secrets, found_by_release
from registry.masking.redaction import without_secrets
from registry.projects.current import current_project
from registry.records import schema
from registry.records.keys import digest, spoken_key
from registry.records.plan import Draft, Plan, Reading
from registry.records.turn import Drop, Place, Turn
from registry.records.vocabulary import QUOTING_DECISIONS, AtomClass, Scope, State, scope_for

UNNAMED = "reported"  # the one source of reported turns that name no conversation
_RESERVED_ENGINES = ("add", "supersede", "elevate", "import", *QUOTING_DECISIONS)


def load_plan(registry: Registry, data: Any) -> Plan:
    """Check a plan's shape, each turn against its file, and each quote against its turn."""
    schema.check("plan", data)
    engine = data.get("engine", "plan")
    if engine in _RESERVED_ENGINES:
        raise BadInput(f"plan.engine: {engine!r} is the name of a command, not of an engine")
    grounding = _Grounding(registry)
    readings = []
    for position, entry in enumerate(data["turns"]):
        try:
            readings.append(_reading(grounding.turn_of(entry), entry))
        except BadInput as error:
            raise BadInput(f"plan.turns[{position}]: {error}") from error
    return Plan(engine, tuple(readings))


def turns_in(registry: Registry, path: Path, *, as_notes: bool = False) -> Iterator[Turn]:
    maker = TurnMaker(registry.index)
    for content in read_file(path, registry.folder.notify, as_notes=as_notes):
        yield from maker.turns(Document(content, path, date.today()))


class _Grounding:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._files: dict[str, dict[int, list[Turn]]] = {}
        self._said_before: Counter[tuple[str, str, Finder]] = Counter()
        self._here = current_project(registry.index)

    def turn_of(self, entry: dict[str, Any]) -> Turn:
        named = entry.get("file") not in (None, "", STDIN)
        turn = self._from_file(entry) if named else self._reported(entry)
        turn = replace(turn, paths=turn.paths or tuple(entry.get("paths", ())))
        project = entry.get("project", turn.project)
        return turn if project == turn.project else replace(turn, project=project, root=None)

    def _from_file(self, entry: dict[str, Any]) -> Turn:
        file, text = entry["file"], entry["text"]
        candidates = [
            turn
            for turn in self._by_length(file).get(len(text), [])
            if entry.get("session", turn.place.session) == turn.place.session
            and entry.get("message", turn.place.message) == turn.place.message
            and same_but_for_masks(turn.text, text)
        ]
        if not candidates:
            raise BadInput(f"{file} has no such turn by the operator; `text` must be all of it")
        # Lines only choose among equals: the note may have been edited since.
        lines = tuple(entry.get("lines", ()))
        return next((turn for turn in candidates if turn.place.lines == lines), candidates[0])

    def _by_length(self, file: str) -> dict[int, list[Turn]]:
        if file not in self._files:
            path = source_path(file)
            if "\0" in file or not path.is_file():
                raise BadInput(f"{file}: no such file")
            self._files[file] = {}
            for turn in turns_in(self._registry, path):
                self._files[file].setdefault(len(turn.text), []).append(turn)
        return self._files[file]

    def _reported(self, entry: dict[str, Any]) -> Turn:
        source = without_secrets(entry.get("session", UNNAMED))
        key, former = (
            self._next_key(source, entry["text"], find) for find in (find_secrets, found_by_release)
        )
        return Turn(
            text=entry["text"],
            key=key,  # as it will be in the transcript
            former_keys=() if former == key else (former,),
            source=source,
            place=replace(Place.from_json(entry), file=None, reported=True),
            project=self._here.name,
            root=self._here.root,
        )

    def _next_key(self, source: str, text: str, find: Finder) -> str:
        words = digest(without_secrets(text, find))
        self._said_before[source, words, find] += 1
        return spoken_key(source, words, self._said_before[source, words, find] - 1)


def _reading(turn: Turn, entry: dict[str, Any]) -> Reading:
    stated: str = entry["text"]
    # The plan may hold secrets that the file's turn has masked, and its restatements may too.
    if without_secrets(stated) == turn.text:
        turn = replace(turn, text=stated, secrets=turn.secrets if stated == turn.text else 0)
    finder = QuoteFinder(stated)
    drafts = []
    for position, atom in enumerate(entry["atoms"]):
        span = finder.locate(atom["raw"], atom.get("span"))
        if span is None:
            raise BadInput(f"atoms[{position}].raw is not verbatim in the turn's text")
        if made := next((drop for drop in turn.foreign if drop.span.overlaps(span)), None):
            raise BadInput(f"atoms[{position}].raw is not the operator's words ({made.reason})")
        restated = atom.get("state") != State.RAW and (atom.get("text") or "").strip()
        drafts.append(
            Draft(
                span=span,
                kind=AtomClass(atom["class"]),
                text=atom["text"] if restated else None,
                scope=Scope(atom.get("scope", scope_for(AtomClass(atom["class"]), turn.scope))),
                tags=tuple(atom.get("tags", ())),
                options=tuple(atom.get("options", ())),
                confidence=atom.get("confidence"),
            )
        )
    drops = []
    for position, drop in enumerate(entry.get("dropped", ())):
        span = finder.locate(drop["text"], drop.get("span"))
        if span is None:
            raise BadInput(f"dropped[{position}].text is not verbatim in the turn's text")
        drops.append(Drop(span, drop["reason"]))
    held = tuple(held_to_its_label(turn, draft) for draft in drafts)
    return Reading(turn, held, tuple(drops))
