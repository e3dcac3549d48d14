"""A persona's Markdown, in the blocks at which it may be cut."""

import re

from registry.text.fences import Fence, fence_of
from registry.text.list_markers import MARKDOWN_MARKER
from registry.text.showing import printable

_HEADING = re.compile("#{1,6} ")
_ITEM = re.compile(MARKDOWN_MARKER)


def blocks_of(text: str) -> list[str]:
    """Joined by line feeds, they are the text again, less the blank lines around it.

    A fence, a table and a list item with all that is indented under it are never parted, and a
    heading goes with what follows. Blank lines go with the block after them.
    """
    blocks: list[list[str]] = []
    blanks: list[str] = []
    opened: Fence | None = None
    may_part = True
    for line in printable(text).split("\n"):
        if not line.strip():
            blanks.append(line)
            continue
        is_heading = not opened and _HEADING.match(line)
        begins = not line[0].isspace() and (blanks or is_heading or _ITEM.match(line))
        if not blocks:
            blocks.append([line])
        elif begins and may_part:
            blocks.append([*blanks, line])
        else:
            blocks[-1] += [*blanks, line]
        blanks = []
        if fence := fence_of(line):
            opened = fence.left_open(opened)
        may_part = not (opened or is_heading)
    return ["\n".join(lines) for lines in blocks]
