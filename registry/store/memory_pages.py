"""Memory's files. They are read from the working tree, so a hand edit is seen at once."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from registry.errors import BadInput, Refused
from registry.files import behind_symlink, is_wiped
from registry.masking.redaction import without_secrets
from registry.store.conflicts import has_markers, without_markers
from registry.store.git import Git
from registry.text.decoding import decoded

MEMORY = "memory"
LARGEST_PAGE = 8 << 20  # bytes
_LONGEST_NAME = 120  # bytes


class Page(NamedTuple):
    path: str  # within the registry, but for a shared persona
    text: str  # masked
    conflicted: bool = False  # the file has git's conflict markers, which the text has not

    @property
    def name(self) -> str:
        """`soul`, `core`, or the topic."""
        return Path(self.path).stem

    def to_json(self) -> dict[str, str]:
        return {"path": self.path, "text": self.text}

    @property
    def is_topic(self) -> bool:
        return self.path.count("/") > 2


def soul_path(root: Path, card: str) -> str:
    return f"{card_path(root, card)}/soul.md"


def memory_path(root: Path, card: str, topic: str | None) -> str:
    """Core memory, or a topic's."""
    if topic is None or topic.lower() == "core":
        return f"{card_path(root, card)}/core.md"
    name = _checked("topic", topic.removesuffix(".md"))
    return _as_spelled(root, f"{card_path(root, card)}/topics", f"{name}.md")


def card_path(root: Path, card: str) -> str:
    return _as_spelled(root, MEMORY, _checked("card", card))


def read_page(root: Path, path: str) -> Page:
    """A page that is missing is empty. So is one behind a symlink, which could lead anywhere."""
    file = root / path
    if behind_symlink(root, path) or not file.is_file():
        return Page(path, "")
    if file.stat().st_size > LARGEST_PAGE:
        raise BadInput(f"{file}: over the limit of {LARGEST_PAGE >> 20} MB for a memory file")
    saved = file.read_bytes()
    if is_wiped(saved):  # that is damage and no edit, so the last commit stands
        saved = committed_page(root, path) or saved
        saved = saved.replace(b"\0", b"")
    text = decoded(saved, file, errors="replace")
    return Page(path, without_secrets(without_markers(text)), has_markers(text))


def page_to_replace(root: Path, path: str) -> Page:
    """Refused if the file is more than its text, since a write would lose the rest."""
    if behind_symlink(root, path):
        raise Refused(
            f"{root / path} is a symlink or is behind one, and those are not followed; "
            "put the file itself there, and link to it from the other place"
        )
    page = read_page(root, path)
    if page.conflicted:
        raise Refused(f"{root / path} holds git's conflict markers; edit them out")
    return page


def committed_page(root: Path, path: str) -> bytes | None:
    git_dir = root / ".git"
    return Git(git_dir).blob(f"HEAD:{path}") if git_dir.is_dir() else None


def pages(root: Path, card: str) -> list[Page]:
    """A card's pages that have any text: soul, core, then topics by name."""
    order = {soul_path(root, card): 0, memory_path(root, card, None): 1}
    paths = sorted(paths_under(root, card_path(root, card)), key=lambda at: (order.get(at, 2), at))
    return [page for path in paths if (page := read_page(root, path)).text.strip()]


def memory_pages(root: Path, card: str) -> list[Page]:
    """Core and the topics: all of a card but its soul."""
    return [page for page in pages(root, card) if page.path != soul_path(root, card)]


def paths_under(root: Path, folder: str) -> Iterator[str]:
    """The Markdown files there, less symlinks, hidden files and what editors leave."""
    if behind_symlink(root, folder):
        return
    for parent, folders, names in os.walk(root / folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for file in (Path(parent, name) for name in names):
            if is_page(file.name) and file.is_file() and not file.is_symlink():
                yield str(file.relative_to(root))


def is_page(name: str) -> bool:
    return name.lower().endswith(".md") and not name.startswith(".")


def _checked(what: str, typed: str) -> str:
    name = unicodedata.normalize("NFC", typed).strip()
    if not name or name.startswith(".") or not name.isprintable() or set(name) & set("/\\"):
        raise BadInput(f"a {what} is a plain name, with no slash or leading dot: not {typed!r}")
    if len(name.encode()) > _LONGEST_NAME:
        raise BadInput(f"a {what}'s name is at most {_LONGEST_NAME} bytes")
    if without_secrets(name) != name:
        raise BadInput(f"that {what}'s name looks like a secret")
    return name


def _as_spelled(root: Path, folder: str, name: str) -> str:
    """Names that differ only in case would be one file on macOS, so they are one everywhere."""
    entries = (root / folder).iterdir() if (root / folder).is_dir() else ()
    alike = [entry.name for entry in entries if entry.name.casefold() == name.casefold()]
    return f"{folder}/{name if name in alike else min(alike, default=name)}"
