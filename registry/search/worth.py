"""What a message of history counts for beside atoms and memory, which somebody chose to keep."""

import re

from registry.records.conversation import Message, Speaker

_TOLD = 0.65  # by the user
_ANSWERED = 0.35  # by the assistant, or a tool
_ASKED = 0.35  # of that. A question is most like another question, and answers none
_ECHO = 0.05
_NAME = re.compile(r"[!-~]+|\w{1,3}")  # one word or identifier, or a few Chinese characters
_ASKING = ("?", "？", "吗", "嗎", "呢")


def worth(speaker: Speaker, text: str, query: str) -> float:
    if _letters(text) == _letters(query):
        return _ECHO
    if _NAME.fullmatch(query.strip()):  # it is looked for wherever it stands
        return _TOLD
    said = _TOLD if speaker == Speaker.OPERATOR else _ANSWERED
    return said * _ASKED if text.rstrip().endswith(_ASKING) else said


def worth_as_the_last(message: Message, query: str) -> float:
    """A bot appends a message and then searches for it. Nothing answers it yet."""
    asked = message.speaker == Speaker.OPERATOR and _letters(message.text) == _letters(query)
    return _ECHO if asked else 1.0


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
