import marshal
import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from registry.masking import mask
from registry.text import chinese
from registry.text.chinese import folded, han_number, is_guessable, simplified
from registry.text.search_terms import search_terms
from registry.text.terms import terms


def test_words_are_guessed_except_in_a_mass_of_rare_characters():
    assert is_guessable("以后不要直接改生产数据库，先问王小明。" * 200)
    assert is_guessable("以後不要直接改生產資料庫。")
    assert not is_guessable("龘靐齉爩，" * 50)


def test_jiebas_cache_is_read_and_one_cut_short_is_built_again(home, monkeypatch):
    def frequency_with(cached):
        (home / "atoms/jieba.cache").write_bytes(cached)
        program = "from registry.text.chinese import frequency; print(frequency('测试'))"
        return int(subprocess.check_output([sys.executable, "-c", program]))

    monkeypatch.setenv("XDG_CACHE_HOME", str(home))
    (home / "atoms").mkdir()
    cached = marshal.dumps(({"测试": 7}, 7))
    assert frequency_with(cached) == 7
    assert frequency_with(cached[:-3]) > 1000


def test_folding_also_joins_what_simplifying_would_misspell():
    assert simplified("接著測試著名的覆蓋率") == "接著测试著名的覆盖率"
    assert folded("接著回覆妳") == folded("接着回复你")


@given(st.text(st.characters(min_codepoint=0x4E00, max_codepoint=0x9FFF) | st.characters()))
def test_a_change_of_script_keeps_every_offset(text):
    assert len(folded(text)) == len(simplified(text)) == len(text)


def test_han_numbers():
    written = "三 两 十 十二 二十 三十一 一百二十 两百".split()
    assert list(map(han_number, written)) == [3, 2, 10, 12, 20, 31, 120, 200]


def test_text_without_han_needs_no_table(monkeypatch):
    monkeypatch.delattr(chinese, "_simplified_forms")
    monkeypatch.delattr(chinese, "_folded_forms")
    assert mask("Zoë’s password is hunter22") == "Zoë’s password is ********"
    assert search_terms("Zoë’s tests") == ["zoe", "test"]
    assert terms("Zoë’s tests") == ["zoë", "test"]
