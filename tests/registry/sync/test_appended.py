from dataclasses import replace

from atomizer.appending import append_turns
from registry import list_atoms
from registry.history.archive import Archive
from registry.sync.syncing import sync

RULE = "Never call me sir."


def test_two_clones_keep_an_id_once_and_equal_words_twice(a, b):
    for clone in (a, b):
        append_turns(clone, "s", [{"role": "user", "content": RULE, "id": 1}])
        append_turns(clone, "s", [{"role": "user", "content": "好"}])
    for clone in (a, b, a):
        sync(clone)
    for clone in (a, b):
        assert [each.text for each in Archive.load(clone.index, "s").entries] == [RULE, "好", "好"]
        assert [atom.text for atom in list_atoms(clone)].count(RULE) == 1


def test_with_no_ids_left_the_turns_are_archived_and_their_plan_is_kept(a, monkeypatch):
    monkeypatch.setattr("registry.store.holdings.Holdings.remaining", 0)
    done = append_turns(replace(a, may_claim=False), "s", [{"role": "user", "content": RULE}])
    assert (done.appended, done.atoms) == (1, [])
    assert "atoms apply" in a.folder.notify[-1]
    assert Archive.load(a.index, "s").entries
