"""What a list's lead-in, or a heading, says about each item under it."""

import re
from typing import NamedTuple

from atomizer.restating import english
from atomizer.restating.force import is_order, ruling_on
from registry.records.turn import Force, Span, Turn
from registry.records.vocabulary import AtomClass
from registry.text.chinese import has_han
from registry.text.markup import MARKERS, plain
from registry.text.negation import DO_NOT, FORBIDS_ZH, is_ban, leads_to_ban
from registry.text.options import options_of
from registry.text.patterns import pattern
from registry.text.sentences import SENTENCE_END
from registry.text.word_lists import opens_with_verb

_LOOK_BACK = 4000  # characters, so that a list of any length takes linear time
_LONGEST_LEAD = 120

_ITEM = pattern(rf"[ \t\u3000]*+{MARKERS}", 0)
_BEFORE_ITEM = pattern(rf"[ \t\u3000]*+(?:{MARKERS})?\*{{0,2}}$", 0)
_ALTERNATIVE = pattern(r"(?: *+\d+\.)?[^.;:!?。；：！？，]{1,100}(?: n?or |或者?)$")

_THESE = r"(?: (?:do )?(?:any of )?(?:this|these|the following)(?: things)?| do)?"
_SUBJECT = (
    r"(?:(?:things|what|stuff) (?:to |that )?)?(?:(?:please|you|we|must|should|strictly) ){0,3}"
)
_THESE_ZH = r"(?:做)?(?:以下|下列|这些)?的?(?:事项|事情?|行为|操作|规则|清单|列表|做法|项)?"
_LABEL = pattern(
    rf"(?:(?P<never>{_SUBJECT}never(?: ever)?{_THESE}|forbidden(?: \w+)?|prohibit\w+(?: \w+)?"
    r"|banned"
    r"|not allowed|hard nos?)"
    rf"|(?P<dont>{_SUBJECT}(?:{DO_NOT}|not to|not)(?: ever)?{_THESE}|don['’]?ts|do nots)"
    rf"|(?P<avoid>{_SUBJECT}avoid{_THESE}|anti-?patterns(?: to avoid)?|\w+ to avoid)"
    rf"|(?P<always>{_SUBJECT}(?:always|must){_THESE}|mandatory)"
    r"|(?P<prefer>(?:(?:i|we) )?prefer(?:red|ences)?)"
    r"|(?P<bounds>out of scope|non-?goals|off[ -]limits|constraints|restrictions|限制|约束|红线)"
    r"|(?P<question>(?:open|unresolved|outstanding) (?:questions?|decisions?)|undecided"
    r"|to (?:be )?decided?|tbd"
    r"|(?:待定|待确认|待讨论|待决定?|未决|开放)的?(?:问题|事项)?)"
    r"|(?P<todo>to[ -]?dos?(?: list)?|tasks|next steps|action items|待办(?:事项|清单)?"
    r"|任务(?:列表|清单)|下一步)"
    r"|(?:以下|下列)?(?:事项|行为|操作)?(?:(?P<ban_zh>(?:绝对|永远|严格|一律|千万)?"
    rf"(?:{FORBIDS_ZH}|不能|不可以?|避免)|绝不)"
    r"|(?P<always_zh>必须|务必|始终|总是|一律)(?:遵守)?"
    rf"|(?P<prefer_zh>优先|尽量|偏好)){_THESE_ZH})$"
)
_CLASSES = {
    **dict.fromkeys(("never", "dont", "avoid", "bounds", "ban_zh"), AtomClass.CONSTRAINT),
    **dict.fromkeys(("always", "always_zh"), AtomClass.LAW),
    **dict.fromkeys(("prefer", "prefer_zh"), AtomClass.VALUE),
    "question": AtomClass.QUESTION,
    "todo": AtomClass.DIRECTIVE,
}
_STEMS = {
    "never": "Never",
    "dont": "Do not",
    "avoid": "Avoid",
    "always": "Always",
    "prefer": "Prefer",
}

