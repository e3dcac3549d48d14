import json

from typer.testing import CliRunner

from cli.app import build_app
from cli.review.state import ReviewState
from registry import add_atom, get_atom
from registry.governance.agenda import agenda
from registry.governance.undecided import undecided
from tests.support import apply, transcript, turn


def press(review, key, answer=""):
    return review.take(next(each for each in review.actions() if each.key == key), answer)


def test_a_split_gives_a_card_to_each_piece_and_a_drop_is_rescued(registry):
    said, drop = "never push to main or delete branches", "Keep the errors short"
    dropped = [{"text": drop, "reason": "remark"}]
    apply(registry, turn(said, dropped=dropped) | {"text": f"{said}. {drop}"})
    review = ReviewState(registry, agenda(registry), None, None)
    press(review, "/", "never push to main | or delete branches")
    assert [card.text for card in review.cards] == ["Never push to main.", "Never delete branches."]
    assert "Keep the errors short." in press(review, "f", drop)
    assert "f" not in [action.key for action in review.actions()]
    review.undo()
    review.undo()
    assert review.cards == agenda(registry)


def test_keeping_the_later_side_of_a_conflict_is_a_changed_mind(bakery):
    review = ReviewState(bakery, agenda(bakery)[1:], None, None)
    press(review, "2")
    assert (get_atom(bakery, 3).replaced_by, get_atom(bakery, 4).confirmed) == ((4,), True)


def test_open_questions_are_answered_by_a_key_and_the_lapsed_only_counted(registry, home):
    file = transcript(home / "old.jsonl", "old", "Why is it red?", day="2020-01-01")
    lapsed = turn("Why is it red?", "old", "question", "task", file=str(file))
    apply(registry, lapsed, turn("Who pays?", "new", "question", "task"))
    add_atom(registry, "Redis or Postgres?", "branch-vector")
    printed = CliRunner().invoke(build_app("review"), ["review", "--open", "--json"]).stdout
    assert [card["options"] for card in json.loads(printed)] == [["Redis", "Postgres"], []]

    found = undecided(registry, None)
    review = ReviewState(registry, found.cards, None, None)
    press(review, "2")
    press(review, "a", "The team")
    assert [get_atom(registry, number).note for number in (3, 2)] == ["Postgres", "The team"]
    review.undo()
    assert (found.lapsed, undecided(registry, None).cards) == (1, found.cards[1:])
