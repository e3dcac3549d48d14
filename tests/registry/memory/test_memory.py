from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry import aaak, add_atom
from registry.errors import BadInput, Refused, StoreError
from registry.memory.entries import entries_of, essence, written
from registry.memory.writing import append_entries, rewrite_page
from registry.store.memory_pages import memory_path, pages, read_page
from tests.support import everything_in, git, write

CORE = "memory/default/core.md"


def append(registry, *texts, **options):
    return append_entries(registry, texts, card="default", **options)


def test_an_entry_is_dated_and_cites_what_exists(registry):
    add_atom(registry, "Be brief.", "law")
    append(registry, "Ada reviews\non Mondays.", cites=["atm-1"])
    assert (
        registry.path / CORE
    ).read_text() == f"- {date.today()}: Ada reviews on Mondays. [ATM-000001]\n"
    for missing in ("7", "history:abcdef12"):
        with pytest.raises(Refused):
            append(registry, "Another.", cites=[missing])


def test_an_append_takes_two_entries_and_skips_what_is_there(registry):
    assert len(append(registry, "- One thing.\n- 第二件事。", topic="部署").added) == 2
    again = append(registry, "one  THING", "第二件事")
    assert (again.added, again.commit) == ([], None)
    with pytest.raises(Refused, match="at most two"):
        append(registry, "- a\n- b", "c")
    assert [page.path for page in pages(registry.path, "default")] == [
        "memory/default/topics/部署.md"
    ]


@pytest.mark.parametrize("name", ["../x", "a/b", "a\\b", "..", ".git", "", "a\nb", "x" * 300])
def test_a_name_cannot_leave_its_folder(registry, name):
    for card, topic in ((name, None), ("default", name)):
        with pytest.raises(BadInput):
            memory_path(registry.path, card, topic)


def test_awkward_names_stay_names(registry):
    for topic in ('say "hi"', "--force", "*", ":(top)x", "Git"):
        append(registry, f"About {topic}.", topic=topic)
    assert append(registry, "More.", topic="GIT").path.endswith("/Git.md")
    assert len(pages(registry.path, "default")) == 5
    assert git(registry.path, "status", "--porcelain") == ""


def test_a_symlink_is_neither_read_nor_written_through(registry, home):
    append(registry, "One.")
    private = write(home / "private/core.md", "my diary")
    (registry.path / "memory/other").symlink_to(private.parent)
    assert pages(registry.path, "other") == []
    with pytest.raises(Refused, match="symlink"):
        append_entries(registry, ["Two."], card="other")
    assert private.read_text() == "my diary"
    assert b"my diary" not in everything_in(registry.path)


def test_hand_edits_are_seen_at_once_and_committed_by_any_write(registry):
    append(registry, "One.")
    append(registry, "Two.", topic="old")
    write(registry.path / CORE, "Edited by hand")
    write(registry.path / "memory/default/.core.md.swp", "junk")
    (registry.path / "memory/default/topics/old.md").unlink()
    assert read_page(registry.path, CORE).text == "Edited by hand"
    add_atom(registry, "Be brief.", "law")
    assert git(registry.path, "status", "--porcelain") == "?? memory/default/.core.md.swp"


