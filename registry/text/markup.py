"""Layout that is no part of a sentence, and the parts of a sentence that no rule may touch."""

import re
from typing import NamedTuple, Self

from registry.text.chinese import HAN
from registry.text.list_markers import CHECKBOX, TYPED_MARKER
from registry.text.patterns import pattern

SHIELD = "\ue000"  # stands in for code or a quotation while the words around it are edited
MARKERS = rf"(?:(?:{TYPED_MARKER}|{CHECKBOX}|#{{1,6}} |[✅❌⚠🚫☐]\ufe0f?)[ \t]{{0,4}}){{1,4}}"

_VERBATIM = re.compile(
    r"``[^`]{1,500}``|`[^`]{1,500}`|\"[^\"\n]{1,300}\"|“[^“”]{1,300}”|「[^「」]{1,300}」"
    r"|(?<!\w)'[^'\n]{1,100}'(?!\w)|https?://[!-~]{0,2000}[\w/=#]|\*{4,}"
    r"|\b(?:e?println|dbg|todo|panic|unreachable|[a-z]{1,20}_[a-z_]{1,20})!"
    # A mark that is the thing spoken of, as in "never use !!".
    r"|(?:(?<=use )|(?<=用 )|(?<=with ))[!?;:.\U0001f300-\U0001faff]{1,3}(?!\S)|" + SHIELD,
    re.ASCII,
)
_MARKERS = pattern(MARKERS, 0)
_EMPHASIS = re.compile(
    r"(?<![\w*/(])\*\*(?=[^\s*/])([^*\n]{1,300})(?<![\s/])\*\*(?![\w*/])"
    r"|(?<![^\s(])\*(?=[^\W\d])([^*\n]{1,100})(?<=[^\W_])\*(?![^\s,.:;!?)])"
    r"|(?<!\S)_([A-Za-z]{2,20}(?: [A-Za-z]{1,20}){0,8})_(?![^\s,:;!?)])",
    re.ASCII,
)
_HALF_EMPHASIS = re.compile(
    rf"^\*\*(?=[A-Z{HAN}]|(?:never|always|do)\b)|(?<=[\w.:：。])\*\*(?![\w/*])", re.ASCII
)
_WIDE = re.compile(f"[{HAN}，。：；、！？]")


class Shielded(NamedTuple):
    """Words in which each verbatim part is one placeholder."""

    words: str
    parts: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(_VERBATIM.sub(SHIELD, text), tuple(_VERBATIM.findall(text)))

    def restore(self, edited: str) -> str:
        """Put the parts back into an edit that has kept every placeholder."""
        first, *rest = edited.split(SHIELD)
        return first + "".join(part + after for part, after in zip(self.parts, rest, strict=True))


def plain(text: str) -> str:
    """Shielded words on one line, without list, checkbox or emphasis markers."""
    joined: list[str] = []
    in_list = False
    for line in filter(None, map(str.strip, text.splitlines())):
        marker = _MARKERS.match(line)
        words = " ".join(line[marker.end() if marker else 0 :].split())
        if words and joined:
            joined.append(_joint(joined[-1], words, "" if not marker else ";" if in_list else ":"))
        joined += [words] if words else []
        in_list = in_list or bool(marker)
    text = "".join(joined)
    if "*" in text or "_" in text:
        text = _EMPHASIS.sub(lambda match: match[1] or match[2] or match[3], text)
        text = _HALF_EMPHASIS.sub("", text)
    return text


def _joint(above: str, below: str, mark: str) -> str:
    wide = _WIDE.match(above[-1]) and _WIDE.match(below[0])
    if mark and above[-1] not in ":：,，;；.。?？!！、":
        return {";": "；", ":": "："}[mark] if wide else f"{mark} "
    return "" if wide else " "
