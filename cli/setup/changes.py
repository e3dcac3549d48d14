"""Works out every change to an agent's files, and only then makes any."""

import difflib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cli.setup.agents import Agent, Host, hosts
from cli.setup.json_parts import parsed
from cli.setup.launch import Launch
from cli.setup.part import Part, section
from registry.errors import BadInput, Refused
from registry.files import replace_keeping_mode
from registry.masking.redaction import without_secrets
from registry.store.originals import keep_original

_BOM = "\ufeff"


@dataclass(frozen=True, slots=True)
class Change:
    path: Path
    kind: str
    diff: list[str]  # of our own entries alone
    before: str = field(repr=False)
    after: str = field(repr=False)
    own_file: bool = False

    def to_json(self) -> dict[str, Any]:
        return {"file": str(self.path), "kind": self.kind, "diff": "\n".join(self.diff)}


def changes_for(agent: Agent, launch: Launch | None) -> list[Change]:
    """What it takes to set the agent up or, with no `launch`, to undo that. Writes nothing."""
    changes: list[Change] = []
    host = hosts()[agent]
    # The plugin's hooks give way to these. Its server cannot, and takes no options.
    hooks_alone = launch and not launch.options and has_plugin(host)
    for part in host.parts:
        wanted = None if hooks_alone and part.kind != "hooks" else launch
        if not wanted and _serves_another(part, agent):
            continue
        with _reading(part.path) as stored:
            # Two parts may share a file.
            before = {each.path: each.after for each in changes}.get(part.path, stored)
            text = before.removeprefix(_BOM)
            new = part.installed(text, wanted) if wanted else part.removed(text)
            if new != text:
                _check_writable(part.path)
                after = _BOM + new if new and text != before else new
                after.encode()  # a path of ours may not be valid in UTF-8
                diff = _diff(part.ours(text), part.ours(new))
                changes.append(Change(part.path, part.kind, diff, before, after, part.own_file))
    return changes


def make(changes: Sequence[Change]) -> list[Path]:
    """Writes each file once. Returns where the originals of the user's files are kept."""
    originals = []
    for path, change in {change.path: change for change in changes}.items():
        before = next(each.before for each in changes if each.path == path)
        if _read(path) != before:  # a running agent rewrites its own files
            raise Refused(f"{path} was changed meanwhile; run this again")
        if change.own_file and not change.after:
            path.unlink()
            with suppress(OSError):  # the user may keep more in it
                path.parent.rmdir()
            continue
        if before and not change.own_file:
            originals.append(keep_original(path, before.encode()))
        is_new = not path.exists()
        replace_keeping_mode(path, change.after.encode())
        if is_new and not change.own_file:
            path.chmod(0o600)  # agents go on to keep keys in these
    return originals


def has_plugin(host: Host) -> bool:
    if not host.plugin:
        return False
    with text_of(host.folder / "settings.json") as text:
        return bool(section(parsed(text).value, "enabledPlugins").get(host.plugin))


@contextmanager
def text_of(path: Path) -> Iterator[str]:
    with _reading(path) as whole:
        yield whole.removeprefix(_BOM)


@contextmanager
def _reading(path: Path) -> Iterator[str]:
    """The file's text. Failing to make sense of it becomes a refusal that names it."""
    try:
        yield _read(path)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} cannot be parsed: {without_secrets(str(error))}") from error


def _serves_another(part: Part, agent: Agent) -> bool:
    others = (host.parts for other, host in hosts().items() if other != agent)
    return any(part in parts and any(map(_starts_us, parts)) for parts in others)


def _starts_us(part: Part) -> bool:
    # Another agent's broken file is no reason to refuse.
    with suppress(BadInput), text_of(part.path) as text:
        return bool(part.programs(text))
    return False


def _read(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise BadInput(f"{path} is not a file")
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return ""


def _check_writable(path: Path) -> None:
    target = Path(os.path.realpath(path))
    folder = next(parent for parent in target.parents if parent.exists())
    for needed in (target, folder):
        if needed.exists() and not os.access(needed, os.W_OK):
            raise Refused(f"{needed} is read-only; nothing was changed")


def _diff(old: str, new: str) -> list[str]:
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm="")
    return [without_secrets(line) for line in list(lines)[2:] if not line.startswith("@@")]
