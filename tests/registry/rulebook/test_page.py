import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atomizer import extract
from registry.governance import lifecycle
from registry.governance.elevation import elevate
from registry.governance.guarding import add_guard
from registry.governance.superseding import supersede
from registry.governance.undo import undo
from registry.governance.verdicts import record_verdict
from registry.guards.firings import record_firing
from registry.guards.matching import Pattern
from registry.recurrence.verdicts import Verdict
from registry.rulebook import gathering
from registry.rulebook.line_ages import times_added
from registry.rulebook.page import rules_of
from registry.surfaces.writing import sync_surface
from tests.learning import DRAFT_RULE, DRAFTS, SHOP
from tests.support import apply, git, repository, say, transcript, turn, write

AMEND = "Never amend a pushed commit."


@pytest.fixture
def page(registry, history):
    return lambda *keys: [
        tuple(map(rule.to_json().get, keys)) for rule in rules_of(registry, SHOP.name)
    ]


@pytest.fixture
def hear(registry, history):
    """A conversation of one atom, so many hours from now. Gives the atom's number."""
    chats = []

    def said(text, hours, kind="constraint", scope="standing"):
        chats.append(file := history.home / f"c{len(chats)}.jsonl")
        record = json.loads(transcript(file, file.stem, text, cwd=history.shop).read_text())
        record["timestamp"] = (datetime.now(UTC) + timedelta(hours=hours)).isoformat()
        write(file, json.dumps(record) + "\n")
        [atom] = apply(registry, turn(text, file.stem, kind, scope, file=str(file))).atoms
        return atom.number

    return said


def commit(folder, name, text, day):
    write(folder / name, text)
    git(folder, "add", "--", name)
    git(folder, "commit", "-qm", "Rules", f"--date={day}T00:00:00Z")


def test_since_goes_by_when_words_were_said_to_the_hour(registry, page, hear):
    evidence = hear(AMEND, -50), hear(AMEND, 0.5)  # one clock is fast
    assert page("count", "since", "adopted", "need") == [(2, 0, None, "unwritten")]
    [rule] = elevate(registry, evidence).atoms
    assert page("count", "since") == [(2, 0)]
    hear(AMEND, -500), hear(AMEND, -0.01)  # old conversations, read only now
    assert page("count", "since") == [(4, 0)]
    hear(AMEND, 1)
    supersede(registry, rule.number, text="Never amend pushed commits.")
    assert page("text", "count", "since") == [("Never amend pushed commits.", 5, 1)]


def test_words_without_a_time_are_as_old_as_their_record(registry, page):
    for session in "abc":
        say(registry, AMEND, session, project=SHOP.name)
    elevate(registry, [1, 2])
    assert page("count", "since") == [(3, 0)]
    say(registry, AMEND, "d", project=SHOP.name)
    assert page("count", "since") == [(4, 1)]


@pytest.mark.parametrize(
    ("rule", "repeat", "others"),
    [
        (
            "Never push directly to main.",
            "don't push to main directly",
            ["Push directly to main.", "Push the branch."],
        ),
        ("提交信息一律用英文写。", "提交信息用英文写", ["提交信息用中文写。", "看一下提交信息。"]),
        ("Use pnpm to install packages.", "install packages with pnpm", ["Install it with npm."]),
        ("Do not commit.", "don't commit", ["Which commit?", "Commit."]),
    ],
)
def test_a_repeat_is_any_atom_in_close_wording_and_never_the_opposite(
    registry, page, hear, rule, repeat, others
):
    lifecycle.confirm(registry, [hear(rule, -9)])
    for text in others:
        hear(text, 1, "directive", "task")
    say(registry, rule, "elsewhere", project="blog", kind="directive", scope="task")
    assert page("count", "since") == [(1, 0)]
    again = hear(repeat, 1, "directive", "task")
    assert page("count", "since") == [(2, 1)]
    record_verdict(registry, [1, again], Verdict.DIFFERENT)
    assert page("count", "since") == [(1, 0)]


