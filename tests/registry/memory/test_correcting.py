from datetime import date

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from registry.errors import BadInput, Refused
from registry.memory.entries import entries_of
from registry.memory.locating import locate
from registry.memory.writing import forget_entry, replace_entry, rewrite_page
from registry.search import search
from registry.search.memory import passages_of
from registry.store.memory_pages import Page
from tests.support import everything_in, git

HOME = "memory/default/topics/home.md"
PAGE = (
    "# Home\r\n\r\nA paragraph,  by hand\r\nof two lines.\r\n\r\n"
    "1. 2020-01-02: Lives in Leeds. [ATM-000001]\r\n"
    "2. Family\r\n   - a sister\r\n   - a brother\r\n     in Perth\r\n"
    "3. Leads the team.\r\n"
)


def named(words, *texts):
    return locate([Page(HOME, text) for text in texts], words, with_nested=True)[0].text


def test_one_entry_changes_in_one_commit_and_search_follows(registry):
    rewrite_page(registry, HOME, PAGE)
    [hit] = search(registry, "Leeds")
    done = replace_entry(registry, hit.text, "Lives in York. password=Zk81hQp3vLw9", card=None)
    assert done.new.startswith(f"{date.today()}: Lives in York.")
    page = PAGE.replace(hit.text, done.new)
    assert (registry.path / HOME).read_bytes() == page.encode()
    assert "Leeds" in git(registry.path, "show", f"{done.commit}~1:{HOME}")
    assert search(registry, "Leeds") == [] and b"Zk81" not in everything_in(registry.path)

    forget_entry(registry, "brother", card=None)
    page = page.replace("   - a brother\r\n     in Perth\r\n", "")
    page = page.replace("Family", replace_entry(registry, "family", "Kin", card=None).new)
    assert (registry.path / HOME).read_bytes() == page.encode()
    assert forget_entry(registry, "Kin", card=None).old.endswith("Kin - a sister")
    assert git(registry.path, "status", "--porcelain") == ""


def test_the_whole_words_win_over_a_part_and_a_date_tells_twins_apart():
    page = "- 2020-01-02: Tea.\n- 2021-03-04: Green tea.\n- 2022-05-06: Green tea.\n- Team lead"
    assert named("tea", page) == "2020-01-02: Tea."
    assert named("- 2022-05-06: green tea", page) == "2022-05-06: Green tea."
    assert named("…am le…", page) == "Team lead"
    assert named("过敏", page, "- 对芒果过敏。") == "对芒果过敏。"
    with pytest.raises(Refused, match=r"2 entries.*2021-03-04.*2022-05-06"):
        named("Green tea.", page)
    with pytest.raises(Refused, match="no entry"):
        named("eam", page)
    for nothing in ("", " … ", "."):
        with pytest.raises(BadInput):
            named(nothing, page)


def test_copies_in_one_list_are_one_entry(registry):
    rewrite_page(registry, HOME, "- Tea.\n- 猫\n- Tea.\n- 猫\n- Jam.\n")
    forget_entry(registry, "猫", card=None)
    new = replace_entry(registry, "tea", "Coffee.", card=None).new
    assert (registry.path / HOME).read_text() == f"- {new}\n- Jam.\n"
    for page in ("# Mia\n- Tea.\n# Bo\n- Tea.", "- Mia\n  - Tea.\n- Bo\n  - Tea."):
        with pytest.raises(Refused, match="2 entries"):
            named("tea", page)


OPENINGS = st.sampled_from(
    ["- ", "* ", "1. ", "  - ", "\t- ", "  ", "", "\n", "\n  ", "# ", "\n- "]
)


@given(st.lists(OPENINGS, min_size=1, max_size=12), st.sampled_from(["\n", "\r\n"]))
@example(["# ", "  - ", "  - "], "\n")
def test_every_entry_is_located_by_its_words_and_holds_no_others(openings, line_end):
    text = "".join(f"{opening}w{at} 字 \n" for at, opening in enumerate(["- ", *openings]))
    text = text.replace("\n", line_end)
    for entry in passages_of(Page(HOME, text)):
        if any(entry.text.split()[0] in each.split() for each in entries_of(text)):  # no heading
            [place] = locate([Page(HOME, text)], entry.text, with_nested=True)
            assert place.text.removeprefix("- ") == " ".join(entry.text.split())
            assert set(text[place.line : place.start]) <= set(" \t-*1.")


def test_the_commands(atoms):
    atoms("soul", "update", "Lives in a lighthouse.")
    atoms("memory", "append", "Lives in Leeds.", "--topic", "home")
    assert "no entry" in atoms.refusal("memory", "forget", "Lives", "--topic", "core")
    assert atoms.json("memory", "replace", "Lives", "Lives in York.")["path"] == HOME
    assert "stays in git" in atoms("memory", "forget", "York").stdout
    assert atoms.json("memory", "read")["topics"] == []
