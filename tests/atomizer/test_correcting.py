import pytest

from atomizer import extract, load_plan
from atomizer.correcting import rescue, split
from atomizer.sources import check_sources
from registry import AtomsError, append_plan, get_atom, list_atoms
from registry.audit.readings import dropped_beside, rescuable_fragments
from registry.governance.elevation import elevate
from registry.governance.guarding import add_guard
from registry.governance.undo import undo
from registry.guards.matching import Pattern
from registry.guards.standing import standing_guards
from registry.handle import connect
from registry.index.atoms import plainest_unreviewed
from registry.sync.syncing import sync
from tests.support import Notices, apply, assert_fits, git, transcript, turn

WHOLE, QUOTES = "use pnpm and never amend a commit", ["never amend a commit", "use pnpm"]
LONG = "keep the errors short, " + "really " * 30 + "and log them in English"


def reading(home):
    said = f"Hm. {WHOLE}. {LONG}"
    file = transcript(home / "a.jsonl", "a", said, day="2026-01-02")
    dropped = [{"text": LONG, "reason": "remark"}]
    return turn(WHOLE, "a", "law", file=str(file), dropped=dropped) | {"text": said}


def guards(registry):
    return [(guard.rule, guard.text) for guard in standing_guards(registry)]


def test_a_split_keeps_source_and_guard_outlasts_a_rereading_and_can_be_redone(registry, home):
    [whole] = apply(registry, reading(home)).atoms
    add_guard(registry, 1, Pattern("git commit --amend"))
    for quotes, fault in (
        (["use pnpm", "use npm"], "is not in"),
        (["use pnpm", "nd"], "more than once"),
        (["use pnpm", "pnpm and"], "overlap"),
        (["use pnpm", " "], "no words"),
    ):
        with pytest.raises(AtomsError, match=fault):
            split(registry, 1, quotes)

    done = split(registry, 1, QUOTES)
    assert [(a.text, a.kind, a.span, a.replaces, a.confirmed) for a in done.atoms] == [
        ("Use pnpm.", "law", (4, 12), (1,), True),
        ("Never amend a commit.", "constraint", (17, 37), (1,), True),
    ]
    assert {(a.place, a.turn, a.captured, a.project) for a in done.atoms} == {
        (whole.place, whole.turn, "2026-01-02", whole.project)
    }
    assert_fits("atom", get_atom(registry, 1).to_json())
    assert (get_atom(registry, 1).pieces, list(check_sources(registry))) == ((2, 3), [])
    assert guards(registry) == [(3, "Never amend a commit.")]
    assert apply(registry, reading(home), again=True).commit is None

    undo(registry, done.commit)
    assert ([a.number for a in list_atoms(registry)], guards(registry)) == ([1], [(1, WHOLE)])
    assert split(registry, 1, QUOTES).atoms == list_atoms(registry)


def test_a_split_puts_no_unreviewed_words_into_the_wake_up(registry):
    plan = {"engine": "offline", "turns": [turn("use pnpm and squash", kind="law", project="*")]}
    append_plan(registry, load_plan(registry, plan))
    split(registry, 1, ["use pnpm", "squash"])
    assert plainest_unreviewed(registry.index, ["*"], [], 9) == []


def test_of_evidence_only_the_piece_that_says_the_rule_is_evidence(registry):
    apply(registry, turn(WHOLE, "a"), turn("Never amend a commit.", "b"))
    elevate(registry, [1, 2], text="Never amend a commit.")
    with pytest.raises(AtomsError, match="split its evidence"):
        split(registry, 3, QUOTES)
    split(registry, 1, QUOTES)
    assert get_atom(registry, 3).evidence == (1, 2, 5)


def test_a_fragment_is_rescued_once_and_past_its_opening_only_from_its_source(registry, home):
    outcome = apply(registry, reading(home))
    [fragment] = outcome.dropped
    done = rescue(registry, fragment.id)
    assert (done.atoms[0].raw, dropped_beside(registry, outcome.atoms[0])) == (LONG, [])
    assert rescue(registry, fragment.id).commit is None
    with pytest.raises(AtomsError, match="already"):
        rescue(registry, "keep the errors short")
    undo(registry, done.commit)

    (home / "a.jsonl").rename(home / "moved")
    with pytest.raises(AtomsError, match="first 200"):
        rescue(registry, fragment.id)
    [atom] = rescue(registry, "keep the errors short").atoms
    assert (atom.place, atom.captured, atom.span) == (fragment.place, "2026-01-02", (39, 60))
    (home / "moved").rename(home / "a.jsonl")
    apply(registry, reading(home), again=True)
    assert (get_atom(registry, 3).is_open, list(check_sources(registry))) == (True, [])


def test_echoes_are_neither_offered_nor_rescued_nor_lend_words(registry, home):
    ours = '2:UNK|law|"Run the tests before committing."|★★★|determ|CORE'
    said = f"the logs are noisy\n{ours}\n\n> always squash the commits"
    extract(registry, [transcript(home / "a.jsonl", "a", said, day="2026-01-02")])
    [(day, fragment)] = rescuable_fragments(registry)
    for echo in ("Run the tests", "always squash"):
        with pytest.raises(AtomsError, match="not in your own words"):
            rescue(registry, echo)
    [atom] = rescue(registry, fragment.id).atoms
    assert (day, atom.text) == ("2026-01-02", "The logs are noisy.")
    assert rescuable_fragments(registry) == []


def test_two_clones_that_make_one_split_have_its_pieces_once(registry, home):
    apply(registry, reading(home))
    git(home, "init", "-q", "--bare", "-b", "main", "remote")
    git(registry.path, "remote", "add", "origin", home / "remote")
    sync(registry)
    git(home, "clone", "-q", "remote", "other")
    with connect(home / "other", notify=Notices()) as other:
        ours = split(registry, 1, QUOTES)
        split(other, 1, QUOTES)
        sync(other)
    sync(registry)
    assert (
        [atom.number for atom in list_atoms(registry)] == [*get_atom(registry, 1).pieces] == [2, 3]
    )
    undo(registry, ours.commit)
    assert [atom.text for atom in list_atoms(registry)] == [atom.text for atom in ours.atoms]