def test_a_hand_written_line_is_adopted_when_it_was_committed(registry, history, page, monkeypatch):
    monkeypatch.chdir(history.shop)
    for _ in range(3):  # on the first three days of March
        history.talk(AMEND)
    write(history.shop / "CLAUDE.md", f"- {AMEND}\n")
    assert page("written", "since", "need") == [({"file": "CLAUDE.md", "line": 1}, 0, "none")]
    commit(history.shop, "CLAUDE.md", f"- {AMEND}\n- Be brief.\n", "2026-03-02")
    commit(history.shop, "CLAUDE.md", f"# Shop\n\n- Be brief.\n- {AMEND}\n", "2026-04-01")
    extract(registry, [history.shop / "CLAUDE.md"])
    assert page("written", "adopted", "count", "since", "need") == [
        ({"file": "CLAUDE.md", "line": 4}, "2026-03-02", 3, 2, "repeated")
    ]


@pytest.mark.parametrize(
    "name", ["CLAUDE.md", "CLAUDE.local.md", "docs/style.md", "~/.claude/CLAUDE.md"]
)
def test_any_file_that_an_agent_loads_counts_from_when_it_was_saved(history, page, hear, name):
    hear(AMEND, -9), hear(AMEND, 1)
    write(history.shop / "CLAUDE.md", "@docs/style.md\n")
    paragraph = f"# Git\n\nWe rebase feature branches daily. {AMEND} Tag each release."
    write(history.shop / Path(name).expanduser(), paragraph)
    assert page("written", "since", "need") == [({"file": name, "line": 3}, 1, "repeated")]


def test_a_large_registry_costs_a_rule_no_count_and_says_what_was_cut(
    registry, notices, page, hear, monkeypatch
):
    monkeypatch.setattr(gathering, "_LATEST_ATOMS", 2)
    monkeypatch.setattr(gathering, "_LATEST_RULES", 2)
    for rule, repeat in [
        (AMEND, "don't amend pushed commits"),
        ("提交信息一律用英文写。", "提交信息用英文写"),
    ]:
        lifecycle.confirm(registry, [hear(rule, -900)])
        hear(repeat, -800, "directive", "task")
    assert not notices
    for text in ("Mind the kiln.", "Never glaze twice.", "Keep the clay wet."):
        hear(text, -1)
    assert page("count") == [(2,), (2,)]
    assert "only the latest 2 were compared" in notices[-1]


def test_plain_rules_that_recur_are_not_crowded_out_by_later_ones(history, page, monkeypatch):
    monkeypatch.setattr(gathering, "GUESSES_REVIEWED", 2)
    history.talk(AMEND), history.talk(AMEND)
    history.talk("Never use floats for money.", "From now on, always write tests first.")
    assert page("text", "count") == [(AMEND, 2)]


def test_a_surface_gives_the_true_line_and_only_to_its_own_project(registry, history, page):
    for session in "ab":
        say(registry, AMEND, session, project="*")
    elevate(registry, [1, 2])
    sync_surface(registry, repository(history.home / "blog") / "AGENTS.md")
    assert page("written", "need") == [(None, "unwritten")]
    history.talk("Fix the basket.")
    file = history.shop / "AGENTS.md"
    file.write_bytes(b"# Shop\r\n")
    sync_surface(registry, file)
    file.write_bytes(b"\r\n\r\n" + file.read_bytes())
    [(written, need)] = page("written", "need")
    assert (written["file"], need) == ("AGENTS.md", "none")
    assert AMEND in file.read_text().splitlines()[written["line"] - 1]


def test_a_learned_rule_shows_once_through_elevation_and_not_once_retracted(
    registry, history, page
):
    history.of_drafts().learn(DRAFT_RULE)
    [(text, atoms)] = page("text", "atoms")
    assert text == DRAFTS
    raised = elevate(registry, atoms)
    assert page("text", "count") == [(DRAFTS, 2)]
    undo(registry, raised.commit)
    assert page("count", "adopted") == [(2, None)]
    lifecycle.retract(registry, [elevate(registry, atoms).atoms[0].number])
    assert page() == []


