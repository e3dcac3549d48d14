"""Commands that find rules which repeat or contradict each other, and that settle the matter."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated

import typer
from typer import Option

from cli import options
from cli.call import Call, command
from cli.options import EngineName
from cli.terminal import complain, counted, styled
from registry.governance.verdicts import record_verdict
from registry.records.atom import Atom, paths_of_rule, with_paths
from registry.recurrence.candidates import Candidate, CandidateKind, find_candidates
from registry.recurrence.conflicts import Conflict, find_conflicts
from registry.recurrence.survey import Vectors
from registry.recurrence.verdicts import Verdict
from registry.search.vectors import stored_atom_vectors
from registry.text.showing import one_line

app = typer.Typer()

Judge = Annotated[EngineName, Option(help="With llm, your model first judges the shortlist.")]

_QUOTES_SHOWN = 5


@command(app, "atoms candidates --limit 10")
def candidates(
    call: Call,
    project: options.Project = None,
    limit: options.Limit = None,
    engine: Judge = EngineName.OFFLINE,
) -> None:
    """List the rules and habits that recur in independent sources, and could be elevated."""
    vectors = _prepared(call, engine, project)
    found = find_candidates(call.registry, project=project, limit=limit, vectors=vectors)
    lines = (line for each in found for line in _candidate_lines(call, each))
    call.answer(lambda: [each.to_json() for each in found], lines if found else ["No candidates."])


@command(app, "atoms conflicts --project .")
def conflicts(
    call: Call,
    project: options.Project = None,
    limit: options.Limit = None,
    engine: Judge = EngineName.OFFLINE,
) -> None:
    """List the pairs of rules that contradict each other."""
    vectors = _prepared(call, engine, project)
    found = find_conflicts(call.registry, project=project, limit=limit, vectors=vectors)
    lines = chain.from_iterable(map(_conflict_lines, found)) if found else ["No conflicts."]
    call.answer(lambda: [each.to_json() for each in found], lines)


@command(app, "atoms judge 12 57 --verdict different")
def judge(
    call: Call,
    names: options.Ids,
    verdict: Annotated[Verdict, Option(case_sensitive=False, help="How they stand.")],
) -> None:
    """Say how atoms stand to each other, so that nobody is asked again."""
    call.answer_with_atoms(record_verdict(call.registry, names, verdict).atoms)


def _prepared(call: Call, engine: EngineName, project: str | None) -> Vectors | None:
    """The stored vectors, if any, once the model has had its say."""
    vectors = stored_atom_vectors(call.registry)
    if engine == EngineName.LLM:
        from atomizer.judging import judge_shortlist

        done = judge_shortlist(call.registry, project=project, vectors=vectors)
        call.progress.close()
        left = f"; {done.left:,} more wait for the next run" if done.left else ""
        complain(f"{done.destination} judged {counted(done.judged, 'pair')}{left}")
    return vectors


def _candidate_lines(call: Call, found: Candidate) -> Iterator[str]:
    dates = found.first if found.first == found.last else f"{found.first} to {found.last}"
    yield styled(one_line(with_paths(found.text, paths_of_rule(found.atoms))), "bold")
    yield f"  {found.kind}, {counted(found.count, 'source')}, {dates}"
    yield from (_quoted(atom, atom.raw) for atom in found.quotes[-_QUOTES_SHOWN:])
    if (earlier := len(found.quotes) - _QUOTES_SHOWN) > 0:
        yield f"  and {earlier:,} earlier"
    habit = " --habit" if found.kind == CandidateKind.HABIT else ""
    elevating = f"atoms elevate {' '.join(str(atom.minted) for atom in found.atoms)}{habit}"
    yield styled(f"  {call.suggestion(elevating)}", "dim")
    yield ""


def _conflict_lines(found: Conflict) -> Iterator[str]:
    yield styled(found.reason, "bold")
    yield from (_quoted(atom, atom.told) for atom in found.atoms)
    yield ""


def _quoted(atom: Atom, words: str) -> str:
    return f"  {atom.id}  {styled(atom.captured, 'dim')}  “{one_line(words)}”"
