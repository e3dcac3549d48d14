"""Pasted prose: review comments, bots' reports and other assistants' replies.

Such prose reads like orders, so only its frame gives it away. A paste runs from an opening mark to
a closing one, or else to where the operator is heard again.
"""

from collections.abc import Iterator, Sequence

from atomizer.pastes.lines import HEAD, Line, Look, is_item
from atomizer.pastes.output import Run
from atomizer.pastes.voice import REQUEST, is_advice, is_casual, sounds_personal
from registry.records.vocabulary import QUOTATION
from registry.text.patterns import pattern
from registry.text.sentences import STOPS
from registry.text.word_lists import opens_with_verb

_REVIEW = "review comment"
_TEXT = "pasted text"

_AGO = r"(?:(?:\d+|an?) (?:second|minute|hour|day|week|month)s? ago|yesterday|last week|on \w+ \d+)"
_SEVERITY = pattern(r"(?:\*\*)?(?:High|Medium|Low) Severity\**$", 0)
_REVIEW_OPENS = pattern(
    r"[\W_]{0,8}(?:this is a comment left during a code review|comment on lines? [+-]?\d+"
    rf"|(?:[\w\[\]-]+ ){{1,3}}(?:commented|reviewed|requested changes) (?:•\s)?{_AGO}\W*$"
    rf"|[\w-]+(?:\[bot\]| bot| AI) {_AGO}|[\w-]+\[bot\]:?$|copilot ?AI$|coderabbitai(?: bot)?$"
    r"|[\w-]+(?: \w+)? left a comment$|actionable comments posted|pull request overview$"
    r"|prompt (?:for|to fix with) AI|codex review\W*$|P[0-3] badge|P[0-3]\] .* [—-] \S+:\d+"
    r"|(?:\d\. \W{0,3})?(?-i:Critical|High|Medium|Low)\W{0,3}[:—–-] .*\w\.[a-z]{1,4}:\d"
    r"|in \S+ around lines? \d+(?: ?(?:-|to) ?\d+)?, .{40}|verify each finding against)"
    r"|_?[⚠🛠🧹]\ufe0f? ?(?:potential issue|refactor suggestion|nitpick)"
    r"|(?-i:Suggested change$)"
)
_NOTICE_OPENS = pattern(r"⏺|\w+ (?:operation )?(?:stopped|blocked) by hook:", 0)
_REVIEW_CLOSES = pattern(
    r"Copilot uses AI\.|How can I resolve this\? If you propose|Useful\? React with"
    r"|Fix in (?:Cursor|Web)(?:\W+Fix in Web)?$|(?:@\S+\s)?Reply(?:\.\.\.|…)$"
    r"|Resolve conversation$",
    0,
)
# An operator says these things too, so each needs a second sign.
_REPLY_OPENS = pattern(
    r"(?:Great|Good|Excellent) question!"
    r"|(?:Certainly|Absolutely|Of course|Sure)! (?:Here|Below|Let)"
    r"|You're absolutely right[!.]|当然可以！|这是一?个(?:很|非常)好的问题",
    0,
)
_REPLY_CLOSES = pattern(
    r"(?:Would you like|Do you want|Want) me to .*\?$|Let me know if you(?:'d| would) like me to"
    r"|(?:I h|H)ope (?:this|that) helps|希望(?:这|以上).{0,12}帮助|(?:需要|要不要)我.{0,40}吗？$",
    0,
)
_SPEAKER = (
    r"(?:\b(?:chat ?gpt|gpt[\w.-]*|claude(?!\.md)|gemini(?!\.md)|codex|copilot|coderabbit|bugbot"
    r"|greptile|deepseek|grok|sonar\w*|dependabot|bot|reviewer"
    r"|(?:an)?other (?:agent|model|ai|llm|session|chat))\b|豆包|另一个 ?(?:ai|模型|会话)|审稿人)"
)
_ANNOUNCES = pattern(
    rf"{_SPEAKER}.{{0,20}}(?:\b(?:said|says|wrote|replied|suggest(?:s|ed|ions?)|left|commented"
    r"|comments?|flagged|found|reply|answer|response|review|feedback|told me|gave me|thinks)\b"
    r"|说|回复|回答|建议|意见|给的)"
    rf"|(?:review|feedback|comments?|reply|answer|response|this|report) from (?:the )?{_SPEAKER}"
)
# No author is named, so the words must also not sound like the operator's.
_PASSES_ON = pattern(
    r"\b(?:another|one more|this|these|got|received)(?: \w+)? "
    r"(?:(?:pr|review) (?:comments?|feedback)"
    r"|(?:comments?|feedback) (?:on|from|in) (?:the )?(?:pr|pull request|review)\b)"
    rf"|\bfrom (?:the )?{_SPEAKER}:$"
)
_ORDERS_SPEAKER = pattern(
    r"\b(?:should|must|my|ask|make|have|to (?:review|reply|answer))\b|[让要应]|我的"
)
_QUOTES_BACK = pattern(r"(?:\b(?:you|he|she|they) (?:said|wrote)|你(?:刚才|之前)?说的?)[:：]$")
_REACTS = pattern(
    rf"{REQUEST}|(?:ok|okay|so|yeah|no|hmm+|thanks)\b[, ]|(?:do|what do) (?:you|we)\b"
    r"|(?:is|are) (?:this|that|it|they|these|he|she)\b|(?:only|just) \w+ "
    r"|I (?:don'?t|dis|agree|like|only|just|prefer)|I'd "
    r"|.{0,40}\b(?:(?:first|second|third|last) (?:one|two|point)|of (?:these|those|that)"
    r"|(?:its|their|his|her) (?:advice|suggestion|point)|the (?:above|rest))\b"
    r"|.{0,30}(?:帮我|你觉得|你看|我觉得|我不|[吧啊呢呀嘛咋啥]|[看改修]一?下|对吗|[按照][它他这]"
    r"|先不|第.[条点个])"
)


