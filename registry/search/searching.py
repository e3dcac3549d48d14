"""One search, from the query to its hits."""

from dataclasses import replace
from itertools import islice
from sqlite3 import Connection

from registry.errors import BadInput
from registry.handle import Registry
from registry.index.database import snapshot
from registry.index.segments import read_segment, sessions_starting
from registry.records.vocabulary import EVERYWHERE
from registry.search.atoms import Atoms, atom_hit
from registry.search.excerpts import excerpt
from registry.search.history import History
from registry.search.hits import Found, Hit, Kind, Reach, Within
from registry.search.memory import Memory, Passage, passages
from registry.search.query import weighted_terms
from registry.search.scoring import Collection, Weights, weights_over
from registry.search.worth import Worth
from registry.text.showing import flat

_KINDS = {
    None: (Kind.ATOM, Kind.MEMORY, Kind.HISTORY),
    Within.ATOMS: (Kind.ATOM,),
    Within.MEMORY: (Kind.MEMORY,),
    Within.HISTORY: (Kind.HISTORY,),
    Within.SESSIONS: (Kind.SESSION,),
}
_MOST_HITS = 1 << 31
_SPARE = 50  # how many more are ranked by keywords, where some may yet be passed or left out


def search(
    registry: Registry,
    query: str,
    *,
    within: Within | str | None = None,
    semantic: bool = False,
    limit: int = 10,
    everything: bool = False,
    project: str | None = None,
    card: str | None = None,
    session: str | None = None,
    known: str = "",
    least: float = 0,
) -> list[Hit]:
    """The best matches, best first: of atoms, memory and history, unless `within` names one.

    `everything` adds superseded and retracted atoms. `project` keeps to one project and what is
    for everywhere. `session` keeps to one conversation, named by its ID or the start of it.
    `known` is text that the caller has already, such as the wake-up: no hit repeats it.
    `least` is the lowest score by meaning that is worth a hit. Those by keywords are not cut.
    The persona is found only within memory, by keywords.
    """
    if limit < 0:
        raise BadInput(f"a limit is 0 or more, not {limit}")
    limit = min(limit, _MOST_HITS)
    reach = Reach(
        _kinds(within),
        () if session else (registry.card_named(card),),
        everything,
        None if project is None else _projects(registry, _encodable(project)),
        session and _session(registry, _encodable(session)),
        persona=within == Within.MEMORY and not semantic,
    )
    asked = weighted_terms(query)
    entries = list(passages(registry.path, reach)) if Kind.MEMORY in reach.kinds else []
    pool = limit + (_SPARE if semantic or known else 1)
    found, weights = registry.index.using(lambda db: _by_keywords(db, reach, entries, asked, pool))
    ranked = None
    if semantic:
        from registry.search.meaning import fused

        ranked = fused(registry, reach, query, found, weights)
    if ranked is not None:
        ranked = [each for each in ranked if each.score >= least]
    elif reach.is_mixed:
        ranked = registry.index.using(lambda db: _echoes_last(db, found, Worth(query)))
    else:
        ranked = found
    known = flat(known)
    new = list(islice((each for each in ranked if flat(each.text) not in known), limit))
    return registry.index.using(lambda db: [_hit(db, each, weights) for each in new])


def _by_keywords(
    db: Connection, reach: Reach, entries: list[Passage], asked: Weights, limit: int
) -> tuple[list[Found], Weights]:
    def collection(kind: Kind) -> Collection:
        if kind == Kind.ATOM:
            return Atoms(db, reach, asked)
        return Memory(entries, asked) if kind == Kind.MEMORY else History(db, reach, asked, kind)

    with snapshot(db):  # counts and rows must be of one moment, whoever else is indexing
        collections = [collection(kind) for kind in reach.kinds]
        weights = weights_over(collections, asked)
        found = [each for collection in collections for each in collection.best(weights, limit)]
    return sorted(found, key=lambda each: -each.score), weights


def _echoes_last(db: Connection, found: list[Found], worth: Worth) -> list[Found]:
    def weighed(each: Found) -> Found:
        if not each.segment:
            return each
        last = read_segment(db, each.segment).messages[-1]
        return each._replace(score=each.score * worth.of_ending_in(last))

    return sorted(map(weighed, found), key=lambda each: -each.score)


def _hit(db: Connection, found: Found, weights: Weights) -> Hit:
    kind, name, _ = found.key
    text, matches = excerpt(found.text, weights)
    hit = Hit(kind=kind, ref=name, text=text, score=float(f"{found.score:.4g}"), matches=matches)
    if kind == Kind.MEMORY:
        return hit
    if kind == Kind.ATOM:
        return atom_hit(db, int(name), hit, weights)
    stored = read_segment(db, found.segment or "")
    segment = f"history:{stored.id}"
    ref = segment if kind == Kind.HISTORY else name
    return replace(
        hit, ref=ref, file=stored.file, session=stored.session, segment=segment, day=stored.day
    )


def _kinds(within: Within | str | None) -> tuple[Kind, ...]:
    try:
        return _KINDS[None if within is None else Within(within)]
    except ValueError:
        raise BadInput(f"search in one of {', '.join(Within)}: not {within!r}") from None


def _projects(registry: Registry, typed: str) -> frozenset[str]:
    from registry.projects.current import named_project, names_of

    index = registry.index
    return frozenset({EVERYWHERE, *names_of(index, named_project(index, typed))})


def _session(registry: Registry, typed: str) -> str:
    """The whole ID, if this begins just one that is archived. Another may still have atoms."""
    known = sessions_starting(registry.index, typed)
    if len(known) > 1 and typed not in known:
        raise BadInput(f"more than one session begins with {typed!r}")
    return known[0] if known else typed


def _encodable(argument: str) -> str:
    """An argument may hold bytes that are not UTF-8, which SQLite refuses."""
    return argument.encode(errors="replace").decode()
