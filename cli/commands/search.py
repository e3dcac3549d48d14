"""Commands that search, and that keep the indexes for it."""

import shlex
import signal
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command
from cli.render import succession
from cli.terminal import complain, counted, styled
from registry.records.atom import with_paths
from registry.records.vocabulary import Status
from registry.search import Hit, Within, index_status, search, update_vectors
from registry.search.hits import Kind
from registry.search.upkeep import IndexStatus, VectorUpdate, watch
from registry.text.showing import one_line, visible

app = typer.Typer()

_WEAK = 0.2  # a score by meaning


@command(app, 'atoms search "why did we drop Redis?" --in history', name="search")
def search_(
    call: Call,
    words: Annotated[
        list[str],
        Argument(metavar="QUERY", help="Words or a question. To find a flag, put -- before it."),
    ],
    within: Annotated[
        Within | None, Option("--in", help="Only there. Sessions are whole conversations.")
    ] = None,
    semantic: Annotated[
        bool, Option("--semantic", help="Also by meaning, with an embedding model.")
    ] = False,
    limit: Annotated[int, Option(min=0, metavar="N", help="At most this many.")] = 10,
    everything: Annotated[
        bool, Option("--all", help="Also superseded and retracted atoms.")
    ] = False,
    project: options.Project = None,
    card: options.Card = None,
    session: Annotated[str | None, Option(metavar="ID", help="Only in one conversation.")] = None,
) -> None:
    """Search atoms, memory and history."""
    hits = search(
        call.registry,
        " ".join(words),
        within=within,
        semantic=semantic,
        limit=limit,
        everything=everything,
        project=project,
        card=card,
        session=session,
    )
    lines = (line for hit in hits for line in _hit_lines(hit, card, scored=semantic))
    call.answer(lambda: [hit.to_json() for hit in hits], lines)
    if not hits and not call.as_json:
        complain("nothing found")


@command(app, "atoms index --semantic")
def index(
    call: Call,
    semantic: Annotated[
        bool, Option("--semantic", help="Also embed the text that has no vector yet.")
    ] = False,
    status: Annotated[bool, Option("--status", help="Only say how it stands.")] = False,
    watching: Annotated[
        bool, Option("--watch", help="Go on until interrupted, embedding if a model is set up.")
    ] = False,
    rebuild: Annotated[
        bool, Option("--rebuild", help="Start again. Vectors are kept, unless with --semantic.")
    ] = False,
) -> None:
    """Bring the index up to date. Every command does this by itself, but for the vectors."""
    if status and (watching or rebuild):
        raise typer.BadParameter("--status changes nothing, so it takes no --watch or --rebuild")
    registry = call.registry
    registry.folder.require_head()
    if rebuild:
        registry.index.rebuild()
    updates = [update_vectors(registry, afresh=rebuild)] if semantic and not status else []
    if watching:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            for update in watch(registry):
                updates.append(update)
                call.progress.close()
                complain(f"up to date: {_told(update)}; watching")
    total = VectorUpdate(sum(u.embedded for u in updates), sum(u.dropped for u in updates))
    state = index_status(registry)
    lines = [*_status_lines(state), *([f"Just now: {_told(total)}."] if updates else [])]
    call.answer(lambda: state.to_json() | total.to_json(), lines)


def _status_lines(state: IndexStatus) -> Iterator[str]:
    yield (
        f"The index holds {counted(state.atoms, 'atom')} and {counted(state.segments, 'segment')} "
        f"of {counted(state.sessions, 'conversation')}, as of commit {state.commit[:10]}."
    )
    if state.model is None:
        yield "Semantic search is not set up."
    else:
        embedded = f"{state.chunks - state.pending:,} of {counted(state.chunks, 'chunk')}"
        yield one_line(f"Vectors from {state.model}: {embedded}.")


def _told(update: VectorUpdate) -> str:
    return f"{counted(update.embedded, 'chunk')} embedded, {update.dropped:,} dropped"


def _hit_lines(hit: Hit, card: str | None, *, scored: bool) -> Iterator[str]:
    closed = hit.status if hit.status != Status.OPEN else None
    heirs = succession(hit.replaces, hit.replaced_by)
    score = f"score {hit.score:.2f}{', weak' * (hit.score < _WEAK)}" if scored else None
    facts = one_line(", ".join(filter(None, (hit.day, closed, *heirs, hit.file, score))))
    yield f"{styled(one_line(hit.ref), 'bold')}  {styled(facts, 'dim') if facts else ''}".rstrip()
    shown, end = visible(with_paths("", hit.paths)), 0
    for span in hit.matches:
        shown += visible(hit.text[end : span.start]) + styled(visible(span.of(hit.text)), "yellow")
        end = span.end
    yield f"  {shown}{visible(hit.text[end:])}"
    yield styled(f"  → atoms {one_line(shlex.join(_way_to(hit, card)))}", "dim")


def _way_to(hit: Hit, card: str | None) -> list[str]:
    """The arguments of the command that shows the whole of a hit."""
    if hit.kind == Kind.ATOM:
        return ["show", hit.ref]
    if hit.kind != Kind.MEMORY:
        return ["history", "read" if hit.kind == Kind.HISTORY else "segments", hit.ref]
    page = PurePosixPath(hit.ref)
    whose = ["--card", card] if card else []
    if page.parts[2:] == ("soul.md",):
        return ["soul", "read", *whose]
    return ["memory", "read", "--topic", page.stem, *whose]
