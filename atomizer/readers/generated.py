"""The parts of a note that a program wrote: other tools' blocks, and a table of contents."""

import re
from collections.abc import Collection, Iterator, Sequence

from atomizer.readers.labels import bare
from registry.text.fences import Fence, fence_of
from registry.text.patterns import pattern

_COMMENT = re.compile(r"\s*+<!--(.{1,200}?)-->\s*+\Z")
_TAG = re.compile(r"\s*+<(/?)([\w-]++)[^<>]*+>\s*+\Z")
_WORD = re.compile(r"[^\W_]++|^\s*+/")
_OPENS, _CLOSES = {"begin", "start", "开始"}, {"/", "end", "stop", "结束"}
# Marks that fence off the owner's words from a tool's, or only speak to a formatter.
_OWNERS = {"manual", "custom", "user", "my", "team", "ignore", "tabs"}
_TOOLS_TAG = re.compile(
    r"mem(?:ory)?[-_]context|generated|boost-guidelines|skills_system|available_skills"
)

_LINK = r"\[[^\]]++\]\({}[^)]*+\)"
_SEPARATORS = r"[\s*_|·•>,\d.-]*+"
_ANCHORS = re.compile(
    rf"(?:{_SEPARATORS}{_LINK.format('#')})++{_SEPARATORS}\Z|\[+_?TOC_?\]+\Z", re.I
)
_OPENING_LINK = re.compile(_SEPARATORS + _LINK.format(""))
_CONTENTS = pattern(r"(?:(?:table of )?contents|toc|index|目录|索引)$")


def generated_lines(lines: Sequence[str]) -> set[int]:
    """The numbers of the lines between a tool's two marks."""
    numbers: set[int] = set()
    opened: dict[str, int] = {}
    for number, name, closes in _marks(lines):
        if not closes:
            opened[name] = number
        elif first := opened.pop(name, None):
            numbers.update(range(first, number))
    return numbers


def lists_contents(words: str, heading: str, headings: Collection[str]) -> bool:
    """Whether a block is an entry of a table of contents. `headings` are all the note's, bare."""
    if _ANCHORS.match(words):
        return True
    listed = _CONTENTS.match(bare(heading[:80]))
    return bool(listed and (_OPENING_LINK.match(words) or bare(words) in headings))


def _marks(lines: Sequence[str]) -> Iterator[tuple[int, str, bool]]:
    """Each mark outside code: its line, the first word of its name, and whether it closes."""
    fence: Fence | None = None
    for number, line in enumerate(lines, 1):
        if found := fence_of(line):
            fence = found.left_open(fence)
        elif fence:
            continue
        elif (tag := _TAG.match(line)) and _TOOLS_TAG.search(tag[2]):
            yield number, tag[2], bool(tag[1])
        elif comment := _COMMENT.match(line):
            words = [word.strip() for word in _WORD.findall(comment[1].lower())]
            names = [word for word in words if word not in _OPENS | _CLOSES]
            if names and _OWNERS.isdisjoint(names[:2]):
                yield number, names[0], not _CLOSES.isdisjoint((words[0], words[-1]))
