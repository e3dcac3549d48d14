"""Fills the search tables."""

from collections import Counter
from functools import lru_cache
from sqlite3 import Connection

from registry.records.atom import Atom
from registry.records.conversation import Speaker
from registry.records.keys import fingerprint
from registry.records.segment import Segment
from registry.text.dates import day_terms
from registry.text.search_terms import search_terms

# An atom's row is named by its length and then its number. FTS5 gives rows in that order, so the
# first atoms to match are the shortest, which score highest, and scoring needs no other table.
NUMBER_BITS = 50
NUMBER_MASK = (1 << NUMBER_BITS) - 1
LONGEST = 1000

SPOKEN = 4  # a speaker's word counts for this many of a tool's
_BATCH = 20_000


class AtomTerms:
    """Gathers atoms and writes them in order: FTS5 flushes to disk at every row that is not."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._rows: list[tuple[int, str]] = []

    def add(self, atom: Atom) -> None:
        self._rows.append(_atom_row(atom))
        if len(self._rows) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        rows, self._rows = sorted(self._rows), []
        self._db.executemany("INSERT INTO atom_terms (rowid, terms) VALUES (?, ?)", rows)
        self._db.execute(
            "INSERT INTO atom_totals VALUES (1, ?, ?) ON CONFLICT (id) DO UPDATE "
            "SET count = count + excluded.count, length = length + excluded.length",
            (len(rows), sum(row >> NUMBER_BITS for row, _ in rows)),
        )


def renew_atom_terms(db: Connection, atom: Atom) -> None:
    """For one that has gained or lost an answer."""
    db.execute("INSERT OR REPLACE INTO atom_terms (rowid, terms) VALUES (?, ?)", _atom_row(atom))


def add_segment_terms(db: Connection, segment: Segment) -> None:
    """Each term is stored with its count, as `deploy=12`, so that counts add up over segments."""
    spoken: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    for message in segment.messages:
        (counts if message.speaker == Speaker.TOOL else spoken).update(search_terms(message.text))
    # However long a log goes on about a thing, it counts as two mentions at most.
    counts = Counter({term: min(count, 2 * SPOKEN) for term, count in counts.items()})
    counts.update({term: SPOKEN * count for term, count in spoken.items()})
    added = db.execute(
        "INSERT OR IGNORE INTO segment_lengths VALUES (NULL, ?, ?, ?, ?)",
        (segment.id, segment.session, segment.project, max(1, counts.total())),
    )
    if added.rowcount:
        counts.update(dict.fromkeys(day_terms(segment.day), SPOKEN))
        terms = " ".join(f"{term}={count}" for term, count in counts.items())
        db.execute(
            "INSERT INTO segment_terms (rowid, terms) VALUES (?, ?)", (added.lastrowid, terms)
        )


def label(facet: str, name: str) -> str:
    """A term that no text can hold, by which to keep to one project or conversation."""
    return f"={fingerprint(facet, name)[:12]}"


def _atom_row(atom: Atom) -> tuple[int, str]:
    terms = search_terms(atom.text)
    length = min(len(terms), LONGEST)
    # A correction keeps the words that were said, which are no longer what is meant.
    said = () if atom.supersedes or atom.raw in atom.text else (atom.raw,)
    if others := " ".join(filter(None, (*said, *atom.tags, *atom.options, atom.answer))):
        terms = [*{*terms, *search_terms(others)}]
    terms.append(_labels(atom.captured, atom.project, atom.place.session))
    return length << NUMBER_BITS | atom.minted, " ".join(terms)


@lru_cache(maxsize=1000)
def _labels(day: str, project: str | None, session: str | None) -> str:
    facets = {"project": project, "session": session}
    labels = [label(facet, name) for facet, name in facets.items() if name]
    return " ".join(day_terms(day) + labels)
