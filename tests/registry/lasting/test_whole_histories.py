"""What the chance of lasting decides, on chats that the offline engine reads."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest

from atomizer import extract, load_plan, make_plan
from atomizer.engines.offline import OfflineEngine
from atomizer.engines.offline.scoping import outlooks_of
from registry import add_atom, append_plan
from registry.briefing.unreviewed import FEW_UNREVIEWED
from registry.briefing.wake_up import PlainText, wake_up
from registry.governance import lifecycle, shortlist
from registry.governance.agenda import agenda
from registry.governance.superseding import supersede
from registry.lasting.chance import PLAIN
from registry.records.turn import Place, Turn
from registry.recurrence.conflicts import find_conflicts
from registry.recurrence.rules import paths_meet
from tests.learning import SHOP, History, rule
from tests.support import apply, transcript, turn, write

FIXTURES = Path(__file__).with_name("fixtures")
SPECIFICATION = (
    "The basket always shows the total with tax. Every line must have a remove button. "
    "A coupon never applies twice. The badge always counts items, not lines. "
) * 3


@pytest.fixture
def history(registry, home):
    return History(registry, home)


def told(registry):
    return [entry.text for entry in wake_up(registry, SHOP, PlainText(), card=None).entries]


def share_made_plain(name):
    lines = (FIXTURES / name).read_text(encoding="utf-8").splitlines()
    turns = [Turn(text=line, key=line, source="s", place=Place(message=9)) for line in lines]
    return fmean(
        any(
            outlook.chance == PLAIN and draft.scope == "standing" and draft.text
            for draft, outlook in zip(reading.atoms, outlooks_of(reading), strict=True)
        )
        for reading in OfflineEngine().read(turns)
    )


def test_words_that_say_so_last_and_their_look_alikes_do_not():
    assert share_made_plain("plain.txt") >= 0.9
    assert share_made_plain("passing.txt") <= 0.1


def test_a_plan_of_the_speakers_own_is_no_rule(history, registry):
    rules = ["以后我想让你说中文", "以后我不想看到表情", "From now on I want short answers"]
    plans = ["以后我想养只狗", "我以后不熬夜了", "From now on I'm going to run every morning"]
    history.talk(*rules, *plans)
    assert sorted(text.rstrip(".。") for text in told(registry)) == sorted(rules)


def test_what_was_just_said_is_told_however_full_the_registry_is(history, registry):
    tools = "biome hatch renovate sqlfluff shellcheck hadolint vale typos stylelint".split()
    asides = [f"tidy it with {tool}" for tool in tools]
    history.talk(*asides)
    history.talk(*(f"now {aside}" for aside in asides))
    history.learn(*(rule(f"Use {tool}.", f"with {tool}") for tool in tools))
    apply(
        registry,
        *(turn(f"Ask before editing zorp{'x' * n}.", project=SHOP.name) for n in range(30)),
    )
    for words in ("From now on use pnpm", "以后都用中文回答", "Starting now, sign every commit."):
        history.talk("Fix the totals.", words)
        shown = told(registry)
        assert len(shown) == FEW_UNREVIEWED
        assert any(words[-6:-1] in text for text in shown), shown


def test_a_specification_is_kept_and_never_shown(history, registry):
    atoms = history.talk("Fix the totals.", SPECIFICATION).atoms
    assert "law" in {atom.kind for atom in atoms}
    assert {atom.scope for atom in atoms} == {"task"}
    assert (agenda(registry), told(registry)) == ([], [])


def test_a_law_for_one_task_survives_a_plan_and_a_correction(registry, home):
    chat = transcript(home / "a.jsonl", "a", "Fix the totals.", "Done.", SPECIFICATION)
    plan = load_plan(registry, make_plan(registry, [chat]).to_json())
    law = next(atom for atom in append_plan(registry, plan).atoms if atom.kind == "law")
    assert law.scope == supersede(registry, law.id, text="Show the tax.").atoms[0].scope == "task"


def test_what_an_older_engine_made_standing_is_ranked_without_reading_again(registry, home):
    said = ("Fix the totals.", "Done.", SPECIFICATION, "Done.", "Write the failing test first.")
    plan = make_plan(registry, [transcript(home / "a.jsonl", "a", *said)], project=SHOP.name)
    stored = plan.to_json()
    for atom in (atom for each in stored["turns"][1:] for atom in each["atoms"]):
        atom["scope"] = "standing"
    append_plan(registry, load_plan(registry, stored))
    assert agenda(registry)[0].text == "Write the failing test first."
    assert told(registry) == []


def test_an_aside_that_returns_is_one_card_and_routine_is_none(history, registry):
    for words in ("add a regression test", "add a regression test for it") * 2:
        history.talk("commit this", words, "fix it")
    [card] = agenda(registry)
    assert (card.topic, len(card.atoms)) == ("habit", 4)


def test_guesses_that_share_only_a_topic_are_not_grouped(history, registry):
    history.talk("go on", "Don't skip the failing tests.")
    history.talk("go on", "Write the tests before the code.")
    assert {len(card.atoms) for card in agenda(registry)} == {1}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Always install packages with npm.", "pnpm, never npm"),
        ("From now on indent with tabs.", "From now on indent with spaces."),
        ("以后都用英文回答", "以后都用中文回答"),
    ],
)
def test_a_later_reversal_wins_and_review_has_both(history, registry, earlier, later):
    history.talk(earlier)
    [atom] = history.talk(later).atoms
    assert told(registry) == [atom.text]
    assert [card.topic for card in agenda(registry)] == ["conflict"]


def test_an_unreviewed_rule_comes_once_and_never_beside_what_a_person_upheld(history, registry):
    history.talk("Never force-push to main.")
    history.talk("never force push to main again")
    history.talk("From now on use pnpm.")
    add_atom(registry, "Use yarn.", "law", project=SHOP.name)
    assert told(registry) == ["Use yarn.", "Never force push to main again."]
    silent = replace(registry, settings=replace(registry.settings, unreviewed=False))
    assert told(silent) == ["Use yarn."]


def test_rules_for_different_files_do_not_conflict(registry, history):
    def note(name, glob, words):
        text = f'---\npaths: ["{glob}"]\n---\n- {words}\n'
        extract(registry, [write(history.shop / f".claude/rules/{name}.md", text)])

    note("go", "**/*.go", "Indent with tabs.")
    note("python", "**/*.py", "Indent with spaces.")
    assert (find_conflicts(registry), len(told(registry))) == ([], 2)
    note("scripts", "scripts/*.go", "Always indent with spaces.")
    assert len(find_conflicts(registry)) == 1


@pytest.mark.parametrize(
    ("one", "other", "meet"),
    [
        ("src/**", "**/*.py", True),
        ("src", "src/app/*.ts", True),
        ("*.{ts,tsx}", "web/**/*.tsx", True),
        ("*.{ts,tsx}", "**/*.py", False),
        ("web/**", "api/**", False),
    ],
)
def test_whether_globs_meet(one, other, meet):
    assert paths_meet([one], [other]) == paths_meet([other], [one]) == meet


def test_a_noted_shortlist_follows_new_rules_and_decisions(registry, monkeypatch):
    monkeypatch.setattr(shortlist, "_FEW_RULES", 5)
    monkeypatch.setattr(shortlist, "_CARDS_NOTED", 3)
    apply(registry, *(turn(f"Zorp{n} blick{n}.", f"s{n}") for n in range(8)))
    assert agenda(registry, limit=2) == agenda(registry, limit=2) == agenda(registry)[:2]
    apply(registry, turn("Zorp6 blick6.", "again"))
    assert [atom.number for atom in agenda(registry, limit=2)[0].atoms] == [7, 9]
    seen = []
    while cards := agenda(registry, limit=2):
        seen += cards[0].atoms
        lifecycle.confirm(registry, [atom.number for atom in cards[0].atoms])
    assert len(seen) == 9
