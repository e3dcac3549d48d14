from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry.text.options import options_of


@pytest.mark.parametrize(
    ("raw", "options"),
    [
        ("either we keep gas or we move to wood, decide by May", "keep gas|move to wood"),
        ("should we use Redis, Valkey or Memcached?", "Redis|Valkey|Memcached"),
        ("for the glaze, use tenmoku or use celadon", "use tenmoku|use celadon"),
        ("the kiln is cracked, patch it, or buy one", "patch it|buy one"),
        ("run it in CI or in a hook", "in CI|in a hook"),
        ("We could fire mugs or cups now, or wait. I'm torn", "fire mugs or cups now|wait"),
        ("choose between gas and wood", "gas|wood"),
        ("tabs vs. spaces", "tabs|spaces"),
        ("call it `a or b` or `c`", "call it `a or b`|`c`"),
        ("two ways:\n1. rent a kiln\n2. build one", "rent a kiln|build one"),
        ("窑是租一个还是自己砌，我还没想好", "租一个|自己砌"),
        ("开窑就付，烧坏了再退，还是验完再付", "开窑就付，烧坏了再退|验完再付"),
        ("价格要么涨一成，要么保持不变", "涨一成|保持不变"),
        ("快取用 Redis 還是 Valkey 呢", "Redis|Valkey"),
    ],
)
def test_alternatives_are_told_apart(raw, options):
    assert options_of(raw) == tuple(options.split("|"))


@pytest.mark.parametrize(
    ("options", "frames"),
    [
        (
            ["keep the gas kiln", "move to wood", "shove it all in the shed", "hire it out"],
            ["{}, {}, or {}", "{}, {}, or {} — decide by May", "firing: {}, {}, or {}?"],
        ),
        (["keep the kiln", "move to wood", "drop the line"], ["should we {}, {} or {}?"]),
        (
            ["用回气窑", "改成柴烧", "全部外包给邻厂", "先停一个月再说"],
            ["{}，{}，还是{}", "{}、{}、还是{}——月底前拍板", "烧窑这块，{}、{}或者{}，还没想好"],
        ),
    ],
)
def test_a_series_of_clauses_gives_an_option_each(options, frames):
    for frame, three in product(frames, permutations(options, 3)):
        assert options_of(frame.format(*three)) == three


@pytest.mark.parametrize("raw", ["", "which kiln is best", "do we ship it or not", "还是用煤气吧"])
def test_words_without_a_fork_have_no_options(raw):
    assert options_of(raw) == ()


PIECES = [
    " or ",
    "either ",
    "还是",
    "要么",
    ", ",
    "`a`",
    "`b`",
    "\ue000",
    "\n- ",
    "mugs",
    "(",
    "是",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_options_are_several_distinct_and_not_blank(raw):
    options = options_of(raw)
    assert len(set(options)) == len(options) != 1
    assert all(option.strip() for option in options)
