"""Tools that read atoms, and decide about them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from cli.mcp.results import LISTED, PAGING, abridged, brief, fitting, page
from cli.mcp.tool import COUNT, FLAG, TEXT, Call, Effect, Json, Tools, between, one_of, texts
from registry.aaak.document import BROKEN_BAR
from registry.aaak.packed import Packed
from registry.briefing.wake_up import DEFAULT_BUDGET, SMALLEST_BUDGET, PlainText
from registry.briefing.wake_up import wake_up as woken
from registry.errors import BadInput
from registry.governance.decision import Decision
from registry.governance.elevation import elevate
from registry.governance.lifecycle import resolve
from registry.governance.replacing import replace_by
from registry.governance.superseding import supersede
from registry.governance.verdicts import record_verdict
from registry.handle import Registry
from registry.queries import (
    FEW_DECISIONS,
    Selection,
    count_atoms,
    get_atom,
    list_atoms,
    recent_decisions,
)
from registry.records.atom import Atom
from registry.records.vocabulary import EVERYWHERE, AtomClass, Scope
from registry.recurrence.verdicts import Verdict

if TYPE_CHECKING:
    from registry.recurrence.candidates import Candidate
    from registry.recurrence.conflicts import Conflict

tools = Tools()

_MOST_IDS = 50
_IDS = texts(_MOST_IDS)
_CLASS = one_of(AtomClass)
_QUOTES_SHOWN = 5
_DECISION_SHOWN = 300  # characters of its question, and of its answer
_SHOWN_IN_FULL = 4_000  # characters of one field


@tools.add(Effect.READS, budget=between(SMALLEST_BUDGET, 2 * DEFAULT_BUDGET), plain=FLAG)
def wake_up(call: Call, budget: int = DEFAULT_BUDGET, plain: bool = False) -> Json:
    """The persona, core memory and rules that bind this project."""
    notation = PlainText() if plain else Packed()
    found = woken(call.registry, call.project, notation, card=call.card, budget=budget)
    if not plain and BROKEN_BAR in found.text:
        call.notify(f"{BROKEN_BAR} in the text stands for |, which AAAK cannot hold in a quote")
    if not plain and any("\n" in entry.text.strip() for entry in found.entries):
        call.notify("AAAK puts the persona on one line; plain gives it as it was written")
    return {"text": found.text, "omitted": found.omitted}


@tools.add(Effect.READS, class_=_CLASS, closed=FLAG, all_projects=FLAG, **PAGING)
def atoms_list(
    call: Call,
    class_: str | None = None,
    closed: bool = False,
    all_projects: bool = False,
    offset: int = 0,
    limit: int = LISTED,
) -> Json:
    """List this project's live atoms and last decisions; with closed, the rest too."""
    registry = call.registry
    anywhere = Selection(closed, AtomClass(class_) if class_ else None, limit=offset + limit + 1)
    projects = [None] if all_projects else {call.project.name, EVERYWHERE} - {None}
    selections = [replace(anywhere, project=project) for project in projects]
    atoms = [atom for selection in selections for atom in list_atoms(registry, selection)]
    total = sum(count_atoms(registry, selection) for selection in selections)
    rows = page(sorted(atoms, key=lambda atom: atom.minted), brief, offset, limit)
    if not offset and (decisions := _latest_decisions(registry, selections)):
        rows["decisions"] = [abridged(brief(atom), _DECISION_SHOWN) for atom in decisions]
    return rows | {"total": total, "in_other_projects": count_atoms(registry, anywhere) - total}


@tools.add(Effect.READS, id=TEXT)
def atoms_show(call: Call, id: str) -> Json:
    """One atom, with its quote and source."""
    fields = get_atom(call.registry, id).to_json()
    return {
        name: abridged(value, _SHOWN_IN_FULL)
        if isinstance(value, str)
        else abridged(value, 200, 20)
        for name, value in fields.items()
    }


