"""A handoff's parts, with no model: from what the operator said, and the last turns."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from registry.briefing.anchors import anchors, touches_code
from registry.briefing.intents import Intent
from registry.briefing.sheet import Contents, Item, Line, Part
from registry.briefing.told import Remark, by_news, remarks
from registry.history.archive import Archive, ArchivedMessage
from registry.records.conversation import Speaker
from registry.records.turn import Span
from registry.records.vocabulary import AtomClass, Status
from registry.text.fences import fenced_in_message
from registry.text.patterns import in_both_scripts
from registry.text.sentences import sentences
from registry.text.showing import both_ends, clipped, flat
from registry.text.terms import terms

_MOST = 12  # lines of a part
_REMARK = 60  # characters; a shorter turn that asks for nothing is no request
_LINE = 240
_REQUEST = 500
_REPLY = 1200
_ANSWER = 16  # bytes; so short a turn means little without the question before it
_SMALL_TALK = 5  # terms; a reply with fewer tells nothing
_AT_WORK = 0.2  # of the exchanges touch code, if the replies are reports of work
_ASKS = (AtomClass.DIRECTIVE, AtomClass.QUESTION, AtomClass.BRANCH_VECTOR)
_SETTLED = (Status.ANSWERED, Status.COLLAPSED)

_LAUGHTER = re.compile(r"\W*([^\W\d]{1,2})\1+\W*", re.IGNORECASE)  # one syllable over and over
_DECIDED = in_both_scripts(
    r"\b(?:decided|chose|opted|settled on|(?:go|going|went|stick) with|switch(?:ed)? to)\b"
    r"|决定|[改选采]用"
)
_REPORTED_CHOICE = re.compile(_DECIDED, re.IGNORECASE)
_ORDERED_CHOICE = re.compile(
    rf"{_DECIDED}|\b(?:instead|rather than|(?:let['’]s|we['’]ll) use)\b|^use\b|就用|而不是",
    re.IGNORECASE,
)
_TO_COME = re.compile(
    in_both_scripts(
        r"\b(?:next(?: steps?|,| i| we)|still (?:needs?|to|fail\w*)|not yet|remaining|left to"
        r"|to-?do|you(?:['’]ll| will) need to|follow-up)\b|下一步|接下来|还(?:需要|没)|尚未|待办"
    ),
    re.IGNORECASE,
)


@dataclass
class _Exchange:
    """One of the operator's turns, and all that came of it before the next."""

    turn: ArchivedMessage
    intents: list[Intent]
    work: list[ArchivedMessage] = field(default_factory=list)

    @property
    def reply(self) -> ArchivedMessage | None:
        """The assistant's closing words, if it got that far."""
        last = self.work[-1] if self.work else None
        return last if last and last.speaker == Speaker.ASSISTANT else None

    @property
    def asks(self) -> list[Intent]:
        return [intent for intent in self.intents if intent.kind in _ASKS]


OwnWords = Callable[[ArchivedMessage], Sequence[Span]]  # of a turn, those that are still to be told


def recap(archive: Archive, intents: Sequence[Intent], own_words: OwnWords) -> Contents:
    """In work on code the replies say what was done. In any other talk the person comes first."""
    exchanges = _exchanges(archive, intents)
    coding = sum(any(map(touches_code, each.work)) for each in exchanges)
    at_work = coding >= _AT_WORK * len(exchanges)
    found = {
        Part.GOAL: _goal(exchanges, at_work),
        Part.DECISIONS: _decisions(exchanges) if at_work else _settled(exchanges),
        Part.STATE: _state(archive, exchanges, at_work),
        Part.NEXT: _next_steps(exchanges, intents, at_work),
    }
    parts = {part: list(dict.fromkeys(items))[:_MOST] for part, items in found.items()}
    parts[Part.ANCHORS] = anchors(archive)
    told = _told(exchanges, own_words, at_work)
    if at_work:
        return Contents(parts, behind=told[:_MOST])
    return Contents(parts, ahead=told, behind=_earlier_replies(exchanges))


