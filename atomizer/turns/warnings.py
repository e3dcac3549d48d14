"""What is wrong with many files in the same way is said once."""

import re
from collections import defaultdict
from collections.abc import Iterator

_NAMED = 2  # files, after the first

UNKNOWN_PROJECT = (
    "a chat names no directory, so its project is unknown and its rules reach no wake-up. "
    "Give --project NAME, or --project '*' for everywhere. To move atoms that are already stored: "
    "`atoms extract PATH --again --project '*'`, or `atoms supersede ID --project '*'`"
)


class Warnings:
    def __init__(self) -> None:
        self._by_cause: dict[str, dict[str, list[str]]] = defaultdict(dict)

    def add(self, file: str, warning: str) -> None:
        cause = re.sub(r"\d+", "", warning.removeprefix(file))
        self._by_cause[cause].setdefault(file, []).append(warning)

    def __iter__(self) -> Iterator[str]:
        for by_file in self._by_cause.values():
            first, *others = by_file
            if not others:
                yield from by_file[first]
                continue
            names = ", ".join(others[:_NAMED]) + ", …" * (len(others) > _NAMED)
            yield f"{by_file[first][0]} ({len(by_file):,} files in all, with {names})"
