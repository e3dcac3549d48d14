"""Commands for history within a conversation."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command, group
from cli.options import EngineName
from cli.render import archive_line, automated_line, project_name
from cli.terminal import complain, counted, styled
from registry.briefing import sheet
from registry.history import browsing, exact_terms
from registry.history.archive import REFERENCE
from registry.history.sessions import Chosen, choose, latest_first
from registry.masking.redaction import without_secrets
from registry.text.showing import one_line, visible

if TYPE_CHECKING:
    from atomizer.appending import AppendedTurns
    from atomizer.archiving import Archived

app = typer.Typer()
history = group(
    app, "history", "Archive conversations, and read them back.", "atoms history handoff"
)

_NAMING = "A conversation's ID, a unique prefix of it, or its transcript."
_OPTIONAL = f"{_NAMING} By default, this project's latest."
Session = Annotated[str | None, Argument(metavar="[SESSION]", help=_OPTIONAL)]
Budget = Annotated[int, Option(min=1, metavar="CHARS", help="At most this many characters.")]
Offset = Annotated[int, Option(min=0, metavar="N", help="Where to go on from.")]


@command(history, "atoms history archive ~/.claude/projects")
def archive(
    call: Call,
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Files, folders, or -.")],
    project: options.Project = None,
    automated: options.Automated = False,
) -> None:
    """Store what is new in some transcripts, as segments."""
    from atomizer import archiving

    done = archiving.archive(call.reading(automated=automated), paths, project=project)
    call.answer(done.to_json, _report(done))
    for failure in done.files.failures:
        complain(failure)
    if done.files.failures:
        raise typer.Exit(1)


@command(history, "atoms history append --session mei < messages.json")
def append(
    call: Call,
    session: Annotated[
        str, Option("--session", metavar="SESSION", help="The conversation's whole name.")
    ],
    project: Annotated[
        str | None, Option(metavar="NAME", help="For this project only, and not everywhere.")
    ] = None,
) -> None:
    """Add OpenAI-style messages from standard input to a conversation, and extract them."""
    from atomizer.appending import append_turns
    from atomizer.readers.sent import parse_messages

    typed = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    messages = parse_messages(typed, "standard input")
    done = append_turns(call.registry, session, messages, project=project)
    call.answer(done.to_json, _appended(done))


@command(history, "atoms history segments 8bb8f846")
def segments(
    call: Call,
    session: Annotated[str | None, Argument(metavar="[SESSION]", help=_NAMING)] = None,
    limit: Annotated[int, Option(min=1, metavar="N", help="At most this many.")] = browsing.LISTED,
    offset: Offset = 0,
) -> None:
    """List a conversation's segments, or with none named, the archived conversations."""
    if session:
        found = _chosen(call, session).archive
        parts = browsing.list_segments(found, offset=offset, limit=limit)
        lines = [f"{one_line(found.session)}: {counted(parts.total, 'segment')}"] + [
            f"#{row.number:<4} {styled(row.ref, 'dim')}  {row.day}  {row.opening}"
            for row in parts.rows
        ]
        more = _more(parts.next_offset, found.session)
        call.answer(lambda: {"session": found.session, **parts.to_json()}, [*lines, *more])
        return
    every = browsing.list_conversations(call.registry.index, offset=offset, limit=limit)
    lines = [
        f"{styled(one_line(row.session), 'bold')}  {row.day}  {counted(row.segments, 'segment')}  "
        f"{one_line(project_name(row.project))}  {row.opening}"
        for row in every.rows
    ]
    empty = [] if every.total else ["Nothing is archived yet. Run `atoms history archive PATH`."]
    call.answer(every.to_json, [*lines, *empty, *_more(every.next_offset)])


@command(history, "atoms history read 8bb8f846 3")
def read(
    call: Call,
    session: Annotated[
        str | None, Argument(metavar="[SESSION]", help=f"{_OPTIONAL} Or {REFERENCE}HASH.")
    ] = None,
    number: Annotated[
        int | None, Argument(metavar="[NUMBER]", help="The segment; by default, the first.")
    ] = None,
    offset: Offset = 0,
    budget: Budget = browsing.PAGE,
) -> None:
    """Print a segment, a page at a time."""
    because = None
    is_a_name = session and latest_first(call.registry.index, sessions=[without_secrets(session)])
    if session and session.startswith(REFERENCE) and not is_a_name:
        if number is not None:
            raise typer.BadParameter(f"{REFERENCE}HASH is one segment, and takes no number")
        page = browsing.read_cited(call.registry.index, session, offset=offset, budget=budget)
    else:
        named = None if is_a_name else browsing.segment_number(session or "")
        if number is None and named is not None:
            number, session = named, None
        found, because = _chosen(call, session)
        number = 1 if number is None else number
        page = browsing.read_numbered(found, number, offset=offset, budget=budget)
    call.answer(lambda: page.to_json() | {"chosen": because}, _page_lines(page, budget))


