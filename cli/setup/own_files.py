"""Files that are wholly ours: the skill, and OpenCode's plugin."""

import json
import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from cli.mcp.skill import skill_text
from cli.setup.launch import Launch
from cli.setup.part import NAME
from registry.errors import Refused
from registry.records.keys import fingerprint

_MARK = "`atoms setup` wrote this file, and may replace or remove it."
_SETTINGS = re.compile(r"^const atoms = (\{.*\})", re.MULTILINE)


class _OwnFile:
    own_file = True

    def removed(self, text: str) -> str:
        return "" if _MARK in text else text


@dataclass(frozen=True)
class Skill(_OwnFile):
    folder: Path  # of all the agent's skills
    kind: str = "skill"

    @property
    def path(self) -> Path:
        return self.folder / NAME / "SKILL.md"

    def ours(self, text: str) -> str:
        return _summary("skill", text)

    def programs(self, text: str) -> list[str]:
        return []

    def installed(self, text: str, launch: Launch) -> str:
        _check_ours("skill", text, self.path)
        return f"{skill_text()}\n<!-- {_MARK} -->\n"


@dataclass(frozen=True)
class OpenCodePlugin(_OwnFile):
    """OpenCode has no hooks but those that JavaScript makes."""

    path: Path
    seconds: int  # that a hook may take
    kind: str = "hooks"

    def ours(self, text: str) -> str:
        summary = _summary("plugin", text)
        return summary and "\n".join([summary, *_SETTINGS.findall(text)])

    def programs(self, text: str) -> list[str]:
        match [json.loads(found) for found in _SETTINGS.findall(text) if _MARK in text]:
            case [{"program": [str(program), *_]}]:
                return [program]
        return []

    def fires(self, text: str, event: str) -> bool:
        return _MARK in text and f'hook("{event}"' in text

    def installed(self, text: str, launch: Launch) -> str:
        _check_ours("plugin", text, self.path)
        settings = json.dumps(launch._asdict() | {"timeout": self.seconds * 1000})
        code = files(__package__).joinpath("opencode.js").read_text(encoding="utf-8")
        return f"// {_MARK}\nconst atoms = {settings};\n\n{code}"


def _summary(what: str, text: str) -> str:
    lines = len(text.splitlines())
    return f"the {what}: {lines} lines, version {fingerprint(text)[:8]}" if _MARK in text else ""


def _check_ours(what: str, text: str, path: Path) -> None:
    if text.strip() and _MARK not in text:
        raise Refused(f"{path} is not a {what} that set-up wrote; rename or remove it")
