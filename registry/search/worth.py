"""What words and messages count for, in a search that is also by meaning."""

from registry.records.conversation import Message, Speaker
from registry.search.query import has_a_name, is_prose

# What holding the whole of a query scores. Holding a share of it scores that share squared.
_LOOKED_UP = 0.8
_IN_PASSING = 0.35  # "what is my job?" is not answered by "good job"

# A message of history, beside atoms and memory, which somebody chose to keep.
_TOLD = 0.55  # by the user
_ANSWERED = 0.3  # by the assistant, or a tool
_ASKED = 0.35  # of that. A question is most like another question, and answers none
_ECHO = 0.02
_ASKING = ("?", "？", "吗", "嗎", "呢")


class Worth:
    """For one query."""

    def __init__(self, query: str) -> None:
        self._letters = _letters(query)
        self._prose = is_prose(query)
        self._whole = _IN_PASSING if self._prose and not has_a_name(query) else _LOOKED_UP

    def of_holding(self, share: float) -> float:
        return self._whole * min(1, share) ** 2

    def of_saying(self, speaker: Speaker, text: str) -> float:
        if self._is_echo(text):
            return _ECHO
        if not self._prose:  # a name is looked for wherever it stands
            return _TOLD
        said = _TOLD if speaker == Speaker.OPERATOR else _ANSWERED
        return said * _ASKED if text.rstrip().endswith(_ASKING) else said

    def of_ending_in(self, message: Message) -> float:
        """A bot appends a message and then searches for it. Nothing answers it yet."""
        return _ECHO if message.speaker == Speaker.OPERATOR and self._is_echo(message.text) else 1

    def _is_echo(self, text: str) -> bool:
        brief = len(text) <= 4 * len(self._letters)  # else not worth reading
        return brief and _letters(text) == self._letters


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
