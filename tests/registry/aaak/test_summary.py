import subprocess
import sys

import pytest

from registry import add_atom, list_atoms
from registry.aaak.entities import derived_code
from registry.aaak.summary import summarise, summarise_memory
from registry.aaak.words import Lexicon
from registry.memory.writing import rewrite_page
from tests.support import COMMAND, apply, say, turn

SAID = "张三负责备份数据库"
LABELS = ((derived_code("张三"),), ("law", "负责", "备份"))


def labels(registry):
    zettels = summarise(registry, list_atoms(registry)).zettels
    return [(zettel.entities, zettel.topics) for zettel in zettels]


def test_one_atom_is_evidence_of_a_name_in_another_and_raw_is_marked(registry):
    unclear = turn("3, but on by default", "c", "directive")
    unclear["atoms"][0]["state"] = "RAW"
    apply(registry, turn("Slack is down.", "a"), turn("Stay off Slack.", "b"), unclear)
    assert labels(registry) == [
        (("SLA",), ("constraint", "slack")),
        (("SLA",), ("constraint", "stay", "slack")),
        (("UNK",), ("directive", "RAW", "default")),
    ]


def test_chinese_is_labelled_in_atoms_and_memory_and_no_word_is_kept(registry):
    say(registry, SAID, kind="law")
    rewrite_page(registry, "memory/default/core.md", "- 2026-06-07: 杭州的机房 [ATM-000001]")
    assert labels(registry) == [LABELS]
    [zettel] = summarise_memory(registry, "default").zettels
    assert (zettel.entities, zettel.topics) == (("WCH",), ("core", "机房"))
    kept = (registry.folder.private / "chinese-words.json").read_text()
    assert kept.isascii() and "\\u" not in kept


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("让小王去北京找张伟", ["小王", "北京", "张伟"]),
        ("张伟和小王在北京开会", ["张伟", "小王", "北京"]),
        ("这个问题问小王", ["小王"]),
        ("把子目录加进白名单，小程序不变", []),
    ],
)
def test_chinese_names_are_told_from_rare_words(text, names):
    assert [word.text for word in Lexicon([text]).words_of(text) if word.is_name] == names


def test_tags_leave_a_place_for_a_word(registry):
    add_atom(registry, SAID, "law", tags=["ops", "data"])
    assert labels(registry)[0][1] == ("law", "ops", "负责")


@pytest.mark.parametrize("damage", [b"{", b"[1]", b"\xff", None])
def test_what_was_kept_may_be_damaged_or_unwritable(registry, damage):
    say(registry, SAID, kind="law")
    file = registry.folder.private / "chinese-words.json"
    file.write_bytes(damage) if damage else file.mkdir()
    assert labels(registry) == [LABELS]


def test_nothing_else_loads_jieba_and_nor_does_a_second_summary(registry):
    def output(*arguments):
        command = [sys.executable, "-X", "importtime", COMMAND, *arguments]
        done = subprocess.run(command, input="{}", capture_output=True, text=True, check=True)
        assert "jieba" not in done.stderr
        return done.stdout

    assert SAID in output("add", SAID, "--class", "law")
    for arguments in (["search", "备份"], ["wake-up"], ["hook", "SessionStart"]):
        assert SAID in output(*arguments)
    labels(registry)
    assert "law_负责_备份" in output("summary")
