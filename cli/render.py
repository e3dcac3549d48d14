"""Atoms as lines for a person to read."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from cli.terminal import counted, styled
from registry.records.atom import Atom
from registry.records.ids import atom_id
from registry.records.vocabulary import EVERYWHERE, AtomClass, Scope, State, scope_for
from registry.text.showing import one_line, visible

if TYPE_CHECKING:
    from atomizer.archiving import Archived

CLASS_COLOURS = {
    AtomClass.LAW: "magenta",
    AtomClass.VALUE: "cyan",
    AtomClass.DIRECTIVE: "green",
    AtomClass.CONSTRAINT: "red",
    AtomClass.QUESTION: "yellow",
    AtomClass.BRANCH_VECTOR: "blue",
}


def atom_line(atom: Atom) -> str:
    marks = [
        mark
        for mark, applies in (
            (atom.state, atom.state != State.CLEANED),
            (atom.status, not atom.is_open),
            *((mark, True) for mark in succession(atom.replaces, atom.replaced_by)),
            (atom.scope, atom.scope != scope_for(atom.kind, Scope.TASK)),
        )
        if applies
    ]
    kind = styled(f"{atom.kind:<13}", CLASS_COLOURS[atom.kind])
    suffix = styled(f"  ({', '.join(marks)})", "dim") if marks else ""
    text = one_line(atom.answered(atom.told))
    return f"{styled(atom.id or 'ATM-······', 'bold')}  {kind} {text}{suffix}"


def succession(replaces: Sequence[int], replaced_by: Sequence[int]) -> list[str]:
    ends = {"replaces": replaces, "replaced by": replaced_by}
    return [f"{how} {' '.join(map(atom_id, numbers))}" for how, numbers in ends.items() if numbers]


def project_name(project: str | None) -> str:
    return "(everywhere)" if project == EVERYWHERE else project or "(unknown)"


def atom_card(atom: Atom) -> Iterator[str]:
    yield f"{styled(atom.id or '', 'bold')}  {styled(atom.kind, CLASS_COLOURS[atom.kind])}"
    yield visible(atom.text)
    yield ""
    standing = [atom.status, atom.state, atom.scope, *(["confirmed"] if atom.confirmed else [])]
    facts = {
        "status": ", ".join(standing),
        "answer" if atom.answer else "note": atom.note,
        "decided": atom.decided and f"{atom.decided.at[:10]}, by the {atom.decided.by}",
        "options": "  ".join(f"({n}) {option}" for n, option in enumerate(atom.options, 1)),
        "said": f"“{atom.raw}”",
        "where": f"{atom.place} [{atom.span.start}:{atom.span.end}]",
        "when": atom.captured,
        "project": project_name(atom.project),
        "paths": ", ".join(atom.paths),
        "tags": ", ".join(atom.tags),
        "links": ", ".join(map(atom_id, atom.links)),
        "supersedes": atom.supersedes and atom_id(atom.supersedes),
        "replaces": ", ".join(map(atom_id, atom.replaces)),
        "replaced by": ", ".join(map(atom_id, atom.replaced_by)),
        "evidence": ", ".join(map(atom_id, atom.evidence)),
        "origin": atom.origin,
        "confidence": atom.confidence and f"{atom.confidence:.2f}",
        "run": atom.run,
    }
    for name, value in facts.items():
        if value:
            yield f"{styled(f'{name:<12}', 'dim')}{one_line(str(value))}"


def automated_line(sessions: int) -> str:
    return f"Left out {counted(sessions, 'session')} that a program ran: --automated takes them in."


def archive_line(done: "Archived") -> str:
    if not done.commit:
        return "Nothing new to archive."
    added = counted(sum(done.added.values()), "segment")
    return f"Archived {added} of {counted(len(done.added), 'conversation')} ({done.commit[:7]})."