def _told(exchanges: list[_Exchange], own_words: OwnWords, at_work: bool) -> list[Line]:
    """The most telling first, and each once. At work, intents have their own lines."""
    found: dict[str, tuple[Remark, Line]] = {}
    quoted = {id(each.turn) for each in _requests(exchanges) if at_work}
    place = 0
    for before, each in zip([None, *exchanges], exchanges, strict=False):
        is_brief = len(each.turn.text.encode()) <= _ANSWER
        question = _closing_question(before.reply) if before and is_brief else None
        for remark in remarks(each.turn, own_words(each.turn), each.intents):
            place += 1
            closed = remark.intents and all(i.status != Status.OPEN for i in remark.intents)
            idle = not question and _LAUGHTER.fullmatch(remark.text)
            if not (closed or idle or (at_work and remark.intents) or id(each.turn) in quoted):
                part, item = _filed(remark, each.turn, question)
                found[item.text] = remark, Line(part, item, place)
    said = list(found.values())
    return [said[at][1] for at in by_news([remark for remark, _ in said])]


def _filed(remark: Remark, turn: ArchivedMessage, question: Item | None) -> tuple[Part, Item]:
    words = f"“{both_ends(remark.text, _LINE)}”"
    cited = (turn.segment_at(remark.span.start),)
    if any(each.kind == AtomClass.DIRECTIVE for each in remark.intents):
        return Part.NEXT, Item(f"Asked earlier: {words}", cited)
    return Part.TOLD, Item(f"{words} (to “{question.text}”)" if question else words, cited)


def _earlier_replies(exchanges: list[_Exchange]) -> list[Line]:
    """The latest that say something."""
    replies = [each.reply for each in exchanges if each.reply][:-1]
    lines = {
        reply.text: Line(Part.STATE, _earlier(reply), place)
        for place, reply in enumerate(replies)
        if len(set(terms(reply.text[:_LINE]))) >= _SMALL_TALK
    }
    return sorted(lines.values(), key=lambda line: -line.place)[:_MOST]


def _exchanges(archive: Archive, intents: Sequence[Intent]) -> list[_Exchange]:
    by_turn: dict[int, list[Intent]] = defaultdict(list)
    for intent in intents:
        by_turn[id(intent.turn)].append(intent)
    exchanges: list[_Exchange] = []
    for entry in archive.entries:
        if entry.speaker == Speaker.OPERATOR:
            exchanges.append(_Exchange(entry, by_turn[id(entry)]))
        elif exchanges:
            exchanges[-1].work.append(entry)
    return exchanges


def _requests(exchanges: list[_Exchange]) -> list[_Exchange]:
    """The first and the latest."""
    requests = [each for each in exchanges if each.asks or len(each.turn.text) > _REMARK]
    requests = requests or exchanges
    return requests[:1] + requests[1:][-1:]


def _goal(exchanges: list[_Exchange], at_work: bool) -> Iterator[Item]:
    requests = _requests(exchanges)
    for each in requests[:1]:
        yield _quoted("First request", each.turn, _REQUEST)
        # A bare number, say, or a log.
        if at_work and not each.intents and (first := _spoken(each.work)[:1]):
            yield _quoted("Taken to mean", first[0], _LINE)
    for each in requests[1:]:
        yield _quoted("Latest request", each.turn, _REQUEST)


