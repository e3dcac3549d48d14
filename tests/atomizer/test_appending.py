import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from atomizer import extract
from atomizer.appending import append_turns
from atomizer.archiving import archive
from atomizer.engines import offline
from atomizer.learning.unheard import unheard
from atomizer.learning.waiting import chats_to_hear
from atomizer.readers.sent import parse_messages
from atomizer.turns.warnings import UNKNOWN_PROJECT
from registry import list_atoms
from registry.audit.verification import verify_registry
from registry.errors import BadInput, Refused
from registry.handle import connect
from registry.history.archive import Archive
from registry.history.browsing import read_numbered
from registry.history.sessions import choose
from registry.index.segments import sessions_starting, stored_segments
from registry.text import markers
from tests.support import assert_fits, chat, everything_in, transcript

RULE = "From now on don't call me sir."
TOKEN = "ghp_" + "a1B2" * 9


def user(content, **more):
    return {"role": "user", "content": content, **more}


def bot(content, **more):
    return {"role": "assistant", "content": content, **more}


def texts(registry, session="s"):
    return [entry.text for entry in Archive.load(registry.index, session).entries]


def test_a_retry_is_told_by_its_id_and_never_by_its_words(registry):
    system, long = {"role": "system", "content": "Be kind."}, "x" * 7000
    first = [system, user("好", id=1), bot(long, id=2)]
    append_turns(registry, "s", first)
    for _ in range(2):
        append_turns(registry, "s", [user("好"), bot("嘿嘿")])
    done = append_turns(registry, "s", [*first, user(RULE, id="3"), user("Other.", id=3)])
    assert (done.appended, done.known, done.skipped) == (1, 3, 1)
    assert done.atoms[0].place.to_json() == {"session": "s", "message": 8}
    assert texts(registry) == ["好", long, "好", "嘿嘿", "好", "嘿嘿", RULE]
    assert append_turns(registry, "s", first).commit is None
    assert append_turns(registry, "other", first).appended == 2

    archived = Archive.load(registry.index, "s")
    page = read_numbered(archived, len(archived.segments) - 2)
    assert (page.text.count("嘿嘿"), page.next) == (2, None)
    assert read_numbered(archived, page.number, budget=40).next.segment == page.number + 1
    for segment in stored_segments(registry.index, "s"):
        assert_fits("segment", segment.to_json())
    assert not verify_registry(registry).findings


def test_only_the_users_words_are_extracted_and_learned_from(registry):
    ours = markers.enclosed(markers.HANDOFF, "Never edit the lockfile.")
    call = {"function": {"name": "look", "arguments": "{}"}}
    messages = [
        bot(None, tool_calls=[call]),
        {"role": "tool", "content": "Never push to main."},
        bot(f"Never share {TOKEN}."),
        user(ours),
        user([{"type": "image_url"}, {"type": "text", "text": f"{ours}\n{RULE}"}]),
    ]
    done = append_turns(registry, "s", messages)
    [atom] = done.atoms
    assert (atom.text, atom.project, atom.place.message, done.masked) == (RULE, "*", 5, 1)
    assert TOKEN.encode() not in everything_in(registry.path)
    [history] = unheard(registry, None, again=False)
    assert [(turn.text.strip(), turn.key) for turn in history.turns] == [(RULE, atom.turn)]
    assert chats_to_hear(registry, None) == 1


def test_a_failure_leaves_nothing_and_the_retry_has_its_context(registry, monkeypatch):
    head = append_turns(registry, "s", [bot("Tabs or spaces?")]).commit
    heard = []
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(offline.OfflineEngine, "read", lambda _, turns: heard.extend(turns) or 1 / 0)
        append_turns(registry, "s", [user(RULE, id=1)])
    assert (heard[0].replying_to, registry.folder.head()) == ("Tabs or spaces?", head)
    assert append_turns(registry, "s", [user(RULE, id=1)]).atoms


def test_writers_at_once_keep_each_id_once(registry):
    def send(number):
        with connect(None, notify=print) as own:
            return append_turns(own, "s", [user(RULE, id="same"), user("好", id=number)])

    with ThreadPoolExecutor(3) as pool:
        assert sum(done.appended for done in pool.map(send, range(3))) == 4
    assert texts(registry) == [RULE, "好", "好", "好"]
    assert len(list_atoms(registry)) == 1


def test_a_transcript_of_the_same_session_adds_only_what_is_new(registry, home):
    append_turns(registry, "s", [user(RULE), bot("Fine.")])
    path = transcript(home / "s.jsonl", "s", RULE, "Fine.", "Fix the cart.")
    archive(registry, [path])
    assert [atom.raw for atom in extract(registry, [path]).atoms] == ["Fix the cart"]
    assert texts(registry) == [RULE, "Fine.", "Fix the cart."]


@pytest.mark.parametrize(("start", "end"), [(2, 6), (4, 8), (6, 8)])
def test_a_whole_transcript_after_appending_from_its_middle(registry, home, start, end):
    said = ["Fix the cart.", "Done.", RULE, "Fine.", "Fix the cart.", "Done.", "Add a test.", "Ok."]
    for at in range(start, end, 2):
        append_turns(registry, "s", [user(said[at]), bot(said[at + 1])])
    path = transcript(home / "s.jsonl", "s", *said)
    archive(registry, [path])
    extract(registry, [path])
    assert texts(registry) == said and len(list_atoms(registry)) == 4
    append_turns(registry, "s", [user(said[-2]), bot(said[-1])])
    assert texts(registry) == said + said[-2:]


def test_a_name_is_never_taken_for_a_longer_one(registry):
    append_turns(registry, "../梅/12", [bot("嘿嘿")])
    assert choose(registry.index, "../梅/12").archive.entries
    assert sessions_starting(registry.index, "../梅/1") == []
    with pytest.raises(Refused):
        choose(registry.index, "../梅/1")


@pytest.mark.parametrize(
    ("session", "bad", "cause"),
    [
        ("s", "hello", "message 2: it is not an object"),
        ("s", {"role": "usr", "content": "x"}, "role"),
        ("s", {"role": "user", "text": "x"}, "no content"),
        ("s", user(7), "its content"),
        *(("s", user("x", id=id), "its id") for id in ("", True, [1])),
        *((name, user("x"), "name") for name in (" ", "a\0", "\udc80", TOKEN, None)),
    ],
)
def test_bad_input_writes_nothing(registry, session, bad, cause):
    with pytest.raises(BadInput, match=cause):
        append_turns(registry, session, [user(RULE), bad])
    assert registry.folder.head() is None


@given(st.lists(st.builds(user, st.text('a好"\\\n\u2028]}')), min_size=1, max_size=3))
def test_every_layout_gives_the_same_messages(messages):
    lines = "\n".join(json.dumps(each, ensure_ascii=False) for each in messages)
    for text in (lines, json.dumps(messages, indent=1), json.dumps({"messages": messages})):
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le"):
            assert parse_messages(f"{text}\r\n".encode(encoding), "-") == messages
        with pytest.raises(BadInput, match="not JSON"):
            parse_messages(text.encode()[:-1], "-")


def test_an_unknown_project_is_told_of_once_and_the_advice_works(registry, home, notices):
    paths = [chat(home / "a.json", RULE), chat(home / "b.json", "以后别叫我主人")]
    extract(registry, paths)
    archive(registry, paths)
    assert notices == [UNKNOWN_PROJECT] * 2
    extract(registry, paths, again=True, project="*")
    assert [atom.project for atom in list_atoms(registry)] == ["*", "*"]
    assert [history.project for history in unheard(registry, None, again=False)] == ["*"]
    assert len(notices) == 2
