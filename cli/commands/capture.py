"""Commands that put atoms in."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command, name_of, read_json
from cli.consent import ask_to_send
from cli.options import EngineName
from cli.render import archive_line, atom_line
from cli.terminal import complain, counted, print_json
from registry.capture.append import add_atom, append_plan
from registry.errors import BadInput
from registry.records.vocabulary import AtomClass, Scope
from registry.text.showing import one_line

if TYPE_CHECKING:
    from atomizer.engines.llm.engine import LlmEngine, Traffic
    from atomizer.extraction import Backlog

app = typer.Typer()

Paths = Annotated[
    list[str] | None, Argument(metavar="PATH...", help="Files, folders, or - for standard input.")
]
Again = Annotated[bool, Option("--again", help="Read known turns anew, and correct their atoms.")]
EngineOption = Annotated[EngineName, Option(help="Who reads: the built-in model, or your LLM.")]
Yes = Annotated[bool, Option("--yes", help="Send to an agent found on the PATH without asking.")]


@command(app, "atoms extract notes.md ~/.claude/projects --dry-run")
def extract(
    call: Call,
    paths: Paths = None,
    discover: Annotated[
        bool,
        Option("--discover", help="Also every agent's transcripts, and this repository's."),
    ] = False,
    archive: Annotated[
        bool, Option("--archive", help="Also archive the conversations, which agents delete.")
    ] = False,
    since: Annotated[
        str | None, Option(metavar="DATE", help="Only what was said since 2026-06-07, 30d or 6w.")
    ] = None,
    project: options.Project = None,
    engine: EngineOption = EngineName.OFFLINE,
    again: Again = False,
    automated: options.Automated = False,
    as_notes: Annotated[
        bool, Option("--as-notes", help="Read as notes what is skipped for looking like a chat.")
    ] = False,
    dry_run: options.DryRun = False,
    send: Annotated[
        bool, Option("--send", help="Let a dry run ask the LLM, to show its atoms.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Turn notes and transcripts into atoms, and commit them."""
    from atomizer.engines.read_ahead import LazyOfflineEngine
    from atomizer.extraction import Backlog
    from cli.extraction_report import report

    if not (paths or discover):
        raise typer.BadParameter("name a file, a folder or -, or use --discover")
    if send and not (dry_run and engine is EngineName.LLM):
        raise typer.BadParameter("--send goes with --engine llm --dry-run")
    backlog = Backlog(
        call.reading(automated=automated),
        paths or (),
        found=_discovered() if discover else (),
        project=project,
        since=_earliest_day(since) if since else None,
        again=again,
        twice=archive,
        as_notes=as_notes,
    )
    sends = send or not dry_run
    llm = _llm(call, backlog, send=sends, yes=yes) if engine is EngineName.LLM else None
    if llm and not dry_run:  # else its first commit would move the replies while more come in
        call.registry.folder.make_private()
    done = backlog.extract(llm or LazyOfflineEngine(), dry_run=dry_run)
    lines: Iterable[str] = report(
        done, call.registry.path, dry_run=dry_run, tally=done.files, archived=archive
    )
    more: dict[str, Any] = {}
    if llm:
        only_failed = llm.traffic.failure and not done.turns  # and "nothing new" would be untrue
        lines = chain(_traffic_lines(llm.traffic), () if only_failed else lines)
        more["llm"] = llm.traffic._asdict()
    if archive and not dry_run:
        from atomizer.archiving import archive_too

        archived = archive_too(call.registry, backlog.inputs, project=project)
        lines = chain(lines, [archive_line(archived)])
        more["archive"] = archived.to_json()
    call.answer(lambda: done.to_json() | more, lines)
    _fail_on([*done.files.failures, *_unread(llm)])


@command(app, "atoms plan notes.md > plan.json")
def plan(
    call: Call,
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Files, folders, or -.")],
    project: options.Project = None,
    engine: EngineOption = EngineName.OFFLINE,
    again: Annotated[bool, Option("--again", help="Include turns already extracted.")] = False,
    automated: options.Automated = False,
    yes: Yes = False,
) -> None:
    """Print, as JSON to edit and apply, what extract would commit."""
    from atomizer.engines.read_ahead import LazyOfflineEngine
    from atomizer.extraction import Backlog

    backlog = Backlog(call.reading(automated=automated), paths, project=project, again=again)
    llm = _llm(call, backlog, send=True, yes=yes) if engine is EngineName.LLM else None
    made = backlog.plan(llm or LazyOfflineEngine())
    call.progress.close()
    print_json(made.to_json(), indent=True)
    _fail_on([*backlog.inputs.tally.failures, *_unread(llm)])