def _decisions(exchanges: list[_Exchange]) -> Iterator[Item]:
    """The latest first."""
    for at, each in reversed(list(enumerate(exchanges))):
        for sentence in _sentences(each.reply)[::-1]:
            if _REPORTED_CHOICE.search(sentence.text) and not _is_question(sentence):
                yield _labelled("Assistant", sentence)
                break
        for intent in reversed(each.intents):
            if intent.status in _SETTLED:
                yield _stated("Settled", intent)
            elif intent.kind in (AtomClass.LAW, AtomClass.VALUE) or (
                intent.kind == AtomClass.DIRECTIVE and _ORDERED_CHOICE.search(intent.raw)
            ):
                yield _stated("Operator", intent)
        if at and (question := _closing_question(exchanges[at - 1].reply)):
            cited = tuple(dict.fromkeys((*question.segments, each.turn.segment_at())))
            answer = clipped(each.turn.text, _LINE // 2)
            yield Item(f"Asked “{question.text}”, the operator said “{answer}”", cited)
        elif at and exchanges[at - 1].work and not (exchanges[at - 1].reply or each.intents):
            yield _quoted("The operator broke in with", each.turn, _LINE)


def _settled(exchanges: list[_Exchange]) -> Iterator[Item]:
    intents = [intent for each in exchanges for intent in each.intents]
    return (_stated("Settled", each) for each in reversed(intents) if each.status in _SETTLED)


def _state(archive: Archive, exchanges: list[_Exchange], at_work: bool) -> Iterator[Item]:
    replies = _spoken(archive.entries)
    last = exchanges[-1] if exchanges else None
    if last and not last.work:
        yield _quoted("Last message, with no reply yet", last.turn, _LINE)
    elif last and not last.reply:
        calls = [entry for entry in last.work[-2:] if entry.speaker == Speaker.TOOL]
        steps = " → ".join(clipped(entry.text, _LINE * 2 // 3) for entry in calls)
        yield Item(f"Stopped in the middle of work, at: {steps}", (calls[-1].segment_at(),))
    for reply in replies[-1:]:
        yield _quoted("Last reply", reply, _REPLY)
    for each in reversed(exchanges):
        yield from (_stated("Done", ask) for ask in each.asks if ask.status == Status.DONE)
        if at_work and each.reply and each.reply is not replies[-1]:
            yield _earlier(each.reply)


def _earlier(reply: ArchivedMessage) -> Item:
    return _labelled("Earlier reply", Item(reply.text, (reply.segment_at(),)))


def _next_steps(
    exchanges: list[_Exchange], intents: Sequence[Intent], at_work: bool
) -> Iterator[Item]:
    replied = max((at for at, each in enumerate(exchanges) if each.reply), default=-1)
    unarchived = [intent for intent in intents if intent.kind in _ASKS and not intent.turn]
    pending = [ask for each in exchanges[replied + 1 :] for ask in each.asks] + unarchived
    yield from (_stated("To do", ask) for ask in pending if ask.status == Status.OPEN)
    if exchanges and (reply := exchanges[-1].reply):
        if question := _closing_question(reply):
            yield _labelled("Waiting for the operator's answer", question)
        yield from (_labelled("From the last reply", each) for each in _announced(reply)[-4:])
    elif exchanges and not pending:
        yield _quoted("Carry on from", exchanges[-1].turn, _LINE)
    # Nothing closes an atom by itself, so whether these were carried out is not known.
    for each in reversed(exchanges[: replied + 1] if at_work else []):
        asks = [a for a in each.asks if a.status == Status.OPEN and a.kind != AtomClass.QUESTION]
        if asks:
            words = clipped(" ".join(ask.text for ask in asks), _REQUEST)
            yield Item(f"Asked earlier, and may be done: {words}", asks[0].segments)


def _announced(reply: ArchivedMessage) -> list[Item]:
    """What a reply says is still to come, with the list under such a lead-in."""
    found = []
    listing = False
    for sentence in _sentences(reply):
        cue = _TO_COME.search(sentence.text) is not None
        if sentence.text.startswith("#") or sentence.text.rstrip("*").endswith((":", "：")):
            listing = cue
        elif (cue or listing) and not _is_question(sentence):
            found.append(sentence)
    return found


def _closing_question(reply: ArchivedMessage | None) -> Item | None:
    asked = [sentence for sentence in _sentences(reply)[-2:] if _is_question(sentence)]
    words = clipped(" ".join(sentence.text for sentence in asked), _LINE)
    return Item(words, asked[-1].segments) if asked else None


def _sentences(reply: ArchivedMessage | None) -> list[Item]:
    """Those outside code fences."""
    if reply is None:
        return []
    text = reply.text
    edges = [edge for start, end in fenced_in_message(text) for edge in (start, end or len(text))]
    return [
        Item(flat(sentence).removeprefix("- "), (reply.segment_at(at),))
        for start, end in zip([0, *edges[1::2]], [*edges[::2], len(text)], strict=True)
        for at, sentence in sentences(text, start, end)
        if any(map(str.isalpha, sentence))
    ]


def _is_question(sentence: Item) -> bool:
    return sentence.text.rstrip("*_").endswith(("?", "？"))


def _spoken(entries: list[ArchivedMessage]) -> list[ArchivedMessage]:
    return [entry for entry in entries if entry.speaker == Speaker.ASSISTANT]


def _quoted(label: str, entry: ArchivedMessage, most: int) -> Item:
    cited = tuple(dict.fromkeys((entry.segment_at(), entry.segment_at(len(entry.text) - 1))))
    return Item(f"{label}: {both_ends(entry.text, most)}", cited)


def _labelled(label: str, item: Item) -> Item:
    return item._replace(text=f"{label}: {clipped(item.text, _LINE)}")


def _stated(label: str, intent: Intent) -> Item:
    note = f" → {clipped(intent.note, _LINE)}" if intent.note else ""
    return Item(f"{label}: {clipped(intent.text, _LINE)}{note}", intent.segments)
