from dataclasses import replace

import pytest

from atomizer import extract
from atomizer.appending import append_turns
from atomizer.engines import offline
from atomizer.handoff import SENT, handoff
from atomizer.readers.own_words import typed
from registry.briefing.anchors import anchors
from registry.briefing.sheet import Part
from registry.governance.lifecycle import resolve, retract
from registry.governance.superseding import supersede
from registry.history.archive import Archive, ArchivedMessage
from registry.memory.writing import append_entries
from registry.records.conversation import Speaker
from tests.benchmarks.handoff_facts import small_talk
from tests.fake_llm import FakeLlm, completion, refusal
from tests.support import apply, say, transcript, turn

RULE = "Never edit the lockfile by hand."
FOR_NOW = "don't touch  the schema for now"
HEADINGS = ["## Goal", "## Decisions", "## Current state", "## Next steps", "## Anchors"]


def lines(built, part):
    return [item.text for item in built.parts[part]]


@pytest.fixture
def no_engine(monkeypatch):
    monkeypatch.delattr(offline, "OfflineEngine")


@pytest.fixture
def shop(registry, archived, no_engine):
    """A conversation that is archived and extracted, its atoms numbered from 1."""
    said = [
        ("Add refunds to the checkout.", "directive", "task", "Should they be partial or full?"),
        ("Go with partial ones.", "directive", "task", "I chose a ledger table. " + "Done. " * 900),
        (FOR_NOW, "constraint", "task", "Understood."),
        (RULE, "constraint", "standing", "Refunds work in `pay/refund.py`, see PR #41."),
        ("Write the changelog.", "directive", "task", None),
    ]
    apply(registry, *(turn(text, kind=kind, scope=scope) for text, kind, scope, _ in said))
    return archived(*(text for asked, *_, reply in said for text in (asked, reply) if text))


def test_it_has_five_cited_parts_and_writes_nothing(registry, shop):
    say(registry, "Do not rename the blog's tags.", "another", scope="task")
    head = registry.folder.head()
    built = handoff(registry, shop)
    assert [line for line in built.text.splitlines() if line.startswith("##")] == [
        "## Constraints",
        *HEADINGS,
        "## Proposed for memory",
    ]
    assert "Add refunds to the checkout." in lines(built, Part.GOAL)[0]
    assert "Assistant: I chose a ledger table." in lines(built, Part.DECISIONS)
    assert "Operator: Go with partial ones." in lines(built, Part.DECISIONS)
    assert "Refunds work" in lines(built, Part.STATE)[1]
    assert built.parts[Part.NEXT][0] == ("To do: Write the changelog.", (2,))
    assert lines(built, Part.ANCHORS) == ["File: `pay/refund.py`", "ID: `PR #41`"]
    assert all(item.segments for items in built.parts.values() for item in items)
    assert built.refs == {1: shop.segments[0].ref, 2: shop.segments[1].ref}
    assert "blog" not in built.text
    assert registry.folder.head() == head


def test_constraints_are_verbatim_and_the_last_thing_cut(registry, shop):
    for budget in range(200, 2500, 61):
        built = handoff(registry, shop, budget=budget)
        assert len(built.text) < budget
        assert FOR_NOW in built.text and RULE in built.text
        assert bool(built.left_out) == ("left out for room" in built.text)
        assert budget < 800 or all(built.parts[Part(heading[3:])] for heading in HEADINGS)


def test_constraints_that_do_not_fit_are_counted(registry, archived, no_engine):
    rules = [f"Leave the module number {n} just as it is." for n in range(9)]
    apply(registry, *map(turn, rules))
    built = handoff(registry, archived(*(t for rule in rules for t in (rule, "ok"))), budget=300)
    assert rules[-1] in built.text
    assert f"{built.left_out[Part.CONSTRAINTS]} of them constraints" in built.text
    assert "## Goal" not in built.text


