import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry import aaak, add_atom
from registry.aaak.packed import Packed
from registry.briefing.unreviewed import FEW_UNREVIEWED
from registry.briefing.wake_up import PlainText, Reminder, Tier, wake_up
from registry.governance.elevation import elevate
from registry.governance.lifecycle import confirm, retract
from registry.governance.undo import undo
from registry.memory.writing import rewrite_page
from registry.projects.current import current_project
from registry.projects.resolve import Project
from registry.records.vocabulary import AtomClass
from tests.support import COMMAND, apply, repository, say, turn

SHOP = Project("shop")


def woken(registry, layout=PlainText, project=SHOP, **options):
    return wake_up(registry, project, layout(), card="default", **options)


@pytest.fixture
def lived_in(registry):
    say(registry, "Prefer flat modules.", "a", kind="value", project="shop")
    say(registry, "Do not commit yet.", "a", scope="task", project="shop")
    say(registry, "Never touch the kiln.", "a", project="pottery")
    say(registry, "Never guess.", "a", project=None)
    add_atom(registry, "Answer in English.", "law")
    rules = [say(registry, "Never force-push.", session, project="shop") for session in "bc"]
    elevate(registry, [rule.id for rule in rules])
    retract(registry, [add_atom(registry, "Shout.", "law").id])
    rewrite_page(registry, "memory/default/soul.md", "You are terse.")
    rewrite_page(registry, "memory/default/core.md", "- Ada leads.\n- Bo reviews.")
    rewrite_page(registry, "memory/default/topics/db.md", "Postgres 16.")
    return registry


def test_most_binding_first_and_only_what_belongs(lived_in):
    assert woken(lived_in).text.splitlines() == [
        "<atoms-wake-up>",
        *("soul:", "You are terse."),
        *("memory:", "- Ada leads.", "- Bo reviews."),
        *("elevated constraints:", "ATM-8 Never force-push."),
        *("confirmed laws:", "ATM-5 Answer in English."),
        *("unreviewed values, the user once said:", "ATM-1 Prefer flat modules."),
        "</atoms-wake-up>",
    ]


def test_aaak_says_the_same_in_one_valid_document(lived_in):
    zettels = aaak.parse(woken(lived_in, Packed).text, strict=True).zettels
    assert [(zettel.topics, zettel.quote) for zettel in zettels[2:]] == [
        (("constraint",), "[elevated] ATM-8 Never force-push."),
        (("law",), "[confirmed] ATM-5 Answer in English."),
        (("value",), "[unreviewed] the user once said: ATM-1 Prefer flat modules."),
    ]


@pytest.mark.parametrize("layout", [PlainText, Packed])
def test_every_budget_holds_whole_entries_and_counts_the_rest(lived_in, layout):
    for budget in range(120, 480, 7):
        result = woken(lived_in, layout, budget=budget)
        assert len(result.text) < budget
        assert all(entry.text in result.text for entry in result.entries)
        assert result.omitted == 6 - len(result.entries)
        assert not result.omitted or f"{result.omitted} more left out" in result.text
        shown = result.to_json()["atoms"]
        assert shown == ["ATM-000008", "ATM-000005", "ATM-000001"][: len(shown)]


def test_a_long_memory_does_not_crowd_out_the_rules(lived_in):
    rewrite_page(lived_in, "memory/default/core.md", "".join(f"- Fact {n}.\n" for n in range(999)))
    text = woken(lived_in, budget=600).text
    assert "Never force-push." in text and "Fact 998." in text and "Fact 0." not in text


def test_spare_budget_is_not_spent_on_unreviewed_atoms(registry):
    apply(registry, *(turn(f"Never edit file {n}.", project="shop") for n in range(50)))
    result = woken(registry)
    assert (len(result.entries), result.omitted) == (FEW_UNREVIEWED, 50 - FEW_UNREVIEWED)


def test_a_repository_hears_what_was_said_before_its_remote_was_known(registry, home):
    say(registry, "Never force-push.", project="shop")
    folder = repository(home / "shop", "https://example.com/ada/shop")
    assert woken(registry, project=current_project(registry.index, str(folder))).entries


@given(
    st.lists(st.text(min_size=1) | st.just("see ATM-7 | [elevated]"), min_size=1, max_size=3),
    st.text(),
)
def test_any_texts_pack_into_aaak_that_shows_where_each_begins(texts, project):
    layout = Packed()
    entries = [Reminder(Tier.UNREVIEWED, AtomClass.LAW, n, text) for n, text in enumerate(texts)]
    (opening, closing), (standing, _) = layout.groups(entries[0])
    body = standing + "".join(map(layout.entry, entries))
    [zettel] = aaak.parse(
        layout.frame(project, "3 more left out")[0] + opening + body + closing, strict=True
    ).zettels
    assert re.findall(r"ATM-(\d+)", zettel.quote) == [str(n) for n in range(len(texts))]
    assert "[elevated]" not in zettel.quote


def test_the_command_loads_neither_jieba_nor_a_model(atoms):
    atoms("add", "不要改接口", "--class", "constraint")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", COMMAND, "wake-up"], capture_output=True, text=True
    )
    assert "ATM-1 不要改接口" in done.stdout
    assert not re.search(r"\| +(jieba|numpy|git)$", done.stderr, re.MULTILINE)


def test_a_retracted_rule_does_not_come_back_as_its_evidence(registry):
    said = [say(registry, "Never force-push.", session, project="shop").id for session in "ab"]
    undo(registry, elevate(registry, said).commit)
    assert [entry.tier for entry in woken(registry).entries] == [Tier.UNREVIEWED]
    retract(registry, [elevate(registry, said).atoms[0].id])
    assert woken(registry).entries == []
    confirm(registry, said)
    assert [entry.tier for entry in woken(registry).entries] == [Tier.CONFIRMED]  # and only once
