"""Atoms, or memory, as one AAAK document."""

from collections.abc import Sequence
from datetime import date

from registry.aaak.document import Document, Header, Tunnel, Zettel
from registry.aaak.encoder import annotate
from registry.aaak.han import kept_in
from registry.aaak.words import Lexicon, Word
from registry.handle import Registry
from registry.memory.entries import entries_of, words_of
from registry.records.atom import Atom
from registry.records.vocabulary import Scope, State
from registry.store.memory_pages import memory_pages


def summarise(registry: Registry, atoms: Sequence[Atom], project: str | None = None) -> Document:
    """A zettel an atom, with its number, and its class as the first topic. Links are tunnels."""
    present = {atom.minted for atom in atoms}
    tunnels: dict[frozenset[int], Tunnel] = {}
    for atom in atoms:
        relations = [
            *((other, "related") for other in atom.links),
            *((other, "evidence") for other in atom.evidence),
            (atom.supersedes or 0, "supersedes"),
        ]
        for other, label in relations:
            ends = frozenset((atom.minted, other))
            if other in present and (label != "related" or ends not in tunnels):
                tunnels[ends] = Tunnel(atom.minted, other, label)
    header = Header.of(project or "all", "atoms", date.today().isoformat(), "summary")
    words = _words_of(registry, [f"{atom.text}\n{atom.answer or ''}" for atom in atoms])
    return Document(header, tuple(map(_zettel, atoms, words)), tuple(tunnels.values()))


def summarise_memory(registry: Registry, card: str) -> Document:
    """A zettel a page, with the page's name as its first topic."""
    pages = memory_pages(registry.path, card)
    entries = [entries_of(page.text, headings=True) for page in pages]
    words = _words_of(registry, ["\n".join(map(words_of, each)) for each in entries])
    zettels = (
        annotate(
            " • ".join(entries[number]),
            words[number],
            number=number,
            stars=3 if page.is_topic else 4,
            topics=[page.name],
        )
        for number, page in enumerate(pages)
    )
    return Document(Header.of(card, "memory", date.today().isoformat(), "summary"), tuple(zettels))


def _words_of(registry: Registry, texts: list[str]) -> list[list[Word]]:
    found = []
    with kept_in(registry.folder.private / "chinese-words.json") as han:
        lexicon = Lexicon(texts, han)
        for done, text in enumerate(texts, 1):
            found.append(lexicon.words_of(text))
            registry.progress("Labelling", done, len(texts))
    return found


def _stars(atom: Atom) -> int:
    """How binding it is: elevated, confirmed, standing or decided, for one task, or closed."""
    if atom.answer:
        return 3
    if not atom.is_open:
        return 1
    if atom.state == State.ELEVATED:
        return 5
    if atom.confirmed:
        return 4
    return 3 if atom.scope == Scope.STANDING else 2


def _zettel(atom: Atom, words: list[Word]) -> Zettel:
    # One tag, so that a place is left for a word of its own.
    topics = (atom.kind, *["RAW"] * (atom.state == State.RAW), *atom.tags[:1])
    text = atom.answered(atom.told)
    return annotate(text, words, number=atom.minted, stars=_stars(atom), topics=topics)
