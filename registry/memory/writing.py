"""Appending to memory, correcting an entry, and rewriting a page."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from registry.errors import BadInput, Refused
from registry.handle import Registry
from registry.index.segments import segment_starting
from registry.masking.redaction import redacted, without_secrets
from registry.memory.entries import dated, entries_of, essence, written
from registry.memory.locating import locate
from registry.operation import operation
from registry.queries import get_atom
from registry.records.ids import atom_id
from registry.store.conflicts import has_markers
from registry.store.memory_pages import (
    LARGEST_PAGE,
    memory_pages,
    memory_path,
    page_to_replace,
    pages,
    read_page,
    soul_path,
)

MOST_ENTRIES = 2  # an append; more than that, and memory becomes a bin
LONGEST_ENTRY = 2_000


@dataclass(frozen=True, slots=True)
class Appended:
    path: str
    added: list[str]
    skipped: list[str]  # already there
    commit: str | None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Rewritten:
    path: str
    commit: str | None  # None if the page already said that

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Corrected:
    path: str
    old: str  # the entry as it stood, and still stands in git
    new: str | None  # None if it was forgotten
    commit: str | None  # None if the entry already said that today

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def append_entries(
    registry: Registry,
    texts: Sequence[str],
    *,
    card: str | None,
    topic: str | None = None,
    cites: Sequence[str] = (),
) -> Appended:
    """Add dated entries to core memory or to a topic. A text that is a list is several entries."""
    entries = _new_entries(registry, texts)
    if len(entries) > MOST_ENTRIES:
        raise Refused(f"one append takes at most two entries, not {len(entries)}: keep what lasts")
    citations = [_citation(registry, typed) for typed in cites]
    card = registry.card_named(card)
    path = memory_path(registry.path, card, topic)
    added, skipped, commit = [], [], None
    with operation(registry) as change:
        there = {
            essence(old) for page in pages(registry.path, card) for old in entries_of(page.text)
        }
        for entry in entries:
            if essence(entry) in there:
                skipped.append(entry)
            else:
                added.append(written(entry, date.today(), citations))
            there.add(essence(entry))
        if added:
            text = page_to_replace(registry.path, path).text
            line_end = "\r\n" if "\r\n" in text else "\n"
            addition = "\n" * (bool(text) and not text.endswith("\n")) + "".join(added)
            change.transaction.put(path, _sized(text + addition.replace("\n", line_end)))
            commit = change.commit("Append to memory")
    return Appended(path, [line[2:-1] for line in added], skipped, commit)


def replace_entry(
    registry: Registry, old: str, new: str, *, card: str | None, topic: str | None = None
) -> Corrected:
    """Put `new`, dated today, in the place of the one entry that has the words `old`.

    The entry may be in core memory or any topic, unless `topic` names its page.
    """
    entry, *more = _new_entries(registry, [new])
    if more:
        raise Refused(f"one entry takes the place of one, not {len(more) + 1}: append the others")
    return _correct(registry, old, dated(entry, date.today()), card, topic)


def forget_entry(
    registry: Registry, old: str, *, card: str | None, topic: str | None = None
) -> Corrected:
    """Take out the one entry that has the words `old`, and what is nested in it. Git keeps it."""
    return _correct(registry, old, None, card, topic)


def rewrite_memory(
    registry: Registry, text: str, *, card: str | None, topic: str | None = None
) -> Rewritten:
    path = memory_path(registry.path, registry.card_named(card), topic)
    return Rewritten(path, rewrite_page(registry, path, text))


def rewrite_soul(registry: Registry, text: str, *, card: str | None) -> Rewritten:
    path = soul_path(registry.path, registry.card_named(card))
    return Rewritten(path, rewrite_page(registry, path, text))


def rewrite_page(registry: Registry, path: str, text: str) -> str | None:
    """Replace a page, or with no text remove it. Returns the commit, if anything changed."""
    if has_markers(text):
        raise BadInput("the text holds git's conflict markers; indent them if they are meant")
    text = _masked(registry, text)
    content = _sized(text if text.endswith("\n") else f"{text}\n") if text.strip() else None
    with operation(registry) as change:
        if (content or b"") == page_to_replace(registry.path, path).text.encode():
            return None
        change.transaction.put(path, content)
        return change.commit("Rewrite memory")


def _correct(
    registry: Registry, old: str, new: str | None, card: str | None, topic: str | None
) -> Corrected:
    root, card, old = registry.path, registry.card_named(card), without_secrets(old)
    path = None if topic is None else memory_path(root, card, topic)
    registry.folder.require_head()
    with operation(registry) as change:
        searched = [read_page(root, path)] if path else memory_pages(root, card)
        place, *copies = locate(searched, old, with_nested=new is None)
        path, before = place.page.path, page_to_replace(root, place.page.path).text
        if before != place.page.text:  # an editor takes no lock
            raise Refused(f"{root / path} was being edited; try again")
        after = before
        for gone in reversed(copies if new else [place, *copies]):
            after = after[: gone.line] + after[gone.end :].partition("\n")[2]
        if new:
            after = after[: place.start] + new + after[place.end :]
        if after == before:
            return Corrected(path, place.text, new, None)
        # Words that are harmless alone can be a secret beside their new neighbours.
        change.transaction.put(path, _sized(without_secrets(after)) if after.strip() else None)
        commit = change.commit(f"{'Replace' if new else 'Forget'} an entry of memory")
    return Corrected(path, place.text, new, commit)


def _new_entries(registry: Registry, texts: Sequence[str]) -> list[str]:
    entries = [entry for text in texts for entry in entries_of(_masked(registry, text))]
    if not entries:
        raise BadInput("there is no text to remember")
    if max(map(len, entries)) > LONGEST_ENTRY:
        raise Refused(f"an entry is at most {LONGEST_ENTRY:,} characters: keep what lasts")
    return entries


def _masked(registry: Registry, text: str) -> str:
    if "\0" in text:  # the page could read back as binary
        raise BadInput("the text holds a NUL character")
    text, secrets = redacted(text)
    if secrets:
        registry.folder.notify(f"masked {len(secrets)} secret(s) in the text")
    return text


def _sized(text: str) -> bytes:
    if len(content := text.encode()) > LARGEST_PAGE:
        raise Refused(f"a memory file is at most {LARGEST_PAGE >> 20} MB")
    return content


def _citation(registry: Registry, typed: str) -> str:
    """A segment is cited by its hash, since its number can shift after a sync."""
    if re.fullmatch(r"(?i:atm-?)[0-9]+|[0-9]{1,7}", typed):
        return atom_id(get_atom(registry, typed).minted)
    name = typed.removeprefix("history:")
    found = segment_starting(registry.index, name) if len(name) >= 6 else None
    if not found:
        raise Refused(f"{typed!r} is neither an atom's ID nor the hash of an archived segment")
    return f"history:{found.id}"
