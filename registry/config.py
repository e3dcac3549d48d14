"""The user's own settings. Nothing here is ever read from a registry."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from registry.errors import BadInput
from registry.files import config_file
from registry.text.decoding import decoded

_BOOLEANS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_EXPECTED = {
    bool: "true or false",
    int: "a whole number, 0 or more",
    float: "a number, 0 or more",
    str: "text",
    tuple: "a command",
}


@dataclass(frozen=True, slots=True)
class Settings:
    """`llm_url` is `url` under `[llm]` in the config file, or `ATOMS_LLM_URL`, which wins."""

    card: str = "default"
    persona: str = ""  # a file, for every card that has no soul of its own
    lapse_days: int = 14
    unreviewed: bool = True  # wake-up tells a few atoms that nobody has reviewed
    automated: bool = False  # also read the sessions that a program ran
    lock_timeout: float = 30.0
    claim_size: int = 1_000
    push: bool = False
    remote_timeout: float = 15.0
    embeddings_url: str = ""
    embeddings_model: str = ""
    embeddings_key: str = field(default="", repr=False)
    llm_url: str = ""
    llm_model: str = ""
    llm_key: str = field(default="", repr=False)
    llm_command: tuple[str, ...] = ()
    llm_agent: str = ""  # which to use, where neither a URL nor a command is set
    llm_context: int = 128_000  # tokens that the model can hold
    llm_concurrency: int = 4
    llm_timeout: float = 900.0  # seconds for one reply, which may be to a whole history
    llm_batch: int = 4000  # characters of turns in one request


def load_settings() -> Settings:
    defaults = {each.name: each.default for each in fields(Settings)}
    given = {name: (value, f"{config_file()}: {name}") for name, value in _read_config()}
    for name in defaults:
        if value := os.environ.get(variable := f"ATOMS_{name.upper()}"):
            given[name] = (value, variable)
    chosen = {
        name: _convert(value, type(defaults[name]), origin)
        for name, (value, origin) in given.items()
        if name in defaults
    }
    return Settings(**chosen)


def _read_config() -> Iterator[tuple[str, Any]]:
    path = config_file()
    if not path.exists():
        return
    import tomllib

    try:
        config = tomllib.loads(decoded(path.read_bytes(), path))
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: {error}") from error
    except RecursionError as error:
        raise BadInput(f"{path}: it is nested too deeply") from error
    for name, value in config.items():
        if isinstance(value, dict):
            yield from ((f"{name}_{key}", item) for key, item in value.items())
        else:
            yield name, value


def _convert(value: Any, kind: type, origin: str) -> Any:
    try:
        if kind is bool:
            return _BOOLEANS[str(value).lower()]
        if kind is tuple:
            return tuple(shlex.split(value) if isinstance(value, str) else map(str, value))
        if kind is str:
            return str(value)
        if 0 <= (number := kind(str(value))) < float("inf"):
            return number
    except RecursionError as error:  # dotted keys nest without troubling the parser
        raise BadInput(f"{origin} is nested too deeply") from error
    except (KeyError, TypeError, ValueError):
        pass
    raise BadInput(f"{origin} must be {_EXPECTED[kind]}, not {value!r}")


def semantic_is_set_up(settings: Settings) -> bool:
    """Whether the user has named an endpoint or installed the extra."""
    from importlib.util import find_spec

    return bool(settings.embeddings_url) or find_spec("sentence_transformers") is not None