def test_a_rewrite_leaves_even_uncommitted_text_in_git(registry):
    append(registry, "One.")
    write(registry.path / CORE, "Edited by hand\n")
    rewrite_page(registry, CORE, "Tidy.")
    assert git(registry.path, "show", f"HEAD~1:{CORE}") == "Edited by hand"
    assert rewrite_page(registry, CORE, "Tidy.") is None
    rewrite_page(registry, CORE, "")
    assert not (registry.path / CORE).exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_secrets_are_masked_on_every_path(registry, encoding):
    append(registry, "DB_PASSWORD=first-s3cret")
    rewrite_page(registry, "memory/default/soul.md", "API_TOKEN=second-s3cret")
    (registry.path / CORE).write_bytes("数据库密码是third-s3cret\r\n".encode(encoding))
    append(registry, "Fine.")
    assert (registry.path / CORE).read_text(encoding="utf-8").startswith("数据库密码是***")
    assert b"s3cret" not in everything_in(registry.path)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("- Jürgen reviews the releases.\n", "cp1252"),
        ("- 發布之前先請小陳看過測試結果。\n", "big5"),
        ("- 发布之前先请小陈看过测试结果。\n", "gb18030"),
    ],
)
def test_a_page_in_a_legacy_encoding_keeps_its_words_and_its_original(
    registry, notices, text, encoding
):
    append(registry, "One.")
    (registry.path / CORE).write_bytes(text.encode(encoding))
    assert read_page(registry.path, CORE).text == text
    add_atom(registry, "Be brief.", "law")
    assert git(registry.path, "show", f"HEAD:{CORE}") == text.strip()
    original = Path(notices[-1].rpartition(" is at ")[2])
    assert original.read_bytes() == text.encode(encoding) and registry.path in original.parents


def test_the_original_of_a_masked_page_is_private_and_outside_the_registry(registry, notices, home):
    append(registry, "One.")
    write(registry.path / CORE, "DB_PASSWORD=first-s3cret\n")
    add_atom(registry, "Be brief.", "law")
    [original] = (home / ".local/state/atoms/originals").glob("*/core.md")
    assert original.read_text() == "DB_PASSWORD=first-s3cret\n" and str(original) in notices[-1]
    assert original.stat().st_mode & 0o777 == 0o600
    assert b"s3cret" not in everything_in(registry.path)


def test_what_a_power_cut_left_of_a_secret_is_kept_outside_too(registry, home):
    append(registry, "One.")
    (registry.path / CORE).write_bytes(b"DB_PASSWORD=first-s3cret\n" + bytes(64))
    add_atom(registry, "Be brief.", "law")
    assert b"s3cret" not in everything_in(registry.path)
    assert len(list((home / ".local/state/atoms/originals").glob("*/core.md"))) == 1


def test_a_page_is_not_rewritten_unless_its_original_is_kept(registry):
    append(registry, "One.")
    (registry.path / CORE).write_bytes(b"J\xfcrgen")
    write(registry.folder.originals, "in the way")
    with pytest.raises(StoreError, match=r"core\.md is left as it is"):
        add_atom(registry, "Be brief.", "law")
    assert (registry.path / CORE).read_bytes() == b"J\xfcrgen"


def test_a_binary_page_is_neither_written_nor_committed(registry, notices):
    with pytest.raises(BadInput, match="NUL"):
        rewrite_page(registry, CORE, "a\0b")
    append(registry, "One.")
    (registry.path / CORE).write_bytes(bytes(range(256)))
    add_atom(registry, "Be brief.", "law")
    assert "binary, not text; it is not committed" in notices[-1]
    assert (registry.path / CORE).read_bytes() == bytes(range(256))


@given(st.text(min_size=1))
def test_a_written_entry_reads_back_as_one_with_the_same_essence(text):
    for entry in entries_of(text):
        [again] = entries_of(written(entry, date(2026, 6, 7), ["ATM-000001"]))
        assert essence(again) == essence(entry)


def test_the_commands(atoms):
    atoms("soul", "update", "You are terse.", env={"ATOMS_CARD": "评审"})
    assert atoms("soul", "read", "--card", "评审").stdout == "You are terse.\n"
    assert atoms.json("memory", "append", "Use a | b.", "--topic", "shell")["added"]
    atoms("memory", "rewrite", stdin="# Team\n\nAda leads.")
    assert atoms.json("memory", "read")["topics"] == ["shell"]
    assert "empty" in atoms.refusal("memory", "rewrite")
    summary = aaak.parse(atoms("memory", "summary").stdout, strict=True)
    assert [zettel.topics[0] for zettel in summary.zettels] == ["core", "shell"]
