"""A wake-up as AAAK, a zettel a class: labels on every atom would double its tokens."""

import re

from registry.aaak.document import STAR, one_line
from registry.briefing.wake_up import MOST_BINDING_FIRST, ONCE_SAID, Group, Reminder, Tier
from registry.memory.entries import entries_of
from registry.records.vocabulary import RULE_CLASSES

_ZETTELS = (Tier.SOUL, Tier.CORE, *MOST_BINDING_FIRST, Tier.DECIDED)
_BINDING = {Tier.SOUL, Tier.CORE, Tier.DECIDED, *RULE_CLASSES}
_LIKE_AN_ID = re.compile(r"ATM-(?=[0-9])")
_LIKE_A_STANDING = re.compile(rf"\[({'|'.join(Tier)})\]")


class Packed:
    """In a quote, `[elevated]` gives the standing of the atoms after it, each opened by its ID."""

    def frame(self, project: str, left_out: str) -> tuple[str, str]:
        return f"V1|{one_line(project)}|wake-up||{left_out}", ""

    def groups(self, entry: Reminder) -> list[Group]:
        kind = None if entry.tier == Tier.DECIDED else entry.kind
        topic = kind or entry.tier
        stars = STAR * (4 if topic in _BINDING else 2)
        zettel = Group(f'\n{_ZETTELS.index(topic)}:UNK|{topic}|"', f'"|{stars}|determ|CORE')
        standing = f" [{entry.tier}]" + f" {ONCE_SAID}:" * (entry.tier == Tier.UNREVIEWED)
        return [zettel, Group(standing)] if kind else [zettel]

    def entry(self, entry: Reminder) -> str:
        if entry.tier == Tier.SOUL:
            return "".join(f" • {one_line(text)}" for text in entries_of(entry.text, headings=True))
        text = one_line(entry.text)
        if not entry.kind:
            return f" • {text}"
        return f" ATM-{entry.number} " + _LIKE_A_STANDING.sub(
            r"(\1)", _LIKE_AN_ID.sub("atm-", text)
        )