_CONDITION = pattern(
    r"(?:before|after|when|whenever|while|if|unless"
    r"|for (?:every|each|all|any|new))\b(?!.*(?:following|these|this|below))"
    r"[^,]*$|(?!.*(?:以下|如下|目前|当前|同时|暂时|最后|然后|以后|今后)).{2,20}(?:[前后时]|的时候)$"
)
_OPEN_END = pattern(
    rf"\b(?:(?P<modal>never|always|not|{DO_NOT}|must|should)|for|to|in|from|with|on|into|under|of)$"
    rf"|(?P<modal_zh>{FORBIDS_ZH}|不能|必须|务必|都要)$"
)
_POINTS_DOWN = pattern(
    r" (?:any of )?(?:these|the following)(?: \w+)?$|(?:以下|下列|这些|下面这?些?)[一-鿿]{0,3}$"
)
_VERB_ALONE = pattern(
    rf"(?:please )?(?:(?:never|always|{DO_NOT}) )?(?!do$)[a-z-]+$"
    rf"|(?:{FORBIDS_ZH}|别|必须)[一-鿿]{{1,2}}$"
)
_TURNS_AROUND = pattern(
    r"\b(?:instead|but|ok|okay|fine|allowed|except\w*|do|always|good|prefer|may|can)\b|可以|允许"
    r"|例外|应该|改为|正确|推荐"
)
_STANDS_ALONE = pattern(
    r"(?:always|only|prefer|instead|if|when|i|we|you|it|this|these)\b|.*\binstead\b(?! of)"
    r"|(?:[^ ]+ ){1,4}(?:must|should)\b|.{0,12}(?:必须|务必|一律|始终|应该|尽量|优先)"
)
_TAKES_LIST = pattern(r"(?:add|remove|delete|rename|update|install|implement|create|keep|use|run)$")
_FINITE = pattern(r"\b(?:is|are|was|were|has|does|doesn['’]?t|isn['’]?t|can|will|needs?)\b")
_DECORATION = re.compile(r"^[^\w`]{1,8}|(?: ?[(（][^()（）]{0,40}[)）])?[^\w`]{0,8}$")


class Lead(NamedTuple):
    """Words that each item of a list continues, and the class that they give it."""

    stem: str | None = ""  # None: it may forbid the item, or may not
    kind: AtomClass | None = None


def context_class(turn: Turn, span: Span) -> AtomClass | None:
    """The class that a lead-in or heading gives to the words, if it decides one."""
    item = plain(span.of(turn.text))
    kind = lead_of(turn, span, item).kind
    if kind is AtomClass.QUESTION and options_of(item):
        return AtomClass.BRANCH_VECTOR
    if kind in (AtomClass.LAW, AtomClass.DIRECTIVE) and is_ban(item):
        return AtomClass.CONSTRAINT
    return kind


def lead_of(turn: Turn, span: Span, item: str) -> Lead:
    """The lead that applies to an item. In a note, the label that governs it has the last word."""
    near, ruling = _nearest_lead(turn, span, item), ruling_on(turn, span)
    if ruling is None:
        return near
    bans = near.kind is AtomClass.CONSTRAINT and near.stem
    if ruling.stem == "":
        return Lead() if bans else near
    if bans and ruling.stem and turn.label and turn.label.force is Force.RULE:
        return near  # "Never commit:" and "secrets" make one sentence
    return Lead(ruling.stem, AtomClass.CONSTRAINT)


def _nearest_lead(turn: Turn, span: Span, item: str) -> Lead:
    """It reaches the first clause, and any after "or"."""
    for line in _lines_above(turn, span):
        if len(line) > _LOOK_BACK or not item:
            break
        title = _title(line)
        if lead := _read(title, item, introduces=plain(line).endswith((":", "："))):
            return lead
        if _TURNS_AROUND.search(title):
            break
    return Lead()


def row_subject(turn: Turn) -> str:
    """What the table row is about, if the turn is one of its cells."""
    return " ".join(turn.lead_in.rpartition("\n")[0].split())


def joined(stem: str, item: str) -> str:
    if has_han(stem[-1]) or stem[-1] in "，：":
        return f"{stem} {item}" if item[0].isascii() and stem[-1] not in "，：" else stem + item
    first = item.partition(" ")[0]
    if (is_order(item) or first.endswith("ing")) and first[1:].islower():
        item = item[0].lower() + item[1:]
    return f"{stem} {english.lowered(item)}"


