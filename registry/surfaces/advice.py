"""Which file a user's agents will read rules from, and what to do about one that they will not."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from registry.errors import Refused
from registry.projects.checkout import worktree_around
from registry.surfaces.block import find_block
from registry.surfaces.loading import COMMON, LOADERS, USUAL, Loading
from registry.surfaces.prose import Prose, read_if_small


def best_surface(root: Path, agents: Sequence[str], known: Sequence[Path] = ()) -> Path:
    """One that has a block; else, of those that would hide no other, what most agents load."""

    def merit(file: Path) -> tuple[bool, bool, int, bool]:
        real = _real(file)
        loading = [Loading(agent, root, file) for agent in agents]
        hides = not file.exists() and any(_hidden(each, file) for each in loading)
        loads = sum(real in each.files() for each in loading)
        return has_block(read_if_small(file)), not hides, loads, file.exists()

    inside = (file for file in known if worktree_around(file.parent) == root)
    return max((*(root / name for name in USUAL), *inside), key=merit)


def has_block(content: bytes) -> bool:
    with suppress(Refused):
        return find_block(content) is not None
    return False


def advice_on(file: Path, agents: Sequence[str]) -> Iterator[str]:
    """A line for each agent that will not load a surface, or now loads it in place of another."""
    file = _real(file.parent) / file.name
    root = worktree_around(file.parent) or file.parent
    personal = any(file.is_relative_to(_real(Loading(agent, root).home)) for agent in LOADERS)
    is_bare = not Prose({file: read_if_small(file)}).statements
    for agent, loader in LOADERS.items():
        here, at_root = Loading(agent, file.parent), Loading(agent, root)
        is_its_file = file.name == loader.own[0] != COMMON  # a teammate may use that agent
        if not (agent in agents or is_its_file) or not at_root.is_certain:
            continue
        if is_bare and (hidden := _hidden(at_root, file)):
            fix = _fix(at_root, hidden, file, root, "copy its text")
            yield f"{loader.title} now reads {file.name} in place of {hidden.name}: {fix}"
        loaded = at_root.files() | here.files()
        elsewhere = (text for path, text in loaded.items() if path.is_relative_to(root))
        if agent not in agents or _real(file) in loaded or any(map(has_block, elsewhere)):
            continue
        name = os.path.relpath(file, root)
        if personal:
            for usual in at_root.user[:1]:
                if not has_block(read_if_small(target := at_root.home / usual)):
                    yield f"{loader.title} does not load {file}: {_also_in(target)}"
        elif file in here.project_files() and loader.limit:
            yield f"{loader.title} stops reading at {loader.limit >> 10} KiB: shorten {name}"
        else:
            target = _first_read(at_root, root)
            fix = _fix(at_root, file, target, root, _also_in(target))
            yield f"{loader.title} does not load {name}: {fix}"


def _hidden(loading: Loading, file: Path) -> Path | None:
    """The file that the agent would read, but for this one."""
    if loading.loader.fallback:
        for folder in file.parents[:2]:
            other = folder / loading.loader.fallback
            if any(folder / name == file for name in loading.own) and read_if_small(other):
                return None if _real(other) in loading.files() else other
    return None


def _first_read(loading: Loading, root: Path) -> Path:
    """One that it reads now, since to create another could stop that."""
    names = (*loading.own, loading.loader.fallback, loading.loader.override)
    usual = {root / name for name in names if name}
    return next((f for f in loading.project_files() if f in usual), root / loading.own[0])


def _fix(loading: Loading, wanted: Path, read: Path, root: Path, otherwise: str) -> str:
    if not any(map(read.match, loading.loader.importing)):
        return otherwise
    return f"add `@{os.path.relpath(wanted, read.parent)}` to {read.relative_to(root)}"


def as_typed(file: Path) -> str:
    """For a command that is to be pasted here."""
    named = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
    return shlex.quote(str(named))


def _also_in(file: Path) -> str:
    return f"run `atoms surface {as_typed(file)}` too"


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
