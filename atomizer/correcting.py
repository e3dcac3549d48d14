"""Where an extraction cut wrongly: a person gives the quotes, and the offline engine the rest."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from atomizer.engines.offline.engine import class_of
from atomizer.plans import turns_in
from atomizer.restating import context_class, tags_of
from atomizer.restating.cutting import restate_cut
from atomizer.turns.inputs import STDIN
from atomizer.turns.quotes import only_place_of, same_but_for_masks
from registry.audit.readings import turns_with_drops
from registry.capture.append import atom_of, options_for
from registry.errors import BadInput, Refused
from registry.files import source_path
from registry.governance.decision import Decision
from registry.governance.quoting import require_splittable, store_pieces, store_rescued
from registry.handle import Registry
from registry.index.atoms import atoms_of_turns
from registry.masking.redaction import without_secrets
from registry.queries import get_atom
from registry.records.atom import Atom
from registry.records.plan import Draft
from registry.records.run import KEPT_OF_A_DROP, Fragment, TurnRecord
from registry.records.turn import Span, Turn
from registry.records.vocabulary import RULE_CLASSES, Actor, AtomClass, Scope, State
from registry.text.negation import is_ban, negations
from registry.text.terms import term_set

_FRAGMENT_ID = re.compile(r"D-[0-9a-f]{8}", re.IGNORECASE)
_MOST_NAMED = 5


def split(registry: Registry, name: str | int, quotes: Sequence[str]) -> Decision:
    """Cut an atom into one for each quote of its `raw`."""
    whole = get_atom(registry, name)
    require_splittable(whole)
    if len(quotes) < 2:
        raise BadInput("a split needs two or more quotes")
    spans = sorted(only_place_of(quote, whole.raw, f"what {whole.id} quotes") for quote in quotes)
    for one, other in pairwise(spans):
        if one.overlaps(other):
            raise BadInput(f"the quotes “{one.of(whole.raw)}” and “{other.of(whole.raw)}” overlap")
    texts = _restated(whole, spans)
    pieces = [_piece(whole, *each, registry.actor) for each in zip(spans, texts, strict=True)]
    return _told_of_raw(registry, store_pieces(registry, whole, pieces))


def rescue(
    registry: Registry, name: str, quote: str | None = None, kind: AtomClass | None = None
) -> Decision:
    """Make an atom of a dropped fragment, which its ID or a quote names, or of a quote of it."""
    if not _FRAGMENT_ID.fullmatch(name):
        if quote is not None:
            raise BadInput(f"“{name}” is not a fragment's ID, such as D-3f9c2a1b")
        quote = name
    record, fragment = _fragment_named(registry, name)
    if fragment.is_echo:
        raise Refused(
            f"{fragment.id} is not in your own words ({fragment.reason}); "
            "if you mean it, say it with `atoms add`"
        )
    kin = atoms_of_turns(registry.index, [record.key])
    source = _from_source(registry, record, fragment)
    turn = _without_echoes(source or _pieced_together(record, kin), record)
    words = fragment.span.of(turn.text) if source else fragment.text
    if quote is None and not (source or fragment.is_whole):
        raise Refused(
            f"only the first {KEPT_OF_A_DROP} characters of {fragment.id} were kept, and its "
            f"source is not at hand; give a quote of these: “{words}”"
        )
    span = only_place_of(words if quote is None else quote, words, fragment.id)
    span = span.moved(fragment.span.start)

    kind = kind or context_class(turn, span)
    guess = kind or class_of(span.of(turn.text), turn.scope)
    others = {atom.span for atom in kin if not atom.span.overlaps(span)}
    text = restate_cut(turn, span, [span, *others], guess)
    kind = kind or (AtomClass.CONSTRAINT if text and is_ban(text) else guess)
    draft = Draft(
        span=span,
        kind=kind,
        text=text and without_secrets(text),
        scope=Scope.STANDING if kind in RULE_CLASSES else turn.scope,
        tags=tags_of(span.of(turn.text)),
        options=options_for(kind, span.of(turn.text)),
    )
    said = record.said or next((atom.captured for atom in kin), turn.said)
    turn = replace(
        turn, key=record.key, source=record.source, place=record.place, project=record.project
    )
    atom = atom_of(replace(turn, said=said), draft, registry.actor)
    atom = replace(atom, confirmed=atom.confirmed and text is not None)
    return _told_of_raw(registry, store_rescued(registry, atom))


def _restated(whole: Atom, spans: list[Span]) -> list[str | None]:
    """Within the atom's text if it can be: that has any lead-in, and any correction."""
    quotes = (re.escape(span.of(whole.raw).rstrip(".!?。！？")) for span in spans)
    found = re.search(".*?".join(f"({quote})" for quote in quotes), whole.text, re.I | re.S)
    if found:
        context, cuts = whole.text, [Span(*found.span(n + 1)) for n in range(len(spans))]
    elif _has_a_lead_in(whole):
        return [None] * len(spans)  # it may govern any of them
    else:
        context, cuts = whole.raw, spans
    turn = Turn(text=context, key=whole.turn, source=whole.source)
    texts = [restate_cut(turn, cut, cuts, _class_within(whole, cut.of(context))) for cut in cuts]
    # A note's label may be why the whole was left RAW, and it governs every piece.
    return [None] * len(spans) if whole.state == State.RAW and whole.place.lines else texts


