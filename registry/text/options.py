"""The alternatives that a branch-vector sets out."""

import re

from registry.text.list_markers import TYPED_MARKER
from registry.text.markup import SHIELD, Shielded, plain
from registry.text.patterns import pattern
from registry.text.word_lists import opens_with_verb

_LONGEST = 2000  # characters: longer words are no one choice
_MOST = 8

_LISTED = pattern(
    rf"^[ \t]*(?:{TYPED_MARKER}|option \w[:.)]|方案.[：:])(.+)", re.IGNORECASE | re.MULTILINE
)
_EITHER = pattern(r"\b(?:either|whether|between)\b(?! way)")
_FORKS = (
    pattern(r"要么|(?:另外?)?一[种个条](?:路|方案|办法|做法)?是"),
    pattern(r"[，、,？?]? ?(?:还是说?|或者说?是?|或是|抑或)"),
    pattern(r"[,;?.] (?:or|either) (?!not\W{0,3}$)(?:else )?"),
    pattern(r" (?:or(?! not\b| so\b)|vs\.?|versus) |或"),
)
_PAIR = pattern(r" and |[和与跟、]")
_CHOOSING = pattern(r"\bbetween\b|之间|二选一|选一[个条种]|哪[个种]")
_OPENER = pattern(
    r"(?:(?:so|and|but|or|maybe|either|just|even|i wonder if|not sure if|do you think"
    r"|is it better to"
    r"|(?:should|shall|do|can|could) (?:we|i|you|they|it)(?: want to| need to)?"
    r"|(?:we|i|you) (?:could|can|should|might|need to)"
    r"|we|to|it'?s|go with) ){0,5}"
    r"(?:你觉得|我们|咱们|到底|究竟|可以|应该|干脆|就是?|是(?!否)|要(?![求不])|请(?!求)){0,3}"
)
_TOPIC = pattern(
    r"[^:：]{1,80}(?:: |：)|[^，,]{0,40}[，,] ?是|.{1,20}?(?<![但还就要不于总可])是(?![否不])"
)
_REMARK = pattern(
    r"(?:[,;.?!]| -| and) (?:but |and )?(?:i|i'?m|i'?ve|we|not|still|undecided|tbd|can'?t"
    r"|haven'?t|no idea|your call|decide|which|what|thoughts|both|idk|dunno)\b"
    r"|[;?] |\. (?=[A-Z])|[，。？；—]|,(?=[^ -~])|我(?:们|俩)?[还也都再]|还没|都[行可说]|哪[个种]"
    r"|比较[好合]|更好|之间|二选一|[呢吧啊好]$"
)
_FUNCTION_WORDS = frozenset(
    {"in", "on", "by", "with", "as", "to", "at", "for", "per", "from", "via"}
)
_NAME = re.compile(rf"(?:[A-Za-z0-9][\w.+#/-]{{0,40}}|[{SHIELD}-\uf8ff])", re.ASCII)
_LAST_NAME = re.compile(rf"(?<![!-~]){_NAME.pattern}$", re.ASCII)
_CHOOSING_VERB = pattern(r"(?:\b(?:use|using|with|on|in|to|be|pick|choose) |[用是选接上存成在] ?)$")
_COMMA = pattern(r"(?:, |[、，])(?! ?(?:which|so|but|because|then|and)\b|但|而|不过|然后|因为)")
_ANOTHER_WAY = pattern(r"[换改迁转走接用上全都先]|直接|自己|干脆|也可以")
_OFFER = pattern(r"\bwe (?:can|could) |(?:^|，)(?:到底|可以|要(?![求不]))")
_PAUSED_FORK = pattern(r", or |[，、,] ?(?:还是|或)")
# What sets the scene before a comma, and is no option: a premise, a topic or a state of things.
_SETTING = pattern(
    r"^(?:if|when|once|since|as|for|about|re|given|with|on|in|ok|okay|hmm|well|now)\b"
    r"|\b(?:is|are|was|were|has|keeps|seems)\b|(?:'s|n't) "
    r"|^(?:如果|要是|关于|对于|至于|既然|现在|目前|[这那嗯])|(?:的话|时候|问题|方面|这[块边]|[了呢])$"
)
_SHORT = re.compile(r"[!-~\ue000-\uf8ff]+(?: [!-~]+){0,2}|\S{1,6}")
_EDGES = " ,;:?!，。；：？！、"


def options_of(raw: str) -> tuple[str, ...]:
    """Two or more alternatives in the operator's words, or none if no fork is found."""
    if len(raw) > _LONGEST:
        return ()
    shielded = Shielded.of(raw)
    # Numbered placeholders let each option take back its own code and quotations.
    parts = dict(enumerate(shielded.parts, ord(SHIELD) + 1))
    words = Shielded(shielded.words, tuple(map(chr, parts))).restore(shielded.words)
    listed = [plain(item) for item in _LISTED.findall(words)]
    options = listed if len(listed) > 1 else _alternatives(plain(words))
    found = dict.fromkeys(_bare(option).translate(parts) for option in options)
    found.pop("", None)
    return tuple(found)[:_MOST] if len(found) > 1 else ()


def _alternatives(words: str) -> list[str]:
    either = _EITHER.search(words)
    choice = words[either.end() :].lstrip() if either else words
    for fork in _FORKS:
        if len(parts := fork.split(choice)) > 1:
            break
    else:
        parts = _PAIR.split(choice) if _CHOOSING.search(words) else []
    if fork is _FORKS[0] and len(parts) > 2:
        del parts[0]  # the topic, before the first 要么
    if len(parts) < 2:
        return []
    first, *middle, last = parts
    if remark := _REMARK.search(last, 1):
        last = last[: remark.start()]
    if not either and (topic := _TOPIC.match(first)):
        first = first[topic.end() :] or first
    *firsts, first = _series(first, last, paused=bool(_PAUSED_FORK.search(choice)))
    return [*firsts, first, *middle, last] if firsts else [_aligned(first, last), *middle, last]


def _series(first: str, last: str, *, paused: bool) -> list[str]:
    """The "A, B" of "A, B or C". A comma may also follow a topic, so the parts must be alike."""
    if offer := _OFFER.search(first):
        first = first[offer.end() :] or first
    parts = _COMMA.split(first)
    while len(parts) > 1 and not offer and (_SETTING.search(parts[0]) or not _bare(parts[0])):
        first = first[first.index(parts[1], len(parts.pop(0))) :]
    head, *rest = parts
    if "，" in first:  # which also parts the clauses of one option
        alike = paused and all(map(_ANOTHER_WAY.match, rest))
    else:
        short = all(_SHORT.fullmatch(part.strip()) for part in (*rest, last))
        orders = all(opens_with_verb(_bare(part)) for part in (*parts, last))
        alike = paused or short or orders or "、" in first
    return [_aligned(head, last), *rest] if rest and alike else [first]


def _aligned(first: str, last: str) -> str:
    """The first option without the opening that all share: "run it in CI or in a hook"."""
    last = _bare(last)
    word = last.partition(" ")[0]
    if word in _FUNCTION_WORDS and f" {word} " in first:
        return first[first.rindex(f" {word} ") :]
    name = _LAST_NAME.search(first.rstrip())
    if name and _NAME.fullmatch(last) and _CHOOSING_VERB.search(first[: name.start()]):
        return name[0]
    return first


def _bare(option: str) -> str:
    option = option.strip(_EDGES).rstrip(".")
    if option.count("(") != option.count(")"):
        option = option.strip("() ")
    return _OPENER.sub("", option, count=1).strip(_EDGES).removesuffix("呢").removesuffix("更好")
