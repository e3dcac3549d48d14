"""The event that an agent writes to a hook's standard input."""

import json
import os
import select
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from cli.hooks.hosts import UNNAMED, Host
from registry.errors import BadInput
from registry.files import on_this_machine

_LARGEST = 16 << 20
_PATIENCE = 0.5  # seconds


class Event(NamedTuple):
    session: str | None = None
    transcript: Path | None = None
    directory: Path | None = None
    source: str | None = None  # why a conversation starts: startup, resume, clear, compact or fork
    from_cursor: bool = False
    host: Host = UNNAMED
    tool: str | None = None  # that is about to be called
    arguments: object = None
    subagent: str | None = None  # its kind


def read_event(descriptor: int, host: Host = UNNAMED) -> Event:
    """Returns once the event is whole, whether or not its writer closes the pipe."""
    data = bytearray()
    deadline = time.monotonic() + _PATIENCE
    while len(data) <= _LARGEST and _is_ready(descriptor, deadline):
        if not (chunk := os.read(descriptor, 1 << 20)):
            break
        data += chunk
        if chunk.rstrip().endswith(b"}"):
            with suppress(BadInput):
                return parse_event(bytes(data), host)
    return parse_event(bytes(data), host)


def parse_event(data: bytes, host: Host = UNNAMED) -> Event:
    """No input is an event that says nothing. A field of the wrong kind counts as missing."""
    try:
        fields = json.loads(data.decode("utf-8-sig", errors="replace").strip() or "{}")
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise BadInput("standard input: not a whole JSON object")
    roots = fields.get("workspace_roots")
    root = roots[0] if isinstance(roots, list) and roots else None
    session, transcript = _text(fields.get(host.session)), _path(fields.get(host.transcript))
    if host.kept_at and not transcript and session and "/" not in session:
        transcript = host.kept_at(session)
    tool, arguments = map(fields.get, host.call)
    return Event(
        session=session,
        transcript=transcript if session or not host.one_file else None,
        directory=_path(fields.get("cwd")) or _path(root),
        source=_text(fields.get("source")),
        from_cursor="cursor_version" in fields,
        host=host,
        tool=_text(tool),
        arguments=arguments,
        subagent=_text(fields.get("agent_type")),
    )


def _is_ready(descriptor: int, deadline: float) -> bool:
    left = deadline - time.monotonic()
    return left > 0 and bool(select.select([descriptor], [], [], left)[0])


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) and 0 < len(value) < 4096 and "\0" not in value else None


def _path(value: Any) -> Path | None:
    text = _text(value)
    return on_this_machine(text).absolute() if text else None
