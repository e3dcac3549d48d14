from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from atomizer import extract
from registry.errors import Refused
from registry.governance.elevation import elevate
from registry.governance.lifecycle import retract
from registry.governance.superseding import supersede
from registry.queries import owner_mark
from registry.surfaces.block import Header, find_block, with_block
from registry.surfaces.entries import Entry
from registry.surfaces.writing import sync_surface
from tests.support import chat, repository, say, write

BEGIN, END = "<!-- atoms:begin -->", "<!-- atoms:end -->"


def raised(registry, text, project):
    evidence = [say(registry, text, session, project=project).id for session in "ab"]
    return elevate(registry, evidence, text=text).atoms[0]


@pytest.fixture
def rule(registry):
    return raised(registry, "Never force-push.", "ada/shop")


@pytest.fixture
def file(home):
    return repository(home / "shop", "https://example.com/ada/shop") / "AGENTS.md"


def test_a_surface_shows_its_projects_rules_and_those_for_everywhere(registry, rule, file):
    raised(registry, "Mind the kiln.", "pottery")
    raised(registry, "Answer in English.", "*")
    assert sync_surface(registry, file).elsewhere == 1
    bullets = [line for line in file.read_text().splitlines() if line.startswith("- ")]
    ours = owner_mark(registry)
    assert bullets == [
        f"- Never force-push. (ATM-000003@{ours})",
        f"- Answer in English. (ATM-000009@{ours})",
    ]


def test_other_bytes_line_ends_the_mode_and_a_symlink_are_kept(registry, rule, file):
    before, after = b"\xef\xbb\xbf# Ours \xff\r\n\r\n", b"\r\nno last line end"
    real = file.with_name("CLAUDE.md")
    real.write_bytes(before + f"{BEGIN}\r\nstale\r\n{END}".encode() + after)
    real.chmod(0o640)
    file.symlink_to(real.name)
    sync_surface(registry, file)
    content = real.read_bytes()
    assert content.startswith(before) and content.endswith(after) and b"stale" not in content
    assert content.count(b"\n") == content.count(b"\r\n")
    assert file.is_symlink() and real.stat().st_mode & 0o777 == 0o640


def test_what_a_file_held_is_kept_before_it_is_rewritten(registry, rule, file, home, notices):
    edited = f"# Ours\n{BEGIN}\n- Added by hand.\n{END}\n"
    sync_surface(registry, write(file, edited))
    raised(registry, "Answer in English.", "*")  # rewrites it, but nothing of a person's
    sync_surface(registry, file)
    [original] = (home / ".local/state/atoms/originals").glob("*/AGENTS.md")
    assert original.read_text() == edited and sum(str(original) in each for each in notices) == 1


@pytest.mark.parametrize(
    "text", [BEGIN, END, f"{END}\n{BEGIN}", f"{BEGIN}\n{END}\n" * 2, f"<!-- atoms:begin\n{END}"]
)
def test_damaged_markers_are_refused(registry, rule, file, text):
    write(file, text)
    with pytest.raises(Refused, match=r"AGENTS\.md.*damaged"):
        sync_surface(registry, file)
    assert file.read_text() == text


def test_markers_in_a_code_fence_are_an_example(registry, rule, file):
    example = f"```\n{BEGIN}\n```\n"
    sync_surface(registry, write(file, example))
    assert file.read_text().startswith(example) and "force-push" in file.read_text()


def test_known_surfaces_follow_a_rule(registry, rule, file):
    sync_surface(registry, file)
    [new] = supersede(registry, rule.id, text="Never rewrite shared history.").atoms
    assert new.state == "ELEVATED" and f"shared history. ({new.id}@" in file.read_text()
    retract(registry, [new.id])
    assert "ATM-" not in file.read_text()


def test_the_block_is_never_extracted(registry, rule, file, home):
    sync_surface(registry, write(file, "Always sign commits.\n"))
    pasted = chat(home / "a.json", file.read_text().partition("\n")[2])
    assert [atom.raw for atom in extract(registry, [file, pasted]).atoms] == ["Always sign commits"]


def test_any_rule_in_any_file_makes_one_block_that_is_stable(rule):
    @given(st.text(), st.text(min_size=1) | st.just(f"x\n{END}\n```"), st.text(min_size=1))
    def check(around, text, project):
        content = around.replace("\0", "").encode()
        entries = [Entry.of(replace(rule, text=text), "3fa9c2d1")]
        header = Header([project], {"3fa9c2d1": [project]})
        once = with_block(content, entries, header)
        block = find_block(once)
        assert once.startswith(content) and (block.header, block.entries) == (header, entries)
        assert with_block(once, entries, header) == once

    check()


def test_check_fails_on_drift_and_writes_nothing(atoms, registry, home):
    for session in "ab":
        say(registry, "Never force-push.", session, project="shop")
    assert atoms.json("elevate", "1", "2", "--surface", "AGENTS.md")["state"] == "ELEVATED"
    atoms("surface", "--check")
    drifted = (home / "AGENTS.md").read_text().replace("Never", "Do")
    write(home / "AGENTS.md", drifted)
    assert "out of date" in atoms.refusal("surface", "AGENTS.md", "--check")
    assert (home / "AGENTS.md").read_text() == drifted
    assert atoms.json("surface")[0]["rules"] == ["ATM-000003"]
