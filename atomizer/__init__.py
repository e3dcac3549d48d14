"""Files to turns, and turns to a plan. These names are the library's API; all else is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from atomizer.appending import AppendedTurns, append_turns
    from atomizer.extraction import extract, make_plan
    from atomizer.handoff import make_handoff
    from atomizer.plans import load_plan

__all__ = ["AppendedTurns", "append_turns", "extract", "load_plan", "make_handoff", "make_plan"]

_MODULES = {
    "AppendedTurns": "appending",
    "append_turns": "appending",
    "extract": "extraction",
    "load_plan": "plans",
    "make_handoff": "handoff",
    "make_plan": "extraction",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a command pays only for what it needs."""
    if name not in _MODULES:
        raise AttributeError(f"module 'atomizer' has no attribute {name!r}")
    return getattr(import_module(f"atomizer.{_MODULES[name]}"), name)