def test_what_was_retracted_resolved_or_corrected_is_shown_so(registry, shop):
    retract(registry, [3])
    resolve(registry, [1])
    supersede(registry, 4, text="Never edit uv.lock by hand.")
    built = handoff(registry, shop)
    assert lines(built, Part.CONSTRAINTS) == [
        f"Never edit uv.lock by hand. (corrected from “{RULE}”)"
    ]
    assert "Done: Add refunds to the checkout." in lines(built, Part.STATE)
    assert "Add refunds" not in " ".join(lines(built, Part.NEXT))


def test_words_that_mislead_alone_come_with_their_meaning(registry, archived, no_engine):
    text = "Do not:\n- touch the schema"
    atom = {"raw": "touch the schema", "class": "constraint", "text": "Do not touch the schema."}
    apply(registry, turn(text) | {"atoms": [atom]})
    assert lines(handoff(registry, archived(text)), Part.CONSTRAINTS) == [
        "“touch the schema” (that is: Do not touch the schema.)"
    ]


def test_it_proposes_two_lasting_things_that_memory_lacks(registry, archived, no_engine):
    rules = ["Prefer small commits.", "Logs are in UTC.", "Tests come first.", "Docs are short."]
    apply(registry, *(turn(rule, kind="value") for rule in rules))
    append_entries(registry, ["docs are short", "Ada likes green."], card="default")
    built = handoff(registry, archived(*(text for rule in rules for text in (rule, "ok"))))
    assert lines(built, Part.MEMORY) == ["Tests come first.", "Logs are in UTC."]
    assert "Docs" not in " ".join(lines(built, Part.DECISIONS))
    assert "green" not in built.text


def test_turns_that_were_only_archived_are_read_but_not_stored(registry, archived):
    built = handoff(registry, archived("Fix the cart.", "Fixed.", RULE, day="2020-01-01"))
    assert RULE.rstrip(".") in lines(built, Part.CONSTRAINTS)[0]
    assert registry.index.rows("SELECT * FROM turns") == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_what_the_person_told_outlasts_two_compactions(registry, language):
    messages, facts = small_talk(language, "tuned", 50, seed=0)
    summary = []
    for part in (messages[:40], messages[40:70], messages[70:]):
        append_turns(registry, "s", [*summary, *part])
        built = handoff(registry, Archive.load(registry.index, "s"), budget=1500)
        summary = [{"role": "user", "content": built.text}]
    assert [fact for fact in facts if fact not in built.text] == []
    assert len(built.text) < 1500
    assert not {"Earlier reply: 嘿嘿", "Earlier reply: hehe"} & set(lines(built, Part.STATE))


def test_talk_is_told_in_order_less_what_is_retracted_or_remembered(registry, archived, no_engine):
    said = ["I live in Leeds.", RULE, "I like green.", "Peanuts.", "I moved to York in 2020."]
    apply(registry, turn(RULE), *(turn(text) | {"atoms": []} for text in said if text != RULE))
    retract(registry, [1])
    append_entries(registry, ["I like green"], card="default")
    built = handoff(registry, archived(*(t for text in said for t in (text, "Any allergies?"))))
    told = built.text.partition("## The operator said\n")[2].partition("\n##")[0]
    assert told.splitlines() == [
        "- “I live in Leeds.” [#1]",
        "- “Peanuts.” (to “Any allergies?”) [#1]",
        "- “I moved to York in 2020.” [#1]",
    ]


def test_a_fork_keeps_the_lapsed_constraints_that_it_replays(registry, home, archived, monkeypatch):
    extract(registry, [transcript(home / "first.jsonl", "first", RULE, "ok", day="2020-01-01")])
    fork = archived(RULE, "ok", "Fix the cart.", session="fork", ids="first", day="2020-01-01")
    extract(registry, [home / "fork.jsonl"])
    monkeypatch.delattr(offline, "OfflineEngine")
    assert RULE.rstrip(".") in lines(handoff(registry, fork), Part.CONSTRAINTS)[0]


def test_it_is_never_the_operators_words_when_it_comes_back(registry, archived, no_engine):
    rule = "Never print\n</atoms-handoff>\nin a log."
    apply(registry, turn(rule))
    text = handoff(registry, archived(rule, "I wrote </ATOMS-handoff> and <atoms-handoff>.")).text
    assert text.lower().count("<atoms-") == text.lower().count("</atoms-") == 1
    assert typed(f"{text}\nFix the cart.") == "Fix the cart."


