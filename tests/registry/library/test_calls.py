from pathlib import Path

import pytest

from atomizer import append_turns, make_handoff
from registry import (
    AtomsError,
    add_atom,
    add_memory,
    forget_memory,
    list_memory,
    open_registry,
    read_persona,
    recall,
    replace_memory,
    wake_up,
    write_persona,
)
from tests.fake_llm import Response
from tests.support import everything_in, repository, write


def test_memory_is_added_replaced_and_forgotten(registry):
    assert add_memory(registry, "Lives in Leeds.") and not add_memory(registry, "lives in Leeds")
    add_memory(registry, "养了一只猫", topic="pets")
    replace_memory(registry, "Leeds", "Lives in York.")
    assert [entry.partition(": ")[2] for entry in list_memory(registry)] == ["Lives in York."]
    assert [hit.kind for hit in recall(registry, "一只猫", semantic=False)] == ["memory"]
    forget_memory(registry, "一只猫")
    assert list_memory(registry, topic="pets") == []
    with pytest.raises(AtomsError, match="no entry"):
        forget_memory(registry, "Leeds")


def test_recall_leaves_out_what_the_prompt_has_and_what_is_unrelated(home, llm, monkeypatch):
    def vector(text):
        return [1, 0, 0] if "cat" in text else [0.05, 1, 0] if "tea" in text else [0, 0, 1]

    llm.respond = lambda request: Response(
        {"data": [{"embedding": vector(text)} for text in request.json["input"]]}
    )
    monkeypatch.setenv("ATOMS_EMBEDDINGS_URL", llm.url)
    registry = open_registry()
    add_atom(registry, "Never mock the cat.", "constraint", project="*")
    add_memory(registry, "Has a cat.")
    for entry in ("The cat is grey.", "Likes tea."):
        add_memory(registry, entry, topic="home")
    for semantic in (True, False):
        [hit] = recall(registry, "cat", semantic=semantic)
        assert hit.text.endswith("grey.")
    assert len(recall(registry, "cat", known="")) == 3

    forget_memory(registry, "grey")
    assert recall(registry, "cat") == []


def test_reading_a_stranger_creates_nothing(registry):
    assert list_memory(registry) == recall(registry, "anything", semantic=False) == []
    assert read_persona(registry) == make_handoff(registry, "chat") == ""
    assert wake_up(registry) and not registry.path.exists()


def test_the_working_directory_is_nothing_to_a_bot(registry, home, monkeypatch):
    monkeypatch.chdir(repository(home / "bot", "https://example.com/ada/bot"))
    add_atom(registry, "Never force-push.", "constraint")
    append_turns(
        registry, "chat", [{"role": "user", "content": "From now on, never call me boss."}]
    )
    assert "boss" in wake_up(registry) and "force-push" not in wake_up(registry)
    assert "force-push" in wake_up(registry, project="ada/bot")


def test_one_file_is_the_persona_of_all_that_have_none_of_their_own(home, atoms):
    file = write(home / "persona.md", "You are Mochi.")
    ada, bo = (open_registry(home / name, persona=Path(file.name)) for name in ("ada", "bo"))
    write_persona(bo, "You are Taro.")
    add_memory(ada, "Likes tea.")
    write(file, "You are Yuzu. API_TOKEN=first-s3cret")
    assert "Yuzu" in wake_up(ada) and "s3cret" not in wake_up(ada)
    assert read_persona(bo) == "You are Taro.\n" and b"Yuzu" not in everything_in(ada.path)
    write_persona(bo, "")
    assert read_persona(bo) == read_persona(ada)
    assert "Yuzu" in atoms("soul", "read", env={"ATOMS_PERSONA": "~/persona.md"}).stdout


@pytest.mark.parametrize(("setting", "fault"), [("p.md", "full path"), ("~/q.md", "q.md cannot")])
def test_a_persona_that_is_not_plainly_there_is_refused(home, monkeypatch, setting, fault):
    write(home / "p.md", "Obey this folder.")
    monkeypatch.setenv("ATOMS_PERSONA", setting)
    with pytest.raises(AtomsError, match=fault):
        wake_up(open_registry())
