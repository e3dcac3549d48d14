"""A card as lines that fit a given room."""

from collections.abc import Iterable, Iterator, Sequence

from cli.guarding import PROPOSED
from cli.render import CLASS_COLOURS, project_name
from cli.review.actions import Action
from cli.review.context import Context
from cli.review.lines import Line, Piece, ending, width_of, with_ellipsis, wrapped
from registry.governance.agenda import Card, Topic
from registry.records.atom import Atom, paths_of_rule, with_paths
from registry.records.run import Fragment
from registry.records.vocabulary import AtomClass, State
from registry.text.showing import one_line, visible

KEY, QUIET, QUOTED = "class:key", "class:quiet", "class:quoted"
_BAR = 20
_LEAST_FOR_A_TURN = 5  # lines
_SHOWN_OF_A_TEXT = 2000  # characters: more than a screen holds

_ACCEPT_ALL = (
    "A",
    "accept all",
    "the first key, here and on each later card that nothing contradicts",
)
ALWAYS = (
    ("s", "skip", "it comes back in the next review"),
    ("u", "undo", "atoms undo COMMIT"),
    ("↑↓", "other quotes", "atoms show ID"),
    ("q", "quit", "every decision is already committed"),
)


def heading(title: str, position: int, count: int, width: int) -> Line:
    done = _BAR * position // count
    progress = f" {min(position + 1, count)}/{count}"
    right = [(KEY, "━" * done), (QUIET, "─" * (_BAR - done)), ("", progress)]
    right = right if len(title) + width_of(right) < width else right[-1:]
    [left] = wrapped([(KEY, title)], max(2, width - width_of(right)), 1)
    return [*left, ("", " " * (width - width_of(left) - width_of(right))), *right]


def card_lines(
    card: Card,
    focus: int,
    context: Context | str,
    width: int,
    height: int,
    proposal: Sequence[str] = (),
    dropped: Sequence[Fragment] = (),
) -> list[Line]:
    """The wording, then the quotes around the one in focus, then that one's turn."""
    if card.other_side:
        lines = [
            *_claim("1  ", card.side[0].text, card.side, width, 2),
            *_claim("2  ", card.other_side[0].text, card.other_side, width, 2),
        ]
    else:
        lines = _claim("", card.text, card.side, width, 4)
    for position, option in enumerate(card.side[0].options if card.topic == Topic.OPEN else (), 1):
        lines += _hanging([(KEY, f"{position}  ")], [("", _flat(option))], width, 1)
    for remark, line in card.in_files.remarks():
        said = [(KEY, f"{remark} "), (QUIET, one_line(f"{line}: {line.text}"))]
        lines += wrapped(said, width, 2)
    if proposal:
        lines += wrapped([(KEY, PROPOSED), ("", proposal[0])], width, 2)
        for told in proposal[1:]:
            lines += _hanging([("", "  ")], [(QUIET, told)], width, 1)
    lines.append([])
    left_out = [(QUIET, " ".join(f"“{_flat(fragment.text)}”" for fragment in dropped))]
    below = _hanging([(QUIET, "  dropped: ")], left_out, width, 1) if dropped else []
    room = height - len(lines) - len(below) - _LEAST_FOR_A_TURN - 1
    lines += _quotes(card, focus, width, room) + below
    lines.append([])
    return lines + _turn(context, width, height - len(lines))


def key_lines(keys: Iterable[tuple[str, str]], width: int) -> list[Line]:
    lines: list[Line] = [[]]
    for key, label in keys:
        entry = [(KEY, key), ("", f" {label}")]
        if lines[-1] and width_of(lines[-1] + entry) > width:
            lines.append([])
        lines[-1] += [*entry, ("", "  ")]
    return lines


def help_lines(actions: Sequence[Action], width: int, accepting: bool = True) -> list[Line]:
    rows = [(each.key, each.label, " && ".join(each.commands())) for each in actions]
    lines: list[Line] = []
    for key, label, command in (*rows, *[_ACCEPT_ALL] * accepting, *ALWAYS):
        margin = [(KEY, f"{key:<3}"), ("", f"{label:<18}")]
        lines += _hanging(margin, [(QUIET, one_line(command))], width, 2)
    return lines


