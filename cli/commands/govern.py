"""Commands that decide about atoms. None of them edits one."""

from typing import Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command
from cli.render import atom_line
from registry.governance import lifecycle, replacing, superseding
from registry.governance.undo import undo as undo_decision
from registry.records.vocabulary import AtomClass, Scope
from registry.text.showing import one_line

app = typer.Typer()


@command(app, 'atoms resolve 42 --note "Yes, from the team budget"')
def resolve(
    call: Call,
    names: options.Ids,
    note: Annotated[str | None, Option(help="The answer, the option chosen, or a remark.")] = None,
    option: Annotated[
        int | None, Option(metavar="N", help="Choose a branch-vector's Nth option.")
    ] = None,
) -> None:
    """Mark directives DONE, questions ANSWERED and branch-vectors COLLAPSED."""
    call.answer_with_atoms(lifecycle.resolve(call.registry, names, note, option).atoms)


@command(app, "atoms reopen 42")
def reopen(call: Call, names: options.Ids) -> None:
    """Open resolved or retracted atoms again."""
    call.answer_with_atoms(lifecycle.reopen(call.registry, names).atoms)


@command(app, "atoms confirm 42 43")
def confirm(call: Call, names: options.Ids) -> None:
    """Vouch for atoms, so that they never lapse and open future conversations."""
    call.answer_with_atoms(lifecycle.confirm(call.registry, names).atoms)


@command(app, 'atoms supersede 42 --text "Never force-push to a shared branch."')
def supersede(
    call: Call,
    name: options.Id,
    text: Annotated[
        str | None,
        Option(
            help="A better wording of what was said. If you changed your mind, use add --replaces."
        ),
    ] = None,
    kind: Annotated[
        AtomClass | None, Option("--class", case_sensitive=False, help="The new class.")
    ] = None,
    scope: Annotated[Scope | None, Option(case_sensitive=False, help="The new scope.")] = None,
    project: options.Project = None,
) -> None:
    """Correct an atom's text, class, scope or project, by writing its successor."""
    if (text, kind, scope, project) == (None, None, None, None):
        raise typer.BadParameter("give --text, --class, --scope or --project")
    [atom] = superseding.supersede(
        call.registry, name, text=text, kind=kind, scope=scope, project=project
    ).atoms
    call.answer(atom.to_json, [atom_line(atom)])


@command(app, 'atoms split 42 "never push to main" "always run the tests"')
def split(
    call: Call,
    name: options.Id,
    quotes: Annotated[
        list[str], Argument(metavar="QUOTE...", help="Two or more parts of what was said.")
    ],
) -> None:
    """Cut an atom into one for each quote. They keep its source, and it is retracted."""
    from atomizer import correcting

    if len(quotes) < 2:
        raise typer.BadParameter("give two or more quotes, one for each piece")
    pieces = correcting.split(call.registry, name, quotes).atoms
    hint = "To reword a piece: atoms supersede ID --text TEXT"
    call.answer(lambda: [piece.to_json() for piece in pieces], [*map(atom_line, pieces), hint])


@command(app, 'atoms rescue D-3f9c2a1b "keep the errors short"')
def rescue(
    call: Call,
    fragment: Annotated[
        str | None,
        Argument(
            metavar="[FRAGMENT]", help="Its ID, or a quote that only it holds. Else list them all."
        ),
    ] = None,
    quote: Annotated[
        str | None, Argument(metavar="[QUOTE]", help="After an ID: only these words of it.")
    ] = None,
    kind: Annotated[
        AtomClass | None, Option("--class", case_sensitive=False, help="Else it is guessed.")
    ] = None,
) -> None:
    """Make an atom of words that an extraction dropped, keeping their source."""
    if fragment is None:
        _list_fragments(call)
        return
    from atomizer import correcting

    [atom] = correcting.rescue(call.registry, fragment, quote, kind).atoms
    call.answer(atom.to_json, [atom_line(atom)])


def _list_fragments(call: Call) -> None:
    from registry.audit.readings import rescuable_fragments

    found = rescuable_fragments(call.registry)
    lines = [one_line(f"{each.id} {day} ({each.reason}) {each.text}") for day, each in found]
    call.answer(
        lambda: [fragment.to_json() | {"day": day or None} for day, fragment in found],
        lines or ["No dropped fragment is left to rescue."],
    )


@command(app, 'atoms retract 42 --note "that was a quotation"')
def retract(
    call: Call,
    names: Annotated[list[str] | None, Argument(metavar="ID...", help="The atoms.")] = None,
    run: Annotated[str | None, Option(help="Every atom of this run.")] = None,
    note: Annotated[str | None, Option(help="Why.")] = None,
    replaced_by: Annotated[
        str | None, Option(metavar="ID", help="The later statement that holds instead.")
    ] = None,
) -> None:
    """Withdraw atoms that are wrong or no longer hold. They stay in git."""
    if not (names or run):
        raise typer.BadParameter("name some atoms, or a --run")
    of_run = lifecycle.atoms_of_run(call.registry, run) if run else []
    old: list[str | int] = [*(names or ()), *of_run]
    if replaced_by is None:
        call.answer_with_atoms(lifecycle.retract(call.registry, old, note).atoms)
    else:
        call.answer_with_atoms(replacing.replace_by(call.registry, old, replaced_by, note).atoms)


@command(app, "atoms link 42 57")
def link(call: Call, one: options.Id, other: options.Id) -> None:
    """Link two atoms, both ways."""
    call.answer_with_atoms(lifecycle.link(call.registry, one, other).atoms)


@command(app, "atoms tag 42 git destructive-ops")
def tag(
    call: Call,
    name: options.Id,
    tags: Annotated[list[str], Argument(metavar="TAG...", help="The tags to add.")],
) -> None:
    """Add tags to an atom."""
    call.answer_with_atoms(lifecycle.tag(call.registry, name, tags).atoms)


@command(app, "atoms undo 3f9c2ab")
def undo(
    call: Call,
    commit: Annotated[
        str, Argument(metavar="[COMMIT]", help="From atoms log; by default the latest.")
    ] = "HEAD",
) -> None:
    """Take back a decision: any command that governs atoms, or an add that replaced one."""
    call.answer_with_atoms(undo_decision(call.registry, commit).atoms)
