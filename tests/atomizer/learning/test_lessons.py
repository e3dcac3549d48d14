import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from atomizer import extract
from atomizer.learning.replies import checked, mended
from atomizer.learning.requests import Request
from atomizer.learning.teaching import REPLY, RULE
from atomizer.llm.errors import BadReply
from atomizer.llm.replies import parse_reply
from registry.briefing.wake_up import PlainText, wake_up
from registry.governance import lifecycle
from registry.governance.agenda import agenda
from registry.governance.elevation import elevate
from registry.governance.verdicts import record_verdict
from registry.operation import operation
from registry.queries import Selection, get_atom, list_atoms
from registry.records.event import EventKind
from registry.records.turn import Place, Turn
from registry.records.vocabulary import Status
from registry.recurrence.known import known_rules
from registry.surfaces.writing import sync_surface
from registry.text.showing import flat
from tests.learning import DRAFT_RULE, DRAFTS, SHOP, rule
from tests.support import repository, write


def told(registry):
    return [entry.text for entry in wake_up(registry, SHOP, PlainText(), card=None).entries]


def cards(registry):
    return [(card.topic, card.text, len(card.atoms)) for card in agenda(registry)]


def numbers(found):
    return [atom.minted for atom in found.rule.atoms]


def test_a_habit_becomes_atoms_one_card_and_one_line_and_can_be_elevated(history, registry):
    [found] = history.of_drafts().learn(DRAFT_RULE).found(registry)
    assert [(a.raw, a.text, a.kind, a.scope, a.confirmed) for a in found.rule.atoms] == [
        ("as a draft please", DRAFTS, "value", "standing", False),
        ("make it a draft PR", DRAFTS, "value", "standing", False),
    ]
    assert (cards(registry), told(registry)) == ([("recurring", DRAFTS, 2)], [DRAFTS])
    assert any(
        "totals" in atom.text for atom in list_atoms(registry, Selection(status=Status.OPEN))
    )
    [raised] = elevate(registry, numbers(found)).atoms
    assert (raised.text, cards(registry), told(registry)) == (DRAFTS, [], [DRAFTS])


def test_a_quote_that_is_not_verbatim_is_dropped_and_so_is_a_rule_without_one(history, registry):
    course = history.of_drafts().learn(
        rule(DRAFTS, "as a draft please", "always a draft"), rule("Be done.", "ASSISTANT: done.")
    )
    [found] = course.found(registry)
    assert [atom.raw for atom in found.rule.atoms] == ["as a draft please"]
    assert course.learning.misquotes == ["always a draft", "ASSISTANT: done."]
    assert (cards(registry), told(registry)) == ([("standing", DRAFTS, 1)], [])


def test_a_quote_counts_wherever_it_was_typed_but_not_where_it_was_denied(history, registry):
    for text in ("squash the commits", "ok, squash the commits", "don't squash the commits"):
        history.talk(text)
    [found] = history.learn(rule("Squash commits.", "squash the commits")).found(registry)
    assert [atom.source for atom in found.rule.atoms] == ["s1", "s2"]


def test_offline_guesses_give_way_but_what_a_person_decided_does_not(history, registry):
    guess, kept = history.talk("Never use the blue button.", "Never push to main.").atoms
    lifecycle.confirm(registry, [kept.minted])
    assert told(registry) == [kept.text, guess.text]
    history.learn(rule("Do not push to the main branch.", "Never push to main", kind="constraint"))
    assert (cards(registry), told(registry)) == ([], [kept.text])
    assert get_atom(registry, kept.minted).is_open


def test_reading_again_offline_undoes_nothing(history, registry):
    history.of_drafts().learn(DRAFT_RULE)
    again = extract(registry, history.chats, again=True)
    assert not again.retracted
    assert cards(registry) == [("recurring", DRAFTS, 2)]


