"""Tools that read archived conversations, and add to one."""

from dataclasses import asdict
from functools import partial
from typing import Any

from cli.mcp.results import LISTED, PAGING, brief, fitting
from cli.mcp.tool import COUNT, TEXT, Call, Effect, Json, Tools, texts
from registry.errors import BadInput, Refused
from registry.history import browsing
from registry.history.archive import Archive
from registry.history.exact_terms import MOST_TERMS, find_terms
from registry.history.sessions import choose, likely_sessions
from registry.records.conversation import Speaker
from registry.text.showing import clipped

tools = Tools()

_MOST_OFFERED = 5
_OPENING = 100  # characters
_MESSAGE = {"type": "object"}


@tools.add(Effect.READS, session=TEXT, **PAGING)
def history_segments(
    call: Call, session: str | None = None, offset: int = 0, limit: int = LISTED
) -> Json:
    """List archived conversations, or a session's segments."""
    listing: browsing.Listing[Any]
    if session:
        listing = browsing.list_segments(_archive(call, session), offset=offset, limit=limit)
    else:
        listing = browsing.list_conversations(call.registry.index, offset=offset, limit=limit)
    rows = fitting([asdict(row) for row in listing.rows])
    end = offset + len(rows)
    return {
        "rows": rows,
        "next_offset": end if end < listing.total else None,
        "total": listing.total,
    }


@tools.add(Effect.READS, segment={"type": ["string", "integer"]}, session=TEXT, offset=COUNT)
def history_read(
    call: Call, segment: str | int | None = None, session: str | None = None, offset: int = 0
) -> Json:
    """Read a segment, by number or history:HASH; with none, the handoff. Give your own session
    if this project has several."""
    from cli.mcp.engines import handoff

    if segment is None:
        if offset:
            raise BadInput("the handoff is one page; an offset goes with a segment")
        built = handoff(call.registry, _own(call, session), card=call.card)
        return {"session": built.session, "text": built.text, "refs": built.refs}
    number = segment if isinstance(segment, int) else browsing.segment_number(segment)
    if number is not None:
        return browsing.read_numbered(_own(call, session), number, offset=offset).to_json()
    name = str(segment).removeprefix("#")
    return browsing.read_cited(call.registry.index, name, offset=offset).to_json()


@tools.add(Effect.READS, terms=texts(MOST_TERMS), session=TEXT)
def history_find(call: Call, terms: list[str], session: str | None = None) -> Json:
    """Find exact terms in one conversation, by default the latest."""
    found = find_terms(_archive(call, session), terms)
    refs = {hit.segment: hit.ref for term in found.terms for hit in term.hits}
    return {"session": found.session, "text": found.text, "refs": refs}


@tools.add(
    Effect.APPENDS, session=TEXT, messages={"type": "array", "items": _MESSAGE}, project=TEXT
)
def history_append(
    call: Call, session: str, messages: list[Json], project: str | None = None
) -> Json:
    """Add new {role, content, id?} messages to a chat. project * is everywhere."""
    from cli.mcp.engines import append_turns

    # A bot's server runs in no repository, and its turns are for the whole registry.
    if project is None and (call.project_name != "." or call.project.root):
        project = call.project_name
    done = append_turns(call.registry, session, messages, project=project)
    return done.to_json() | {"atoms": fitting([brief(atom) for atom in done.atoms[:LISTED]])}


def _own(call: Call, session: str | None) -> Archive:
    """The caller is unknown, and would obey another conversation's handoff: so never guess."""
    if not session and len(sessions := _likely(call)) > 1:
        latest = (Archive.load(call.registry.index, each) for each in sessions[:_MOST_OFFERED])
        raise Refused(
            f"{len(sessions)} conversations are archived; give yours as session. If it is not "
            "archived, it has no handoff. history_segments lists all; the latest:\n"
            + "\n".join(map(_described, latest))
        )
    return _archive(call, session)


def _archive(call: Call, session: str | None) -> Archive:
    from cli.mcp.engines import sessions_in

    registry = call.registry
    named = session or next(iter(_likely(call)), None)
    archive = choose(registry.index, named, sessions_in=partial(sessions_in, registry)).archive
    if not session:
        call.notify(f"using {_described(archive)}; if that is not this conversation, give session")
    return archive


def _likely(call: Call) -> list[str]:
    return likely_sessions(call.registry.index, call.project)[0]


def _described(archive: Archive) -> str:
    opening = next((e.text for e in archive.entries if e.speaker == Speaker.OPERATOR), "")
    return f"{archive.session}, which opens “{clipped(opening, _OPENING)}”"
