import json
import os
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry import add_atom, endpoint
from registry.errors import AtomsError
from registry.governance.lifecycle import resolve
from registry.governance.superseding import supersede
from registry.search import index_status, meaning, search, update_vectors
from registry.search.chunks import cut, packed
from registry.search.embedding import LOCAL_MODEL
from registry.search.nearness import YARDSTICKS
from registry.search.vectors import stored_atom_vectors
from tests.fake_llm import FakeLlm, Response, refusal
from tests.support import COMMAND, everything_in, git

# Read before any test moves HOME, so that the model is downloaded once.
MODEL_CACHE = os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface"))
TOPICS = ("cat kitten 猫", "tea oolong 茶", "boat ferry 船")


def vector(text):
    return [3.0 * any(word in text for word in topic.split()) for topic in TOPICS]


def embeddings(request):
    """Last first, as a server may."""
    texts = request.json["input"]
    data = [{"index": at, "embedding": vector(text)} for at, text in enumerate(texts)]
    return Response({"data": data[::-1]})


def sent(server):
    """All but the fixed texts that scores are measured against."""
    texts = [text for request in server.requests for text in request.json["input"]]
    server.requests.clear()
    return [text for text in texts if text not in YARDSTICKS]


def configured(registry, **settings):
    return replace(registry, settings=replace(registry.settings, **settings))


def found(registry, query, **options):
    return [hit.text for hit in search(registry, query, semantic=True, **options)]


@pytest.fixture
def server():
    with FakeLlm(embeddings) as running:
        yield running


@pytest.fixture
def served(registry, server, remember):
    remember("Has a kitten.\n\nDrinks oolong.\n\nCommutes by ferry.")
    return configured(registry, embeddings_url=server.url, embeddings_model="m", embeddings_key="k")


def test_a_decision_is_found_by_the_meaning_of_either_half(served):
    resolve(served, [add_atom(served, "What goes on the boat?", "question").id], "The cat")
    for query in ("船", "猫"):
        assert found(served, query, within="atoms") == ["What goes on the boat? → decided: The cat"]


def test_meaning_and_keywords_are_fused(served, server, archive, notices):
    add_atom(served, "Feed the cat first.", "law", project="a/b")
    archive(talk=["Shall we take the boat?", "$ tool output"], other=["Bring tea."])
    assert found(served, "茶", within="memory") == ["Drinks oolong."]
    assert found(served, "kitten") == ["Has a kitten.", "Feed the cat first."]
    assert found(served, "drinks") == ["Drinks oolong."]
    assert found(served, "猫", within="atoms", project="c/d") == []
    [hit] = search(served, "船", within="sessions", semantic=True)
    assert (hit.ref, hit.file, hit.text) == ("talk", "~/talk.jsonl", "Shall we take the boat?")
    request = server.requests[0]
    assert (request.path, request.json["model"]) == ("/v1/embeddings", "m")
    assert request.headers["Authorization"] == "Bearer k"
    assert "$ tool output" not in sent(server) and notices == []


def test_an_entry_is_embedded_bare_and_the_persona_not_at_all(served, server, remember):
    remember("You have a cat.", "soul.md")
    remember("- 2024-03-02: Has a kitten. [ATM-000001]\n- 2024-03-03: Feeds a stray cat.")
    update_vectors(served)
    assert sent(server) == ["Has a kitten.", "Feeds a stray cat."]
    kitten, stray = "2024-03-02: Has a kitten. [ATM-000001]", "2024-03-03: Feeds a stray cat."
    assert found(served, "cat") == found(served, "cat", within="memory") == [stray, kitten]
    assert [request.json["input"] for request in server.requests] == [["cat"]] * 2
    assert found(served, "cat", known=f"Memory:\n- {stray}\n", limit=1) == [kitten]
    assert [hit.text for hit in search(served, "cat")] == [stray]
    assert search(served, "cat", within="memory")[0].text == "You have a cat."


@pytest.mark.parametrize("shared", [0.1, 6])  # unrelated texts then have a cosine of 0 or 0.8
def test_a_weak_match_looks_weak_whatever_the_models_range(served, server, shared):
    def compressed(text):
        return {"embedding": [*vector(text), shared, 3.0 * (text == "Why?")]}

    server.respond = lambda r: Response({"data": list(map(compressed, r.json["input"]))})
    first, *others = search(served, "猫", semantic=True)
    assert first.text == "Has a kitten." and first.score > 0.9
    assert all(hit.score < 0.1 for hit in [*others, *search(served, "Why?", semantic=True)])


