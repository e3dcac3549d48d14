"""What commits changed, read from git's raw diffs."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from registry.store.git import Git
from registry.store.loose import empty_tree

# diff-tree would read all of git's staging area, which it has no use for.
NO_STAGING_AREA = {"GIT_INDEX_FILE": "/nonexistent/index"}
REWRITTEN_FROM = "Rewritten-From"  # a commit trailer: the tip that a rewrite of history lost
PLAIN, EXECUTABLE = b"100644", b"100755"


class Change(NamedTuple):
    path: str
    old: str | None  # blob IDs; None where the file is absent
    new: str | None
    mode: bytes  # as it becomes

    @property
    def ordinary(self) -> bool:
        """False if it becomes a symlink or a submodule."""
        return not self.new or self.mode in (PLAIN, EXECUTABLE)


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    at: str
    author: str
    subject: str
    rewritten_from: str | None
    changes: list[Change]  # for a merge, against each of its parents


def between(git: Git, old: str | None, new: str, *paths: str) -> list[Change]:
    """How two commits, by their full IDs, differ. With no old one, every file is an addition."""
    arguments = ("-r", "-z", "--no-renames", old or empty_tree(new), new, "--", *paths)
    output = git.run("diff-tree", *arguments, env=NO_STAGING_AREA)
    fields = iter(output.split(b"\0")[:-1])
    return [_change(status, next(fields)) for status in fields]


def commits(git: Git, since: str | None, until: str, *paths: str) -> Iterator[Commit]:
    """Each commit that `until` has and `since` has not, parents first."""
    trailer = f"%(trailers:key={REWRITTEN_FROM},valueonly,separator=%x20)"
    output = git.run(
        *("log", "--topo-order", "--reverse", "--root", "--diff-merges=separate"),
        *(
            "--raw",
            "--no-abbrev",
            "--no-renames",
            "-z",
            f"--format=%H%n%P%n%cI%n%cn%n%s%n{trailer}",
        ),
        *(until, *([f"^{since}"] if since else []), "--", *paths),
    )
    current: Commit | None = None
    fields = iter(output.split(b"\0")[:-1])
    for field in fields:
        if current and field.lstrip().startswith(b":"):
            current.changes.append(_change(field, next(fields)))
            continue
        name, parents, at, author, subject, lost = field.decode(errors="replace").split("\n", 5)
        if current and current.id == name:  # a merge comes once for each parent
            continue
        if current:
            yield current
        current = Commit(name, tuple(parents.split()), at, author, subject, lost or None, [])
    if current:
        yield current


def _change(status: bytes, path: bytes) -> Change:
    _, mode, old, new, _ = status.split()
    old_blob, new_blob = (blob.decode() if blob.strip(b"0") else None for blob in (old, new))
    return Change(os.fsdecode(path), old_blob, new_blob, mode)
