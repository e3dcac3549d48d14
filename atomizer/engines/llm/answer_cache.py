"""Answers kept on disk, so that a rerun pays only for the rest."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import fastjsonschema

from atomizer.engines.llm.answers import CLAIM, Answer
from atomizer.engines.llm.pieces import Piece
from registry.files import PRIVATE, replace_file


class AnswerCache:
    """A file for each piece, so that it is found again whatever batch it next falls in."""

    def __init__(self, folder: Callable[[], Path], *asked_by: str) -> None:
        self.trouble: str | None = None  # why some answer could not be written
        self._folder = folder
        self._salt = hashlib.sha256(json.dumps(asked_by).encode()).hexdigest()
        self._in_memory: dict[str, Answer] = {}

    def get(self, piece: Piece) -> Answer | None:
        path = self._path(piece)
        if path.name not in self._in_memory:
            try:
                self._in_memory[path.name] = Answer(*_validator()(json.loads(path.read_bytes())))
            except (OSError, ValueError):  # missing or damaged: it is asked again
                return None
        return self._in_memory[path.name]

    def put(self, piece: Piece, answer: Answer) -> None:
        path = self._path(piece)
        self._in_memory[path.name] = answer
        try:
            for folder in (path.parents[1], path.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(path, json.dumps(answer).encode(), mode=PRIVATE)
        except OSError as error:
            self.trouble = f"cannot keep the model's replies in {path.parents[1]}: {error.strerror}"

    def _path(self, piece: Piece) -> Path:
        key = hashlib.sha256(json.dumps([self._salt, piece.shown]).encode()).hexdigest()
        return self._folder() / key[:2] / f"{key}.json"


@cache
def _validator() -> Callable[[Any], Any]:
    fields = [
        {"type": "array", "items": CLAIM},
        {"type": "array", "items": {"type": "string"}},
        {"type": "boolean"},
    ]
    schema = {"type": "array", "items": fields, "minItems": 3, "maxItems": 3}
    validator: Callable[[Any], Any] = fastjsonschema.compile(schema)
    return validator
