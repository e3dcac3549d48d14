"""Take what agents and editors add out of a message that is filed under the person's name.

One set of rules serves every format, because exports and logs carry any agent's messages. Turn keys
are made from what these rules leave, so a new rule goes in `own_words`, where it changes none.
"""

import re
from collections.abc import Iterable, Iterator

from registry.text.markers import SURFACE_BEGIN, SURFACE_END, TAG_NAME, TAG_PREFIX

# A block that opens with one of these is not the person's at all.
_FOREIGN_OPENING = re.compile(
    r"""\s*+(?:
      <(?:(?:task|agent|bash)-notification|teammate-message|subagent_notification
         |local-command-[a-z]+|bash-(?:input|stdout|stderr)|state_snapshot)[\s>]
    | \[Request\ interrupted | \[Image:\ (?:source:|original\ \d)
    | (?:Subagent)?Stop\ hook\ feedback:
    | This\ session\ is\ being\ continued
    | Caveat:\ The\ messages\ below\ were\ generated
    | Base\ directory\ for\ this\ skill:
    | Invoke\ the\ \S++\ skill\ and\ follow\ it\ exactly\ as\ presented\ to\ you\.?\s*+\Z
    | Unknown\ (?:skill|slash\ command):
    | Your\ task\ is\ to\ create\ a\ detailed\ summary\ of\ the\ conversation
    | \#\ AGENTS\.md\ instructions
    | PLEASE\ IMPLEMENT\ THIS\ PLAN:
    | Another\ language\ model\ started\ to\ solve\ this\ problem
    | I\ ran\ the\ following\ shell\ command:
    | This\ is\ the\ Gemini\ CLI\.\ We\ are\ setting\ up
    | (?:Tool\ loaded|System:\ Please\ continue|Continue\ from\ where\ you\ left\ off)\.\s*+\Z
    | /[A-Za-z][\w:-]*+\s*+\Z
    )""",
    re.VERBOSE,
)
_UNCLOSED_WRAPPER = re.compile(rf"\s*+<(?:system-reminder|{TAG_NAME}|ide_\w++)>\r?\n")
_WRAPPER_TAG = re.compile(
    rf"""<(?P<closes>/?)(?P<name>
      {TAG_NAME}
    | system[-_](?:reminder|instruction) | ide_(?:selection|opened_file|diagnostics)
    | (?:task|agent|bash)-notification | teammate-message | local-command-[a-z]{{1,20}}
    | bash-(?:input|stdout|stderr) | (?:user-prompt-submit|session-start)-hook
    | user_instructions | environment_context | recommended_plugins | skill | turn_aborted
    | subagent_notification | goal_context | codex_internal_context | hook_prompt
    | user_shell_command | user_action
    | session_context | hook_context | state_snapshot
    | additional_data | attached_files | user_info | environment_details
    )(?:\s[^<>]{{0,500}})?>""",
    re.VERBOSE,
)
# Each choice opens with a plain character, which lets the search skip to where one stands.
_BOILERPLATE = re.compile(
    r"""
      For\ the\ code\ present,\ we\ get\ this\ error:
    | How\ can\ I\ resolve\ this\?\ If\ you\ propose\ a\ fix,\ please\ make\ it\ concise\.?
    | If\ you\ propose\ a\ fix,\ please\ make\ it\ concise\.?
    | Implement\ the\ plan\ as\ specified,\ it\ is\ attached\ for\ your\ reference\.
    | Do\ NOT\ edit\ the\ plan\ file\ itself\.?
    | To-do['’]?s\ from\ the\ plan\ have\ already\ been\ created\.
      (?:\ Do\ not\ create\ them\ again\.)?
    | Mark\ them\ as\ in_progress\ as\ you\ work,\ starting\ with\ the\ first\ one\.
    | Don['’]t\ stop\ until\ you\ have\ completed\ all\ the\ to-dos\.
    | Note:\ The\ user's\ next\ message\ may\ contain\ a\ correction[^\n]*
    | \[(?<=^.)(?:Image\ \#\d+|Pasted\ text\ \#\d+[^\]\n]{0,20})\]
    | <(?<=^.)(?:image\ name=[^>\n]{0,200}>|/?image>$)
    """,
    re.VERBOSE | re.MULTILINE,
)
_PLAN = re.compile(r"\s*+Implement the following plan:")
_PLAN_FEEDBACK = "\n\nUser feedback on this plan: "
_COMMAND = re.compile(r"\s*+<command-(?:name|message|args)>")
_SLASH_COMMAND = re.compile(r"\s*+/[A-Za-z][\w:-]*+(?:\s++|\Z)")
_EDITOR_CONTEXT = re.compile(r"\s*+# (?:Context from my IDE|Files mentioned by|Selected text)")
REQUEST_DIVIDER = re.compile(r"^## My request( for Codex)?:[ \t]*+\r?\n?", re.MULTILINE)
REFERENCED_FILES = "--- Content from referenced files ---"
_ENVELOPE = re.compile(
    r"\s*+(?:<(user_query|user-memory-input)>|User steering update:\s*+<(user_input)>)"
)
_REJECTION = re.compile(
    r"The\suser\sdoesn['’]t\swant\sto\sproceed[^\n]{0,300}?the\suser\ssaid:(?:[ \t\r]*+\n|\s)?"
)
_LINE_END = re.compile(r"[ \t\r]*+(?:\n|\Z|<)")