def test_neither_a_common_word_nor_the_chat_outvotes_a_fact(served, archive, remember):
    remember("Has a kitten.\n\n我的原则是有什么说什么。\n\nThe vet's invoice is QX-4471.")
    archive(old=["Hi", "Do you like my cat?"], now=["我的猫叫什么？"])
    assert found(served, "我的猫叫什么？")[0] == "Has a kitten."
    assert search(served, "我的猫叫什么？", within="history")[0].score > 0.3
    assert found(served, "QX-4471")[0].endswith("QX-4471.")
    remember("猫叫年糕。")
    assert [hit.kind for hit in search(served, "我的猫叫什么？")] == ["memory", "history"]


def test_a_superseded_atom_is_not_found_by_meaning(served):
    supersede(served, add_atom(served, "Feed the cat.", "law").id, text="Feed the dog.")
    assert found(served, "猫", within="atoms") == []
    assert found(served, "猫", within="atoms", everything=True) == ["Feed the cat."]


def test_editing_one_paragraph_embeds_one_chunk(served, server, remember):
    paragraphs = [f"Paragraph {n}. " + "It goes on. " * (n * 4) for n in range(8)]
    remember("# Notes\n\n" + "\n\n".join(paragraphs), "topics/long.md", card="other")
    assert update_vectors(served).embedded == len(sent(server)) == 11
    paragraphs[1] += "Now it is much longer. " * 12
    remember("# Notes\n\n" + "\n\n".join(paragraphs), "topics/long.md", card="other")
    assert index_status(served).pending == 1 and sent(server) == []
    assert update_vectors(served).to_json() == {"embedded": 1, "dropped": 1}
    assert sent(server) == [paragraphs[1].strip()]


def test_vectors_are_kept_by_model_and_outlive_the_index(served, server):
    update_vectors(served)
    assert update_vectors(configured(served, embeddings_model="another")).embedded == 3
    served.index.rebuild()
    assert update_vectors(served).embedded == 0
    assert "vectors" not in git(served.path, "status", "--porcelain")


def overwrite_values(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE vectors SET vector = x'00ff'")


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        overwrite_values,
        lambda path: path.write_bytes(b"not a database" * 999),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
    ],
)
def test_damaged_vectors_heal(served, damage):
    update_vectors(served)
    damage(served.folder.private / "vectors.db")
    assert found(served, "猫") == ["Has a kitten."]
    assert update_vectors(served).embedded == 0


def test_a_bad_reply_is_refused_and_nothing_of_it_kept(served, server):
    def reply(*rows, order=(0, 1, 2)):
        return {"data": [{"index": i, "embedding": r} for i, r in zip(order, rows, strict=False)]}

    replies = [
        ("2 vectors for 3", reply([1], [1])),
        ("each once", reply([1], [1], [1], order=(0, 1, 1))),
        ("each once", reply([1], [1], [1], order=(1, 2, 3))),
        ("different sizes", reply([1], [1, 2], [1])),
        *(("finite", reply(*[row] * 3)) for row in ([], ["1"], [None], [float("nan")], [1e300], 1)),
        *(("list of embeddings", body) for body in ([], {}, {"data": [1]}, {"data": None})),
    ]
    for complaint, body in replies:
        server.script = [Response(body)]
        with pytest.raises(AtomsError, match=complaint):
            update_vectors(served)
    assert index_status(served).pending == 3


def test_a_model_that_changed_behind_its_name(served, server, notices):
    update_vectors(served)
    server.respond = lambda request: Response(
        {"data": [{"embedding": [*vector(text), 0]} for text in request.json["input"]]}
    )
    assert found(served, "kitten") == ["Has a kitten."] and "--rebuild" in notices.pop()
    server.script = [refusal(401, "who?")]
    with pytest.raises(AtomsError, match="401"):
        update_vectors(served, afresh=True)
    assert index_status(served).pending == 0
    assert update_vectors(served, afresh=True).embedded == 3
    assert found(served, "猫") == ["Has a kitten."] and notices == []


def test_a_server_that_takes_few_texts_at_once(served, server):
    server.respond = lambda r: refusal(413, "no") if len(r.json["input"]) > 1 else embeddings(r)
    assert found(served, "船") == ["Commutes by ferry."]


