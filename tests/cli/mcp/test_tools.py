from atomizer.archiving import archive
from cli.mcp.tool import Call
from cli.mcp.tools.history import history_append
from registry import add_atom, get_atom
from registry.index.events import events_of_kind
from registry.records.event import EventKind
from tests.support import apply, everything_in, git, say, transcript, turn

TOKEN = "ghp_" + "a1B2" * 9


def test_a_review_in_chat_is_the_agents_and_confirms_nothing(agent, registry):
    agent.apply(*(turn("never force-push to main", session) for session in ("s1", "s2")))
    assert "two independent sources" in agent.refusal("atoms_elevate", ids=["1"])
    [candidate] = agent.rows("atoms_candidates")
    agent("atoms_judge", ids=candidate["atoms"], verdict="same")
    assert not agent.rows("atoms_candidates")[0]["judged"]
    agent("atoms_elevate", ids=candidate["atoms"], text="Never rewrite main.")
    assert "Never rewrite main" in agent("wake_up")["text"]
    assert "elevated constraints:" in agent("wake_up", plain=True)["text"]

    vouched_for = add_atom(registry, "Prefer tabs.", "value")
    agent("atoms_supersede", id=vouched_for.id, text="Indent evenly.", **{"class": "law"})
    fork = say(registry, "Redis or SQLite", kind="branch-vector")
    [closed] = agent("atoms_resolve", ids=[fork.id], note="SQLite")["atoms"]
    assert (closed["status"], closed["confirmed"]) == ("COLLAPSED", False)
    [decision] = agent("atoms_list", all_projects=True)["decisions"]
    assert (decision["note"], decision["decided"]["by"]) == ("SQLite", "agent")
    assert agent.rows("atoms_search", query="redis")[0]["text"].endswith("agent decided: SQLite")
    assert "never finished" in agent.refusal("atoms_resolve", ids=["1"])

    made = [agent("atoms_show", id=name) for name in "1235"]
    assert {(atom["by"], atom["confirmed"]) for atom in made} == {("agent", False)}
    assert (made[-1]["class"], made[-1]["supersedes"]) == ("law", vouched_for.id)
    for kind in (EventKind.VERDICT, EventKind.RESOLVE):
        assert [event.by for event in events_of_kind(registry.index, kind)] == ["agent"]


def test_wake_up_explains_the_broken_bar_only_where_it_stands_for_a_pipe(agent):
    agent("memory_append", text="Logs are in var.")
    assert "notices" not in agent("wake_up")
    agent("memory_append", text="Page them with `cat log | less`.")
    packed, plain = agent("wake_up"), agent("wake_up", plain=True)
    assert "cat log ¦ less" in packed["text"] and "stands for |" in packed["notices"][0]
    assert "cat log | less" in plain["text"] and "notices" not in plain


def test_conflicts_are_listed_until_judged(agent):
    agent.apply(turn("always squash commits", "s1"), turn("never squash commits", "s2"))
    [conflict] = agent.rows("atoms_candidates", conflicts=True)
    agent("atoms_judge", ids=conflict["atoms"], verdict="compatible")
    assert agent.rows("atoms_candidates", conflicts=True) == []


def test_atoms_are_paged_and_bounded(agent, registry):
    long = [turn(f"keep ledger {n} " + "balanced " * 300, f"s{n}") for n in range(45)]
    applied = agent.apply(*long)
    assert len(applied["atoms"]) + applied["not_shown"] == 45
    apply(registry, turn("everywhere", project="*"), turn("keep ledger shut", project="other"))
    first = agent("atoms_list", limit=50)
    assert len(first["rows"]) == first["next_offset"] < 45  # cut short by its size
    assert (first["total"], first["in_other_projects"]) == (46, 1)
    listed = [row["id"] for row in agent.rows("atoms_list", limit=50)]
    assert listed == [f"ATM-{n:06}" for n in range(1, 47)]
    assert len(agent.rows("atoms_list", all_projects=True, closed=None)) == 47
    assert agent.rows("atoms_list", **{"class": "law"}) == []
    found = [row["id"] for row in agent.rows("atoms_search", query="ledger", limit=20)]
    assert len(found) == len(set(found)) == 46
    assert agent("atoms_list", offset=10**30)["rows"] == []
    huge = say(registry, "word " * 20_000)
    assert agent("atoms_show", id=huge.id)["raw"].endswith("…")
    assert len(agent("wake_up", budget=300)["text"]) <= 300


def test_candidates_are_paged_with_their_latest_quotes(agent, registry):
    rules = ("never force-push to main", "do not log passwords", "never edit generated files")
    apply(
        registry, *(turn(rule, f"s{n}-{len(rule)}-{rule[7]}") for rule in rules for n in range(7))
    )
    pages = list(agent.pages("atoms_candidates", limit=2))
    assert [len(page["rows"]) for page in pages] == [2, 1]
    assert {(len(row["atoms"]), len(row["quotes"])) for row in pages[0]["rows"]} == {(7, 5)}


