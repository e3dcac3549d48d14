import re
import shlex

import pytest
from prompt_toolkit.utils import get_cwidth

from atomizer import extract
from registry import add_atom
from registry.governance.elevation import elevate
from tests.learning import DRAFT_RULE, DRAFTS, SHOP
from tests.support import say, transcript, write

AMEND = "Never amend a pushed commit."
ENGLISH = "提交信息一律用英文写，" + "不要用中文写提交信息，" * 4 + "记住。"


def paste(atoms, purpose, *options, cwd):
    """Run the command that the page offers for a purpose, and give the page after it."""
    [command] = re.findall(f"{purpose}.*?: atoms (.*)", atoms("rules", *options, cwd=cwd).stdout)
    atoms(*shlex.split(command), cwd=cwd)
    return atoms.json("rules", *options, cwd=cwd)


def test_an_empty_page_says_what_to_do_and_creates_nothing(atoms):
    assert "atoms extract" in atoms("rules").stdout
    assert atoms.json("rules") == []
    assert not atoms.path.exists()


def test_the_command_that_it_offers_deals_with_the_rule(atoms, history):
    history.talk("Never amend a pushed commit."), history.talk("never amend a pushed commit!")
    shop = history.shop
    paste(atoms, "write it", cwd=shop)
    head = atoms.git("rev-parse", "HEAD")
    [rule] = atoms.json("rules", cwd=shop)
    assert (rule["count"], rule["since"], rule["written"]["file"]) == (2, 0, "AGENTS.md")
    assert atoms.git("rev-parse", "HEAD") == head
    assert atoms.json("rules", "--project", "blog") == []

    say(history.registry, "Never amend a pushed commit.", "later", project="ada/shop")
    shown = atoms("rules", "--project", shop).stdout
    assert "1 still being said" in shown and "atoms guard add 3 " in shown


def test_a_confirmed_rule_is_written_where_the_agent_reads_even_from_outside(atoms, history, home):
    history.talk("Fix the basket.")
    write(history.shop / "CLAUDE.md", "# Shop\n"), (home / ".claude").mkdir()
    add_atom(history.registry, AMEND, "constraint", project=SHOP.name)
    add_atom(history.registry, "Call me Ada.", "value", project="*")
    add_atom(
        history.registry, "Leave billing alone.", "constraint", project=SHOP.name, scope="task"
    )
    rules = paste(atoms, "write it", "--project", SHOP.name, cwd=home / "chats")
    assert {rule["need"] for rule in rules} == {"none"}
    assert [(r["text"], r["written"]["file"]) for r in rules if r["written"]] == [
        (AMEND, "CLAUDE.md")
    ]


@pytest.mark.parametrize("elevated", [False, True])
def test_a_folder_that_is_no_repository_has_rule_files_too(atoms, registry, home, elevated):
    (folder := home / "essay").mkdir()
    for day in "12":
        chat = transcript(home / f"{day}.jsonl", day, AMEND, cwd=folder, day=f"2026-03-0{day}")
        extract(registry, [chat])
    if elevated:
        elevate(registry, [1, 2])
    [rule] = paste(atoms, "write it", cwd=folder)
    assert rule["written"]["file"] == "AGENTS.md"


def test_it_does_not_speak_for_files_that_it_could_not_read(atoms, registry, history):
    for session in "ab":
        say(registry, AMEND, session, project="blog")
    shown = atoms("rules", "--project", "blog", cwd=history.shop).stdout
    assert "in no file" not in shown and "write it, in its repository" in shown


def test_a_guard_that_a_model_proposed_is_the_one_offered(atoms, registry, history):
    history.of_drafts().learn(
        DRAFT_RULE | {"guard": {"command": "gh pr create", "unless": ["--draft"]}}
    )
    paste(atoms, "write it", cwd=history.shop)
    say(registry, DRAFTS, "later", project=SHOP.name)
    [rule] = paste(atoms, "guard it", cwd=history.shop)
    assert (
        rule["guards"]
        and "gh pr create unless --draft" in atoms("guard", "list", cwd=history.shop).stdout
    )


def test_a_quiet_rule_can_be_kept_or_dropped(atoms, registry, history):
    def talk_on(day):
        extract(
            registry,
            [transcript(history.home / f"{day}.jsonl", day, "Fix it.", cwd=history.shop, day=day)],
        )

    history.talk(AMEND), history.talk(AMEND)
    paste(atoms, "write it", cwd=history.shop)
    talk_on("2099-01-01")
    assert paste(atoms, "keep it", cwd=history.shop)
    assert paste(atoms, "drop it", cwd=history.shop) == []


def test_chinese_fits_the_terminal_without_jieba_and_controls_stay_text(atoms, registry):
    for session in "ab":
        say(registry, f"{ENGLISH}\x1b[2J", session, project="*")
    done = atoms("rules", env={"COLUMNS": "60", "PYTHONPROFILEIMPORTTIME": "1"})
    assert "提交信息" in done.stdout and "\x1b" not in done.stdout
    assert max(map(get_cwidth, done.stdout.splitlines())) <= 60
    assert "jieba" not in done.stderr


@pytest.mark.parametrize("listing", ["rules", "candidates"])
def test_an_offered_command_keeps_to_the_registry_that_was_typed(atoms, history, home, listing):
    history.talk(AMEND), history.talk(AMEND)
    where = {"cwd": history.shop, "env": {"ATOMS_REGISTRY": str(home / "usual")}}
    typed = home / "Ada's rules"
    typed.symlink_to(atoms.path)
    page = atoms(listing, "--registry", typed, **where).stdout
    [command] = re.findall("atoms (elevate .*)", page)
    atoms(*shlex.split(command), **where)
    assert atoms.json("list", "--state", "elevated")
