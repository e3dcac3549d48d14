"""The surfaces that this machine keeps up to date. It is light, since every `add` asks."""

import os
from pathlib import Path

from registry.files import replace_keeping_mode, state_folder
from registry.handle import Registry
from registry.records.keys import fingerprint
from registry.text.markers import SURFACE_WORD

_CARRIES_CONFIRMED = '"confirmed": ['  # in the opening marker, for us or for a teammate


def known_surfaces(registry: Registry) -> list[Path]:
    """The files on this machine that were given a block and still have one."""
    return _holding(registry, SURFACE_WORD)


def follow_confirmed(registry: Registry) -> None:
    """After a change that may concern a confirmed rule, but no elevated one."""
    if files := _holding(registry, _CARRIES_CONFIRMED):
        from registry.surfaces.writing import refresh

        refresh(registry, files)


def remember(registry: Registry, file: Path) -> None:
    entry = list_folder(registry) / f"{fingerprint(file)}.path"
    if not entry.exists():
        replace_keeping_mode(entry, os.fsencode(file))


def list_folder(registry: Registry) -> Path:
    # Not inside the registry, which must never be able to say where to write.
    return state_folder() / "surfaces" / fingerprint(registry.path.resolve())


def _holding(registry: Registry, words: str) -> list[Path]:
    entries = list_folder(registry).glob("*.path")
    listed = (Path(os.fsdecode(entry.read_bytes())) for entry in entries)
    return sorted(file for file in listed if _holds(file, words))


def _holds(file: Path, words: str) -> bool:
    try:
        return file.is_file() and words.encode() in file.read_bytes()
    except OSError:  # it cannot be read now; trying to update it will say why
        return True
