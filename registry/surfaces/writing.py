"""Keeps rules in files that agents read, such as AGENTS.md."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from registry.errors import AtomsError, Refused
from registry.files import replace_keeping_mode, rewriting
from registry.handle import Registry
from registry.index.atoms import atoms_numbered, elevated_rules
from registry.learned import LearnedRule, learned_rules
from registry.projects.current import names_of
from registry.projects.resolve import Project, Projects
from registry.queries import owner_mark
from registry.records.ids import atom_id
from registry.records.keys import fingerprint
from registry.records.vocabulary import EVERYWHERE, State
from registry.store.originals import keep_original
from registry.surfaces.block import Block, Header, find_block, with_block
from registry.surfaces.confirmed import confirmed_to_show
from registry.surfaces.entries import Entry, adopted, with_rules, wording_of
from registry.surfaces.known import known_surfaces, list_folder, remember
from registry.surfaces.prose import Prose
from registry.surfaces.rule_files import hand_written_lines


@dataclass(frozen=True, slots=True)
class Surface:
    file: str
    rules: list[str]
    elsewhere: int  # elevated rules of other projects
    drifted: bool  # our entries were not these rules when it was looked at
    written: dict[str, int]  # the rules that it says outside the block, each with its line
    confirmed: bool  # it shows our confirmed rules too

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def sync_surface(
    registry: Registry,
    file: Path,
    *,
    projects: Iterable[str | None] = (),
    confirmed: bool | None = None,
    check: bool = False,
) -> Surface:
    """Bring our entries in the block up to date, or with `check` only compare them.

    They are the rules for everywhere and for the projects named in its marker, which are at first
    that of the file's repository. So a check gives the same answer in any clone. The marker also
    remembers `confirmed`, which None leaves as it is.
    """
    file = file.absolute()
    if file.resolve().is_relative_to(registry.folder.git_dir.resolve()) or file.is_dir():
        raise Refused(f"{file}: a surface is a Markdown file")
    if check:
        return _revised(registry, file, _read(file), projects, confirmed)[0]
    with rewriting(file) as write:  # another registry may be at the same file
        content = _read(file)
        surface, wanted = _revised(registry, file, content, projects, confirmed)
        if wanted != content:
            _rewrite(registry, file, content, wanted, write)
    remember(registry, file)
    return surface


def refresh_known(registry: Registry) -> None:
    refresh(registry, known_surfaces(registry))


def refresh(registry: Registry, files: list[Path]) -> None:
    """After a decision. It is already committed, so a file that cannot follow is only told of."""
    for file in files:
        try:
            if find_block(file.read_bytes()) and sync_surface(registry, file).drifted:
                registry.folder.notify(f"updated {file}")
        except (AtomsError, OSError) as error:
            registry.folder.notify(f"could not update {file}: {error}")


def _read(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""


def _revised(
    registry: Registry,
    file: Path,
    content: bytes,
    projects: Iterable[str | None],
    confirmed: bool | None,
) -> tuple[Surface, bytes]:
    try:
        block = find_block(content)
    except Refused as error:
        raise Refused(f"{file}: {error}") from error
    index = registry.index
    owner = owner_mark(registry) if registry.folder.head() else ""  # `review` may come first
    home = Projects(index).of_prose(file.parent)
    header = _header(block, home, owner, projects, confirmed)
    shown = (*header.projects, *header.also.get(owner, ()))
    named = {
        n for name in shown for n in names_of(index, home if name == home.name else Project(name))
    }
    everything = elevated_rules(index)
    binding = [rule for rule in everything if rule.project in {EVERYWHERE, *named}]
    with_confirmed = owner in header.confirmed
    learned = learned_rules(index) if binding or with_confirmed else []
    written = _written_by_hand(learned, content, file)
    rules = [rule for rule in binding if rule.id not in written]
    if with_confirmed:
        # What one confirmed for everywhere is personal, and a repository's file is shared.
        own = named if header.projects else {EVERYWHERE, *named}
        raised = {wording_of(rule.told) for rule in binding}
        kept = confirmed_to_show(index, own, learned, Prose({file: content}))
        rules += [rule for rule in kept if wording_of(rule.told) not in raised]

    found = block.entries if block else []
    atoms = atoms_numbered(index, {entry.number for entry in found})
    before = adopted(found, [atom for atom in atoms if atom.state == State.ELEVATED], owner)
    known = {atom.minted for atom in atoms}
    _tell_of_unknown(registry, file, [e for e in before if e.owner == owner], known)
    after = with_rules(before, rules, owner, known)

    drifted = not block or block.conflicted or after != before
    stated = block and block.header._replace(projects=header.projects)
    untouched = not drifted and after == found and header == stated
    ids = [rule.id or "" for rule in rules]
    surface = Surface(
        str(file), ids, len(everything) - len(binding), drifted, written, with_confirmed
    )
    return surface, content if untouched else with_block(content, after, header)


def _header(
    block: Block | None,
    home: Project,
    owner: str,
    added: Iterable[str | None],
    confirmed: bool | None,
) -> Header:
    """A project that we add is for us alone: a teammate may have private rules by that name."""
    shared, also, choosers = block.header if block else Header([], {})
    shared = shared or _names([home.name])
    ours = _names({*also.get(owner, ()), *added} - {*shared})
    if confirmed is not None:
        choosers = tuple(sorted({*choosers, owner} if confirmed else {*choosers} - {owner}))
    return Header(shared, dict(sorted({**also, owner: ours}.items())) if ours else also, choosers)


def _names(projects: Iterable[str | None]) -> list[str]:
    return sorted(name for name in projects if name and name != EVERYWHERE)


def _tell_of_unknown(registry: Registry, file: Path, ours: list[Entry], known: set[int]) -> None:
    if unknown := [atom_id(entry.number) for entry in ours if entry.number not in known]:
        registry.folder.notify(
            f"{file} lists {', '.join(unknown)}, which this clone lacks; "
            "run `atoms sync`, or delete the line if the atom is gone"
        )


def _written_by_hand(learned: list[LearnedRule], content: bytes, file: Path) -> dict[str, int]:
    """Only by a model's word: to leave a rule out for a likeness of wording could lose it."""
    cited = {r.elevated.minted: r.cited for r in learned if r.elevated and r.cited}
    lines = {n.text: n.line for n in hand_written_lines(content, str(file))} if cited else {}
    return {atom_id(number): lines[text] for number, text in cited.items() if text in lines}


def _rewrite(
    registry: Registry, file: Path, content: bytes, wanted: bytes, write: Callable[[bytes], None]
) -> None:
    """What we wrote last holds nothing new, so a review that writes twenty times keeps one copy."""
    last = list_folder(registry) / f"{fingerprint(file)}.written"
    ours = last.is_file() and last.read_text() == fingerprint(content)
    original = keep_original(file, content) if content and not ours else None
    write(wanted)
    replace_keeping_mode(last, fingerprint(wanted).encode())
    if original:
        registry.folder.notify(f"what {file} held before is at {original}")
