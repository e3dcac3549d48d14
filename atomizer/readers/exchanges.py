"""Tell a dialogue in a layout that no reader knows from notes, which may quote an exchange."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from atomizer.readers.kinds import is_rule_file_path
from atomizer.readers.source import Source, Unsupported
from registry.text.fences import fence_of
from registry.text.patterns import pattern

_PERSON = pattern(
    r"(?:user|human|you|me|用户|使用者|人类|我|👤|🧑|👨|👩)(?: (?:message|prompt|input|#?\d++))?\Z"
)
_ASSISTANT = pattern(
    r"(?:(?:github|google|ai) )?(?:assistant|ai|bot|claude|chatgpt|gpt|gemini|codex|copilot"
    r"|cursor|cascade|cline|roo|kiro|qwen|deepseek|grok|kimi|llama|perplexity"
    r"|(?:AI)?助手|助理|豆包|通义千问|🤖)"
    r"(?:[ -](?:\S*\d\S*|code|cli|opus|sonnet|haiku|pro|flash|message|response)){0,2}\Z"
)
# These name a speaker only in a pair: notes have a `Model:` or a `Question:` of their own.
_ASKS = pattern(r"(?:prompt|question|query|request|q|提问|问题?)(?: ?#?\d++)?\Z")
_ANSWERS = pattern(r"(?:agent|model|response|answer|reply|a|模型|回[答复]|答)(?: ?#?\d++)?\Z")
_LABEL = re.compile(
    r"""(?P<listed>[ ]*+[-*+>][ ])? [^\w👤🧑👨👩🤖]{0,12}+
        (?:\d[\d:/.,TZ+ -]{4,30}+(?:[AP]M)?\W{0,6}+)?
        (?:(?P<face>[👤🧑👨👩🤖])\W{0,6}+)? _{0,2}+
        (?P<name>[^\W_][\w.-]{0,30}?(?:[ ]\#?[\w.-]{1,20}?){0,2}?) (?:[ ]said)? [*_]{0,3}+
        (?:[ ]?[(\[（][^)\]）]{0,80}+[)\]）] | [ ][-—·|@][ ]\d.{0,40}+)?
        (?: [*_]{0,3}+[ ]?(?P<colon>[:：>】]|\](?![(\[:])) | [\W_]{0,40}+\Z )""",
    re.VERBOSE,
)
_GLYPH = re.compile(r"(?:(?P<prompt>>>>|[>❯›▌👤🧑👨👩])|[⏺✦🤖]|(?P<bullet>[•●]))\ufe0f? ")
_ANNOUNCES = pattern(
    r".*(?:\bexamples?\b|\be\.g\.|\blike (?:this|so)\b|\bfor instance\b|\bsample\b"
    r"|[示范举]例|例[如子]|比如)"
)
_OWN_WORDS = re.compile(r"\s*+(?:[-*+] \S|[^#].*[.!。！]\s*+\Z)")
_TOP_LINES, _PREAMBLE_LINES = 5, 15
_EXAMPLES = 3  # the most exchanges that notes are believed to quote at their very top


class UnknownDialogue(Unsupported):
    """Nothing tells whose words are whose."""


class _Label(NamedTuple):
    line: int
    name: str
    role: str  # "asks", "answers", or "" for a name that tells nothing
    sure: bool  # it can hardly be anything but a speaker
    listed: bool = False
    inline: bool = False  # it ends in a colon or a bracket, unlike a title


def refuse_dialogue(lines: list[str], source: Source) -> None:
    if reason := _why_a_dialogue(lines, source):
        raise UnknownDialogue(
            f"{source.name}: skipped, as it looks like a chat in an unknown layout ({reason}); "
            "if it is all your own words, extract it with --as-notes"
        )


def _why_a_dialogue(lines: list[str], source: Source) -> str | None:
    if source.path and is_rule_file_path(str(source.path)):
        return None
    lines = unfenced(lines)
    exchanges = _exchanges(list(_labels(lines)))
    if not exchanges:
        return None
    asks, answers = exchanges[0]
    preamble = [line for line in lines[: asks.line] if line.strip()]
    if len(exchanges) == 1:
        opens = len(preamble) <= _TOP_LINES and not asks.listed
        opens &= not any(map(_OWN_WORDS.match, preamble))
    else:
        rest = sum(bool(line.strip()) for line in lines[asks.line : exchanges[-1][1].line])
        opens = len(preamble) <= max(rest // 2, _PREAMBLE_LINES if answers.sure else _TOP_LINES)
    if not opens or is_example(preamble, len(exchanges)):
        return None
    return f'"{asks.name}" and "{answers.name}" take turns from line {asks.line + 1}'


def is_example(preamble: Sequence[str], exchanges: int) -> bool:
    """Whether notes with words of their own go on to announce a few exchanges as an example."""
    filled = [line for line in preamble if line.strip()]
    announced = any(map(_ANNOUNCES.match, filled[-2:]))
    return exchanges <= _EXAMPLES and announced and any(map(_OWN_WORDS.match, filled))


def unfenced(lines: list[str]) -> list[str]:
    """With fenced blocks blanked. If one is left open, no fence can be trusted."""
    kept, opener = [], None
    for line in lines:
        fence = fence_of(line)
        kept.append("" if opener or fence else line)
        if fence:
            opener = fence.left_open(opener)
    return lines if opener else kept


def _labels(lines: list[str]) -> Iterator[_Label]:
    prompt = ""
    for index, line in enumerate(lines):
        label, glyph = _LABEL.match(line[:200]), _GLYPH.match(line)
        if label and (known := _known(index, label)):
            yield known
        elif glyph and glyph["prompt"]:
            prompt = glyph["prompt"]
            yield _Label(index, prompt, "asks", sure=False)
        elif glyph and prompt and not (glyph["bullet"] and prompt == ">"):
            yield _Label(index, glyph[0].strip(), "answers", sure=True)
        elif label and label["colon"] and not label["listed"] and not line.startswith("#"):
            yield _Label(index, label["name"], "", sure=False)


def _known(index: int, label: re.Match[str]) -> _Label | None:
    for name in filter(None, (label["face"], label["name"])):
        for role, sure, loose in (("asks", _PERSON, _ASKS), ("answers", _ASSISTANT, _ANSWERS)):
            if sure.match(name) or loose.match(name):
                listed, inline = bool(label["listed"]), bool(label["colon"])
                return _Label(index, name, role, bool(sure.match(name)), listed, inline)
    return None


def _exchanges(labels: list[_Label]) -> list[tuple[_Label, _Label]]:
    """Each question with its answer. One of the two may go by any name, if it keeps to it."""
    if known := _pairs([label for label in labels if label.role]):
        return known
    names = Counter(label.name for label in labels if not label.role)
    for name, times in names.most_common(3):
        for role in ("asks", "answers"):
            cast = [
                label._replace(role=role) if label.name == name else label
                for label in labels
                if label.name == name or (label.sure and label.inline and label.role != role)
            ]
            pairs = _pairs(cast)
            if len(pairs) >= 2 or (pairs and times == 1 and _opens_a_reply(*pairs[0])):
                return pairs
    return []


def _opens_a_reply(asks: _Label, answers: _Label) -> bool:
    return asks.line == 0 and " " not in asks.name and answers.sure and answers.line > 1


def _pairs(labels: list[_Label]) -> list[tuple[_Label, _Label]]:
    """A quote, which has the mark of a prompt, is one only before the mark of a reply."""
    return [
        (one, next)
        for one, next in pairwise(labels)
        if (one.role, next.role) == ("asks", "answers")
        and not (one.name == ">" and next.name[0].isalpha())
    ]
