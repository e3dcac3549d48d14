"""Memory and the persona, of the card that the settings name."""

from registry.handle import Registry
from registry.memory.entries import entries_of
from registry.memory.reading import read_soul
from registry.memory.writing import append_entries, forget_entry, replace_entry, rewrite_soul
from registry.store.memory_pages import memory_path, read_page


def add_memory(registry: Registry, text: str, *, topic: str | None = None) -> bool:
    """Add a dated entry to core memory or to a topic. False if it was there already."""
    return bool(append_entries(registry, [text], card=None, topic=topic).added)


def replace_memory(registry: Registry, old: str, new: str, *, topic: str | None = None) -> None:
    """Put `new` in the place of the entry that has the words `old`. Refused unless just one has."""
    replace_entry(registry, old, new, card=None, topic=topic)


def forget_memory(registry: Registry, old: str, *, topic: str | None = None) -> None:
    """Take out the one entry that has the words `old`. Forgetting an entry leaves it in git."""
    forget_entry(registry, old, card=None, topic=topic)


def list_memory(registry: Registry, *, topic: str | None = None) -> list[str]:
    """The entries of core memory or of a topic, as they are written."""
    path = memory_path(registry.path, registry.settings.card, topic)
    return entries_of(read_page(registry.path, path).text)


def read_persona(registry: Registry) -> str:
    """This registry's own, else the one that it shares, else nothing."""
    return read_soul(registry, card=None).text


def write_persona(registry: Registry, text: str) -> None:
    """Give this registry a persona of its own, or with no text go back to the shared one."""
    rewrite_soul(registry, text, card=None)
