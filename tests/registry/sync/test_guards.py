from registry.governance.guarding import add_guard, remove_guards
from registry.guards.matching import Pattern
from registry.guards.standing import standing_guards
from registry.records.vocabulary import GuardAction
from tests.registry.sync.clones import converge
from tests.support import say

RULE, AMEND = "Never amend a commit.", Pattern("git commit --amend")


def agreed(*clones):
    converge(*clones)
    ours, theirs = map(standing_guards, clones)
    assert ours == theirs
    return [(guard.rule, guard.action) for guard in ours]


def test_clones_that_add_change_and_remove_at_once_agree(a, b):
    first, second = sorted(say(clone, RULE, "s2", project="shop").number for clone in (a, b))
    add_guard(a, first, AMEND)
    add_guard(b, second, AMEND)
    assert agreed(a, b) == [(first, "ask")]  # the duplicates fold, and their guards with them
    remove_guards(a, str(first))
    add_guard(b, first, AMEND, GuardAction.DENY)
    assert agreed(a, b) == [(first, "deny")]
    remove_guards(b, str(first))
    assert agreed(a, b) == []
