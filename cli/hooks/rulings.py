"""What a guard tells each agent, in the shape that it obeys. No shape here can approve a call."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cli.hooks.guard_copy import Copied
from cli.hooks.hosts import TOOL
from registry.records.vocabulary import GuardAction
from registry.text import markers
from registry.text.showing import clipped

Fields = dict[str, Any]

_ROOM = 6_000  # characters of rules' words, which is within every agent's limit
_ADVICE = {
    GuardAction.WARN: "This is only a warning. Keep to the rule, or tell the user why you did not.",
    GuardAction.ASK: "It needs the user's yes. Without that, do not do the same another way.",
    GuardAction.DENY: "It was not run. Keep to the rule, and do not do the same another way.",
}
_ASK_IN_WORDS = (
    "It was not run. Keep to the rule, or ask the user, who can do this themselves. "
    "Do not do the same another way."
)


class Ruling(NamedTuple):
    action: GuardAction
    for_user: str
    for_model: str

    @property
    def stops(self) -> bool:
        return self.action == GuardAction.DENY


def answer_for(agent: str, guards: Sequence[Copied]) -> Fields:
    """The strictest of the guards decides, and all are named."""
    shape, can_ask = _AGENTS[agent]
    action = max((GuardAction(guard.action) for guard in guards), key=list(GuardAction).index)
    advice = _ADVICE[action]
    if action == GuardAction.ASK and not can_ask:
        action, advice = GuardAction.DENY, _ASK_IN_WORDS
    told = markers.defused("\n".join(_line(guard, _ROOM // len(guards)) for guard in guards))
    return shape(Ruling(action, told, markers.enclosed(markers.GUARD, f"{told}\n{advice}")))


def _line(guard: Copied, room: int) -> str:
    return (
        f'This call goes against the user\'s rule {guard.rule}: "{clipped(guard.text, room)}" '
        f"(guard {guard.id}: {guard.pattern})"
    )


def _permission(ruling: Ruling) -> Fields:
    if ruling.stops:
        return {"permissionDecision": "deny", "permissionDecisionReason": ruling.for_model}
    # The reason for a question is shown to the user, so the model is told apart.
    asked = {"permissionDecision": "ask", "permissionDecisionReason": ruling.for_user}
    return (asked if ruling.action == GuardAction.ASK else {}) | {
        "additionalContext": ruling.for_model
    }


def _nested(ruling: Ruling) -> Fields:
    return {"hookSpecificOutput": {"hookEventName": TOOL, **_permission(ruling)}}


def _gemini(ruling: Ruling) -> Fields:
    denial = {"decision": "deny", "reason": ruling.for_model} if ruling.stops else {}
    return denial | {"systemMessage": ruling.for_user}  # it takes no context before a tool


def _cursor(ruling: Ruling) -> Fields:
    denial = {"permission": "deny"} if ruling.stops else {}
    return denial | {"user_message": ruling.for_user, "agent_message": ruling.for_model}


def _opencode(ruling: Ruling) -> Fields:
    return {ruling.action.value: ruling.for_model}  # for our own plugin


# With whether it can ask. Told to, Codex runs the call, `gemini -p` waits for an answer, and
# Copilot takes a yes as leave to run even what its own rules deny.
_AGENTS: dict[str, tuple[Callable[[Ruling], Fields], bool]] = {
    "claude-code": (_nested, True),
    "codex": (_nested, False),
    "copilot": (_permission, False),
    "cursor": (_cursor, False),
    "gemini": (_gemini, False),
    "opencode": (_opencode, False),
}
