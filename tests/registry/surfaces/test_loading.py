"""Which files an agent loads, and the advice that follows from it."""

import pexpect
import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry import add_atom
from registry.surfaces.advice import advice_on, best_surface
from registry.surfaces.loading import LOADERS, Loading
from registry.surfaces.prose import Prose
from tests.support import COMMAND, repository, write

BLOCK = "<!-- atoms:begin -->\n<!-- atoms:end -->\n"
A, C, G = "AGENTS.md", "CLAUDE.md", "GEMINI.md"
RENAMED = '{\n// mine\n"context": {"fileName": ["AGENTS.md"]}}'


@pytest.fixture
def shop(home, monkeypatch):
    monkeypatch.chdir(repository(home / "shop"))
    return home / "shop"


def put(shop, files):
    for name, text in files.items():
        write(shop / name, text or "Be brief.\n")


@pytest.mark.parametrize(
    ("agent", "files", "start", "loaded"),
    [
        ("claude-code", {A: "", "../.claude/CLAUDE.md": ""}, "", {A, C}),
        ("claude-code", {A: "", C: ""}, "", {C}),
        ("claude-code", {A: "", "../CLAUDE.md": ""}, "", set()),
        ("claude-code", {A: "@CLAUDE.md", C: "See @AGENTS.md"}, "", {A, C}),
        ("claude-code", {A: "", C: "@AGENTS.md"}, "api", {C}),
        ("claude-code", {A: "", C: "`a @AGENTS.md b`\n```\n@AGENTS.md\n```"}, "", {C}),
        ("claude-code", {".claude/rules/a.md": "", f"api/{C}": ""}, "", {"a.md"}),
        ("claude-code", {".claude/rules/a.md": "---\npaths: api/**\n---\n"}, "", set()),
        ("claude-code", {C: "", ".claude/settings.json": '{"claudeMdExcludes": []}'}, "", set()),
        ("codex", {A: "@CLAUDE.md", C: ""}, "api", {A}),
        ("codex", {A: "", "AGENTS.override.md": ""}, "", {"AGENTS.override.md"}),
        ("codex", {A: "x" * 40_000}, "", set()),
        ("gemini", {A: "", G: ""}, "", {G}),
        ("gemini", {A: "", G: "", ".gemini/settings.json": RENAMED}, "", {A}),
        ("gemini", {G: "", ".gemini/settings.json": '{"fileName"'}, "", set()),
        ("opencode", {C: ""}, "", {C}),
        ("opencode", {C: "", f"api/{A}": ""}, "api", {A}),
        ("copilot", {A: "", C: "", G: ""}, "", {A, C, G}),
        ("cursor", {".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\n"}, "", {"a.mdc"}),
        ("cursor", {".cursor/rules/a.mdc": "---\nglobs: *.ts\n---\n"}, "", set()),
    ],
)
def test_what_each_agent_loads(shop, agent, files, start, loaded):
    put(shop, files)
    assert {path.name for path in Loading(agent, shop / start).files()} == loaded


PIECES = ["@", "~", "..", "/", A, "\0", "```", "<!--", BLOCK, "- ", "#", ":", "\n", " ", "\udcff"]


@given(st.lists(st.sampled_from(PIECES)))
def test_any_file_can_be_read(shop, pieces):
    (shop / C).write_bytes("".join(pieces).encode(errors="surrogateescape"))
    for agent in LOADERS:
        assert all(Prose(Loading(agent, shop).files()).statements)


@pytest.mark.parametrize(
    ("agents", "files", "best"),
    [
        ([], {}, A),
        (["claude-code"], {A: ""}, A),
        (["claude-code"], {A: "", C: ""}, C),
        (["claude-code", "codex"], {A: "", C: "@AGENTS.md"}, A),
        (["claude-code", "opencode"], {C: ""}, C),
        (["gemini"], {A: ""}, G),
        (["gemini"], {A: BLOCK}, A),
    ],
)
def test_the_best_surface(shop, agents, files, best):
    put(shop, files)
    assert best_surface(shop, agents) == shop / best


@pytest.mark.parametrize(
    ("agent", "surface", "files", "fix"),
    [
        ("claude-code", A, {}, None),
        ("claude-code", A, {C: ""}, "add `@AGENTS.md` to CLAUDE.md"),
        ("claude-code", A, {f".claude/{C}": ""}, "add `@../AGENTS.md` to .claude/CLAUDE.md"),
        ("claude-code", A, {C: BLOCK}, None),
        ("claude-code", G, {A: ""}, "add `@GEMINI.md` to AGENTS.md"),
        ("copilot", C, {A: ""}, "in place of AGENTS.md: add `@AGENTS.md` to CLAUDE.md"),
        ("gemini", A, {}, "add `@AGENTS.md` to GEMINI.md"),
        ("codex", C, {}, "run `atoms surface AGENTS.md` too"),
        ("codex", f"api/{A}", {A: "x" * 40_000}, "shorten api/AGENTS.md"),
        ("codex", f"../.claude/{C}", {}, ".codex/AGENTS.md` too"),
    ],
)
def test_advice(shop, agent, surface, files, fix):
    put(shop, files | {surface: BLOCK})
    lines = advice_on(shop / surface, [agent])
    assert [line.endswith(fix or "?") for line in lines] == [True] * bool(fix)


def test_no_file_is_written_that_was_not_named(atoms, registry, shop, home):
    add_atom(registry, "Be brief.", "value")
    put(shop, {C: "Ours.\n", "../.claude/settings.json": "{}"})
    assert "`atoms surface CLAUDE.md`" in atoms.refusal("surface")
    assert "add `@AGENTS.md` to CLAUDE.md" in atoms("surface", A).stderr
    assert (shop / C).read_text() == "Ours.\n"
    atoms("surface", elsewhere := home / "notes.md")
    atoms("surface", "--confirmed")
    assert "Be brief." in (shop / A).read_text() and "confirmed" not in elsewhere.read_text()


@pytest.mark.parametrize("answer", ["y", "n"])
def test_with_no_file_it_asks_about_the_best(registry, shop, answer):
    add_atom(registry, "Be brief.", "value")
    put(shop, {C: "Ours.\n", "../.claude/settings.json": "{}"})
    arguments = ["surface", "--confirmed", "--registry", str(registry.path)]
    with pexpect.spawn(COMMAND, arguments, timeout=60) as terminal:
        terminal.expect_exact("Keep your rules in CLAUDE.md?")
        terminal.sendline(answer)
        terminal.read()
    assert ("Be brief." in (shop / C).read_text()) == (answer == "y")
    assert not (shop / A).exists()
