"""The report that ends an extraction: enough for a reviewer to audit what was kept and dropped."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from atomizer.turns.inputs import Tally
from cli.render import atom_line, automated_line
from cli.terminal import counted, styled
from registry.capture.outcome import Outcome
from registry.records import files
from registry.records.atom import Atom
from registry.records.ids import atom_id
from registry.records.run import Fragment
from registry.records.turn import Place, Span
from registry.text.showing import cut_short, one_line

_MOST_LISTED = 150
_SHOWN_OF_A_DROP = 100


def report(
    outcome: Outcome, root: Path, *, dry_run: bool, tally: Tally | None, archived: bool = False
) -> Iterator[str]:
    if len(outcome.atoms) + len(outcome.dropped) <= _MOST_LISTED:
        yield from _listing(outcome)
    yield from _totals(outcome, tally)
    if len(outcome.atoms) + len(outcome.dropped) > _MOST_LISTED:
        yield from _where_the_rest_is(outcome, root)
    if dry_run:
        yield "Dry run: nothing was written."
    elif outcome.commit:
        yield f"Committed {outcome.commit[:10]} to {one_line(str(root))}."
    else:
        yield "Nothing new to extract." if archived else "Nothing new, so nothing was written."


def _listing(outcome: Outcome) -> Iterator[str]:
    by_file: dict[str, list[Atom | Fragment]] = {}
    items: list[Atom | Fragment] = [*outcome.atoms, *outcome.dropped]
    for item in items:
        place = item.place
        by_file.setdefault(place.file or str(Place(session=place.session)), []).append(item)
    for file, found in by_file.items():
        yield styled(one_line("standard input" if file == "-" else file), "bold")
        for item in sorted(found, key=_reading_order):
            where = styled(f"  {_range(item.place, item.span):<16}", "dim")
            if isinstance(item, Atom):
                yield f"{where} {atom_line(item)}"
            else:
                text = cut_short(one_line(item.text), _SHOWN_OF_A_DROP)
                yield f"{where} " + styled(
                    f"dropped     {one_line(item.reason):<13} {text}  {item.id}", "dim"
                )
        yield ""


def _reading_order(item: Atom | Fragment) -> tuple[object, ...]:
    place = item.place
    return place.session or "", place.message or 0, place.lines or (0, 0), item.span


def _range(place: Place, span: Span) -> str:
    turn = f"#{place.message}" if place.message else ""
    if place.lines:
        first, last = place.lines
        turn = f"L{first}" if first == last else f"L{first}-{last}"
    return f"{turn} [{span.start}:{span.end}]".strip()


def _totals(outcome: Outcome, tally: Tally | None) -> Iterator[str]:
    counts = outcome.counts()
    if outcome.atoms or outcome.turns:
        yield f"{counted(len(outcome.atoms), 'atom')} from {counted(outcome.turns, 'turn')}"
    if outcome.atoms:
        yield f"  by class: {_breakdown(counts['class'])}"
        yield f"  by state: {_breakdown(counts['state'])}"
    if outcome.dropped:
        reasons = Counter(fragment.reason for fragment in outcome.dropped)
        yield f"  dropped:  {_breakdown(dict(reasons.most_common(10)))}"
        yield "            (`atoms rescue` makes an atom of one)"
    if superseding := sum(atom.supersedes is not None for atom in outcome.atoms):
        yield f"Superseded {counted(superseding, 'atom')} that now read differently."
    if outcome.retracted:
        names = ", ".join(map(atom_id, outcome.retracted[:10]))
        more = ", …" if len(outcome.retracted) > 10 else ""
        yield f"Retracted {counted(len(outcome.retracted), 'atom')} no longer found: {names}{more}"
    if outcome.masked:
        yield f"Masked {counted(outcome.masked, 'secret')}."
    if outcome.known:
        yield f"Passed over {counted(outcome.known, 'turn')} already extracted."
    if tally and tally.automated:
        yield automated_line(tally.automated)
    if tally and tally.read != sum(tally.to_json().values()):
        kinds = tally.to_json()
        kinds["skipped as neither prose nor a transcript"] = kinds.pop("skipped")
        yield f"Files: {_breakdown(kinds)}."


def _where_the_rest_is(outcome: Outcome, root: Path) -> Iterator[str]:
    if not outcome.runs:
        yield "Too many to list here: --json gives every atom and every drop."
        return
    last = outcome.runs[-1]
    several = f" (the last of {len(outcome.runs)} runs)" if len(outcome.runs) > 1 else ""
    yield f"The atoms: atoms list --all --run {last}{several}"
    yield f"The drops: {one_line(str(root / files.run_path(last)))}"


def _breakdown(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {one_line(name)}" for name, count in counts.items() if count)
