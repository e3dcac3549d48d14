from hypothesis import given
from hypothesis import strategies as st

from cli.hooks.event import Event
from cli.hooks.greeting import greetings
from registry import aaak
from registry.aaak.packed import Packed
from registry.briefing.persona import blocks_of
from registry.briefing.wake_up import PlainText, wake_up
from registry.memory.writing import rewrite_page
from registry.projects.resolve import Project

BLOCKS = [
    "# Mia\n\nYou are warm,  \nand brief.",
    "\n\n## Tone\n| when | say |\n|---|---|\n| morning | 早 |",
    "\n```sh\n# no heading\n\n- no item\n\techo hi\n```",
    "\n1. Listen.\n\n   - Closely.",
    "2. Answer.",
]
PERSONA = "\n".join(BLOCKS)


def woken(registry, layout=PlainText, **options):
    return wake_up(registry, Project("shop"), layout(), card=None, **options).text


def test_text_and_a_hook_give_it_verbatim(registry):
    rewrite_page(registry, "memory/default/soul.md", "Soon edited by hand.")
    (registry.path / "memory/default/soul.md").write_text(f"{PERSONA}\n", newline="\r\n")
    assert woken(registry) == f"<atoms-wake-up>\nsoul:\n{PERSONA}\n</atoms-wake-up>"
    assert PERSONA in next(greetings(registry, Event(), None))
    assert (
        "• Mia • You are warm," in aaak.parse(woken(registry, Packed), strict=True).zettels[0].quote
    )


def test_it_is_cut_after_a_whole_block_and_says_so(registry):
    rewrite_page(registry, "memory/default/soul.md", PERSONA)
    kept = set()
    for budget in range(120, 280, 3):
        text = woken(registry, budget=budget)
        count = sum(block in text for block in BLOCKS)
        soul = "\n".join(["\nsoul:", *BLOCKS[:count]]) if count else ""
        cut = f"\n{5 - count} more left out; the soul is cut short." if count < 5 else ""
        assert text == f"<atoms-wake-up>{soul}{cut}\n</atoms-wake-up>" and len(text) < budget
        kept.add(count)
    assert kept >= {1, 2, 3, 4, 5}


@given(st.lists(st.sampled_from(["", " ", "# a", "- b", "  c", "```", "~~~", "| d |", "文"])))
def test_its_blocks_are_the_whole_text(lines):
    text = "\n".join(["first", *lines, "last"])
    assert "\n".join(blocks_of(text)) == text
