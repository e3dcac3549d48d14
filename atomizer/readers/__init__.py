"""Files in, conversations and notes out. Formats are told by content: see docs/formats.md."""

from atomizer.readers.discovery import AgentFolder, discover, subagents_of
from atomizer.readers.exchanges import UnknownDialogue
from atomizer.readers.files import read_calls, read_file, read_stream
from atomizer.readers.folders import walk
from atomizer.readers.notes import Note, Passage
from atomizer.readers.source import Unsupported

__all__ = [
    "AgentFolder",
    "Note",
    "Passage",
    "UnknownDialogue",
    "Unsupported",
    "discover",
    "read_calls",
    "read_file",
    "read_stream",
    "subagents_of",
    "walk",
]
