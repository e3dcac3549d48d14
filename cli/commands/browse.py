"""Commands that read atoms."""

from collections.abc import Iterator
from dataclasses import replace

import typer

from cli import options
from cli.call import Call, command
from cli.options import Format
from cli.render import atom_card, atom_line
from cli.terminal import complain, counted, styled
from registry.handle import Registry
from registry.queries import (
    Selection,
    count_atoms,
    get_atom,
    list_atoms,
    live_and_decided,
    recent_decisions,
)
from registry.records.atom import Atom
from registry.records.vocabulary import AtomClass, State
from registry.text import markers
from registry.text.showing import one_line, visible

app = typer.Typer()


@command(app, "atoms list --class constraint --project .", name="list")
def list_(
    call: Call,
    everything: options.All = False,
    kind: options.ClassFilter = None,
    state: options.StateFilter = None,
    status: options.StatusFilter = None,
    scope: options.ScopeFilter = None,
    tag: options.TagFilter = None,
    project: options.Project = None,
    run: options.RunFilter = None,
    as_of: options.AsOf = None,
    limit: options.Limit = None,
) -> None:
    """List the live atoms, which are open and have not lapsed, and then the recent decisions."""
    selection = Selection(everything, kind, state, status, scope, tag, project, run, limit)
    registry = _view(call, as_of)
    atoms = list_atoms(registry, selection)
    call.answer_with_atoms(atoms)
    if not call.as_json:
        decisions = recent_decisions(registry, selection)
        if decisions:
            heading = "\n" * bool(atoms) + styled("Recent decisions:", "bold")
            call.answer(list, [heading, *map(atom_line, decisions)])
        _say_what_is_hidden(registry, selection, len(decisions))


@command(app, "atoms show 42")
def show(call: Call, name: options.Id) -> None:
    """Show one atom, with its source and its current status."""
    atom = get_atom(call.registry, name)
    call.answer(atom.to_json, atom_card(atom))


@command(app, "atoms summary --scope standing")
def summary(
    call: Call,
    everything: options.All = False,
    kind: options.ClassFilter = None,
    state: options.StateFilter = None,
    status: options.StatusFilter = None,
    scope: options.ScopeFilter = None,
    tag: options.TagFilter = None,
    project: options.Project = None,
    run: options.RunFilter = None,
    as_of: options.AsOf = None,
    limit: options.Limit = None,
    output: options.OutputFormat = Format.AAAK,
) -> None:
    """Write the live atoms and the decisions as one AAAK document."""
    from registry.aaak.summary import summarise

    selection = Selection(everything, kind, state, status, scope, tag, project, run, limit)
    registry = _view(call, as_of)
    atoms = live_and_decided(registry, selection)
    as_aaak = output == Format.AAAK
    text = str(summarise(registry, atoms, project)) if as_aaak else "\n".join(_plainly(atoms))
    data = {"format": output, "text": text, "atoms": [atom.id for atom in atoms]}
    call.answer(lambda: data, [visible(text)])


def _view(call: Call, moment: str | None) -> Registry:
    if moment is None:
        return call.registry
    from registry.audit.past import as_of

    return as_of(call.registry, moment)


def _say_what_is_hidden(registry: Registry, selection: Selection, decisions: int) -> None:
    if not registry.folder.head():
        complain(f"there is no registry at {registry.path} yet; `atoms extract` starts one")
    elif not (selection.everything or selection.status):
        everything = count_atoms(registry, replace(selection, everything=True))
        if hidden := everything - count_atoms(registry, selection) - decisions:
            complain(f"{counted(hidden, 'closed or lapsed atom')} not shown; --all shows them")


def _plainly(atoms: list[Atom]) -> Iterator[str]:
    yield markers.opening(markers.SUMMARY)
    for kind in AtomClass:
        if members := [atom for atom in atoms if atom.kind == kind]:
            yield f"{kind}:"
        for atom in members:
            raw = " (RAW)" if atom.state == State.RAW else ""
            closed = "" if atom.is_open else f" ({atom.status})"
            yield f"- {atom.id} {markers.defused(one_line(atom.answered(atom.told)))}{raw}{closed}"
    yield markers.closing(markers.SUMMARY)
