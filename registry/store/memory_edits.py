"""Commits what a person changed in memory files, ahead of any other write."""

import shlex
from contextlib import suppress
from pathlib import Path

from registry.errors import BadInput, Refused
from registry.files import behind_symlink, is_wiped
from registry.masking import find_secrets
from registry.store import changes
from registry.store.folder import Folder
from registry.store.loose import blob_id
from registry.store.memory_pages import MEMORY, is_page, page_to_replace, paths_under
from registry.store.originals import keep_original
from registry.store.transaction import Transaction
from registry.text.decoding import decoded


def commit_hand_edits(held: Transaction) -> None:
    """It is a commit of its own, so that a rewrite that follows leaves the edited text in git."""
    folder, root = held.folder, held.folder.root
    committed = {
        file.path: file.new for file in changes.between(folder.git, None, held.base, MEMORY)
    }
    present = set(paths_under(root, MEMORY))
    edits: dict[str, bytes | None] = {
        path: None
        for path in committed.keys() - present
        if is_page(path.rpartition("/")[2])
        and not (root / path).exists()
        and not behind_symlink(root, path)
    }
    for path in present:
        saved = (root / path).read_bytes()
        if is_wiped(saved):
            saved = _restore(held, path, saved, committed.get(path))
        if blob_id(saved, held.base) == committed.get(path):
            continue
        try:
            edits[path] = content = page_to_replace(root, path).text.encode()
        except (BadInput, Refused) as error:
            folder.notify(f"{error}; it is not committed")
            continue
        if content != saved:
            original = _keep(folder, root / path, saved)
            folder.replace_file(root / path, content, durable=True)
            folder.notify(
                f"{root / path} was saved again as UTF-8, with any secret in it masked; "
                f"the original is at {original}"
            )
    for path, edited in edits.items():
        held.put(path, edited)
    if edits:
        before = held.base
        held.commit("Keep hand edits of memory")
        for path, edited in edits.items():
            if blob := committed.get(path):
                _tell_of_loss(held, path, folder.git.blob(blob) or b"", edited, before)


def _restore(held: Transaction, path: str, saved: bytes, blob: str | None) -> bytes:
    """Put back a page that was emptied or zeroed, and return what it holds now."""
    folder, file = held.folder, held.folder.root / path
    content = (folder.git.content(blob) if blob else saved).replace(b"\0", b"")
    if content != saved:
        kept = f"; what was left is at {_keep(folder, file, saved)}" if saved.strip(b"\0") else ""
        folder.replace_file(file, content, durable=True)
        done = "is back as last committed" if blob and content else "its NULs are taken out"
        folder.notify(
            f"{file} was empty or zeroed, as after a power cut, and {done}{kept}. "
            "To remove a page, delete its file"
        )
    return content


def _keep(folder: Folder, file: Path, saved: bytes) -> Path:
    """Inside the registry, so that it is erased with it, if it is text that holds no secret."""
    legible = saved.replace(b"\0", b"") if is_wiped(saved) else saved
    with suppress(BadInput):
        if not find_secrets(decoded(legible, file)):
            return keep_original(file, saved, inside=folder.originals)
    return keep_original(file, saved)


def _tell_of_loss(held: Transaction, path: str, old: bytes, new: bytes | None, at: str) -> None:
    """These may be meant, so they are committed. But a crash can do the same."""
    if not (new or b"").strip():
        loss = "was deleted" if new is None else "was left blank"
    elif new and old.startswith(new) and not new.endswith(b"\n") and old[len(new) :].strip():
        loss = "now ends part-way through a line"
    else:
        return
    root = held.folder.root
    undo = shlex.join(["git", "-C", str(root), "restore", f"--source={at[:10]}", "--", path])
    held.folder.notify(f"{root / path} {loss}, and that is committed. To get it back: {undo}")
