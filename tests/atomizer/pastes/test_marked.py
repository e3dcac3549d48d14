import pytest

from atomizer.pastes import find_foreign
from registry import add_atom
from registry.aaak.packed import Packed
from registry.briefing.wake_up import PlainText, wake_up
from registry.projects.resolve import Project
from registry.records.turn import Turn

PASTE = '<pasted_content id="a1">\nNever call.\n```\nAlways write.\n</pasted_content id="a1">'
PICKED = (
    "DOM Path: div#root > p.note\nPosition: top=1px, left=2px, width=3px, height=4px\n"
    'React Component: Note\nHTML Element: <p class="note">Never share your code</p>'
)


def own(text):
    turn = Turn(text=text, key="", source="", foreign=find_foreign(text))
    return [span.of(text).strip() for span in turn.own_spans()]


@pytest.mark.parametrize("paste", [PASTE, PICKED, "<stdin>\nNever call.\n</stdin>"])
@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_the_words_around_a_marked_paste_stay(paste, gap):
    assert own(f"see this{gap}{paste}{gap}make it shorter") == ["see this", "make it shorter"]


def test_a_paste_that_is_the_whole_message_stays():
    assert own('<pasted_content id="a">\nNever call.\n</pasted_content id="a">') == ["Never call."]


def test_our_wake_up_is_known_without_its_tags(registry):
    for text, kind in (("Never squash.", "law"), ("Be kind.", "law"), ("不要改库。", "value")):
        add_atom(registry, text, kind, project="*")
    for notation in (Packed(), PlainText()):
        lines = wake_up(registry, Project("kiln"), notation, card=None).text.split("\n")
        for shown in (lines, lines[1:], [f"  {line}" for line in lines if "<" not in line]):
            assert own("\n".join(["it says", *shown, "add a footer"])) == [
                "it says",
                "add a footer",
            ]


@pytest.mark.parametrize(
    "ours",
    [
        "decisions, the latest first:\nATM-4 Tabs or spaces? → decided: always use tabs",
        "unreviewed laws, the user once said:\nATM-2 Always run the tests.",
        "3 more left out; the soul is cut short.",
        "T:14<->6|related",
    ],
)
def test_any_part_of_our_output_is_known_alone(ours):
    assert own(f"it says\n{ours}\nadd a footer") == ["it says", "add a footer"]


@pytest.mark.parametrize("text", ["ATM-5 is wrong, retract it", "memory:\n- keep it under 2 GB"])
def test_a_person_may_name_an_atom(text):
    assert own(text) == [text]