@tools.add(Effect.APPENDS, ids=_IDS, note=TEXT, option=COUNT)
def atoms_resolve(
    call: Call, ids: list[str], note: str | None = None, option: int | None = None
) -> Json:
    """Close directives, questions or branch-vectors (option counts from 1)."""
    return _decided(resolve(call.registry, _some(ids), note, option))


@tools.add(Effect.REPLACES, id=TEXT, text=TEXT, class_=_CLASS, scope=one_of(Scope), later=TEXT)
def atoms_supersede(
    call: Call,
    id: str,
    text: str | None = None,
    class_: str | None = None,
    scope: str | None = None,
    later: str | None = None,
) -> Json:
    """Correct an atom; for a changed mind, give the later atom's id."""
    if later is not None:
        if text or class_ or scope:
            raise BadInput("later goes with id alone: the later atom keeps its own words")
        return _decided(replace_by(call.registry, [id], later))
    kind, lasting = AtomClass(class_) if class_ else None, Scope(scope) if scope else None
    return _decided(supersede(call.registry, id, text=text, kind=kind, scope=lasting))


@tools.add(Effect.READS, conflicts=FLAG, all_projects=FLAG, **PAGING)
def atoms_candidates(
    call: Call, conflicts: bool = False, all_projects: bool = False, offset: int = 0, limit: int = 5
) -> Json:
    """Rules that recur and could be elevated, or those that conflict."""
    from cli.mcp.engines import find_candidates, find_conflicts, stored_atom_vectors

    find = find_conflicts if conflicts else find_candidates
    project = None if all_projects else call.project_name
    vectors = stored_atom_vectors(call.registry)
    found: Sequence[Candidate | Conflict] = find(call.registry, project=project, vectors=vectors)
    return page(found, _shown, offset, limit) | {"total": len(found)}


@tools.add(Effect.APPENDS, ids=_IDS, verdict=one_of(Verdict))
def atoms_judge(call: Call, ids: list[str], verdict: str) -> Json:
    """Record how two or more atoms stand to each other."""
    return _decided(record_verdict(call.registry, _some(ids), verdict))


@tools.add(Effect.APPENDS, ids=_IDS, text=TEXT, habit=FLAG)
def atoms_elevate(call: Call, ids: list[str], text: str | None = None, habit: bool = False) -> Json:
    """Make a candidate a rule for every future conversation. Ask the user first."""
    here = call.project.name
    return _decided(elevate(call.registry, _some(ids), text=text, if_unknown=here, habit=habit))


def _latest_decisions(registry: Registry, selections: list[Selection]) -> list[Atom]:
    found = [atom for selection in selections for atom in recent_decisions(registry, selection)]
    return sorted(found, key=lambda atom: atom.when_decided, reverse=True)[:FEW_DECISIONS]


def _some(ids: list[str]) -> list[str]:
    if not ids:
        raise BadInput("ids is empty; name an atom, such as ATM-000042")
    return ids


def _decided(decision: Decision) -> Json:
    return {"atoms": fitting([brief(atom) for atom in decision.atoms]), "commit": decision.commit}


def _shown(found: "Candidate | Conflict") -> Json:
    fields = found.to_json()
    latest = fields["quotes"][-_QUOTES_SHOWN:]
    names = ("id", "raw", "text", "captured", "paths")
    quotes = [{name: quote[name] for name in names if name in quote} for quote in latest]
    return fields | {"atoms": _one_calls_worth(found.atoms), "quotes": quotes}


def _one_calls_worth(atoms: Sequence[Atom]) -> list[str | None]:
    """If they are too many to name, each source's first comes before any source's second."""
    said: Counter[str] = Counter()
    ranks = {}
    for atom in atoms:
        ranks[atom.id] = said[atom.source]
        said[atom.source] += 1
    return sorted(ranks, key=ranks.__getitem__)[:_MOST_IDS]
