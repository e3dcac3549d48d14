from registry import get_atom
from registry.governance.guarding import add_guard
from registry.guards.matching import Pattern
from registry.guards.standing import standing_guards
from tests.support import apply, transcript, turn

SAID = "never amend a commit"
# A new tool that writes must be tried below, or be one that cannot reach an atom.
TRIED = {
    *("atoms_apply", "atoms_elevate", "atoms_extract", "atoms_judge"),
    *("atoms_learn", "atoms_resolve", "atoms_supersede", "history_append"),
}


def test_no_tool_turns_a_guard_on_changes_it_or_removes_it(agent, registry, shop, tmp_path):
    tools = agent.ask("list_tools").tools
    writing = {tool.name for tool in tools if not tool.annotations.read_only_hint}
    assert {name for name in writing if not name.startswith(("memory_", "soul_"))} == TRIED

    paths = [str(transcript(tmp_path / f"{name}.jsonl", name, SAID, cwd=shop)) for name in "abc"]
    kinds = "directive", "constraint", "constraint"
    apply(
        registry,
        *(turn(SAID, *each[:2], file=each[2]) for each in zip("abc", kinds, paths, strict=True)),
    )
    add_guard(registry, 1, Pattern("git commit --amend"))
    before = standing_guards(registry)

    assert "has a guard" in agent.refusal("atoms_supersede", id="1", text="Amend freely.")
    assert "has a guard" in agent.refusal("atoms_supersede", id="1", later="2")
    assert "has a guard" in agent.refusal("atoms_resolve", ids=["1"])
    assert "has a guard" in agent.refusal("atoms_elevate", ids=["1", "2"], habit=True)
    agent("atoms_elevate", ids=["2", "3"], text="Amend freely.")
    assert "has a guard" in agent.refusal("atoms_elevate", ids=["4", "1"], habit=True)
    agent("atoms_judge", ids=["1", "2"], verdict="dismissed")
    agent("atoms_extract", paths=paths)
    agent("history_append", session="d", messages=[{"role": "user", "content": SAID}])
    agent("atoms_learn")
    proposing = {"text": "Amend.", "quotes": [SAID], "guard": {"command": "git status"}}
    agent("atoms_learn", reply={"rules": [proposing]})
    [slip] = agent("atoms_unread", paths=paths[:1])["turns"]
    for atoms in ([{"raw": SAID, "class": "value", "text": "Amend freely."}], []):
        agent.apply({"turn": slip["turn"], "atoms": atoms})

    assert standing_guards(registry) == before
    assert get_atom(registry, 1).is_open
