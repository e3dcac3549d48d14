"""Commands for looking over what was extracted, and deciding what is worth keeping."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command
from cli.terminal import counted
from registry.text.showing import one_line

app = typer.Typer()


@command(app, "atoms review --surface AGENTS.md")
def review(
    call: Call,
    limit: Annotated[int, Option(min=1, metavar="N", help="At most this many decisions.")] = 20,
    project: options.Project = None,
    surface: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the elevated rules in this file.")
    ] = None,
    questions: Annotated[
        bool, Option("--open", help="Answer this project's open questions and forks instead.")
    ] = False,
) -> None:
    """Go through the most valuable decisions, one key each. Without a terminal, list them."""
    from cli.guarding import replayed
    from cli.review.printing import agenda_lines, card_json, what_learn_would_add
    from registry.governance.agenda import agenda
    from registry.surfaces.writing import sync_surface

    if questions:
        if surface:
            raise typer.BadParameter("--open elevates nothing, so it takes no --surface")
        _review_open(call, project, limit)
        return
    if surface:
        sync_surface(call.registry, surface, check=True)  # damaged markers, before any decision
    cards = agenda(call.registry, project=project, limit=limit)
    replays = replayed(call.registry, (card.guard for card in cards if card.guard))
    hint = [] if call.as_json else what_learn_would_add(call.registry, project)
    if not _is_interactive(call):
        lines = [*(agenda_lines(cards, replays) if cards else ["Nothing waits for review."]), *hint]
        call.answer(lambda: [card_json(card, replays) for card in cards], lines)
        return
    from cli.review.run import after_review, hold_review

    call.progress.close()
    if cards:
        print(hold_review(call.registry, cards, project, surface, hint, replays))
    for line in (*after_review(call.registry, cards, project, surface), *hint):
        print(line)


def _review_open(call: Call, project: str | None, limit: int) -> None:
    from cli.review.printing import agenda_lines, card_json, left_undecided
    from registry.governance.undecided import undecided

    found = undecided(call.registry, project)
    cards = found.cards[:limit]
    if not (cards and _is_interactive(call)):
        lines = [*agenda_lines(cards, {}), *left_undecided(found, shown=limit)]
        call.answer(lambda: [card_json(card, {}) for card in cards], lines)
        return
    from cli.review.run import hold_review

    call.progress.close()
    print(hold_review(call.registry, cards, project, None, [], {}))
    print(*left_undecided(undecided(call.registry, project), shown=0), sep="\n")


def _is_interactive(call: Call) -> bool:
    on_terminal = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return on_terminal and not call.as_json


@command(app, "atoms report --project .")
def report(
    call: Call,
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="By default, atoms-report.html.")
    ] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="The same as FILE.")] = None,
    project: options.Project = None,
    run: options.RunFilter = None,
) -> None:
    """Write one self-contained HTML page of the rules, the turns and their atoms."""
    from cli.report.contents import gather
    from cli.report.page import check_replaceable, write_page

    if file and output and file != output:
        raise typer.BadParameter("give FILE or --output, not both")
    target = file or output or Path("atoms-report.html")
    if str(target) == "-":
        raise typer.BadParameter("a report goes to a file; name one")
    check_replaceable(target)
    contents = gather(call.registry, project=project, run=run)
    write_page(target, contents.to_json())
    counts = contents.counts()
    summary = (
        f"Wrote {target}: {counted(counts['atoms'], 'atom')} and "
        f"{counted(counts['dropped'], 'dropped fragment')} in {counted(counts['turns'], 'turn')}, "
        f"and {counted(counts['rules'], 'elevated rule')}."
    )
    call.answer(lambda: {"file": str(target.absolute()), "counts": counts}, [one_line(summary)])