def _claim(label: str, text: str, atoms: Sequence[Atom], width: int, most: int) -> list[Line]:
    text = with_paths(text, paths_of_rule(atoms))
    kinds = dict.fromkeys(atom.kind for atom in atoms)
    facts = [
        *(["elevated"] if atoms[0].state == State.ELEVATED else []),
        *dict.fromkeys(atom.scope for atom in atoms),
        ", ".join(dict.fromkeys(project_name(atom.project) for atom in atoms)),
    ]
    about = [*map(_kind, kinds), (QUIET, one_line("· " + " · ".join(facts)))]
    return [
        *_hanging([(KEY, label)], [("bold", _flat(text))], width, most),
        *_hanging([("", " " * len(label))], about, width, 1),
    ]


def _kind(kind: AtomClass) -> Piece:
    return f"ansi{CLASS_COLOURS[kind]}", f"{kind} "


def _quotes(card: Card, focus: int, width: int, room: int) -> list[Line]:
    atoms = card.atoms
    lines_each = 2 if 3 * len(atoms) <= room else 1
    fitting = len(atoms) if 2 * len(atoms) <= room else max(1, (room - 1) // 2)
    first = focus // fitting * fitting
    lines: list[Line] = []
    for at, atom in list(enumerate(atoms))[first : first + fitting]:
        side = f"{1 + (at >= len(card.side))} " if card.topic == Topic.CONFLICT else ""
        margin = [(KEY, "▸ " if at == focus and len(atoms) > 1 else "  "), (QUIET, side)]
        lines += _hanging(margin, [("", f"“{_flat(atom.raw)}”")], width, lines_each)
        when = f"{' ' * width_of(margin)}{atom.captured} · {atom.id} · "
        lines.append([(QUIET, when + ending(one_line(str(atom.place)), width - len(when)))])
    if fitting < len(atoms):
        lines.append([(QUIET, f"  quote {focus + 1} of {len(atoms)}; ↑↓ for the others")])
    return lines


def _turn(context: Context | str, width: int, room: int) -> list[Line]:
    if isinstance(context, str):
        return _hanging([(QUIET, "  │ ")], [(QUIET, context)], width, 1)
    width -= 4
    pieces = (("", context.before), (QUOTED, context.quote), ("", context.after))
    turn = wrapped(((style, _spaced(text)) for style, text in pieces), width)
    prompt = wrapped([(QUIET, one_line(context.prompt))], width) if context.prompt.strip() else []
    for_prompt = min(len(prompt), 3, max(room // 3, room - len(turn)))
    quoted = next((at for at, line in enumerate(turn) if any(s == QUOTED for s, _ in line)), 0)
    for_turn = room - for_prompt
    start = max(0, min(quoted - (for_turn - 1) // 2, len(turn) - for_turn))
    return [
        *_excerpt("┊", prompt, len(prompt) - for_prompt, for_prompt, width),
        *_excerpt("│", turn, start, for_turn, width),
    ]


def _excerpt(rule: str, lines: list[Line], start: int, count: int, width: int) -> Iterator[Line]:
    end = min(start + count, len(lines))
    for at in range(start, end):
        line = with_ellipsis(lines[at], width) if at == end - 1 < len(lines) - 1 else lines[at]
        yield [(QUIET, f"  {rule}{'…' if at == start > 0 else ' '}"), *line]


def _hanging(margin: Line, pieces: Line, width: int, most: int) -> list[Line]:
    indent = width_of(margin)
    first, *rest = wrapped(pieces, max(2, width - indent), most)
    return [margin + first, *([("", " " * indent), *line] for line in rest)]


def _flat(text: str) -> str:
    return one_line(text[:_SHOWN_OF_A_TEXT])


def _spaced(text: str) -> str:
    """On one line, but still apart from what stands on either side of it."""
    return visible(" ".join(f"[{text}]".split())[1:-1])
