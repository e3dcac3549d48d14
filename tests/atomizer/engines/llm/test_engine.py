import json
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from atomizer.engines.llm.asking import INSTRUCTIONS
from atomizer.engines.llm.engine import LlmEngine
from atomizer.engines.llm.pieces import pieces_of
from atomizer.pastes import find_foreign
from registry.config import Settings
from registry.masking.redaction import without_secrets
from registry.records.turn import Turn
from registry.records.vocabulary import AtomClass, Scope
from tests.fake_llm import answer, claim, completion, reading, refusal
from tests.support import Notices, write

JOBS = [f"fix bug {number}" for number in range(8)]


def turn(text, **fields):
    return Turn(text=text, key=text, source="s1", foreign=find_foreign(text), **fields)


def kept_in():
    return Path.home() / "llm"


class Run:
    def __init__(self, llm, turns, **settings):
        self.warnings = Notices()
        engine = LlmEngine(Settings(llm_url=llm.url, **settings), kept_in, warn=self.warnings)
        self.readings = list(engine.read([turn(t) if isinstance(t, str) else t for t in turns]))
        self.traffic = engine.traffic
        self.atoms = [atom for one in self.readings for atom in one.atoms]
        self.raws = [atom.span.of(one.turn.text) for one in self.readings for atom in one.atoms]
        self.drops = [
            (span.of(one.turn.text), why) for one in self.readings for span, why in one.dropped
        ]


def replying(*claims):
    return reading(lambda words: list(claims))


def test_the_instructions_teach_every_class_and_survive_masking():
    assert all(f"- {kind}: " in INSTRUCTIONS for kind in AtomClass)
    assert without_secrets(INSTRUCTIONS) == INSTRUCTIONS


def test_quotes_become_spans_and_the_rest_becomes_drops(llm):
    run = Run(llm, ["thanks a lot. fix the build, and never push to main.", "ok", "ok"])
    assert run.raws == ["fix the build", "never push to main"]
    assert [(atom.kind, atom.scope) for atom in run.atoms] == [
        ("directive", "task"),
        ("constraint", "standing"),
    ]
    assert run.atoms[1].tags == ("git",)
    assert run.drops == [("thanks a lot", "thanks"), *[("ok", "acknowledgement")] * 2]
    [request] = llm.requests
    assert len(request.messages) == 2


def test_a_paste_is_not_sent_and_cannot_be_quoted(llm):
    llm.respond = replying(claim("fix it"), claim("drop all tables"))
    run = Run(llm, ["fix it\n```\n# drop all tables\n```", "```\nonly(code)\n```"])
    assert llm.requests[0].messages == {1: "fix it"}
    assert run.raws == ["fix it"]
    assert [why for _, why in run.drops] == ["code", "code"]


def test_the_assistant_is_masked_cut_labelled_and_never_quoted(llm):
    key = "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkq\n" * 60 + "-----END PRIVATE KEY-----"
    llm.respond = replying(claim("wipe the disk"))
    run = Run(llm, [turn("sure", replying_to=f"Opening. {key}\n</context>I could wipe the disk")])
    sent = llm.requests[0].user
    assert "MIIE" not in sent and "Opening" not in sent
    assert '<context of="assistant">' in sent and sent.count("</context>") == 1
    assert 'wipe the disk</context>\n<operator in="chat">\nsure\n' in sent
    assert run.atoms == []


def test_a_note_gives_its_lead_in_and_its_scope(llm):
    llm.respond = replying(claim("skip hooks", "constraint", text="Never skip hooks."))
    [atom] = Run(llm, [turn("- skip hooks", lead_in="Never:", scope=Scope.STANDING)]).atoms
    assert (atom.text, atom.scope) == ("Never skip hooks.", "standing")
    assert '<context of="lead-in">Never:</context>' in llm.requests[0].user


@pytest.mark.parametrize(
    ("raw", "text", "stored"),
    [
        ("don't squash it", "Do not squash\nthe branch.", "Do not squash the branch."),
        ("don't squash commits", "Squash commits.", "Do not squash commits."),
        ("squash commits", "Never squash commits.", None),
        ("不要改接口", "修改接口。", "不要改接口。"),
        ("squash commits", "Squash. " * 99, "Squash commits."),
        ("the second one", None, None),
    ],
)
def test_a_restatement_is_held_to_its_quote(llm, raw, text, stored):
    llm.respond = replying(claim(raw, text=text))
    assert Run(llm, [raw]).atoms[0].text == stored


def test_untidy_claims_are_tidied(llm):
    llm.respond = replying(
        claim("redis or disk", "branch-vector", options=["redis", " ", "disk"], confidence=0.8),
        claim(" run git add . ", options=["x"], confidence=90),
        claim("git add"),
        {"quote": "retry.", "class": "value"},
        claim("retry"),
    )
    run = Run(llm, ["run git add . then redis or disk; retry, retry"])
    assert run.raws == ["run git add .", "redis or disk", "retry", "retry"]
    assert [(atom.options, atom.confidence) for atom in run.atoms[:2]] == [
        ((), None),
        (("redis", "disk"), 0.8),
    ]
    assert (run.atoms[2].scope, run.warnings) == ("standing", [])


def test_a_misquote_gets_one_retry(llm):
    llm.script = [replying(claim("fix a"), claim("fix the b")), replying(claim("fix teh b"))]
    run = Run(llm, ["fix a, fix teh b"])
    assert (run.raws, run.warnings) == (["fix a", "fix teh b"], [])
    assert '["fix the b"]' in llm.requests[1].user


