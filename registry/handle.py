"""An open registry."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Self

from registry.config import Settings, load_settings
from registry.files import registry_folder
from registry.index.database import Index
from registry.progress import Progress, silent
from registry.records.vocabulary import Actor
from registry.store.folder import Folder


@dataclass(frozen=True)
class Registry:
    """What the library's functions act on. `path` and `close` are public; the fields are not.

    Threads may share it. It can be left unclosed, and used again once closed.
    """

    folder: Folder
    index: Index
    settings: Settings
    actor: Actor
    progress: Progress
    as_of: date | None = None  # set on a view of the past, for what had lapsed by then
    may_claim: bool = True  # else a write that lacks IDs is refused, and the remote is not asked

    @property
    def path(self) -> Path:
        return self.folder.root

    def card_named(self, typed: str | None) -> str:
        return typed or self.settings.card

    def close(self) -> None:
        self.index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open_registry(
    path: str | os.PathLike[str] | None = None, *, persona: os.PathLike[str] | None = None
) -> Registry:
    """Open `path`, else `$ATOMS_REGISTRY`, else `~/.atoms`. The first write creates it.

    `persona` is a file that any number of registries can share, in place of that setting.
    """
    settings = load_settings()
    if persona is not None:
        settings = replace(settings, persona=str(Path(persona).expanduser().absolute()))
    return connect(
        path, notify=lambda message: warnings.warn(message, stacklevel=2), settings=settings
    )


def connect(
    path: str | os.PathLike[str] | None,
    *,
    notify: Callable[[str], None],
    progress: Progress = silent,
    actor: Actor = Actor.PERSON,
    settings: Settings | None = None,
    repair: bool = True,
) -> Registry:
    """`open_registry`, for a front that shows warnings and progress in its own way.

    Without `repair`, it never waits for the lock to mend a kill or a power cut. A write will.
    """
    settings = settings or load_settings()
    folder = Folder(registry_folder(path), notify)
    folder.check_is_ours()
    if repair and folder.needs_repair():
        from registry.store.transaction import repair_after_kill

        repair_after_kill(folder)
    # Rebuilding a large index takes longer than any write does.
    index = Index(folder, (4 if repair else 1) * settings.lock_timeout, progress)
    return Registry(folder, index, settings, actor, progress)