def test_a_candidate_of_very_many_atoms_can_be_elevated_as_listed(agent, registry):
    rule = "never force-push to main"
    apply(registry, *[turn(rule, "s1")] * 55, turn(rule, "s2"))
    [candidate] = agent.rows("atoms_candidates")
    assert agent("atoms_elevate", ids=candidate["atoms"])["atoms"][0]["state"] == "ELEVATED"


def test_memory_and_soul(agent, registry):
    masked = agent("memory_append", text=f"The bot signs in with {TOKEN}.", topic="deploy")
    assert masked["notices"] == ["masked 1 secret(s) in the text"]
    assert TOKEN.encode() not in everything_in(registry.path)
    assert agent("memory_read")["topics"] == ["deploy"]
    text = "".join(f"- Shelf {n} holds {'jam and ' * 40}tea.\n" for n in range(60))
    agent("memory_rewrite", text=text)
    assert "".join(page["text"] for page in agent.pages("memory_read")) == text
    assert len({row["text"] for row in agent.rows("memory_search", query="shelf", limit=25)}) == 60
    assert agent("memory_replace", old="Shelf 7", new="Bare.")["new"].endswith("Bare.")
    assert agent("memory_replace", old="Bare", new="")["new"] is None
    agent("soul_update", text="-")
    assert agent("soul_read")["text"] == "-\n"


def test_a_parallel_conversations_handoff_is_never_guessed(agent, registry, shop, tmp_path):
    archive(registry, [transcript(tmp_path / "a.jsonl", "left", "Paint the basket.", cwd=shop)])
    assert "left, which opens “Paint the basket.”" in agent("history_read")["notices"][0]
    archive(registry, [transcript(tmp_path / "b.jsonl", "right", "Move the till.", cwd=shop)])
    for arguments in ({}, {"segment": 1}):
        refusal = agent.refusal("history_read", **arguments)
        assert "left, which opens “Paint" in refusal and "right, which opens “Move" in refusal
    assert "till" not in agent("history_read", session="left")["text"]
    assert "if that is not this" in agent("history_find", terms=["till"])["notices"][0]


def test_history_is_read_found_and_cited(agent, registry, shop, tmp_path):
    talk = ["Move the basket to SQLite. Don't touch the payment code for now."]
    talk += [f"Step {n} of the basket: " + "moving rows along. " * 150 for n in range(15)]
    transcript(tmp_path / "a.jsonl", "ours", *talk, cwd=shop, day="2026-03-01")
    for n in range(3):
        transcript(tmp_path / f"{n}.jsonl", f"theirs{n}", f"Paint basket {n}.", cwd="/srv/other")
    archive(registry, [tmp_path])
    head = git(registry.path, "rev-parse", "HEAD")

    handoff = agent("history_read")
    assert handoff["session"] == "ours" and "payment code" in handoff["text"]
    assert "payment" not in agent("history_read", session="theirs1")["text"]
    assert len(agent.rows("history_segments", limit=3)) == 4
    segments = agent.rows("history_segments", session="ou", limit=2)
    assert [row["number"] for row in segments] == list(range(1, len(segments) + 1))
    ref = segments[1]["ref"]
    assert len({agent("history_read", segment=name)["text"] for name in (2, "2", ref)}) == 1
    assert agent("history_read", segment=1)["next"] == {"segment": 2, "offset": 0}
    assert "has segments 1 to" in agent.refusal("history_read", segment=99)
    found = agent("history_find", terms=["payment", "rows", "absent"])
    assert "absent: not found" in found["text"] and found["refs"]["1"] == segments[0]["ref"]
    hits = agent.rows("history_search", query="basket", session="ours", limit=2)
    assert {hit["ref"] for hit in hits} == {row["ref"] for row in segments}
    assert len(agent.rows("session_search", query="basket", limit=3)) == 4
    assert git(registry.path, "rev-parse", "HEAD") == head

    assert ref in agent("memory_append", text="The basket is in SQLite.", cite=[ref])["added"][0]


def test_extracting(agent, registry, shop, tmp_path):
    chat = transcript(tmp_path / "a.jsonl", "s1", "Never commit directly to main.", cwd=shop)
    assert agent("atoms_extract", paths=[str(chat)], dry_run=True)["commit"] is None
    [atom] = agent("atoms_extract", paths=[str(chat)])["atoms"]
    assert not get_atom(registry, atom["id"]).confirmed
    assert agent("atoms_extract", paths=[str(chat)])["atoms"] == []


def test_appended_turns_are_for_this_project_unless_told_otherwise(agent):
    said = {"session": "mei", "messages": [{"role": "user", "content": "Never call me sir."}]}
    assert agent("history_append", **said)["atoms"][0]["project"] == "ada/shop"
    assert agent("history_append", **said, project="*")["atoms"][0]["project"] == "*"
    assert len(agent.rows("history_search", query="sir", session="mei")) == 2


def test_turns_appended_outside_any_repository_are_for_everywhere(registry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = [{"role": "user", "content": "Never call me sir."}]
    for session, served, project in (("a", ".", "*"), ("b", "named", "named")):
        done = history_append(Call(registry, None, served), session, said)
        assert done["atoms"][0]["project"] == project
