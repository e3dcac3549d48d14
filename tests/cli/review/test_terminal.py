"""The installed command, on a real pseudo-terminal of 80 by 24."""

import os
import signal

import pexpect
import pyte
import pytest

from registry.governance import lifecycle
from registry.index.atoms import elevated_rules
from registry.queries import get_atom
from tests.support import COMMAND, write

DOWN, ESCAPE, CTRL_C, CTRL_U = "\x1b[B", "\x1b", "\x03", "\x15"


class Terminal:
    def __init__(self, *arguments):
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        environment = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        self.process = pexpect.spawn(COMMAND, ["review", *arguments], env=environment)

    @property
    def text(self):
        rows = (self.screen.buffer[y] for y in range(24))
        return "\n".join("".join(row[x].data for x in range(80)) for row in rows)

    @property
    def underlined(self):
        cells = (self.screen.buffer[y][x] for y in range(24) for x in range(80))
        return "".join(cell.data for cell in cells if cell.underscore)

    def shows(self, *expected, after=""):
        self.process.send(after)
        while not all(each in self.text for each in expected):
            try:
                self._stream.feed(self.process.read_nonblocking(65536, timeout=60))
            except (pexpect.EOF, pexpect.TIMEOUT):
                pytest.fail(f"{expected} is not on the screen:\n{self.text}")

    def exit_status(self):
        self.process.expect(pexpect.EOF)
        self.process.close()
        return self.process.exitstatus


@pytest.fixture
def start(bakery):
    started = []

    def terminal(*arguments):
        started.append(Terminal(*arguments))
        started[-1].shows("A rule from 2 independent sources", "1/4", "q quit")
        return started[-1]

    yield terminal
    for each in started:
        each.process.close(force=True)


def test_a_whole_review_ends_in_the_surface(start, bakery, home):
    terminal = start("--surface", "AGENTS.md")
    terminal.shows("atoms elevate 1 2", "atoms undo", after="?")
    terminal.shows("▸ “Never push directly to main.”", "not read from a file", after="?" + DOWN)
    terminal.shows("Elevated: ATM-000007. It is in AGENTS.md.", "2/4", after="e")
    assert "updated" not in terminal.text
    terminal.shows("Undone", "1/4", after="u")
    terminal.shows("› Never push directly to main.", after="w")
    terminal.shows("may conflict", "1  Always squash", after=f"{CTRL_U}不要直接推送到 main。\r")

    terminal.shows(
        "┊ 已经加上了。", "│ 好的，谢谢。提交信息一律用英文写。结账页改成中文。", after="2"
    )
    assert terminal.underlined == "提交信息一律用英文写。"
    terminal.shows("v value", after="c")
    terminal.shows("k keep", after=ESCAPE)
    terminal.shows("value · standing · (everywhere)", after="cvg")
    terminal.shows("do not stand alone", after="k")
    terminal.shows("That was the last card", after="s")
    terminal.shows("Reviewed 4 of 4. 1 elevated", "AGENTS.md has 1 rule", "1 more", after="\r")
    terminal.shows("`atoms surface AGENTS.md --confirmed` would add")

    assert terminal.exit_status() == 0
    assert "- 不要直接推送到 main。 (ATM-000008@" in (home / "AGENTS.md").read_text()
    assert [get_atom(bakery, number).status for number in (3, 4)] == ["RETRACTED", "OPEN"]


def test_a_refusal_or_a_lost_source_is_shown_and_ctrl_c_loses_nothing(start, bakery, home):
    (home / "menu.jsonl").unlink()
    terminal = start()
    lifecycle.retract(bakery, [1])
    terminal.shows("Refused: ATM-000001 has meanwhile become RETRACTED", "2/4", after="e")
    terminal.shows("The source is gone", after="s")
    terminal.shows("Refused: an atom needs some text", "3/4", after=f"w{CTRL_U}\r")
    terminal.shows("Reviewed 3 of 4", "1 kept", after="k" + CTRL_C)
    assert terminal.exit_status() == 0
    assert get_atom(bakery, 5).confirmed


def test_a_closed_terminal_loses_nothing(start, bakery):
    terminal = start()
    terminal.shows("Elevated", after="e")
    terminal.process.kill(signal.SIGHUP)
    terminal.exit_status()
    assert len(elevated_rules(bakery.index)) == 1


def test_without_a_terminal_the_agenda_is_printed_and_nothing_changes(atoms, bakery, home):
    head = atoms.git("rev-parse", "HEAD")
    assert "atoms elevate 1 2" in atoms("review", "--surface", "AGENTS.md", stdin="eee").stdout
    cards = atoms.json("review", "--limit", 3)
    assert [card["topic"] for card in cards] == ["recurring", "conflict", "standing"]
    assert cards[1]["actions"][0]["commands"] == ["atoms confirm 3", "atoms retract 4"]
    assert atoms.git("rev-parse", "HEAD") == head
    assert not (home / "AGENTS.md").exists()


def test_damaged_markers_are_refused_before_any_decision(atoms, bakery, home):
    file = write(home / "AGENTS.md", "<!-- atoms:begin -->\n")
    assert "damaged" in atoms.refusal("review", "--surface", file)
