"""Puts the markup, style, script and data into one file."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from registry.errors import Refused
from registry.files import replace_keeping_mode

_SIGNATURE = b'<meta name="generator" content="atoms report">'
_SCRIPTS = ("chart.js", "rules.js", "page.js")
_OPENING = 256  # bytes, within which a report has its signature


def check_replaceable(file: Path) -> None:
    """Only an earlier report, or an empty file, may be written over."""
    if not file.exists():
        return
    if file.is_file():
        with file.open("rb") as stream:
            opening = stream.read(_OPENING)
        if not opening or (opening.startswith(b"<!doctype html>") and _SIGNATURE in opening):
            return
    raise Refused(f"{file} exists and is not a report; name another file, or remove it first")


def write_page(file: Path, data: dict[str, Any]) -> None:
    style, script = _asset("style.css"), "".join(map(_asset, _SCRIPTS))
    # Without "<", no text can close the element that holds it, or open a comment there.
    inert = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(_asset("page.html")).substitute(
        style=style, style_hash=_hash(style), script=script, script_hash=_hash(script), data=inert
    )
    replace_keeping_mode(file, page.encode(errors="replace"))


def _asset(name: str) -> str:
    return files("cli.report").joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
