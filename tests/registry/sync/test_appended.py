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
        assert len(list_atoms(clone)) == 1
