import shlex

import pytest
from typer.testing import CliRunner

from cli.app import build_app
from cli.review.actions import actions_for
from cli.review.state import ReviewState
from registry.errors import Refused
from registry.governance import lifecycle
from registry.governance.agenda import agenda
from registry.governance.superseding import successor
from registry.governance.undo import undo
from registry.guards.standing import standing_guards
from registry.index.atoms import elevated_rules
from registry.operation import operation
from registry.queries import get_atom, list_atoms
from tests.learning import DRAFT_RULE, DRAFTS, rule
from tests.support import apply, git, repository, say, turn, write


def sitting_of(registry, position=0, surface=None):
    review = ReviewState(registry, agenda(registry), None, surface)
    review.position = position
    return review


def press(review, key, answer=""):
    return review.take(next(each for each in review.actions() if each.key == key), answer)


def live(registry):
    return [
        (a.text, a.kind, a.state, a.scope, a.project, a.confirmed) for a in list_atoms(registry)
    ]


@pytest.mark.parametrize(
    ("position", "key", "answer"),
    [(0, "w", "It's main: don't."), (0, "t", ""), (1, "b", ""), (2, "g", ""), (3, "c", "question")],
)
def test_a_key_does_what_its_plain_commands_do_and_can_be_undone(bakery, position, key, answer):
    before, review = live(bakery), sitting_of(bakery, position)
    card = review.card
    press(review, key, answer)
    by_key = live(bakery)
    assert by_key != before
    assert len(agenda(bakery)) == 3 + (key == "c")  # a question now, and not kept

    review.undo()
    assert (live(bakery), review.card, review.outcomes()) == (before, card, {})
    [action] = [each for each in actions_for(card) if each.key == key]
    for step in action.steps(answer):
        words = shlex.split(step.command)[1:]
        assert CliRunner().invoke(build_app(words[0]), words).exit_code == 0
    assert live(bakery) == by_key


def test_for_one_task_a_ban_becomes_a_constraint_and_another_law_a_directive(registry):
    apply(registry, turn("不要改数据库。", "s1", "law"), turn("Use green buttons.", "s2", "value"))
    review = sitting_of(registry)
    press(review, "t")
    press(review, "t")
    assert {(a.text, a.kind, a.scope, a.confirmed) for a in list_atoms(registry)} == {
        ("不要改数据库。", "constraint", "task", False),
        ("Use green buttons.", "directive", "task", False),
    }


def test_a_habit_is_elevated_as_a_value(registry):
    habit = "Open it as a draft PR."
    apply(registry, *(turn(habit, f"s{n}", "directive", "task", project=None) for n in range(12)))
    review = sitting_of(registry)
    assert "project is unknown" in press(review, "e")
    [rule] = elevated_rules(registry.index)
    assert (rule.kind, len(rule.evidence), agenda(registry)) == ("value", 12, [])


def test_a_surface_in_a_repository_takes_no_other_projects_rule(bakery, home):
    elsewhere = repository(home / "blog") / "AGENTS.md"
    assert "for bakery, so not in" in press(sitting_of(bakery, surface=elsewhere), "e")
    assert "Never push" not in elsewhere.read_text()


def test_a_card_that_another_process_settled_is_refused_whole(bakery):
    review = sitting_of(bakery, 1)
    head = lifecycle.retract(bakery, [4]).commit
    with pytest.raises(Refused, match="meanwhile become RETRACTED"):
        press(review, "1")
    assert (review.position, git(bakery.path, "rev-parse", "HEAD")) == (2, head)


def test_a_move_undone_elsewhere_does_not_block_those_before_it(bakery):
    review = sitting_of(bakery, 2)
    press(review, "k")
    press(review, "r")
    undo(bakery, "HEAD")
    with pytest.raises(Refused, match="already undone"):
        review.undo()
    review.undo()
    assert not get_atom(bakery, 5).confirmed


def test_a_repeat_in_another_project_is_offered_as_evidence(bakery):
    press(sitting_of(bakery), "e")
    repeat = say(bakery, "Never push directly to main.", "s9", project="blog")
    topics = [card.topic for card in agenda(bakery)]
    press(sitting_of(bakery, topics.index("evidence")), "e")
    assert elevated_rules(bakery.index)[0].evidence == (1, 2, repeat.number)


@pytest.mark.parametrize(("key", "standing"), [("1", "Wrap at 80."), ("2", "Wrap at 100.")])
def test_either_of_two_rival_corrections_can_be_kept(registry, key, standing):
    old = say(registry, "Wrap lines.")
    with operation(registry) as change:  # as two clones would, each unaware of the other
        for text in ("Wrap at 80.", "Wrap at 100."):
            change.mint(successor(old, registry.actor, text=text), change.run("supersede"))
        change.commit("Supersede")
    press(sitting_of(registry), key)
    assert ([atom.text for atom in list_atoms(registry)], agenda(registry)) == ([standing], [])


def test_a_quote_is_dropped_from_its_card_for_good(history, registry):
    history.of_drafts().talk("the draft of the essay is dull")
    history.learn(rule(DRAFTS, *DRAFT_RULE["quotes"], "the draft of the essay is dull"))
    review = sitting_of(registry)
    review.take(review.actions(focus=2)[-1])
    assert review.card.why == "A rule from 2 independent sources"
    assert [card.atoms for card in agenda(registry)] == [review.card.atoms]
    press(review, "x")
    assert (review.card.topic, review.actions()[0].key) == ("standing", "k")
    review.undo()
    press(review, "w", "Start every pull request as a draft.")
    [raised] = elevated_rules(registry.index)
    assert (raised.kind, len(raised.evidence), agenda(registry)) == ("value", 2, [])


def test_a_quote_that_only_looks_alike_is_told_apart_and_kept(registry):
    *_, odd = (say(registry, "Never push to main.", f"s{n}") for n in range(3))
    review = sitting_of(registry)
    review.take(review.actions(focus=2)[-1])
    assert get_atom(registry, odd.minted).is_open
    assert [len(card.atoms) for card in agenda(registry)] == [2, 1]


def test_one_key_accepts_all_but_what_is_contradicted_and_one_undoes_it(history, registry):
    write(history.shop / "CLAUDE.md", "Indent with spaces.\n")
    history.of_drafts().talk("tabs, not spaces", "keep replies short")
    tabs = rule("Indent with tabs.", "tabs, not spaces", contradicts="Indent with spaces.")
    history.learn(DRAFT_RULE, tabs, rule("Be brief.", "keep replies short"))
    before, review = live(registry), sitting_of(registry)
    assert review.accept_all() == "Accepted 2 cards; 1 left for you to decide singly."
    assert review.outcomes() == {"elevated": 1, "kept": 1, "skipped": 1}
    assert [card.text for card in agenda(registry)] == ["Indent with tabs."]
    review.undo()
    assert (live(registry), review.position) == (before, 0)


def test_a_proposed_guard_is_turned_on_by_its_key_alone(history, registry):
    history.of_drafts().learn(DRAFT_RULE | {"guard": {"command": "gh pr create"}})
    review = sitting_of(registry)
    review.accept_all()
    assert not standing_guards(registry)
    review.undo()
    assert "guard is on" in press(review, "o")
    assert not (review.card.guard or agenda(registry)[0].guard)
    press(review, "e")
    assert [g.rule for g in standing_guards(registry)] == [elevated_rules(registry.index)[0].number]
    review.undo()
    review.undo()
    assert review.card.guard and not standing_guards(registry)
