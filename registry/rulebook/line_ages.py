"""Since when the lines of a file have been there."""

import math
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from registry.errors import AtomsError
from registry.masking.redaction import without_secrets
from registry.records.times import timestamp
from registry.store.git import Git
from registry.text.showing import flat

_MOST_COMMITS = 500
# The repository's own config may name programs for a diff, and a remote to fetch from.
_PLAIN_DIFFS = ("--no-textconv", "--no-ext-diff", "--no-color", "--patch", "--unified=0")
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "", "GIT_LITERAL_PATHSPECS": "1"}


def times_added(root: Path, file: str) -> dict[str, str]:
    """By their text. Unlike blame, this follows a line that was moved, and runs no filter."""
    times: dict[str, str] = {}
    with suppress(AtomsError, OSError, ValueError, OverflowError):  # then the rest is unknown
        path = os.path.relpath((root / file).resolve(), root.resolve())
        log = Git(root / ".git", root).run(
            *("log", f"-{_MOST_COMMITS}", "--follow", "--format=%x00%at", *_PLAIN_DIFFS),
            *("--", path),
            env=_OFFLINE,
        )
        for commit in log.decode(errors="replace").split("\0")[1:]:
            seconds, *diff = commit.split("\n")
            for line in _marked("+", diff) - _marked("-", diff):
                times.setdefault(line, timestamp(datetime.fromtimestamp(int(seconds), UTC)))
    return times


def time_saved(file: Path) -> str | None:
    """Its lines may be older, but what was said after this was surely said after them."""
    with suppress(OSError, ValueError, OverflowError):
        return timestamp(datetime.fromtimestamp(math.ceil(file.stat().st_mtime), UTC))
    return None


def _marked(sign: str, diff: list[str]) -> set[str]:
    lines = "\n".join(line[1:].lstrip("\ufeff") for line in diff if line.startswith(sign))
    return set(map(flat, without_secrets(lines).split("\n")))