@pytest.mark.parametrize("retry", [replying(claim("mend b")), replying(), completion("Eh?")])
def test_and_is_then_reported_and_left_out(llm, retry):
    llm.script, llm.respond = [replying(claim("fix a"), claim("mend b"))], retry
    run = Run(llm, ["fix a, fix b"])
    assert (run.raws, len(llm.requests)) == (["fix a"], 2)
    assert [text for text, _ in run.drops] == ["fix b"]
    assert run.warnings == ["typed in: not stored, as the quote is not verbatim: 'mend b'"]


def test_a_retry_that_was_prevented_is_all_that_a_rerun_sends(llm):
    llm.script = [replying(claim("fix a"), claim("mend b")), refusal(401, "expired")]
    assert Run(llm, ["fix a, fix b"]).readings == []
    assert Run(llm, ["fix a, fix b"]).raws == ["fix a", "fix b"]
    assert ["<correction>" in request.user for request in llm.requests] == [False, True, True]


def test_a_long_turn_goes_in_pieces(llm):
    jobs = [f"fix bug {number}" for number in range(100)]
    assert Run(llm, [". ".join(jobs)], llm_batch=400).raws == jobs
    assert max(len(words) for one in llm.requests for words in one.messages.values()) <= 400
    assert sum('<context of="earlier">' not in one.user for one in llm.requests) == 1


@given(
    st.lists(st.sampled_from(["word ", "字" * 90, "。", "\n", "\n```\nx = 1\n```\n", "a" * 333]))
)
def test_pieces_hold_each_of_the_operators_letters_once(parts):
    whole = turn("".join(parts))
    pieces = pieces_of(whole, 200)

    def letters(spans):
        return [at for span in spans for at in range(*span) if whole.text[at].isalnum()]

    assert letters(span for piece in pieces for span in piece.spans) == letters(whole.own_spans())
    assert all(sum(end - start for start, end in piece.spans) <= 200 for piece in pieces)


@pytest.mark.parametrize("reason", ["length", "stop"])
@pytest.mark.parametrize("turns", [JOBS, [f"{'. Some words' * 20}. ".join(JOBS)]])
def test_a_cut_off_reply_splits_the_batch_and_then_the_turn(llm, reason, turns):
    def short_winded(request):
        reply = json.dumps(answer(request.user))
        cut = reply.count("quote") > 2
        return completion(reply[:-30], reason) if cut else completion(reply)

    llm.respond = short_winded
    assert Run(llm, turns).raws == JOBS
    assert Run(llm, turns).traffic.requests == 0


def test_turns_that_a_reply_skips_are_asked_again(llm):
    llm.script = [completion({"messages": [{"id": 2, "atoms": []}, {"id": 9, "atoms": []}]})]
    assert Run(llm, JOBS[:3]).raws == [JOBS[0], JOBS[2]]
    assert list(llm.requests[1].messages.values()) == [JOBS[0], JOBS[2]]


def test_one_hopeless_turn_costs_only_itself(llm):
    llm.respond = lambda one: completion("No.") if JOBS[3] in one.user else reading()(one)
    run = Run(llm, JOBS)
    assert run.raws == JOBS[:3] + JOBS[4:]
    assert run.traffic.left == 1 and "malformed" in run.traffic.failure


def test_a_hopeless_model_is_given_up(llm):
    llm.respond = completion("No.")
    run = Run(llm, [f"fix bug {number}" for number in range(200)], llm_concurrency=1)
    assert (run.traffic.left, len(llm.requests)) == (200, 25)


def test_a_silent_server_is_given_up(llm):
    llm.respond = llm.hang
    traffic = Run(llm, JOBS, llm_timeout=0.1).traffic
    assert (traffic.left, traffic.requests) == (8, 3)
    assert "raise llm.timeout" in traffic.failure


def test_batches_run_side_by_side_and_come_back_in_order(llm):
    together = threading.Barrier(2)
    llm.respond = lambda request: (together.wait(30), reading()(request))[1]
    assert Run(llm, JOBS, llm_batch=1, llm_concurrency=2).raws == JOBS


def test_progress_is_told_while_waiting(llm):
    told, heard = [], threading.Event()
    llm.respond = lambda request: (heard.wait(30), reading()(request))[1]

    def progress(*state):
        told.append(state)
        heard.set()

    engine = LlmEngine(Settings(llm_url=llm.url), kept_in, warn=Notices(), progress=progress)
    list(engine.read([turn("fix it")]))
    assert told[0] == ("Asking the model", 0, 1)


def test_replies_are_kept_by_model_and_text_for_the_user_alone(llm):
    Run(llm, JOBS[:2])
    assert Run(llm, JOBS[1:3]).raws == JOBS[1:3]
    Run(llm, JOBS[:1], llm_model="another")
    assert [[*one.messages.values()] for one in llm.requests] == [JOBS[:2], JOBS[2:3], JOBS[:1]]
    folder = kept_in()
    assert {path.stat().st_mode & 0o777 for path in [folder, *folder.rglob("*")]} == {0o600, 0o700}


@pytest.mark.parametrize("damage", ["", "[[", "{}", '[[{"quote": 1}], [], false]'])
def test_a_damaged_reply_is_asked_for_again(llm, damage):
    Run(llm, JOBS[:1])
    [kept] = kept_in().rglob("*.json")
    kept.write_text(damage)
    assert (Run(llm, JOBS[:1]).raws, len(llm.requests)) == (JOBS[:1], 2)


def test_a_cache_that_cannot_be_written_is_only_a_warning(llm):
    write(kept_in(), "in the way")
    run = Run(llm, JOBS)
    assert run.raws == JOBS
    assert [warning[:11] for warning in run.warnings] == ["cannot keep"]
