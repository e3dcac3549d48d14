"""Messages that are appended as they come. Each has a key, so none is lined up by its words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from registry.files import random_id
from registry.history.cutting import Said, Transcript, cut, joined
from registry.index.database import Index
from registry.index.segments import highest_number, last_segments
from registry.records.conversation import Speaker
from registry.records.segment import Appended, Segment, Sent

_LOOKED_BACK = 8  # segments, for the reply that a turn answers


def segments_for(index: Index, transcript: Transcript, sent: Sequence[Sent]) -> Iterator[Segment]:
    """Those that go on from the session's last. The first lists what was sent."""
    batch = random_id()
    for segment in cut(transcript, highest_number(index, transcript.session) + 1):
        yield segment.appended_as(Appended(batch, tuple(sent)))
        sent = ()


def appended_messages(segments: Iterable[Segment]) -> Iterator[Said]:
    """In order, and once each, though two clones took the same one."""
    batches: dict[str, list[Segment]] = defaultdict(list)
    for segment in sorted(segments, key=lambda each: (each.messages[0].number, each.id)):
        if segment.appended:
            batches[segment.appended.batch].append(segment)
    seen: set[str] = set()
    for batch in batches.values():
        said = iter(joined(batch))
        for sent in batch[0].sent:
            parts = list(islice(said, sent.parts))
            if sent.key not in seen:
                seen.add(sent.key)
                yield from parts
        yield from said


def unanswered_reply(index: Index, session: str) -> str:
    """What the assistant said last, unless the operator has spoken since."""
    for said in reversed(joined(last_segments(index, session, _LOOKED_BACK))):
        if said.speaker != Speaker.TOOL:
            return said.text if said.speaker == Speaker.ASSISTANT else ""
    return ""