def _has_a_lead_in(atom: Atom) -> bool:
    """Whether its text took a ban, or in a note anything, from outside its `raw`."""
    says_more = bool(atom.place.lines and term_set(atom.text) - term_set(atom.raw))
    return says_more or negations(atom.text) > negations(atom.raw)


def _class_within(whole: Atom, words: str) -> AtomClass:
    return whole.kind if whole.kind in RULE_CLASSES else class_of(words, whole.scope)


def _piece(whole: Atom, span: Span, text: str | None, by: Actor) -> Atom:
    raw = span.of(whole.raw)
    kind = _class_of_piece(whole, text) if text else _class_within(whole, raw)
    automatic = tags_of(whole.raw)
    return replace(
        whole,
        number=None,
        kind=kind,
        state=State.CLEANED if text else State.RAW,
        text=text or raw,
        raw=raw,
        span=span.moved(whole.span.start),
        by=by,
        # Bare of its "never", it would be told to every agent as its opposite.
        confirmed=whole.confirmed and text is not None,
        links=(whole.minted,),
        tags=tuple(dict.fromkeys([*tags_of(raw), *(t for t in whole.tags if t not in automatic)])),
        options=options_for(kind, raw),
        confidence=None,
        supersedes=None,
        replaces=(),
        origin=None,
    )


def _class_of_piece(whole: Atom, text: str) -> AtomClass:
    kind = class_of(text, whole.scope)
    if kind == AtomClass.DIRECTIVE and is_ban(text):
        return AtomClass.CONSTRAINT
    stood_as_a_rule = whole.kind in RULE_CLASSES and whole.scope == Scope.STANDING
    if kind == AtomClass.DIRECTIVE and stood_as_a_rule:
        return AtomClass.VALUE if whole.kind == AtomClass.VALUE else AtomClass.LAW
    return kind


def _told_of_raw(registry: Registry, decision: Decision) -> Decision:
    for atom in decision.atoms:
        if decision.commit and atom.state == State.RAW and not atom.confirmed:
            registry.folder.notify(
                f"{atom.id} may not mean the same alone, so it is RAW and unconfirmed: "
                f"word it with `atoms supersede {atom.number} --text TEXT`"
            )
    return decision


def _fragment_named(registry: Registry, name: str) -> tuple[TurnRecord, Fragment]:
    words = " ".join(name.split())
    found = [
        (record, fragment)
        for record in turns_with_drops(registry)
        for fragment in record.dropped
        if fragment.id.lower() == name.lower() or words in " ".join(fragment.text.split())
    ]
    if not (found and words):
        raise Refused(f"no dropped fragment is or holds “{name}”; `atoms rescue` lists them")
    if found[1:]:
        named = ", ".join(f"{each.id} ({each.place})" for _, each in found[:_MOST_NAMED])
        raise Refused(f"{len(found):,} fragments hold “{name}”; put an ID before it: {named}")
    return found[0]


def _from_source(registry: Registry, record: TurnRecord, fragment: Fragment) -> Turn | None:
    """The turn in its file, if that still says the same, with no mask taken off."""
    file = record.place.file
    if not file or file == STDIN or "\0" in file or not source_path(file).is_file():
        return None
    start, end = fragment.span.start, fragment.span.start + len(fragment.text)
    with suppress(BadInput):
        for turn in turns_in(registry, source_path(file), as_notes=True):
            if record.key in turn.keys and same_but_for_masks(turn.text[start:end], fragment.text):
                text = turn.text[:start] + fragment.text + turn.text[end:]
                return replace(turn, text=without_secrets(text))
    return None


def _without_echoes(turn: Turn, record: TurnRecord) -> Turn:
    """So that they lend no lead-in or proviso to the words beside them."""
    text = turn.text
    for start, end in (fragment.span for fragment in record.dropped if fragment.is_echo):
        text = text[:start] + "\n" * (end - start) + text[end:]
    return replace(turn, text=text)


def _pieced_together(record: TurnRecord, kin: list[Atom]) -> Turn:
    """What the registry has of a turn. In the gaps, only a capital shows that a sentence ended."""
    parts = [*((a.span, a.raw) for a in kin), *((f.span, f.text) for f in record.dropped)]
    text = ""
    for (start, _), words in sorted(parts):
        stop = "." if words[:1].isupper() and start - len(text) > 1 else ""
        text = (text + stop).ljust(start)
        text += words[len(text) - start :]
    return Turn(
        text=without_secrets(text),
        key=record.key,
        source=record.source,
        scope=Scope.STANDING if record.place.lines else Scope.TASK,
        paths=kin[0].paths if kin else (),
    )
