"""Adds committed files to the index."""

import json
from sqlite3 import Connection

from registry.errors import BadInput
from registry.index.database import AMONG, among
from registry.index.events import DECISIONS
from registry.index.fold import fold
from registry.index.guard_fold import fold_guards
from registry.index.search_tables import AtomTerms, add_segment_terms, renew_atom_terms
from registry.index.weighing import weigh, weigh_pieces
from registry.progress import Progress
from registry.records import files
from registry.records.atom import Atom
from registry.records.event import Event
from registry.records.manifest import MANIFEST, id_if_sound
from registry.records.run import Run
from registry.records.segment import Segment
from registry.records.vocabulary import OFFLINE, RULE_CLASSES, SPLIT, Scope, State
from registry.store import changes
from registry.store.changes import Change
from registry.store.folder import Folder
from registry.store.git import GitFailed
from registry.text.terms import term_pairs

_FOLD_BATCH = 2000

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def additions(folder: Folder, indexed: str | None, head: str) -> list[Change] | None:
    """The files that the index lacks; None if it holds some that the head has not."""
    try:
        differing = changes.between(folder.git, indexed, head)
    except GitFailed:
        if indexed:  # a rewrite of history has taken that commit away
            return None
        raise
    for change in differing:
        if change.path == MANIFEST and change.new:
            id_if_sound(folder.git.blob(change.new))  # refuses a newer format
    records = [change for change in differing if files.is_append_only(change.path)]
    if any(change.old for change in records):
        return None
    return [change for change in records if change.ordinary]


def ingest(db: Connection, folder: Folder, added: list[Change], progress: Progress) -> None:
    with_atoms: set[str] = set()
    heard: set[str] = set()
    affected: set[int] = set()
    splits: list[str] = []
    atom_terms = AtomTerms(db)
    contents = folder.git.blobs(change.new or "" for change in added)
    for done, (change, content) in enumerate(zip(added, contents, strict=True), 1):
        progress("Indexing", done, len(added))
        try:
            record = files.decode(change.path, content or b"")
        except BadInput as error:
            folder.notify(f"{change.path} is left out: {error}. See `atoms verify`")
            continue
        match record:
            case Atom():
                _add_atom(db, record)
                atom_terms.add(record)
                with_atoms.add(record.turn)
                affected.update([record.supersedes] if record.supersedes else [])
            case Event():
                _add_event(db, record)
                affected.update(record.atoms)
            case Run():
                _add_run(db, record)  # after its atoms, since git sorts the paths
                weigh(db, record)
                heard.update(record.heard)
                splits += [record.id] * (record.engine == SPLIT)
            case Segment():
                _add_segment(db, record)
                add_segment_terms(db, record)
    atom_terms.flush()
    weigh_pieces(db, splits)
    turns = _turns_to_fold(db, with_atoms, affected)
    for start in range(0, len(turns), _FOLD_BATCH):
        _fold_turns(db, turns[start : start + _FOLD_BATCH])
    _overrule_guesses(db, {*heard, *with_atoms, *turns})
    fold_guards(db)


def _add_atom(db: Connection, atom: Atom) -> None:
    weight = _weight(atom)
    db.execute(
        "INSERT INTO atoms VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, 0, 0, NULL, ?)",
        (
            *(atom.number, atom.turn, atom.run or "", atom.kind, atom.state, atom.scope),
            *(atom.project, atom.captured, atom.status, atom.confirmed, weight),
            *(_to_json(atom.to_json()), weight),
        ),
    )
    pairs = [(pair, atom.number) for pair in term_pairs(atom.text)]
    db.executemany("INSERT OR REPLACE INTO term_pairs VALUES (?, ?)", pairs)
    _add_if_decided(db, atom)


def _add_if_decided(db: Connection, atom: Atom) -> None:
    if atom.answer:
        row = (atom.number, atom.project, *atom.when_decided, atom.answer)
        db.execute("INSERT INTO decisions VALUES (?, ?, ?, ?, ?)", row)


def _weight(atom: Atom) -> float:
    if atom.state == State.RAW:
        return 0
    certainty = 1 if atom.confidence is None else atom.confidence
    return 1 + 4 * (atom.scope == Scope.STANDING) + 2 * (atom.kind in RULE_CLASSES) + certainty


