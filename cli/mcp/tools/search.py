"""Tools that search: by keywords, and by meaning where a model is set up."""

from typing import Any

from cli.mcp.results import PAGING, brief, page
from cli.mcp.tool import TEXT, Call, Effect, Json, Tools
from registry.queries import get_atom
from registry.search import Hit, Within, index_status, search, update_vectors
from registry.search.hits import Kind

tools = Tools()
vector_tools = Tools()

_HITS = 10


@tools.add(Effect.READS, query=TEXT, **PAGING)
def atoms_search(call: Call, query: str, offset: int = 0, limit: int = _HITS) -> Json:
    """Search what the user has asked for, in every project."""
    return _hits(call, query, offset, limit, within=Within.ATOMS)


@tools.add(Effect.READS, query=TEXT, **PAGING)
def memory_search(call: Call, query: str, offset: int = 0, limit: int = _HITS) -> Json:
    """Search memory by keywords."""
    return _hits(call, query, offset, limit, within=Within.MEMORY)


@tools.add(Effect.READS, query=TEXT, session=TEXT, **PAGING)
def history_search(
    call: Call, query: str, session: str | None = None, offset: int = 0, limit: int = _HITS
) -> Json:
    """Search every card's archived segments by keywords."""
    return _hits(call, query, offset, limit, within=Within.HISTORY, session=session)


@tools.add(Effect.READS, query=TEXT, **PAGING)
def session_search(call: Call, query: str, offset: int = 0, limit: int = _HITS) -> Json:
    """Find which past conversation, on any card, discussed something."""
    return _hits(call, query, offset, limit, within=Within.SESSIONS)


@vector_tools.add(Effect.READS, query=TEXT, **PAGING)
def memory_vsearch(call: Call, query: str, offset: int = 0, limit: int = _HITS) -> Json:
    """Search memory, atoms and history by meaning."""
    return _hits(call, query, offset, limit, semantic=True)


@vector_tools.add(Effect.APPENDS)
def memory_vindex(call: Call) -> Json:
    """Embed text that has no vector yet."""
    return update_vectors(call.registry).to_json()


@vector_tools.add(Effect.READS)
def memory_vstatus(call: Call) -> Json:
    """Say how much is embedded."""
    return index_status(call.registry).to_json()


def _hits(call: Call, query: str, offset: int, limit: int, **options: Any) -> Json:
    def shown(hit: Hit) -> Json:
        fields = {name: value for name, value in hit.to_json().items() if name != "matches"}
        return brief(get_atom(call.registry, hit.ref)) | fields if hit.kind == Kind.ATOM else fields

    found = search(call.registry, query, limit=offset + limit + 1, card=call.card, **options)
    return page(found, shown, offset, limit)
