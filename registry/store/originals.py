"""What a user's file held before it was rewritten."""

import hashlib
from pathlib import Path

from registry.errors import StoreError
from registry.files import PRIVATE, replace_file, state_folder, sync_directory


def keep_original(file: Path, content: bytes, inside: Path | None = None) -> Path:
    """Returns where: outside any registry, which people copy, unless it may be `inside` one."""
    originals = inside or state_folder() / "originals"
    kept = originals / hashlib.sha256(content).hexdigest()[:12] / file.name
    try:
        for folder in (originals, kept.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(kept, content, mode=PRIVATE, durable=True)
        for folder in kept.parents[:3]:  # it must be on disk before the file is replaced
            sync_directory(folder)
    except OSError as error:
        raise StoreError(
            f"{file} is left as it is, since no copy can be kept at {kept}: {error.strerror}"
        ) from error
    return kept
