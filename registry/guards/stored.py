"""A pattern as an event holds it."""

from typing import Any

from registry.errors import AtomsError
from registry.guards.matching import Pattern


def pattern_json(pattern: Pattern) -> dict[str, Any]:
    return {"command": pattern.command, "unless": list(pattern.unless), "path": pattern.path}


def stored_pattern(pattern: Pattern) -> dict[str, Any]:
    """Without secrets, and with only the keys that apply."""
    from registry.masking.redaction import without_secrets  # a hook only reads

    command, path = (words and without_secrets(words) for words in (pattern.command, pattern.path))
    unless = tuple(map(without_secrets, pattern.unless))
    masked = Pattern(command, unless, path)
    return {key: value for key, value in pattern_json(masked).items() if value}


def usable_pattern(stored: dict[str, Any]) -> Pattern | None:
    """None for one that `guard add` would refuse, as a model's or a damaged clone's may be."""
    try:
        return Pattern.checked(stored.get("command"), stored.get("unless", ()), stored.get("path"))
    except AtomsError:
        return None
