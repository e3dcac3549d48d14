"""What kind of atom a span is, and whether it lasts."""

from typing import NamedTuple

from registry.records.vocabulary import AtomClass, Scope
from registry.text.lasting import MADE_TO_LAST, says_it_lasts
from registry.text.options import options_of
from registry.text.patterns import pattern


class Label(NamedTuple):
    kind: AtomClass
    scope: Scope


# The network's outputs, in order, by their names in the corpus.
LABELS = {
    "l": Label(AtomClass.LAW, Scope.STANDING),
    "v": Label(AtomClass.VALUE, Scope.STANDING),
    "d": Label(AtomClass.DIRECTIVE, Scope.TASK),
    "c": Label(AtomClass.CONSTRAINT, Scope.TASK),
    "c!": Label(AtomClass.CONSTRAINT, Scope.STANDING),
    "q": Label(AtomClass.QUESTION, Scope.TASK),
    "b": Label(AtomClass.BRANCH_VECTOR, Scope.TASK),
}
# Orders are commoner in the Chinese corpus than in the English, and the network leans to them.
CHINESE_ORDER_ODDS = 1.5
_LASTING_ODDS = 1.5
# A verb and a bare plural name no job that could be finished.
_OF_ALL_SUCH = pattern(r"[a-z]{2,20} [a-z]{3,30}[^\Wsui]s")
# A topic, and then a bare proposal that asks the agent nothing: "second kiln — rent one?"
_LEFT_OPEN = pattern(
    r"[^—,:]{1,40} [—–-]{1,2} (?!(?:wh\w+|how|can|could|is|are|does|did|any)\b|.*\byou\b)[^—]{1,60}"
)
_WHICH_TO_USE = pattern(
    r"(?:我们|咱们)?(?:到底)?(?:应?该|要|是)?(?:用(?!户)|使用|采用|选)[^，。]{1,40}还是"
)


def classify(chances: list[float], order_odds: float = 1) -> tuple[Label, float]:
    """From the chance of each label, the likeliest class with its scope, and the class's chance."""
    of = dict(zip(LABELS, chances, strict=True))
    passing, lasting = of.pop("c"), of.pop("c!")
    of["c!" if lasting > _LASTING_ODDS * passing else "c"] = passing + lasting
    best = max(of, key=lambda name: of[name] / (order_odds if name == "d" else 1))
    # Which of these two it is turns on whether it lists options, which `corrected` looks at.
    return LABELS[best], of["q"] + of["b"] if best in ("q", "b") else of[best]


def corrected(
    kind: AtomClass, raw: str, *, is_to_do: bool, in_note: bool = False, asked: bool = False
) -> AtomClass:
    """The class after the tests that need no judgement."""
    if kind is AtomClass.LAW and is_to_do:
        return AtomClass.DIRECTIVE
    general = MADE_TO_LAST.search(raw) or (in_note and _OF_ALL_SUCH.fullmatch(raw))
    if kind is AtomClass.DIRECTIVE and not is_to_do and general:
        return AtomClass.LAW
    if kind is AtomClass.DIRECTIVE and asked and _LEFT_OPEN.fullmatch(raw):
        kind = AtomClass.QUESTION
    asks = kind is AtomClass.QUESTION or (kind is AtomClass.DIRECTIVE and _WHICH_TO_USE.match(raw))
    return AtomClass.BRANCH_VECTOR if asks and options_of(raw) else kind


def bound_lasts(raw: str, read_as: Scope) -> bool:
    """Whether a constraint stands. Its own words outrank the network, which its neighbours sway."""
    said = says_it_lasts(raw)
    return read_as is Scope.STANDING if said is None else said