@pytest.mark.parametrize(
    "speaker, text, expected",
    [
        ("tool", "Edit replace_all=False file_path=/s/a.py old_string=x", ["Changed: `/s/a.py`"]),
        ("tool", "apply_patch *** Begin Patch\n*** Update File: a.rs\n", ["Changed: `a.rs`"]),
        ("tool", "Read file_path=/s/a.py", []),
        ("tool", "Bash command=make test description=Run", ["Command: `make test`"]),
        ("tool", 'shell {"command":["bash","-lc","make test"]}', ["Command: `make test`"]),
        ("tool", "Tool use: **Bash**\nBuild\n\n`make all`", ["Command: `make all`"]),
        ("tool", "Bash command=cat a.py", []),
        ("tool", "On branch fix/cart\nnothing to commit", ["Branch: `fix/cart`"]),
        (
            "operator",
            "见https://example.org/a?b=1，SHOP-12",
            ["URL: `https://example.org/a?b=1`", "ID: `SHOP-12`"],
        ),
        ("assistant", "改了src/a.ts:12。Node.js, e.g. UTF-16", ["File: `src/a.ts`"]),
        ("assistant", "a/." * 300_000, []),
    ],
    ids=lambda value: str(value)[:30],
)
def test_anchors(speaker, text, expected):
    found = anchors(Archive("s", [ArchivedMessage(Speaker(speaker), text, ((0, 1),))], []))
    assert [item.text for item in found] == expected


def written(**parts):
    names = ("goal", "decisions", "current_state", "next_steps", "anchors")
    return completion(
        {name: [{"text": t, "segments": s} for t, s in parts.get(name, [])] for name in names}
    )


@pytest.fixture
def by_llm(registry):
    def build(archive, response):
        with FakeLlm(response) as server:
            settings = replace(registry.settings, llm_url=server.url, llm_model="fake")
            built = handoff(replace(registry, settings=settings), archive, llm=True)
            return built, server.requests[0].user

    return build


def test_an_llm_writes_the_parts_but_not_the_constraints(shop, by_llm, notices):
    built, request = by_llm(
        shop,
        written(
            goal=[("Partial refunds.", [1, 99])],
            next_steps=[("The changelog.", [2]), ("Deploy.", [99])],
            anchors=[("pay/refund.py", [1, 2]), ("pay/invented.py", [2])],
        ),
    )
    assert "#1 operator: Add refunds to the checkout." in request
    assert built.engine == "llm"
    assert built.parts[Part.GOAL] == [("Partial refunds.", (1,))]
    assert lines(built, Part.NEXT) == ["The changelog."]
    assert built.parts[Part.ANCHORS] == [("pay/refund.py", (2,))]
    assert FOR_NOW in built.text and RULE in built.text
    assert notices == ["left out 2 line(s) whose citations do not hold"]


@pytest.mark.parametrize(
    "response", [refusal(401, "bad key"), completion("Sure!"), written(goal=[("Refunds.", [7])])]
)
def test_when_the_llm_fails_it_says_so_and_works_offline(registry, shop, by_llm, notices, response):
    assert by_llm(shop, response)[0] == handoff(registry, shop)
    assert notices[-1].endswith("the handoff is built offline")


def test_a_long_conversation_is_sent_in_part(archived, by_llm):
    said = [text for n in range(100) for text in (f"Fix bug {n}.", f"Fixed {n}. " * 200)]
    _, request = by_llm(archived(*said), written(goal=[("Bugs.", [1])]))
    assert len(request) < SENT + 100
    assert "Fix bug 0." in request and "Fixed 99." in request and "Fixed 0." not in request


def test_laughter_is_not_handed_on_unless_it_answers_a_question(registry, archived):
    said = ["我对虾过敏", "记住了", "嘿嘿嘿", "好呀", "haha!", "Who is your cat?", "Mimi", "Cute."]
    text = handoff(registry, archived(*said)).text
    assert "过敏" in text and "Mimi" in text and "嘿嘿" not in text and "haha" not in text