Cut = tuple[int, int]


def uninjected(text: str) -> str:
    """What is left, which may be nothing. Text that loses nothing comes back as it is."""
    if _FOREIGN_OPENING.match(text):
        return ""
    text = without(text, wrappers(text, _WRAPPER_TAG))
    if _FOREIGN_OPENING.match(text) or _UNCLOSED_WRAPPER.match(text):
        return ""
    text = _unwrapped(text)
    text = without(text, _surface_blocks(text))
    text = without(text, (match.span() for match in _BOILERPLATE.finditer(text)))
    return "" if text.isspace() else text


def is_command(text: str) -> bool:
    """Whether this is Claude Code's record of a slash command."""
    return _COMMAND.match(text) is not None


def without_slash_command(text: str) -> str:
    command = _SLASH_COMMAND.match(text)
    return text[command.end() :] if command else text


def is_rejection(tool_output: str) -> bool:
    return _REJECTION.match(tool_output) is not None


def rejection_feedback(tool_output: str) -> str:
    """What the person typed on refusing a tool call, if this output is such a refusal."""
    rejection = _REJECTION.match(tool_output)
    feedback = tool_output[rejection.end() :] if rejection else ""
    return "" if feedback.lstrip().startswith("The user wants to clarify") else feedback


def inside(text: str, tag: str) -> str:
    rest = text.partition(f"<{tag}>")[2]
    return rest.rpartition(f"</{tag}>")[0] if f"</{tag}>" in rest else rest


def _unwrapped(text: str) -> str:
    """The person's part of a message that was built around it."""
    if is_command(text):
        return inside(text, "command-args")
    if _PLAN.match(text):
        return text.partition(_PLAN_FEEDBACK)[2]
    if envelope := _ENVELOPE.match(text):
        return inside(text, envelope[1] or envelope[2]).strip()
    requests = list(REQUEST_DIVIDER.finditer(text))
    if _EDITOR_CONTEXT.match(text) or (requests and requests[-1][1]):
        return text[requests[-1].end() :] if requests else ""
    if REFERENCED_FILES in text:
        return text.partition(REFERENCED_FILES)[0].rstrip()
    return text


def wrappers(text: str, tags: re.Pattern[str]) -> Iterator[Cut]:
    """Known elements that begin or end a line. Within a sentence, the person is naming the tag."""
    opened: dict[str, tuple[int, bool]] = {}
    last_end = 0
    for tag in tags.finditer(text):
        name = tag["name"]
        if not tag["closes"]:
            before = text[max(last_end, tag.start() - 16) : tag.start()].rstrip(" \t")
            if name not in opened or not opened[name][1]:
                opened[name] = (tag.start(), not before or before.endswith("\n"))
        elif name in opened:
            start, begins_line = opened.pop(name)
            if begins_line or name.startswith(TAG_PREFIX) or _LINE_END.match(text, tag.end()):
                last_end = tag.end()
                yield start, last_end


def _surface_blocks(text: str) -> Iterator[Cut]:
    end = 0
    while (start := text.find(SURFACE_BEGIN, end)) >= 0:
        if (end := text.find(SURFACE_END, start)) < 0:
            return
        end += len(SURFACE_END)
        yield start, end


def without(text: str, cuts: Iterable[Cut]) -> str:
    """A blank line marks each seam, so that no sentence runs across one."""
    pieces, position = [], 0
    for start, end in sorted(cuts):
        pieces.append(text[position:start])
        position = max(position, end)
    if not pieces:
        return text
    pieces.append(text[position:])
    return "\n\n".join(filter(None, map(str.strip, pieces)))
