"""The index's tables. Any change to them, or to what fills them, changes SCHEMA_VERSION."""

SCHEMA_VERSION = 13

TABLES = """
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE atoms (
    number INTEGER PRIMARY KEY,
    turn TEXT NOT NULL,
    run TEXT NOT NULL,
    class TEXT NOT NULL,
    state TEXT NOT NULL,
    scope TEXT NOT NULL,
    project TEXT,
    captured TEXT NOT NULL,
    status TEXT NOT NULL,
    confirmed INTEGER NOT NULL,
    weight REAL NOT NULL,   -- for wake-up: standing before task, rules first, then by confidence
    written TEXT NOT NULL,  -- the frontmatter, as JSON
    folded TEXT,            -- the same after events, where they changed it
    overruled INTEGER NOT NULL DEFAULT 0,  -- an offline guess, in a turn that `learn` has heard
    guessed INTEGER NOT NULL DEFAULT 0,    -- the offline engine read it in a chat
    chance REAL,           -- that it lasts, if it was said in a chat
    told REAL NOT NULL     -- for wake-up, while it is unreviewed: the greatest first, and 0 never
);
CREATE INDEX atoms_by_turn ON atoms (turn);
CREATE INDEX atoms_that_last
    ON atoms (project, confirmed, weight, number, scope, status, overruled, told)
    WHERE status = 'OPEN' AND (confirmed OR scope = 'standing');
CREATE INDEX atoms_by_state ON atoms (state) WHERE state = 'ELEVATED';
CREATE INDEX atoms_by_chance ON atoms (chance, number, project, class, guessed, status, scope)
    WHERE chance > 0 AND NOT overruled;
CREATE INDEX atoms_stated ON atoms (class, status, state, scope, overruled) WHERE NOT guessed;
CREATE INDEX atoms_superseded ON atoms (turn) WHERE status LIKE 'SUPERSEDED%';

-- The questions and branch-vectors that have an answer now, and when they got it.
CREATE TABLE decisions (
    number INTEGER PRIMARY KEY, project TEXT, at TEXT NOT NULL, seq INTEGER NOT NULL,
    answer TEXT NOT NULL
);
CREATE INDEX decisions_by_project ON decisions (project, at, seq);

CREATE TABLE events (
    id TEXT PRIMARY KEY, seq INTEGER NOT NULL, kind TEXT NOT NULL, record TEXT NOT NULL
);
CREATE INDEX events_by_kind ON events (kind);
CREATE INDEX events_by_seq ON events (seq);
CREATE TABLE event_atoms (number INTEGER, event TEXT, PRIMARY KEY (number, event)) WITHOUT ROWID;

-- The guard events in effect, in order, with their rules. Folded anew as the index catches up.
CREATE TABLE guards (
    event TEXT NOT NULL, pattern TEXT NOT NULL, action TEXT NOT NULL,
    line TEXT NOT NULL,  -- the atoms that have stood for the rule, as JSON: the last does now
    text TEXT NOT NULL, project TEXT NOT NULL
);

CREATE TABLE runs (id TEXT PRIMARY KEY, engine TEXT NOT NULL, at TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE turns (
    key TEXT, engine TEXT, source TEXT NOT NULL, digest TEXT NOT NULL, sketch TEXT,
    project TEXT, message INTEGER,
    at TEXT,  -- when it was said, where the source tells the time
    PRIMARY KEY (key, engine)
) WITHOUT ROWID;
CREATE INDEX turns_by_digest ON turns (digest);
CREATE INDEX turns_by_source ON turns (source);
CREATE TABLE turn_names (name TEXT PRIMARY KEY, key TEXT NOT NULL) WITHOUT ROWID;
-- Sessions that were extracted on request, though a program ran them.
CREATE TABLE taken_in (session TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE heard (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE leads (
    key TEXT, start INTEGER, end INTEGER, at TEXT NOT NULL, PRIMARY KEY (key, start, end)
) WITHOUT ROWID;
CREATE TABLE source_files (file TEXT, source TEXT, PRIMARY KEY (file, source)) WITHOUT ROWID;
CREATE TABLE project_roots (root TEXT, project TEXT, PRIMARY KEY (root, project)) WITHOUT ROWID;

CREATE TABLE segments (
    id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, file TEXT, project TEXT, day TEXT NOT NULL,
    first INTEGER NOT NULL,  -- its first message's number: segments are numbered by (first, id)
    fields TEXT NOT NULL, body TEXT NOT NULL
);
CREATE INDEX segments_by_session ON segments (session, first, id);
-- The messages that were appended, by which a retry is known.
CREATE TABLE sent (
    key TEXT PRIMARY KEY, session TEXT NOT NULL, number INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX sent_by_session ON sent (session, number);

-- For search. The terms come ready made, from search_tables.py, with spaces between them.
CREATE VIRTUAL TABLE atom_terms USING fts5 (
    terms, tokenize = "ascii tokenchars '-+#~@='", detail = none, columnsize = 0
);
CREATE VIRTUAL TABLE atom_vocabulary USING fts5vocab (atom_terms, row);
CREATE TABLE atom_totals (id INTEGER PRIMARY KEY, count INTEGER NOT NULL, length INTEGER NOT NULL);
CREATE VIRTUAL TABLE segment_terms USING fts5 (
    terms, tokenize = "ascii tokenchars '-+#~@='", detail = none, columnsize = 0, content = ''
);
CREATE VIRTUAL TABLE segment_vocabulary USING fts5vocab (segment_terms, instance);
CREATE TABLE segment_lengths (
    number INTEGER PRIMARY KEY,  -- its row in segment_terms
    id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, project TEXT, length INTEGER NOT NULL
);

-- The latest atom to hold each pair of terms: where to look for a new atom's relatives.
CREATE TABLE term_pairs (pair INTEGER PRIMARY KEY, number INTEGER NOT NULL);

-- Files that were read to the end on this machine, so that an unchanged one is not opened again.
CREATE TABLE finished_files (
    purpose TEXT, path BLOB, stamp TEXT NOT NULL, PRIMARY KEY (purpose, path)
) WITHOUT ROWID;
"""