def _add_event(db: Connection, event: Event) -> None:
    row = (event.id, event.seq, event.kind, _to_json(event.to_json()))
    db.execute("INSERT INTO events VALUES (?, ?, ?, ?)", row)
    pairs = [(number, event.id) for number in event.atoms]
    db.executemany("INSERT OR IGNORE INTO event_atoms VALUES (?, ?)", pairs)


def _add_run(db: Connection, run: Run) -> None:
    db.execute("INSERT INTO runs VALUES (?, ?, ?)", (run.id, run.engine, run.at))
    db.executemany(
        "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (key, engine) DO UPDATE SET project = coalesce(project, excluded.project)",
        [
            (t.key, run.engine, t.source, t.digest, t.sketch, t.project, t.place.message, t.at)
            for t in run.turns
        ],
    )
    db.executemany(
        "INSERT OR IGNORE INTO taken_in VALUES (?)",
        {(turn.place.session or turn.source,) for turn in run.turns if turn.automated},
    )
    db.executemany("INSERT OR IGNORE INTO heard VALUES (?)", [(key,) for key in run.heard])
    db.executemany(
        "INSERT OR IGNORE INTO leads VALUES (?, ?, ?, ?)",
        [(lead.turn, *lead.span, run.at) for lead in run.leads],
    )
    db.executemany(
        "INSERT OR IGNORE INTO turn_names VALUES (?, ?)",
        [(name, turn.key) for turn in run.turns for name in (turn.key, *turn.aliases)],
    )
    db.executemany(
        "INSERT OR IGNORE INTO source_files VALUES (?, ?)",
        {(turn.place.file, turn.source) for turn in run.turns if turn.place.file},
    )
    db.executemany(
        "INSERT OR IGNORE INTO project_roots VALUES (?, ?)",
        {(turn.root, turn.project) for turn in run.turns if turn.root and turn.project},
    )


def _add_segment(db: Connection, segment: Segment) -> None:
    db.execute(
        "INSERT OR IGNORE INTO segments VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(segment.id, segment.session, segment.file, segment.project, segment.day),
            *(segment.messages[0].number, _to_json(segment.to_json()), segment.body()),
        ),
    )
    sent = [(each.key, segment.session, each.number) for each in segment.sent]
    db.executemany("INSERT OR IGNORE INTO sent VALUES (?, ?, ?)", sent)


def _overrule_guesses(db: Connection, turns: set[str]) -> None:
    db.execute(
        "UPDATE atoms SET overruled = (SELECT engine FROM runs WHERE id = run) IS ? "
        f"AND NOT EXISTS (SELECT 1 {DECISIONS} AND event_atoms.number = atoms.number) "
        f"WHERE turn IN (SELECT key FROM heard WHERE key {AMONG})",
        (OFFLINE, among(turns)),
    )


def _turns_to_fold(db: Connection, new: set[str], affected: set[int]) -> list[str]:
    """Folding changes nothing for atoms that came in one run and have no events."""
    from_several_runs = db.execute(
        f"SELECT turn FROM atoms WHERE turn {AMONG} GROUP BY turn HAVING min(run) < max(run) "
        "OR max(number IN (SELECT number FROM event_atoms))",
        (among(new),),
    )
    touched = db.execute(f"SELECT turn FROM atoms WHERE number {AMONG}", (among(affected),))
    return list({turn for (turn,) in (*from_several_runs, *touched)})


def _fold_turns(db: Connection, turns: list[str]) -> None:
    rows = db.execute(f"SELECT written FROM atoms WHERE turn {AMONG}", (among(turns),))
    atoms = [Atom.from_json(json.loads(written)) for (written,) in rows]
    rows = db.execute(
        f"SELECT DISTINCT record FROM event_atoms JOIN events ON event = id WHERE number {AMONG}",
        (among(atom.minted for atom in atoms),),
    )
    events = [Event.from_json(json.loads(record)) for (record,) in rows]
    folded = fold(atoms, events)
    db.executemany(
        "UPDATE atoms SET status = ?, confirmed = ?, folded = ? WHERE number = ?",
        [(atom.status, atom.confirmed, _to_json(atom.to_json()), atom.number) for atom in folded],
    )
    for atom in folded:
        was_decided = db.execute("DELETE FROM decisions WHERE number = ?", (atom.number,)).rowcount
        _add_if_decided(db, atom)
        if was_decided or atom.answer:
            renew_atom_terms(db, atom)
