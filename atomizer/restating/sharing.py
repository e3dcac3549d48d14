"""A verb or a negation that a clause shares with the one before it."""

from registry.records.turn import Span, Turn
from registry.records.vocabulary import AtomClass
from registry.text.negation import DO_NOT, FORBIDS_ZH, is_ban
from registry.text.patterns import pattern
from registry.text.word_lists import VERBS, opens_with_verb

_LOOK_BACK = 200
_LONGEST_OBJECT = 6  # words

_SENTENCE_BREAK = pattern(
    r"[.!?;:] |[\n。！？；：]|\b(?:but|so|because|then|if|when|unless|until)\b"
)
_JOINER = pattern(r"(?:(?P<comma>,) ?)?(?:\b(?P<word>or|nor|and|and also) )?$")
_OWN_JOINER = pattern(r"(?:or|nor|and) |或者?|以及")
_BAN = pattern(
    rf"\b(?:(?P<never>never)|{DO_NOT})(?: ever)? "
    r"(?!(?:know|think|like|want|care|mind|see|have|forget)\b)"
)
_OPENS_CLAUSE = pattern(r"(?:^|, |\b(?:and|please|also|just|you|we) )$")
_PREPOSITION = pattern(r"\b(?:for|to|in|on|from|with|into|at|under) ")
_SUBJECT = pattern(
    r"(?:i|we|you|it|they|else|otherwise|at least|just|only|same|if|when|please|let|always)\b"
    r"|.{0,80}\b(?:is|are|was|were|should|must|will|can|needs?|has|stays?|goes|gets|breaks|too"
    r"|instead)\b"
)
_OBJECT = pattern(r"(?:the|an?|any|its|their|my|our|all)\b|[^a-z]|\S+$|\S*[._/]\w")
_THING_TO_USE = pattern(r"(?:use|prefer) [\w-]+ [\w-]+$")
_CONTRAST = pattern(r"\b(?:instead of|rather than|not|over)\b")  # what follows may be either side
_REST_OF_SERIES = pattern(r"(?:, [\w-]{1,30}){0,4},? n?or ")
_WORD = pattern(r"\S+")

_BAN_ZH = pattern(
    rf"({FORBIDS_ZH}|不能|(?<![特分区级类识个性])别(?![的人处名]))"
    r"((?:再|随便|随意|私自)?(?:修改|删除|提交|使用|引入"
    r"|[改动碰删用加写])?)([^，,。；！？\n]{0,40})(?:[，,]?或者?是?|、|和|以及)\s?$"
)
_VERB_ZH = pattern(
    r"[改动碰删用加写推跑发把]|修改|提交|使用|引入|合并|重[启构写命]|升级|部署|直接|强[推制]"
    r"|新[增建]|执行|安装"
)


def shared_opening(turn: Turn, span: Span, item: str, kind: AtomClass) -> tuple[str, str]:
    """What the clause before lends to `item`, and `item` without a joining word that it used."""
    before = turn.text[max(span.start - _LOOK_BACK, 0) : span.start]
    if not before or kind in (AtomClass.QUESTION, AtomClass.BRANCH_VECTOR):
        return "", item
    own = _OWN_JOINER.match(item)
    rest = item[own.end() :] if own else item
    before += own[0] if own else ""
    if not rest or is_ban(rest):
        return "", item
    if before.endswith(", ") and " " not in rest and _REST_OF_SERIES.match(turn.text, span.end):
        before = before[:-2] + " or "  # "never A, B or C" bans B as it does C
    lent = _lent_in_chinese(before, rest, kind) or _lent_in_english(before, rest, kind)
    return (lent, rest) if lent else ("", item)


def _lent_in_chinese(before: str, item: str, kind: AtomClass) -> str:
    ban = None if before.isascii() else _BAN_ZH.search(before[-60:])
    if ban is None or (kind is not AtomClass.CONSTRAINT and "，" in ban[0]):
        return ""
    return ban[1] if _VERB_ZH.match(item) else ban[1] + ban[2]


def _lent_in_english(before: str, item: str, kind: AtomClass) -> str:
    joiner = _JOINER.search(before, max(len(before) - 12, 0))
    if joiner is None or _SUBJECT.match(item):
        return ""
    word = (joiner["word"] or "").lower()
    clause = _SENTENCE_BREAK.split(before[: joiner.start()])[-1].lstrip()
    ban, rest = _last_ban(clause if word or joiner["comma"] else f"{clause.rstrip()} ")
    if not (word or joiner["comma"]):
        return "" if rest else ban  # the cut fell between "never" and its verb
    if opens_with_verb(item):
        # "Don't X, Y" and "don't X and Y" as often order Y as ban it.
        listed = word == "nor" or (
            word == "or" and (kind is AtomClass.CONSTRAINT or not joiner["comma"])
        )
        return ban if listed else ""
    if not word or (ban and word not in ("or", "nor") and kind is not AtomClass.CONSTRAINT):
        return ""
    verb = _shared_verb(rest if ban else clause, item, is_banned=bool(ban))
    return f"{ban} {verb}".strip() if verb else ""


def _last_ban(clause: str) -> tuple[str, str]:
    """The "never" or "do not" that governs the end of a clause, and the words after it."""
    for ban in reversed(list(_BAN.finditer(clause))):
        rest = clause[ban.end() :]
        if _OPENS_CLAUSE.search(clause[: ban.start()]) and not _moves_on(rest):
            return "Never" if ban["never"] else "Do not", rest
    return "", ""


def _moves_on(rest: str) -> bool:
    """Whether a ban is followed by an order of its own: "don't mock it, use a fake"."""
    return any(" " in part.strip() and opens_with_verb(part) for part in rest.split(", ")[1:])


def _shared_verb(clause: str, item: str, *, is_banned: bool) -> str:
    """The start of `clause` that `item` lacks: its verb, or all up to the same preposition."""
    verbs = [word for word in _WORD.finditer(clause) if word[0].lower() in VERBS]
    verbs = [verb for verb in verbs if _OPENS_CLAUSE.search(clause[: verb.start()].lower())]
    if not verbs:
        return ""
    phrase = clause[verbs[-1].start() :]
    if preposition := _PREPOSITION.match(item):
        start, found, _ = phrase.rpartition(f" {preposition[0]}")
        return start if found and "," not in item else ""
    if " " not in phrase or _PREPOSITION.search(phrase) or _CONTRAST.search(phrase):
        return ""
    verb = verbs[-1][0]
    # Two bare words may be an order too, which a ban would turn into its opposite.
    is_object = _OBJECT.match(item) or (not is_banned and _THING_TO_USE.match(f"{verb} {item}"))
    is_short = max(len(phrase.split()), len(item.split())) <= _LONGEST_OBJECT
    return verb if is_object and is_short else ""