def _lines_above(turn: Turn, span: Span) -> list[str]:
    """The lines that may introduce the words, the nearest first."""
    floor = max(span.start - _LOOK_BACK, 0)
    above, _, before = turn.text[floor : span.start].rpartition("\n")
    if not (_BEFORE_ITEM.match(before) or _ALTERNATIVE.match(before)):
        return [before] if before.rstrip(" *").endswith((":", "：")) else []
    outer = [line for line in (turn.lead_in.rpartition("\n")[2], turn.heading) if line]
    if not above:
        return outer
    own_line = before + turn.text[span.start : min(span.end, span.start + 12)]
    listed, depth = _ITEM.match(own_line), _depth(own_line)
    for line in reversed(above.split("\n")):
        opens = line.rstrip(" *\r").endswith((":", "：")) or line.startswith(("#", "**"))
        if not line.strip():
            if not listed:
                break
        elif _ITEM.match(line) and not line.startswith("#"):
            if not listed or (opens and _depth(line) < depth):
                return [line, *outer] if listed else []
        elif opens and (listed or _LABEL.match(_title(line))):
            return [line, *outer]
        elif listed and not _depth(line):
            return [line]
    return []


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _title(line: str) -> str:
    """The last sentence of a lead-in, without its decoration."""
    sentence = SENTENCE_END.split(plain(line[-_LONGEST_LEAD:]))[-1]
    return _DECORATION.sub("", sentence)


def _read(title: str, item: str, *, introduces: bool) -> Lead | None:
    if label := _LABEL.match(title):
        return _labelled(str(label.lastgroup), label[str(label.lastgroup)], item)
    stem = _POINTS_DOWN.sub("", title)
    end = _OPEN_END.search(stem)
    if title.lower().endswith(("if not", "why not", "or not")):
        return None
    if introduces and stem and (end or _VERB_ALONE.match(stem)):
        return _continued(stem, item, modal=bool(end and end.lastgroup))
    if _CONDITION.match(title):
        return Lead(title + ("，" if has_han(title) else ","))
    return None


def _labelled(name: str, words: str, item: str) -> Lead:
    kind = _CLASSES[name]
    if name in ("question", "todo"):
        return Lead("", kind)
    if is_ban(item):
        return Lead("", kind if kind is not AtomClass.LAW else AtomClass.CONSTRAINT)
    if _STANDS_ALONE.match(item):
        return Lead("", None if kind is AtomClass.CONSTRAINT else kind)
    if name == "bounds":
        denies = words.lower().startswith(("o", "n"))
        return Lead(f"{words}:" if denies else "", kind)
    if name.endswith("_zh"):
        # Joined directly, 禁止 and 不 would read as a double negative.
        return Lead(f"{words}：" if item.startswith("不") else words, kind)
    stem, verb = _STEMS[name], opens_with_verb(item)
    if name in ("avoid", "prefer"):
        return Lead({"avoid": "Do not", "prefer": "Prefer to"}[name] if verb else stem, kind)
    if not verb and kind is AtomClass.CONSTRAINT and item.partition(" ")[0].endswith("ing"):
        return Lead("No", kind)
    return Lead(stem if verb else f"{stem}:", kind)


def _continued(stem: str, item: str, *, modal: bool) -> Lead | None:
    """A lead-in that is the first half of each item's sentence, such as "Never commit:"."""
    banning = leads_to_ban(stem)
    if banning and is_ban(item):
        return Lead("", AtomClass.CONSTRAINT)
    if not modal and not has_han(stem):
        bare = stem.lower().removeprefix("please ")
        ordering = banning or bare.startswith("always ") or opens_with_verb(bare)
        takes_verb = bare.endswith(" to")
        if (
            not ordering
            or _is_clause(item) != takes_verb
            or (" " not in bare and not _TAKES_LIST.match(bare))
        ):
            return None
    if banning:
        return Lead(stem, AtomClass.CONSTRAINT)
    return Lead(stem, AtomClass.LAW if "always" in stem.lower() else None)


def _is_clause(item: str) -> bool:
    return (
        opens_with_verb(item)
        or is_ban(item)
        or bool(_STANDS_ALONE.match(item) or _FINITE.search(item))
    )
