"""`atoms hook`, without Typer: its status 2 for wrong usage would block a compaction."""

import json
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any, NoReturn

from cli.hooks import log
from cli.hooks.event import Event, read_event
from cli.hooks.hosts import (
    CATCH_UP,
    COMPACT,
    END,
    EVENTS,
    HOSTS,
    START,
    STOP,
    SUBAGENT,
    TOOL,
    UNNAMED,
    Host,
)
from cli.hooks.plugin import is_also_in_settings
from registry.errors import BadInput
from registry.files import registry_folder


def run_hook(arguments: Sequence[str]) -> NoReturn:
    try:
        if "ATOMS_ENGINE" not in os.environ:  # else the agent is only answering our own prompt
            with log.logging_failure("atoms hook"):
                _write(_answer(_parsed(arguments)))
    finally:
        os._exit(0)  # also ends any work that ran out of time


def _answer(asked: Namespace) -> str:
    if asked.event == TOOL:
        ruling = _ruling(asked)
        return f"{json.dumps(ruling, ensure_ascii=False)}\n" if ruling or asked.json else ""
    context = _context(asked)
    return _answering(asked).answer(asked.event, context) if context or asked.json else ""


def _answering(asked: Namespace) -> Host:
    if asked.json or asked.cursor:
        return HOSTS["cursor"]
    # Plain text does not reach a subagent.
    return HOSTS.get(asked.agent, HOSTS["claude-code"] if asked.event == SUBAGENT else UNNAMED)


def _event(asked: Namespace) -> Event | None:
    """None if another of our hooks answers it."""
    event = Event()
    with log.logging_failure(asked.event):
        event = event if os.isatty(0) else read_event(0, HOSTS.get(asked.agent, UNNAMED))
    if event.from_cursor and not (asked.cursor or asked.agent == "cursor"):
        return None  # Cursor also runs the hooks of Claude Code
    return None if asked.plugin and is_also_in_settings(asked.event, event.directory) else event


def _ruling(asked: Namespace) -> dict[str, Any]:
    from cli.hooks.guarding import before_tool

    event, agent = _event(asked), "cursor" if asked.cursor else asked.agent or "claude-code"
    return before_tool(event, registry_folder(asked.registry), agent) if event else {}


def _context(asked: Namespace) -> str:
    from cli.hooks import handlers

    if asked.event == CATCH_UP:
        from cli.hooks.worker import catch_up

        catch_up()
        return ""
    if not (event := _event(asked)):
        return ""
    registry = registry_folder(asked.registry)
    if asked.event == START:
        if asked.cursor:  # set up when that did not mean capture
            event = event._replace(transcript=None)
        return handlers.session_start(event, registry, asked.card)
    if asked.event == SUBAGENT:
        return handlers.subagent_start(event, registry, asked.card)
    if event.transcript:  # a conversation that is not saved has none
        capture = {STOP: handlers.stop, COMPACT: handlers.pre_compact, END: handlers.hand_over}
        capture[asked.event](handlers.job_of(event, registry))
    return ""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(message)


def _parsed(arguments: Sequence[str]) -> Namespace:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("event", choices=(*EVENTS, CATCH_UP))
    parser.add_argument("--registry")
    parser.add_argument("--card")
    parser.add_argument("--agent", choices=HOSTS)
    parser.add_argument("--plugin", action="store_true")
    parser.add_argument("--cursor", action="store_true")
    parser.add_argument("--json", action="store_true")
    return parser.parse_args(arguments)


def _write(text: str) -> None:
    if text:
        with open(1, "wb", closefd=False) as output:
            output.write(text.encode(errors="replace"))
