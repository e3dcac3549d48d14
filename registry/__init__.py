"""What is kept and asked. These names are the library's API; all else is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from registry.capture.append import add_atom, append_plan
    from registry.errors import AtomsError
    from registry.handle import Registry, open_registry
    from registry.library.memory import (
        add_memory,
        forget_memory,
        list_memory,
        read_persona,
        replace_memory,
        write_persona,
    )
    from registry.library.prompting import recall, wake_up
    from registry.queries import Selection, get_atom, list_atoms
    from registry.search.hits import Hit

__all__ = [
    "AtomsError",
    "Hit",
    "Registry",
    "Selection",
    "add_atom",
    "add_memory",
    "append_plan",
    "forget_memory",
    "get_atom",
    "list_atoms",
    "list_memory",
    "open_registry",
    "read_persona",
    "recall",
    "replace_memory",
    "wake_up",
    "write_persona",
]

_MODULES = {
    "AtomsError": "errors",
    "Hit": "search.hits",
    "Registry": "handle",
    "Selection": "queries",
    "add_atom": "capture.append",
    "add_memory": "library.memory",
    "append_plan": "capture.append",
    "forget_memory": "library.memory",
    "get_atom": "queries",
    "list_atoms": "queries",
    "list_memory": "library.memory",
    "open_registry": "handle",
    "read_persona": "library.memory",
    "recall": "library.prompting",
    "replace_memory": "library.memory",
    "wake_up": "library.prompting",
    "write_persona": "library.memory",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a command pays only for what it needs."""
    if name not in _MODULES:
        raise AttributeError(f"module 'registry' has no attribute {name!r}")
    return getattr(import_module(f"registry.{_MODULES[name]}"), name)