@command(app, "atoms apply plan.json")
def apply(
    call: Call,
    file: Annotated[str, Argument(metavar="PLAN.json", help="A plan, or - for standard input.")],
    again: Again = False,
    dry_run: options.DryRun = False,
) -> None:
    """Check a plan's quotes, and commit its atoms."""
    from atomizer.plans import load_plan
    from cli.extraction_report import report

    data = read_json(file)
    try:
        checked = load_plan(call.registry, data)
    except BadInput as error:
        raise BadInput(f"{name_of(file)}: {error}") from error
    done = append_plan(call.registry, checked, again=again, dry_run=dry_run)
    call.answer(done.to_json, report(done, call.registry.path, dry_run=dry_run, tally=None))


@command(app, 'atoms add "Never force-push to main." --class constraint')
def add(
    call: Call,
    text: Annotated[str, Argument(metavar="TEXT", help="One intent, in your own words.")],
    kind: Annotated[AtomClass, Option("--class", case_sensitive=False, help="Its class.")],
    scope: Annotated[
        Scope | None, Option(help="By default, rules stand and others are task.")
    ] = None,
    project: options.Project = None,
    tag: Annotated[list[str] | None, Option(help="A tag; may be repeated.")] = None,
    replaces: Annotated[
        list[str] | None,
        Option(metavar="ID", help="An atom that you changed your mind about; may be repeated."),
    ] = None,
) -> None:
    """Add one confirmed atom: for this repository, or outside any, for everywhere."""
    if replaces:
        from registry.governance.replacing import replace_by_typed

        [atom] = replace_by_typed(
            call.registry, replaces, text, kind, scope=scope, project=project, tags=tag or ()
        ).atoms
    else:
        atom = add_atom(call.registry, text, kind, scope=scope, project=project, tags=tag or ())
    call.answer(atom.to_json, [atom_line(atom)])


def _llm(call: Call, backlog: "Backlog", *, send: bool, yes: bool) -> "LlmEngine":
    from atomizer.engines.llm.engine import LlmEngine

    settings, replies = call.registry.settings, call.registry.folder.replies
    llm = LlmEngine(settings, replies, warn=backlog.inputs.warn, progress=call.progress, send=send)
    if send and llm.model.found:
        requests, tokens = llm.forecast(backlog.look_ahead())
        if requests:
            call.progress.close()
            where = f"Your words, with secrets masked, will go to {llm.model.destination}."
            cost = f"{counted(requests, 'request')} and about {counted(tokens, 'token')}"
            ask_to_send([where, f"That takes {cost} of your quota, before any retry."], yes=yes)
    return llm


def _traffic_lines(traffic: "Traffic") -> Iterator[str]:
    if traffic.kept:
        yield f"Replies kept from before answer {counted(traffic.kept, 'turn')}."
    if not traffic.requests:
        return
    turns, where = counted(traffic.turns, "turn"), one_line(traffic.destination)
    size = f"{counted(traffic.requests, 'request')}, {counted(traffic.characters, 'character')}"
    if traffic.sent:
        yield f"Asked {where} about {turns}: {size}."
    else:
        yield f"Would send {turns} to {where}: {size}."
        yield "Nothing was sent. Add --send to ask the model and see its atoms."


def _unread(llm: "LlmEngine | None") -> list[str]:
    if llm is None or not llm.traffic.failure:
        return []
    left = counted(llm.traffic.left, "turn is", "turns are")
    return [f"{llm.traffic.failure}; {left} left for another run"]


def _discovered() -> list[Path]:
    from atomizer.readers import discover

    found = []
    for place in discover():
        transcripts, closed = place.transcripts(), place.closed()
        if transcripts:
            kind = f"{place.agent} transcript"
            complain(f"found {counted(len(transcripts), kind)} in {place.folder}")
        elif not closed:
            complain(f"found {place.agent}'s {place.folder}, but nothing in it that can be read")
        for folder in closed:
            complain(f"found {place.agent}'s {folder}, but could not read it: permission denied")
        found += transcripts
    if not found:
        complain("found no transcripts of any agent")
    return found


def _earliest_day(typed: str) -> date:
    if ago := re.fullmatch(r"([0-9]{1,4})([dw])", typed):
        return date.today() - timedelta(days=int(ago[1]) * (7 if ago[2] == "w" else 1))
    try:
        return date.fromisoformat(typed)
    except ValueError:
        raise typer.BadParameter("--since takes a date such as 2026-06-07, or 30d or 6w") from None


def _fail_on(failures: list[str]) -> None:
    for failure in failures:
        complain(failure)
    if failures:
        raise typer.Exit(1)
