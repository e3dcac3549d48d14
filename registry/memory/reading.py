"""Reading a card's memory and its persona."""

from typing import NamedTuple

from registry.errors import BadInput, Refused
from registry.files import on_this_machine
from registry.handle import Registry
from registry.masking.redaction import without_secrets
from registry.store.memory_pages import Page, memory_pages, memory_path, read_page, soul_path
from registry.text.decoding import decoded


class Recalled(NamedTuple):
    page: Page
    topics: list[str]  # all that the card has


def read_memory(registry: Registry, *, card: str | None, topic: str | None = None) -> Recalled:
    """Core memory, which may be empty, or a topic, which must exist."""
    root, card = registry.path, registry.card_named(card)
    page = read_page(root, memory_path(root, card, topic))
    topics = [each.name for each in memory_pages(root, card) if each.is_topic]
    if page.is_topic and not page.text:
        raise Refused(f"there is no topic {topic!r}; the topics: {', '.join(topics) or 'none'}")
    return Recalled(page, topics)


def read_soul(registry: Registry, *, card: str | None) -> Page:
    """The card's own, else the persona that the user's settings share among registries."""
    own = read_page(registry.path, soul_path(registry.path, registry.card_named(card)))
    shared = registry.settings.persona
    return _shared_persona(shared) if shared and not own.text.strip() else own


def _shared_persona(setting: str) -> Page:
    file = on_this_machine(setting)
    if not file.is_absolute():  # the working directory may be anybody's
        raise BadInput(f"name the persona's file by its full path, not {setting!r}")
    try:
        text = decoded(file.read_bytes(), file)
    except OSError as error:
        raise BadInput(f"the persona {file} cannot be read: {error.strerror}") from error
    return Page(str(file), without_secrets(text))