def test_a_rule_said_once_in_each_part_is_found(history, registry):
    history.talk(
        "why no changelog entry here?", *(f"move box {n} " + "left " * 200 for n in range(4))
    )
    history.talk(*(f"move tile {n} " + "left " * 200 for n in range(4)), "you forgot the changelog")
    course = history.course(tokens=1_800)
    assert len(course.parts) == 2
    history.learn(hints=["why no changelog entry here?"], course=course)
    both = rule("Keep the changelog.", "why no changelog entry here?", "you forgot the changelog")
    assert [found.sources for found in history.learn(both, course=course).found(registry)] == [2]


@pytest.mark.parametrize(
    "again", [rule("Drafts!", "draft again", same_as=1), rule(DRAFTS, "draft again")]
)
def test_a_repeat_attaches_to_its_rule_and_to_its_elevation(history, registry, again):
    [found] = history.of_drafts().learn(DRAFT_RULE).found(registry)
    [raised] = elevate(registry, numbers(found)).atoms
    history.talk("draft again")
    assert [each.sources for each in history.learn(again).found(registry)] == [3]
    assert (len(get_atom(registry, raised.minted).evidence), cards(registry)) == (3, [])


def test_nothing_rejected_returns(history, registry):
    [found] = history.of_drafts().learn(DRAFT_RULE).found(registry)
    lifecycle.retract(registry, numbers(found))
    history.talk("draft again")
    history.learn(rule(DRAFTS, "draft again"), DRAFT_RULE, again=True)
    assert (cards(registry), told(registry)) == ([], [])


def test_a_rule_that_only_a_new_reading_withdrew_was_not_rejected(history, registry):
    [found] = history.of_drafts().learn(DRAFT_RULE).found(registry)
    with operation(registry) as change:
        change.event(EventKind.RETRACT, numbers(found), run=change.run("offline").id)
        change.commit("Extract", [])
    assert known_rules(registry.index) == []


def test_a_reversal_is_the_first_card_and_only_the_later_rule_is_told(history, registry):
    history.of_drafts().learn(DRAFT_RULE)
    history.talk("from now on open them ready for review")
    ready = "Open pull requests ready for review."
    course = history.learn(rule(ready, "from now on open them ready for review", reverses=1))
    assert course.learning.reversed == [(DRAFTS, ready)]
    assert (cards(registry), told(registry)) == ([("conflict", DRAFTS, 3)], [ready])


def test_a_mind_that_is_changed_back_is_told_the_first_rule_again(history, registry):
    history.of_drafts().learn(DRAFT_RULE)
    history.talk("from now on open them ready")
    history.learn(rule("Open them ready.", "from now on open them ready", reverses=1))
    history.talk("back to drafts")
    history.learn(rule(DRAFTS, "back to drafts", same_as=1, reverses=2))
    assert told(registry) == [DRAFTS]


def test_words_against_a_rule_are_never_its_evidence(history, registry):
    history.of_drafts().learn(DRAFT_RULE)
    history.talk("from now on open them ready")
    history.learn(rule("Open them ready.", "from now on open them ready", same_as=1, reverses=1))
    assert told(registry) == ["Open them ready."]


def test_a_rule_that_spans_projects_is_elevated_for_everywhere(history, registry, home):
    history.of_drafts().learn(DRAFT_RULE)
    history.talk("a draft, please", cwd=repository(home / "blog"))
    [found] = history.learn(rule(DRAFTS, "a draft, please", same_as=1)).found(registry)
    assert elevate(registry, numbers(found)).atoms[0].project == "*"


def test_quotes_that_are_told_apart_are_no_longer_one_rule(history, registry):
    [found] = history.of_drafts().learn(DRAFT_RULE).found(registry)
    record_verdict(registry, numbers(found), "different")
    assert "recurring" not in [card.topic for card in agenda(registry)]


