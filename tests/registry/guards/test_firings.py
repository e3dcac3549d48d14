from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from registry.guards.firings import MOST_GUARDS, firing_counts, record_firing
from tests.support import git, say


@pytest.fixture(autouse=True)
def made(registry):
    say(registry, "Never amend a commit.")


def test_firings_are_counted_untracked_and_outlast_the_index(registry):
    assert firing_counts(registry) == {}
    record_firing(registry, "a", "b")
    record_firing(registry, "a")
    registry.index.rebuild()
    assert firing_counts(registry) == {"a": (2, date.today()), "b": (1, date.today())}
    assert not git(registry.path, "status", "--porcelain", "--ignored")


def test_none_is_lost_among_parallel_hooks(registry):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: record_firing(registry, "a"), range(24)))
    assert firing_counts(registry)["a"].times == 24


def test_the_guards_that_fired_longest_ago_are_forgotten(registry):
    record_firing(registry, *map(str, range(MOST_GUARDS)))
    record_firing(registry, "0", "new")
    assert firing_counts(registry).keys() == {"0", "new", *map(str, range(2, MOST_GUARDS))}


@pytest.mark.parametrize("damage", ["", "[]", '{"a": 1}', '{"a": [1, "soon"]}', "\0\0"])
def test_counting_starts_again_after_damage(registry, damage):
    record_firing(registry, "a")
    (registry.folder.private / "guards/firings.json").write_text(damage)
    record_firing(registry, "a")
    assert firing_counts(registry)["a"].times == 1
