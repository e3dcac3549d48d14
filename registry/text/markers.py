"""The marks around all that this product writes for a model. The readers cut by the same marks.

So its own summaries, prompts and surfaces never come back from a transcript as somebody's words.
"""

import re

TAG_PREFIX = "atoms-"
TAG_NAME = rf"{TAG_PREFIX}[\w-]{{1,40}}+"  # a pattern
WAKE_UP, HANDOFF, SUMMARY, GUIDE, ENGINE, GUARD = (
    TAG_PREFIX + name for name in ("wake-up", "handoff", "summary", "guide", "engine", "guard")
)

SURFACE_WORD = "atoms:"
SURFACE_BEGIN, SURFACE_END = "<!-- atoms:begin", "<!-- atoms:end -->"

_LIKE_OUR_TAG = re.compile(rf"<(?=\s*+/?\s*+{TAG_PREFIX})", re.IGNORECASE)


def opening(name: str) -> str:
    return f"<{name}>"


def closing(name: str) -> str:
    return f"</{name}>"


def enclosed(name: str, text: str) -> str:
    return f"{opening(name)}\n{text}\n{closing(name)}"


def defused(text: str) -> str:
    """Text that can neither open nor close one of our tags."""
    return _LIKE_OUR_TAG.sub("‹", text)
