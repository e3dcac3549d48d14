import re
import shlex

from prompt_toolkit.utils import get_cwidth

from tests.support import say

ENGLISH = "提交信息一律用英文写，" + "不要用中文写提交信息，" * 4 + "记住。"


def test_an_empty_page_says_what_to_do_and_creates_nothing(atoms):
    assert "atoms extract" in atoms("rules").stdout
    assert atoms.json("rules") == []
    assert not atoms.path.exists()


def test_the_command_that_it_offers_deals_with_the_rule(atoms, history):
    history.talk("Never amend a pushed commit."), history.talk("never amend a pushed commit!")
    shop = history.shop
    [command] = re.findall("write it: atoms (.*)", atoms("rules", cwd=shop).stdout)
    atoms(*shlex.split(command), cwd=shop)
    head = atoms.git("rev-parse", "HEAD")
    [rule] = atoms.json("rules", cwd=shop)
    assert (rule["count"], rule["since"], rule["written"]["file"]) == (2, 0, "AGENTS.md")
    assert atoms.git("rev-parse", "HEAD") == head
    assert atoms.json("rules", "--project", "blog") == []

    say(history.registry, "Never amend a pushed commit.", "later", project="ada/shop")
    shown = atoms("rules", "--project", shop).stdout
    assert "1 still being said" in shown and "atoms guard add 3 " in shown


def test_chinese_fits_the_terminal_without_jieba_and_controls_stay_text(atoms, registry):
    for session in "ab":
        say(registry, f"{ENGLISH}\x1b[2J", session, project="*")
    done = atoms("rules", env={"COLUMNS": "60", "PYTHONPROFILEIMPORTTIME": "1"})
    assert "提交信息" in done.stdout and "\x1b" not in done.stdout
    assert max(map(get_cwidth, done.stdout.splitlines())) <= 60
    assert "jieba" not in done.stderr
