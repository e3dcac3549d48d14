"""The table of who loads which file: whichever files exist, the model has each rule once."""

import pytest

from registry import add_atom
from registry.handle import connect
from tests.agents.agents import AGENTS
from tests.agents.mock_model import Call
from tests.support import write

LAYOUTS = {
    "apart": {"AGENTS.md": "", "CLAUDE.md": "", "GEMINI.md": "@extra.md", "extra.md": ""},
    "imported": {"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md"},
    "alone": {"AGENTS.md": ""},
}
OTHERS = (
    ".github/copilot-instructions.md",
    ".claude/rules/all.md",
    "api/AGENTS.md",
    "../.claude/CLAUDE.md",
    "../.codex/AGENTS.md",
    "../.gemini/GEMINI.md",
    "../.config/opencode/AGENTS.md",
    "../.copilot/copilot-instructions.md",
)
EXPLORE = Call("Agent", {"description": "Look", "prompt": "Look.", "subagent_type": "Explore"})
CASES = [(agent, "apart") for agent in AGENTS] + [(AGENTS[0], "imported"), (AGENTS[0], "alone")]


@pytest.mark.parametrize(("agent", "layout"), CASES, ids=lambda each: getattr(each, "name", each))
def test_each_rule_reaches_the_model_once(new_user, agent, layout):
    user = new_user(agent)
    user.atoms("setup", agent.name)
    files = LAYOUTS[layout] | dict.fromkeys(OTHERS, "")
    rules = [f"Never paint teapot {number} green." for number in range(len(files))]
    for rule, (name, more) in zip(rules, files.items(), strict=True):
        write(user.project / name, f"- {rule}\n\n{more}\n")
    with connect(user.home / ".atoms", notify=print) as registry:
        for rule in rules:
            add_atom(registry, rule, "constraint", project="ada/shop")
    requests = user.say("Hello.", calls=[EXPLORE] if layout == "alone" else agent.delegating)
    for request in requests:
        assert [request.text.count(rule) for rule in rules] == [1] * len(rules)
    assert not user.hook_failures()