def test_the_evidence_of_a_retracted_rule_does_not_come_back(registry, page, hear):
    [rule] = elevate(registry, [hear(AMEND, -9), hear(AMEND, -8)]).atoms
    lifecycle.retract(registry, [rule.number])
    assert page() == []


def test_rules_that_were_confirmed_apart_stay_apart_unless_they_match(registry, page, hear):
    for text in ("Never push to main.", "Never force-push to main.", "never push to main!"):
        lifecycle.confirm(registry, [hear(text, -9)])
    assert page("text", "count") == [("Never push to main.", 2), ("Never force-push to main.", 1)]


def test_a_contradiction_is_told_and_is_no_repeat(registry, page, hear):
    elevate(registry, [hear("Always use npm to install packages.", n) for n in (-9, -8)])
    hear("Never use npm to install packages.", 1)
    assert page("count", "since", "need") == [(2, 0, "contradicted")]


def test_silence_is_measured_against_the_projects_own_activity(registry, history, page):
    history.talk(AMEND), history.talk(AMEND)
    commit(history.shop, "CLAUDE.md", AMEND, "2026-03-20")
    say(registry, "Fix the feed.", project="blog", kind="directive", scope="task")
    assert page("need") == [("none",)]
    later = transcript(history.home / "x.jsonl", "x", "Fix it.", cwd=history.shop, day="2026-08-01")
    extract(registry, [later])
    assert page("need") == [("quiet",)]


def test_a_guard_shows_with_its_firings_whatever_its_atom(registry, page, hear):
    atom = hear("Open it as a draft.", -1, "directive", "task")
    guard = add_guard(registry, atom, Pattern.checked(command="gh pr create")).guard
    record_firing(registry, guard.id)
    assert page("guards") == [([{"id": guard.id, "fired": 1}],)]


def test_reading_a_repositorys_log_runs_none_of_its_programs(history):
    commit(history.shop, "CLAUDE.md", AMEND, "2026-03-02")
    write(history.shop / ".gitattributes", "* diff=mine filter=mine\n")
    for key in ("diff.mine.textconv", "diff.external", "filter.mine.clean"):
        git(history.shop, "config", key, f"touch {history.home}/ran; cat")
    assert times_added(history.shop, "CLAUDE.md")[AMEND] == "2026-03-02T00:00:00Z"
    assert not (history.home / "ran").exists()
    assert times_added(history.home, "CLAUDE.md") == {}


@settings(max_examples=8)
@given(st.lists(st.sets(st.sampled_from(["- one", "+ two", "@@ 三", "--- x"])), max_size=4))
def test_a_line_is_as_old_as_its_unbroken_stay(tmp_path_factory, versions):
    folder, expected = repository(tmp_path_factory.mktemp("repository")), {}
    for day, lines in enumerate(versions, 1):
        commit(folder, "*.md", "\n".join([f"v{day}", *sorted(lines)]), f"2026-01-0{day}")
        expected = {line: expected.get(line, f"2026-01-0{day}T00:00:00Z") for line in lines}
    assert expected.items() <= times_added(folder, "*.md").items()


def test_progress_is_told_before_the_long_steps_and_to_the_end(registry, history):
    history.talk(AMEND), history.talk(AMEND)
    told = []
    rules_of(replace(registry, progress=lambda *step: told.append(step[1:])), SHOP.name)
    assert (told[0], told[-1]) == ((0, 1), (1, 1))


def test_a_rule_file_that_cannot_be_read_is_named(registry, history, hear, page, notices):
    lifecycle.confirm(registry, [hear(AMEND, -1)])
    (history.shop / "CLAUDE.md").write_text(f"- {AMEND}\n", encoding="utf-16")
    assert page("written") == [(None,)]
    assert notices == ["passed over CLAUDE.md: it is not UTF-8 text; save it as UTF-8"]
