from registry import add_atom
from registry.governance.lifecycle import retract
from registry.surfaces.writing import sync_surface
from tests.registry.sync.clones import converge


def test_a_block_of_confirmed_rules_follows_what_a_sync_brings(a, b, home):
    sync_surface(b, file := home / "RULES.md", confirmed=True)
    added = add_atom(a, "Mind the kiln.", "constraint", project="*")
    converge(a, b)
    assert added.text in file.read_text()
    retract(a, [added.id])
    converge(a, b)
    assert added.text not in file.read_text()
