"""What is slow to load, so a tool imports it when called.

Calls run in threads, and two that enter the same packages by different modules can deadlock on
Python's import locks. With this as the only way in, the second waits for the first.
"""

from atomizer.agent.exchange import TurnExchange
from atomizer.agent.learning import PART, LearningExchange
from atomizer.agent.unread import unread_turns
from atomizer.appending import append_turns
from atomizer.archiving import sessions_in
from atomizer.extraction import extract
from atomizer.handoff import handoff
from registry.recurrence.candidates import find_candidates
from registry.recurrence.conflicts import find_conflicts
from registry.search.vectors import stored_atom_vectors

__all__ = [
    "PART",
    "append_turns",
    "exchange",
    "extract",
    "find_candidates",
    "find_conflicts",
    "handoff",
    "learning",
    "sessions_in",
    "stored_atom_vectors",
    "unread_turns",
]

# These last as long as the server, which is the process.
exchange = TurnExchange()
learning = LearningExchange()
