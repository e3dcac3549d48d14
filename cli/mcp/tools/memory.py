"""Tools on memory and the persona."""

from collections.abc import Sequence

from cli.mcp.results import abridged, text_page
from cli.mcp.tool import COUNT, TEXT, Call, Effect, Json, Tools, texts
from registry.memory.reading import read_memory, read_soul
from registry.memory.writing import (
    append_entries,
    forget_entry,
    replace_entry,
    rewrite_memory,
    rewrite_soul,
)

tools = Tools()


@tools.add(Effect.APPENDS, text=TEXT, topic=TEXT, cite=texts(10))
def memory_append(
    call: Call, text: str, topic: str | None = None, cite: Sequence[str] = ()
) -> Json:
    """Remember a lasting fact (or a list of two) in core memory or a topic. Cite history:HASH or
    atom IDs."""
    return append_entries(call.registry, [text], card=call.card, topic=topic, cites=cite).to_json()


@tools.add(Effect.READS, topic=TEXT, offset=COUNT)
def memory_read(call: Call, topic: str | None = None, offset: int = 0) -> Json:
    """Read core memory and name the topics, or read one."""
    page, topics = read_memory(call.registry, card=call.card, topic=topic)
    return text_page(page.text, offset) | {"topics": abridged(topics)}


@tools.add(Effect.REPLACES, old=TEXT, new=TEXT, topic=TEXT)
def memory_replace(call: Call, old: str, new: str, topic: str | None = None) -> Json:
    """Replace the entry that has the words `old`; new="" forgets it. Git keeps it."""
    if new:
        return replace_entry(call.registry, old, new, card=call.card, topic=topic).to_json()
    return forget_entry(call.registry, old, card=call.card, topic=topic).to_json()


@tools.add(Effect.REPLACES, text=TEXT, topic=TEXT)
def memory_rewrite(call: Call, text: str, topic: str | None = None) -> Json:
    """Replace all of core memory or a topic. Read it first."""
    return rewrite_memory(call.registry, text, card=call.card, topic=topic).to_json()


@tools.add(Effect.READS, offset=COUNT)
def soul_read(call: Call, offset: int = 0) -> Json:
    """Read the persona."""
    return text_page(read_soul(call.registry, card=call.card).text, offset)


@tools.add(Effect.REPLACES, text=TEXT)
def soul_update(call: Call, text: str) -> Json:
    """Replace the persona, if the user asks."""
    return rewrite_soul(call.registry, text, card=call.card).to_json()