def test_without_a_model_the_keywords_answer(served, server, registry, notices, monkeypatch):
    monkeypatch.setattr(endpoint, "FIRST_WAIT", 0)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    server.shutdown()
    server.server_close()
    for each, complaint in ((served, "cannot reach"), (registry, "has no model")):
        assert search(each, "kitten", semantic=True) == search(each, "kitten") != []
        assert complaint in notices.pop()
    assert index_status(registry).model is None


def test_only_masked_text_leaves_and_only_when_asked(served, server, remember):
    secret = "Zk81hQp3vLw9"
    page = remember(f"The cat's password={secret}")
    search(served, "cat")
    assert sent(server) == []
    found(served, f"cat password={secret}")
    texts = sent(server)
    assert len(texts) == 2 and secret not in "".join(texts)
    page.unlink()
    assert secret.encode() not in everything_in(served.path)


def test_a_search_catches_up_a_modest_backlog(served, server, notices, monkeypatch):
    monkeypatch.setattr(meaning, "BACKLOG", 2)
    assert found(served, "ferry") == ["Commutes by ferry."] and len(sent(server)) == 3
    assert "atoms index --semantic" in notices.pop()
    assert found(served, "船") == ["Commutes by ferry."] and notices == []


def test_stored_atom_vectors(served, server):
    add_atom(served, "Take the cat by boat.", "law")
    assert stored_atom_vectors(served) is None
    update_vectors(served)
    add_atom(served, "Make tea.", "law")
    sent(server)
    rows = stored_atom_vectors(served)([2, 1, 99])
    np.testing.assert_allclose(rows, [[0, 0, 0], [0.5**0.5, 0, 0.5**0.5], [0, 0, 0]], rtol=1e-6)
    assert sent(server) == []


@given(st.lists(st.sampled_from(["word ", "End. ", "好。", "\n", "\n\n", "\n# ", "x" * 170])))
def test_chunks_lose_nothing_and_fit(parts):
    text = "".join(parts * 5)
    for chunks in (list(cut(text)), list(packed([text]))):
        assert all(0 < len(chunk) <= 500 for chunk in chunks)
        assert "".join("".join(chunks).split()) == "".join(text.split())


def test_a_long_paragraph_is_cut_after_sentences():
    *full, _ = cut("This is one of many sentences. " * 100)
    assert full and all(400 <= len(chunk) <= 500 and chunk.endswith(".") for chunk in full)


def test_the_index_command_watches(served, server, remember, atoms):
    env = {"ATOMS_EMBEDDINGS_URL": server.url.removesuffix("/v1"), "ATOMS_EMBEDDINGS_MODEL": "m"}
    assert atoms.json("index", "--status", env=env)["pending"] == 3
    with subprocess.Popen(
        [COMMAND, "index", "--watch", "--json"],
        env=os.environ | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as watcher:
        try:
            assert "3 chunks embedded" in watcher.stderr.readline()
            remember("Owns a boat.", "topics/sea.md")
            while "1 chunk embedded" not in (line := watcher.stderr.readline()):
                assert "up to date" in line
        finally:
            watcher.terminate()
        assert json.load(watcher.stdout).items() >= {("embedded", 4), ("pending", 0)}
    assert {request.path for request in server.requests} == {"/v1/embeddings"}


def test_a_folder_here_never_stands_in_for_the_model(registry, remember, home, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: name)
    remember("Tea.")
    (home / LOCAL_MODEL).mkdir(parents=True)
    with pytest.raises(AtomsError, match="also a path"):
        update_vectors(registry)


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the semantic extra")
def test_a_chinese_query_finds_an_english_memory(registry, remember, notices, monkeypatch):
    monkeypatch.setenv("HF_HOME", MODEL_CACHE)
    expected = {
        "我对什么食物过敏？": "Is allergic to peanuts and shellfish.",
        "什么时候可以上线": "Releases go out on Tuesday mornings only.",
        "家里的宠物": "Lives with an old beagle called Biscuit.",
        "喜欢用哪个编辑器": "Writes all code in Neovim, and dislikes IDEs.",
    }
    remember("\n".join(f"- 2024-03-02: {entry}" for entry in expected.values()))
    add_atom(registry, "提交前必须先跑测试，对吧", "constraint")
    for query, entry in expected.items():
        assert search(registry, query, within="memory") == []
        assert found(registry, query)[0].endswith(entry), query
    assert notices == []
