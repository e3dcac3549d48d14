"""The rules in a block. Several registries share it, and each changes only its own entries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from registry.records.atom import Atom
from registry.records.ids import OWNER, pointer
from registry.text.showing import flat

# A formatter may have changed the bullet, or wrapped the line.
_ITEM = re.compile(r"^ {0,3}[-*+] .*(?:\n[ \t]+(?![-*+] )\S.*)*", re.MULTILINE)
_POINTED = re.compile(rf". (.*)\(ATM-([0-9]{{1,15}})(?:@({OWNER}))?\)")


class Entry(NamedTuple):
    owner: str | None  # the first release named none
    number: int
    text: str
    source: str  # as it stands in the file

    @classmethod
    def of(cls, rule: Atom, owner: str) -> Self:
        text = _inert(rule.told)
        return cls(owner, rule.minted, text, f"- {text} ({pointer(rule.minted, owner)})")

    @property
    def wording(self) -> str:
        return wording_of(self.text)


def wording_of(text: str) -> str:
    """Equal only for the same words: to leave a rule out for a likeness could lose it."""
    line = _inert(text)
    return (line[:1].lower() + line[1:]).rstrip(".!。！")


def entries_in(body: str) -> Iterator[Entry]:
    for item in _ITEM.findall(body):
        if found := _POINTED.match(flat(item)):
            yield Entry(found[3], int(found[2]), found[1].strip(), item)


def adopted(entries: Sequence[Entry], atoms: Sequence[Atom], owner: str) -> list[Entry]:
    """An entry that names no owner becomes ours if both its ID and its text are."""
    ours = {
        (atom.minted, _inert(text)): Entry.of(atom, owner)
        for atom in atoms
        for text in (atom.text, atom.told)
    }
    return [e if e.owner else ours.get((e.number, e.text), e) for e in entries]


def with_rules(
    entries: Sequence[Entry], rules: Sequence[Atom], owner: str, known: set[int]
) -> list[Entry]:
    """Ours made to show `rules`. One that is not `known` came from a clone that is ahead of us.

    Of two entries for one rule the first stays, so that their owners never both give way.
    """
    wanted = {rule.minted: Entry.of(rule, owner) for rule in rules}
    kept: list[Entry] = []
    said: set[str] = set()
    for entry in entries:
        if entry.owner != owner or entry.number not in known:
            kept.append(entry)
        elif (fresh := wanted.pop(entry.number, None)) and fresh.wording not in said:
            kept.append(entry if entry.text == fresh.text else fresh)
        said.update(last.wording for last in kept[-1:])
    new = []
    for entry in wanted.values():
        if entry.wording not in said:
            said.add(entry.wording)
            new.append(entry)
    return _placed(new, kept, owner)


def _placed(new: list[Entry], entries: list[Entry], owner: str) -> list[Entry]:
    """Git merges two additions unless they are at one place, so each owner has places of its own.

    They are under its entries, and it takes turns among them. One that has none starts at the top.
    """
    places = [at for at, entry in enumerate(entries, 1) if entry.owner == owner] or [0]
    added = defaultdict(list)
    for entry in new:
        added[places[entry.number % len(places)]].append(entry)
    return added[0] + [each for at, old in enumerate(entries, 1) for each in (old, *added[at])]


def _inert(text: str) -> str:
    """One line that can neither end the block nor hide what follows it."""
    return flat(text).replace("<!--", "&lt;!--")