def test_what_a_rule_file_says_is_shown_and_not_written_again(history, registry):
    file = write(history.shop / "CLAUDE.md", "# Shop\n\n- PRs start out as drafts.\n")
    course = history.of_drafts().learn(DRAFT_RULE | {"written": "PRs start out as drafts."})
    [card] = agenda(registry)
    assert card.to_json()["written"] == {
        "file": "CLAUDE.md",
        "line": 3,
        "text": "- PRs start out as drafts.",
    }
    [raised] = elevate(registry, numbers(course.found(registry)[0])).atoms
    assert sync_surface(registry, file).written == {raised.id: 3}
    assert DRAFTS not in file.read_text()
    write(file, "# Shop\n")
    assert sync_surface(registry, file).rules == [raised.id]


def test_a_rule_that_a_file_contradicts_is_marked_and_not_told(history, registry):
    write(history.shop / "AGENTS.md", "Drafts hide work, so open none.\n")
    history.of_drafts().learn(DRAFT_RULE | {"contradicts": "Drafts hide work, so open none."})
    assert str(agenda(registry)[0].in_files.contradicts) == "AGENTS.md:1"
    assert told(registry) == []


def test_new_guesses_leave_room_for_five_learned_rules(history, registry):
    things = ["taxes", "fonts", "logs", "icons", "caches", "queues", "locks"]
    for word in ("check", "mind"):
        history.talk(*(f"{word} the {thing} first" for thing in things))
    history.learn(
        *(rule(f"See to {t}.", f"check the {t} first", f"mind the {t} first") for t in things)
    )
    history.talk(*(f"From now on never delete the {thing}." for thing in things))
    assert [text.startswith("See to") for text in sorted(told(registry))].count(True) == 5
    assert len(told(registry)) == 8


@given(st.text(min_size=1, max_size=60), st.data())
def test_whatever_is_quoted_only_the_words_of_the_turn_are_located(text, data):
    start = data.draw(st.integers(0, len(text)))
    quotes = [
        text[start : data.draw(st.integers(start, len(text)))],
        data.draw(st.text(max_size=5)),
    ]
    turn = Turn(text=text, key="k", source="s", place=Place(message=1))
    for lesson in checked({"rules": [rule("A rule.", *quotes)]}, Request([turn])).lessons:
        for quote in lesson.quotes:
            assert flat(quote.span.of(text)) in map(flat, quotes)


def test_a_wording_without_words_is_no_rule(history, registry):
    assert not history.of_drafts().learn(DRAFT_RULE | {"text": "..."}).found(registry)


ODD = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*RULE["properties"]]), inner)
    ),
    max_leaves=8,
)


@given(ODD, ODD)
def test_a_good_rule_survives_whatever_stands_beside_it(other, hints):
    reply = parse_reply(json.dumps({"rules": [other, DRAFT_RULE], "hints": hints}), REPLY, mended)
    assert reply["rules"][-1] == DRAFT_RULE


@pytest.mark.parametrize("reply", ["[]", '["heron"]', "{}", '{"rules": null}', '{"rules": [3]}'])
def test_what_is_no_answer_does_not_pass_for_finding_no_rule(reply):
    with pytest.raises(BadReply):
        parse_reply(reply, REPLY, mended)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (
            {"command": "gh pr create", "unless": "-d", "path": ""},
            {"command": "gh pr create", "unless": ["-d"]},
        ),
        ({"command": None, "unless": None, "path": "vendor/**"}, {"path": "vendor/**"}),
        ({"command": "gh pr create && rm x"}, None),
        ({"command": "gh " + "pr " * 50}, None),
        ({"command": 3}, None),
        ("gh pr create", None),
    ],
)
def test_a_proposed_guard_is_kept_if_it_is_usable_and_its_rule_in_any_case(history, given, kept):
    reply = parse_reply(json.dumps({"rules": [DRAFT_RULE | {"guard": given}]}), REPLY, mended)
    [found] = history.of_drafts().learn(*reply["rules"]).found(history.registry)
    assert found.rule.pattern == kept
