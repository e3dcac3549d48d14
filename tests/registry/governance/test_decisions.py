from dataclasses import replace

import pytest

from cli.hooks.event import Event
from cli.hooks.greeting import greetings
from registry import aaak, add_atom
from registry.aaak.packed import Packed
from registry.briefing.wake_up import PlainText, wake_up
from registry.governance.lifecycle import reopen, resolve, retract
from registry.governance.undo import undo
from registry.projects.resolve import Project
from registry.queries import Selection, recent_decisions
from registry.records.vocabulary import Actor
from registry.search import search
from tests.support import apply, assert_fits, say, turn, write

QUEUE = "Which queue for billing? → decided: RabbitMQ"
CACHE = "Postgres or SQLite? → an agent decided: SQLite"


def asked(text, project="shop", kind="question"):
    return turn(text, text, kind, "task", project=project)


def woken(registry, layout=PlainText, **options):
    return wake_up(registry, Project("shop"), layout(), card=None, **options)


def found(registry, query):
    return [hit.text for hit in search(registry, query)]


@pytest.fixture
def decided(registry):
    fork = asked("Postgres or SQLite?", kind="branch-vector")
    fork["atoms"][0]["options"] = ["Postgres", "SQLite"]
    others = asked("Which kiln?", "pottery"), asked("Which glaze?", None), asked("Why so slow?")
    apply(registry, asked("Which queue for billing?"), fork, *others)
    resolve(registry, [3, 4], "The blue one")
    resolve(registry, [5])
    resolve(replace(registry, actor=Actor.AGENT), [2], option=2)
    resolve(registry, [1], "RabbitMQ")
    return registry


def test_search_finds_a_decision_by_either_half_and_shows_both(decided):
    for _ in ("caught up", "built anew"):
        assert found(decided, "rabbitmq") == found(decided, "billing") == [QUEUE]
        assert found(decided, "postgres") == [CACHE]
        decided.index.rebuild()
    long = say(decided, f"Which port? {'It matters. ' * 90}", kind="question")
    resolve(decided, [long.id], f"{'Hard to say. ' * 90} 用八千端口")
    for query in ("port", "端口"):
        [hit] = search(decided, query)
        assert "→ decided: " in hit.text and [s.of(hit.text) for s in hit.matches] == [query]


def test_the_commands_print_the_answer_and_json_lists_only_the_live(decided, atoms):
    listed = atoms("list", "--project", "shop", "--class", "question").stdout
    assert listed == f"Recent decisions:\nATM-000001  question      {QUEUE}  (ANSWERED)\n"
    assert atoms.json("list") == []
    assert atoms("list", "--status", "COLLAPSED").stdout.count(CACHE) == 1
    first, *_ = atoms.json("list", "--all")
    assert (first["note"], first["decided"]["by"]) == ("RabbitMQ", "person")
    assert_fits("atom", first)
    assert "answer SQLite" in " ".join(atoms("show", "2").stdout.split())
    summary = aaak.parse(atoms("summary", "--project", "shop").stdout, strict=True)
    assert [zettel.quote for zettel in summary.zettels] == [QUEUE, CACHE]
    assert QUEUE in atoms("summary", "--format", "text").stdout


def test_the_wake_up_has_the_projects_own_between_the_confirmed_and_the_unreviewed(decided):
    add_atom(decided, "Answer in English.", "law")
    say(decided, "Prefer flat modules.", kind="value", project="shop")
    assert woken(decided).text.splitlines()[1:-1] == [
        *("confirmed laws:", "ATM-6 Answer in English."),
        *("decisions, the latest first:", f"ATM-1 {QUEUE}", f"ATM-2 {CACHE}"),
        *("unreviewed values, the user once said:", "ATM-7 Prefer flat modules."),
    ]
    _, zettel, _ = aaak.parse(woken(decided, Packed).text, strict=True).zettels
    assert (zettel.topics, zettel.quote) == (("decision",), f"ATM-1 {QUEUE} ATM-2 {CACHE}")
    for budget in range(120, 330, 7):
        text = woken(decided, budget=budget).text
        assert len(text) < budget and ("billing" in text) == (QUEUE in text)


def test_only_the_last_few_are_told_and_a_hook_tells_them(registry):
    apply(registry, *(asked(f"Ship part {n}?", "*") for n in range(7)))
    resolve(registry, range(2, 8), "Yes")
    resolve(registry, [1], "No")
    result = woken(registry)
    assert ([entry.number for entry in result.entries], result.omitted) == ([1, 7, 6, 5, 4], 2)
    assert [atom.number for atom in recent_decisions(registry, Selection(limit=2))] == [1, 7]
    assert "Ship part 0? → decided: No" in next(greetings(registry, Event(), None))


def test_a_decision_that_is_taken_back_is_gone(registry):
    apply(registry, asked("Which queue for billing?"))
    for take_back in (
        lambda _: reopen(registry, [1]),
        lambda commit: undo(registry, commit),
        lambda _: retract(registry, [1], "RabbitMQ was a joke"),
    ):
        commit = resolve(registry, [1], "RabbitMQ").commit
        assert QUEUE in woken(registry).text
        take_back(commit)
        assert woken(registry).entries == search(registry, "rabbitmq", everything=True) == []


def test_one_that_was_imported_with_its_answer_is_a_decision(registry, atoms, home):
    fields = "class: question\nstatus: ANSWERED\nnote: RabbitMQ\ntext: Which queue for billing?"
    atoms("import", write(home / "ATM-000001.md", f"---\nid: ATM-000001\n{fields}\n---\n"))
    assert found(registry, "rabbitmq") == [QUEUE]
