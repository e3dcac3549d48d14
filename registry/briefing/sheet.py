"""A handoff's parts, and how they are fitted to a budget."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from registry.errors import BadInput
from registry.history.archive import Archive
from registry.text import markers
from registry.text.showing import clipped, printable

BUDGET = 6000
LEAST_BUDGET = 200
_SHORTEST = 80  # characters; cut any shorter, a line tells too little
_NOTHING = "- None found."


class Part(StrEnum):
    CONSTRAINTS = "Constraints"
    GOAL = "Goal"
    TOLD = "The operator said"
    DECISIONS = "Decisions"
    STATE = "Current state"
    NEXT = "Next steps"
    ANCHORS = "Anchors"
    MEMORY = "Proposed for memory"


# The order in which they get room, a line at a time, once the constraints have theirs.
_TAKING_TURNS = (Part.GOAL, Part.STATE, Part.NEXT, Part.DECISIONS, Part.ANCHORS, Part.MEMORY)
_ONLY_IF_ANY = (Part.CONSTRAINTS, Part.TOLD, Part.MEMORY)
_AHEAD = 0.7  # of the room that the constraints leave


class Item(NamedTuple):
    text: str
    segments: tuple[int, ...] = ()

    def line(self) -> str:
        cited = " ".join(f"#{number}" for number in self.segments)
        text = markers.defused(printable(self.text))
        return f"- {text} [{cited}]" if cited else f"- {text}"


Parts = Mapping[Part, Sequence[Item]]  # in each, what matters most comes first


class Line(NamedTuple):
    """An item that competes for room with those of other parts."""

    part: Part
    item: Item
    place: int  # in the conversation


class Contents(NamedTuple):
    parts: Parts  # these take turns
    ahead: Sequence[Line] = ()  # these get most of the room before them, and what is left after
    behind: Sequence[Line] = ()  # and these only what is left then


@dataclass(frozen=True, slots=True)
class Handoff:
    session: str
    engine: str
    text: str  # with a line end after it, within the budget
    parts: Parts  # what the text holds
    left_out: dict[Part, int]
    refs: dict[int, str]  # of the segments cited

    def to_json(self) -> dict[str, Any]:
        return {
            "session": self.session,
            "engine": self.engine,
            "text": self.text,
            "parts": {part: [item._asdict() for item in self.parts[part]] for part in Part},
            "left_out": self.left_out,
            "refs": {str(number): ref for number, ref in self.refs.items()},
        }


def check_budget(budget: int) -> None:
    if budget < LEAST_BUDGET:
        raise BadInput(f"a handoff needs a budget of at least {LEAST_BUDGET} characters")


def lay_out(archive: Archive, engine: str, contents: Contents, budget: int) -> Handoff:
    """Constraints get room first, and are never cut short. Then come headings, then the rest."""
    parts = contents.parts
    sheet = _Sheet(contents, budget)
    for item in parts[Part.CONSTRAINTS]:
        sheet.add(Part.CONSTRAINTS, item)
    fitting = [item for item in parts[Part.CONSTRAINTS] if len(item.line()) < budget]
    if len(sheet.kept[Part.CONSTRAINTS]) == len(fitting):
        sheet.frame(_introduction(archive))
        waiting = sheet.fill(contents.ahead, _AHEAD)
        for rank in range(max(len(parts[part]) for part in _TAKING_TURNS)):
            for part in _TAKING_TURNS:
                if rank < len(parts[part]):
                    sheet.add(part, parts[part][rank], may_shorten=rank == 0)
        sheet.fill([*waiting, *contents.behind])
    cited = {number for items in sheet.kept.values() for item in items for number in item.segments}
    refs = {number: archive.segments[number - 1].ref for number in sorted(cited)}
    return Handoff(archive.session, engine, sheet.text(), sheet.kept, sheet.left_out(), refs)


class _Sheet:
    def __init__(self, contents: Contents, budget: int) -> None:
        self.kept: dict[Part, list[Item]] = {part: [] for part in Part}
        self._parts = contents.parts
        lines = [*contents.ahead, *contents.behind]
        self._places = {line.item: line.place for line in lines}
        self._offered = Counter(line.part for line in lines)
        self._offered.update({part: len(items) for part, items in self._parts.items()})
        self._budget = budget
        self._introduction = ""
        self._framed = False

    def frame(self, introduction: str) -> None:
        """Show every part's heading, if there is room."""
        self._framed, self._introduction = True, introduction
        if self._spare() < _SHORTEST * 3:
            self._introduction = ""
        self._framed = self._spare() >= 0

    def fill(self, lines: Sequence[Line], share: float = 1) -> list[Line]:
        """Add those that fit in a share of the room, and return the others."""
        room, others = self._spare() * share, []
        for line in lines:
            if len(line.item.line()) < room:
                before = self._spare()
                self.add(line.part, line.item)
                if line.item in self.kept[line.part]:
                    room -= before - self._spare()
                    continue
            others.append(line)
        return others

    def add(self, part: Part, item: Item, *, may_shorten: bool = False) -> None:
        """A part's first line is shortened to a share of the room, so that every part gets one."""
        if may_shorten and part not in (Part.ANCHORS, Part.MEMORY):
            waiting = sum(bool(self._parts[each]) and not self.kept[each] for each in _TAKING_TURNS)
            share = max(self._spare() // max(waiting, 1), _SHORTEST)
            item = item._replace(text=clipped(item.text, share))
        self.kept[part].append(item)
        if self._spare() < 0:
            self.kept[part].pop()

    def left_out(self) -> dict[Part, int]:
        counts = {part: self._offered[part] - len(self.kept[part]) for part in Part}
        return {part: count for part, count in counts.items() if count}

    def text(self) -> str:
        return "\n".join(self._lines())

    def _spare(self) -> int:
        return self._budget - len(self.text()) - 1

    def _lines(self) -> Iterator[str]:
        yield markers.opening(markers.HANDOFF)
        if self._introduction:
            yield self._introduction
        if missing := self.left_out():
            rules = missing.get(Part.CONSTRAINTS)
            among = f", {rules} of them constraints" if rules else ""
            yield f"(Lines left out for room: {sum(missing.values())}{among}.)"
        for part, items in self.kept.items():
            if items or (self._framed and part not in _ONLY_IF_ANY):
                yield f"## {part}"
                yield from (item.line() for item in self._in_order(part, items))
                if not self._offered[part]:
                    yield _NOTHING
        yield markers.closing(markers.HANDOFF)

    def _in_order(self, part: Part, items: list[Item]) -> list[Item]:
        """Mostly as they were said, since a later one may overrule an earlier."""
        if part == Part.ANCHORS:
            return sorted(items, key=lambda item: item.text.partition(":")[0])
        if part in (Part.CONSTRAINTS, Part.DECISIONS):
            items = items[::-1]
        return sorted(items, key=lambda item: self._places.get(item, -1))


def _introduction(archive: Archive) -> str:
    session = markers.defused(clipped(archive.session, 80))
    return (
        f"Where this conversation stands. #N is a segment, of {len(archive.segments)}. "
        f"For details: `atoms history read {session} N`, or `atoms history find TERM`."
    )
