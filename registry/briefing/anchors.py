"""The files, commands, branches, URLs and IDs that a conversation worked on."""

import re
from collections.abc import Iterator

from registry.briefing.sheet import Item
from registry.history.archive import Archive, ArchivedMessage
from registry.masking import MASK
from registry.records.conversation import Speaker
from registry.text.showing import clipped

_MOST = {"Changed": 8, "Command": 5, "Branch": 2, "File": 6, "URL": 4, "ID": 4}
_LONGEST = 160
_SCANNED = 20_000  # characters of one message; past that it is a paste

_PATH = r"[^\s`'\"]{1,300}+"
_CHANGING = r"(?i:[a-z_]{0,20}?(?:edit|write|replace|create|patch)[a-z_]{0,20}+)"
_SHELL = r"(?i:bash|shell|local_shell_call|[a-z_]{0,20}?(?:_command|_cmd))"
_TOKEN = re.compile(r"[A-Za-z0-9_~./@+:-]++")
_FILE = re.compile(
    r"[\w~./@+-]*[\w-]\.(?:c|cc|cfg|conf|cpp|cs|css|csv|dart|env|go|gradle|h|hpp|html|ini|ipynb"
    r"|java|js|json|jsx|kt|lock|lua|md|mdx|php|proto|py|rb|rs|rst|scss|sh|sql|svelte|swift|tex|tf"
    r"|toml|ts|tsx|txt|vue|xml|yaml|yml)"
)
_ONLY_LOOKS = re.compile(
    r"(?:cat|find|grep|head|ls|nl|rg|sed -n|tail|wc) |git (?:diff|log|ls-|show|status)"
)
_NOT_FILES = frozenset({"node.js", "next.js", "vue.js", "nuxt.js", "three.js", "d3.js"})


def _all(*sources: str) -> list[re.Pattern[str]]:
    return [re.compile(source, re.ASCII) for source in sources]


# How the readers write a tool's call, and what git says. The anchor is the first group.
_IN_TOOLS = {
    "Changed": _all(
        rf"\A{_CHANGING} (?s:.{{0,500}}?)\b(?:file_path|notebook_path|target_file|path)=({_PATH})",
        rf"\ATool use: \*\*{_CHANGING}\*\*\s++`({_PATH})`",
        rf"\*\*(?:\* )?(?:Add|Update|Modify|Delete)(?: File)?: `?({_PATH})",
        rf"\AThe file ({_PATH}) has been updated",
    ),
    "Command": _all(
        rf"\A{_SHELL} (?s:.{{0,500}}?)\b(?:command|cmd)=([^\n]{{1,500}}?)"
        r"(?= (?:description|timeout|timeout_ms|workdir|run_in_background|is_background)=|\n|\Z)",
        rf"\A{_SHELL} \{{[^\n]{{0,200}}?\"(?:command|cmd)\": ?"
        r"(?:\[(?:\"[^\"]{1,20}\", ?){0,2})?\"((?:[^\"\\]|\\.){1,500}+)\"",
        rf"\ATool use: \*\*{_SHELL}\*\*[^`]{{0,300}}+`([^`\n]{{1,500}}+)`",
    ),
    "Branch": _all(
        r"(?:On branch |Switched to (?:a new )?branch '|git (?:checkout -b|switch(?: -c)?) )"
        r"(\w[\w./-]{0,100}+)"
    ),
    "ID": _all(r"(?m)^\[[\w./-]{1,100}+ (?:\(root-commit\) )?([0-9a-f]{7,12})\]"),
}
_IN_WORDS = {
    "Branch": _all(
        r"(?:\b[Bb]ranch|分支) ?`([\w./-]{1,100}+)`",
        r"`([\w./-]{1,100}+)` ?(?:branch\b|分支)",
        r"(?<![\w./-])((?:feat|feature|fix|bugfix|hotfix|release|chore)/[\w-]{3,100}+)(?![/]|\.\w)",
    ),
    "Command": _all(
        r"`((?:cargo|docker|git|go|gradle|kubectl|make|mvn|npm|npx|pnpm|pytest|python3?|terraform"
        r"|uv|yarn) [^`\n]{1,200}+)`"
    ),
    "URL": _all(r"(https?://[!#-&*-;=?-Z_a-z~]{1,500}+)"),
    "ID": _all(
        r"\b((?i:PR|issue|pull request|ticket) ?#?[0-9]{1,7})\b",
        r"\b((?!UTF|SHA|ISO|AES|GPT|RSA)[A-Z]{2,10}-[0-9]{2,7})\b",
        r"\b(?=[0-9]{0,39}[a-f])(?=[a-f]{0,39}[0-9])(?<![-#/])([0-9a-f]{7,40})\b(?!-)",
    ),
}


def anchors(archive: Archive) -> list[Item]:
    """The latest of each kind, the kinds taking turns. Each cites where it was last seen."""
    seen: dict[str, dict[str, int]] = {kind: {} for kind in _MOST}
    for entry in reversed(archive.entries):
        for kind, name, offset in _named_in(entry):
            if name and MASK * 4 not in name and not _ONLY_LOOKS.match(name):
                seen[kind].setdefault(name, entry.segment_at(offset))
    changed = _distinct(seen["Changed"], {})
    seen |= {"Changed": changed, "File": _distinct(seen["File"], changed)}
    ranked = [
        (rank, Item(f"{kind}: `{clipped(name, _LONGEST)}`", (segment,)))
        for kind, most in _MOST.items()
        for rank, (name, segment) in zip(range(most), seen[kind].items(), strict=False)
    ]
    return [item for _, item in sorted(ranked, key=lambda pair: pair[0])]


def touches_code(entry: ArchivedMessage) -> bool:
    return "`" in entry.text or any(kind not in ("URL", "ID") for kind, *_ in _named_in(entry))


def _named_in(entry: ArchivedMessage) -> Iterator[tuple[str, str, int]]:
    text = entry.text[:_SCANNED]
    is_tool = entry.speaker == Speaker.TOOL
    for kind, patterns in (_IN_TOOLS if is_tool else _IN_WORDS).items():
        for match in (match for pattern in patterns for match in pattern.finditer(text)):
            yield kind, match[1].rstrip("" if kind == "Command" else ".,;:!?*"), match.start(1)
    for token in () if is_tool else _TOKEN.finditer(text):
        name = token[0].lstrip("@").partition(":")[0].rstrip(".")
        if len(name) <= _LONGEST and _FILE.fullmatch(name) and name.lower() not in _NOT_FILES:
            yield "File", name, token.start()


def _distinct(files: dict[str, int], others: dict[str, int]) -> dict[str, int]:
    """Less those that are another's path, written shorter or longer."""
    kept: dict[str, int] = {}
    for path, segment in files.items():
        if len(kept) < max(_MOST.values()) and not any(_same(path, k) for k in (*kept, *others)):
            kept[path] = segment
    return kept


def _same(one: str, other: str) -> bool:
    shorter, longer = sorted((one.removeprefix("./"), other.removeprefix("./")), key=len)
    return f"/{longer}".endswith(f"/{shorter}")