@command(history, 'atoms history find "rate limit" 回滚 --budget 2000')
def find(
    call: Call,
    terms: Annotated[
        list[str], Argument(metavar="TERM...", help="Exact words, in any case or script.")
    ],
    session: Annotated[str | None, Option("--session", metavar="SESSION", help=_OPTIONAL)] = None,
    budget: Budget = exact_terms.BUDGET,
) -> None:
    """Find several exact terms in one conversation."""
    found, because = _chosen(call, session)
    hits = exact_terms.find_terms(found, terms, budget=budget)
    call.answer(lambda: hits.to_json() | {"chosen": because}, [hits.text])


@command(history, "atoms history handoff --budget 4000")
def handoff(
    call: Call,
    session: Session = None,
    budget: Budget = sheet.BUDGET,
    engine: Annotated[
        EngineName | None, Option(help="Who writes it: by default your LLM, if one is set up.")
    ] = None,
    card: options.Card = None,
) -> None:
    """Sum up a conversation for the model that carries it on."""
    from atomizer.handoff import handoff as build

    settings = call.registry.settings
    llm = engine is EngineName.LLM if engine else bool(settings.llm_url or settings.llm_command)
    found, because = _chosen(call, session)
    built = build(call.registry, found, budget=budget, llm=llm, card=card)
    call.answer(lambda: built.to_json() | {"chosen": because}, [built.text])


def _chosen(call: Call, session: str | None) -> Chosen:
    def sessions_in(path: Path) -> list[str]:
        from atomizer import archiving

        return archiving.sessions_in(call.registry, path)

    chosen = choose(call.registry.index, session, sessions_in=sessions_in)
    if chosen.because:
        complain(f"using {chosen.archive.session}, {chosen.because}")
    return chosen


def _report(done: "Archived") -> Iterator[str]:
    yield archive_line(done)
    if done.masked:
        yield f"Masked {counted(done.masked, 'secret')}."
    passed_over = {
        "unchanged file": done.files.unchanged,
        "note": done.notes,
        "other file": done.files.skipped,
        "unreadable file": done.files.unreadable,
    }
    if counts := [counted(count, noun) for noun, count in passed_over.items() if count]:
        yield f"Passed over {', '.join(counts)}."
    if done.files.automated:
        yield automated_line(done.files.automated)


def _appended(done: "AppendedTurns") -> Iterator[str]:
    yield (
        f"Appended {counted(done.appended, 'message')} to {one_line(done.session)}, "
        f"and extracted {counted(len(done.atoms), 'atom')}."
    )
    if done.masked:
        yield f"Masked {counted(done.masked, 'secret')}."
    if done.known:
        yield f"Passed over {counted(done.known, 'message')} whose id it already had."
    if done.skipped:
        yield f"Passed over {counted(done.skipped, 'message')} with nothing to keep."


def _page_lines(page: browsing.Page, budget: int) -> Iterator[str]:
    place = f"#{page.number} of {page.total}" if page.number else "(repeats other segments)"
    yield styled(f"{one_line(page.session)} {place}  {page.ref}  {page.day}", "bold")
    yield f"\n{visible(page.text)}\n"
    if not page.next:
        yield "That is the end."
        return
    segment, offset = page.next.segment, page.next.offset
    words = [segment] if isinstance(segment, str) else [page.session, str(segment)]
    words += ["--offset", str(offset)] if offset else []
    words += ["--budget", str(budget)] if budget != browsing.PAGE else []
    yield f"Next: atoms history read {one_line(shlex.join(words))}"


def _more(offset: int | None, *session: str) -> list[str]:
    words = shlex.join(["atoms", "history", "segments", *session, "--offset", str(offset)])
    return [] if offset is None else [f"Next: {one_line(words)}"]