def find_reports(lines: Sequence[Line]) -> Iterator[Run]:
    floor = at = 0
    while at < len(lines):
        if run := _opened_at(lines, at, floor) or _closed_at(lines, at, floor):
            yield run
            floor = at = run[1] + 1
        else:
            at += 1


def is_reaction(line: Line) -> bool:
    """Whether a line of prose is the operator speaking again after a paste."""
    return _is_plain(line) and (is_casual(line) or _REACTS.match(line.head) is not None)


def _opened_at(lines: Sequence[Line], at: int, floor: int) -> Run | None:
    head = lines[at].head
    if _SEVERITY.match(head):
        return _title_above(lines, at, floor), _end_of_report(lines, at), _REVIEW
    if _REVIEW_OPENS.match(head):
        return at, _end_of_report(lines, at), _REVIEW
    if _NOTICE_OPENS.match(head):
        return at, _end_of_report(lines, at), _TEXT
    if _REPLY_OPENS.match(head):
        last = _end_of_report(lines, at)
        return (at, last, _TEXT) if at > 0 or _REPLY_CLOSES.match(lines[last].head) else None
    if not head.endswith((":", "：")) or at + 1 == len(lines):
        return None
    first = at + 1 if lines[at + 1].head else min(at + 2, len(lines) - 1)
    if _QUOTES_BACK.search(head) and lines[first].look is Look.PROSE:
        return first, first, QUOTATION
    passed_on = _PASSES_ON.search(head) and _is_formal(lines[first])
    if (passed_on or _ANNOUNCES.search(head)) and not _ORDERS_SPEAKER.search(head):
        self_contained = lines[first].look is Look.FENCED or lines[first].reason == QUOTATION
        return None if self_contained else (first, _end_of_report(lines, first), _TEXT)
    return None


def _title_above(lines: Sequence[Line], at: int, floor: int) -> int:
    """A finding's title stands above its severity. The line itself, if none does."""
    above = at - 1 if lines[at - 1].head else at - 2
    if above < floor or lines[above].head.endswith(tuple(".:?!")):
        return at
    return above if _is_formal(lines[above]) else at


def _is_formal(line: Line) -> bool:
    words = line.head.lstrip("#*-.0123456789 ")
    return (words[:1].isupper() or words.startswith("`")) and not sounds_personal(line)


def _closed_at(lines: Sequence[Line], last: int, floor: int) -> Run | None:
    """A paste that has only its closing mark goes back as far as the operator's introduction."""
    review = _REVIEW_CLOSES.match(lines[last].head)
    if not review and not _REPLY_CLOSES.match(lines[last].head):
        return None
    first = last
    while first > max(floor, 1) and not _introduces(lines[first - 1]):
        first -= 1
    if review:
        return first, last, _REVIEW
    typeset = any("**" in line.head or line.head.startswith("##") for line in lines[first:last])
    return (first, last, _TEXT) if typeset else None


def _introduces(line: Line) -> bool:
    if _REPLY_CLOSES.match(line.head):
        return True
    return is_reaction(line) or (line.head.endswith((":", "：")) and sounds_personal(line))


def _end_of_report(lines: Sequence[Line], first: int) -> int:
    for at in range(first + 1, len(lines)):
        line, above = lines[at], lines[at - 1].head
        if _REVIEW_CLOSES.match(line.head) or _REPLY_CLOSES.match(line.head):
            return at
        wrapped = above and not above.endswith((*STOPS, "`")) and not is_item(above)
        if not wrapped and (is_reaction(line) or (at == len(lines) - 1 and _is_order(line))):
            return at - 1
    return len(lines) - 1


def _is_order(line: Line) -> bool:
    """A short last line is more often the operator's than the end of what they pasted."""
    if not _is_plain(line) or len(line.head) == HEAD or is_advice(line):
        return False
    words = line.head.removeprefix("Please ").removeprefix("Now ")
    order = opens_with_verb(words) and not words.startswith("Consider")
    return order or sounds_personal(line) or not words.isascii()


def _is_plain(line: Line) -> bool:
    return line.look is Look.PROSE and not line.indented and not is_item(line.head)
