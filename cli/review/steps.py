"""Each library call that a review makes, beside the plain command that does the same."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from registry.governance import elevation, lifecycle, replacing, superseding
from registry.governance.decision import Decision
from registry.governance.guarding import add_guard
from registry.governance.verdicts import record_verdict
from registry.guards.matching import Pattern
from registry.handle import Registry
from registry.records.atom import Atom
from registry.records.run import Fragment
from registry.records.vocabulary import AtomClass, Scope
from registry.recurrence.verdicts import Verdict


class Step(NamedTuple):
    command: str
    run: Callable[[Registry], Decision]


def confirm(atoms: Sequence[Atom]) -> Step:
    return Step(_command("confirm", atoms), partial(lifecycle.confirm, names=_numbers(atoms)))


def retract(atoms: Sequence[Atom]) -> Step:
    return Step(_command("retract", atoms), partial(lifecycle.retract, names=_numbers(atoms)))


def replace(atoms: Sequence[Atom], later: Atom) -> Step:
    call = partial(replacing.replace_by, names=_numbers(atoms), later=later.minted)
    return Step(_command("retract", atoms, {"replaced-by": str(later.minted)}), call)


def resolve(atom: Atom, *, note: str | None = None, option: int | None = None) -> Step:
    command = _command("resolve", [atom], {"note": note, "option": str(option or "")})
    return Step(command, partial(lifecycle.resolve, names=[atom.minted], note=note, option=option))


def split(atom: Atom, quotes: Sequence[str]) -> Step:
    def call(registry: Registry) -> Decision:
        from atomizer import correcting  # loads the model

        return correcting.split(registry, atom.minted, quotes)

    return Step(f"{_command('split', [atom])} {shlex.join(quotes)}", call)


def rescue(fragment: Fragment, quote: str) -> Step:
    def call(registry: Registry) -> Decision:
        from atomizer import correcting

        return correcting.rescue(registry, fragment.id, quote)

    return Step(shlex.join(["atoms", "rescue", fragment.id, quote]), call)


def judge(atoms: Sequence[Atom], verdict: Verdict) -> Step:
    call = partial(record_verdict, names=_numbers(atoms), verdict=verdict)
    return Step(_command("judge", atoms, {"verdict": verdict}), call)


def supersede(
    atom: Atom,
    *,
    text: str | None = None,
    kind: str | None = None,
    scope: Scope | None = None,
    project: str | None = None,
) -> Step:
    options = {"text": text, "class": kind, "scope": scope, "project": project}

    def call(registry: Registry) -> Decision:
        chosen = AtomClass(kind) if kind else None
        return superseding.supersede(
            registry, atom.minted, text=text, kind=chosen, scope=scope, project=project
        )

    return Step(_command("supersede", [atom], options), call)


def elevate(
    atoms: Sequence[Atom],
    *,
    habit: bool = False,
    text: str | None = None,
    project: str | None = None,
) -> Step:
    command = _command("elevate", atoms, {"text": text, "project": project})
    call = partial(
        elevation.elevate, names=_numbers(atoms), text=text, project=project, habit=habit
    )
    return Step(f"{command} --habit" if habit else command, call)


def guard(atom: Atom, pattern: Pattern) -> Step:
    command = _command("guard add", [atom], {"command": pattern.command, "path": pattern.path})
    exempting = "".join(f" --unless {shlex.quote(words)}" for words in pattern.unless)
    return Step(command + exempting, lambda held: add_guard(held, atom.minted, pattern).decision)


def _numbers(atoms: Sequence[Atom]) -> list[int]:
    return [atom.minted for atom in atoms]


def _command(name: str, atoms: Sequence[Atom], options: dict[str, str | None] | None = None) -> str:
    given = [
        word for key, value in (options or {}).items() if value for word in (f"--{key}", value)
    ]
    return shlex.join(["atoms", *name.split(), *map(str, _numbers(atoms)), *given])
