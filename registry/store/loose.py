"""Git's loose objects, read without git."""

import hashlib
import zlib
from pathlib import Path


def file_of(git_dir: Path, name: str) -> Path:
    return git_dir / "objects" / name[:2] / name[2:]


def blob_id(content: bytes, like: str) -> str:
    """Git's name for some content, by the same hash as another object's name."""
    return _name(b"blob %d\0%b" % (len(content), content), like)


def empty_tree(like: str) -> str:
    """Git knows it by this name without storing it."""
    return _name(b"tree 0\0", like)


def is_corrupt(file: Path) -> bool:
    name = file.parent.name + file.name
    try:
        return _name(zlib.decompress(file.read_bytes()), name) != name
    except FileNotFoundError:  # it is packed
        return False
    except zlib.error:
        return True


def _name(stored: bytes, like: str) -> str:
    return (hashlib.sha1 if len(like) == 40 else hashlib.sha256)(stored).hexdigest()
