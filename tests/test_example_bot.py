"""The manual's bot, as a real process against a model on loopback."""

import json
import os
import subprocess
import sys

from tests.fake_llm import FakeLlm, Response, completion
from tests.support import ROOT

BOT = ROOT / "docs/examples/bot.py"
ADA, LIN = "Ada", "../林"
TOLD = {
    ADA: ["I am allergic to peanuts.", "My sister is called Mirabel."],
    LIN: ["我对芒果过敏。", "以后别叫我主人"],
}
FACTS = {ADA: ["peanuts", "Mirabel"], LIN: ["芒果", "主人"]}
QUESTION = {ADA: "What am I allergic to?", LIN: "我对什么过敏？"}
FILLER = {ADA: "haha", LIN: "嘿嘿"}


def model(request):
    if request.path.endswith("/embeddings"):
        return Response({"data": [{"embedding": [1, 0]} for _ in request.json["input"]]})
    return completion("I see.\nNOTE: Sister: Mirabel." if "sister" in request.user else "I see.")


def answer(llm, lines):
    llm.requests.clear()
    env = {**os.environ, "BOT_URL": llm.url, "BOT_MODEL": "fake", "ATOMS_EMBEDDINGS_URL": llm.url}
    shown = subprocess.check_output(
        [sys.executable, BOT], input="\n".join(lines), text=True, env=env
    )
    assert shown == "I see.\n" * len(lines)
    return [each.json["messages"] for each in llm.requests if "messages" in each.json]


def run(llm, first_id, said):
    """What the model was sent for each partner, who take turns."""
    turns = [(name, texts[at]) for at in range(len(said[ADA])) for name, texts in said.items()]
    lines = [
        json.dumps({"partner": name, "id": str(id), "text": text})
        for id, (name, text) in enumerate(turns, first_id)
    ]
    sent = answer(llm, lines)
    return {ADA: sent[::2], LIN: sent[1::2]}


def test_two_partners_a_restart_and_two_compactions(home):
    with FakeLlm(model) as llm:
        before = run(llm, 0, {name: [*TOLD[name], *[FILLER[name]] * 3] for name in TOLD})
        after = run(llm, 100, {name: [*[FILLER[name]] * 4, QUESTION[name]] for name in TOLD})

    for name, other in ((ADA, LIN), (LIN, ADA)):
        requests = before[name] + after[name]
        assert [len(messages) for messages in requests] == [2, 4, 6, 8, 2] * 2
        assert all("You are Mochi" in messages[0]["content"] for messages in requests)
        for system, *array in (before[name][-1], *after[name]):
            assert all(fact in system["content"] for fact in FACTS[name])
            assert not any(fact in each["content"] for fact in FACTS[name] for each in array)
        assert FACTS[name][0] in after[name][-1][0]["content"].partition("You may recall:")[2]
        everything = json.dumps(requests, ensure_ascii=False)
        assert not any(words in everything for words in (*FACTS[other], FILLER[other]))
    assert "Sister: Mirabel." in after[ADA][-1][0]["content"].partition("</atoms-")[0]
    assert len(list((home / "partners").iterdir())) == 2 and not (home / "林").exists()


def test_a_message_that_is_delivered_again_is_in_the_context_once(home):
    lines = [json.dumps({"partner": ADA, "id": id, "text": f"Hello {id}."}) for id in "112"]
    with FakeLlm(model) as llm:
        sent = answer(llm, lines)
    assert [each["content"] for each in sent[-1][1:]] == ["Hello 1.", "I see.", "Hello 2."]
