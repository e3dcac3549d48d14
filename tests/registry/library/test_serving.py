"""One process, many threads and many partners."""

import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from atomizer import append_turns, make_handoff
from registry import add_atom, add_memory, list_atoms, list_memory, open_registry, recall, wake_up
from registry.audit.verification import verify_registry
from registry.history.archive import Archive
from registry.index import idle
from registry.store.lock import locked
from tests.fake_llm import Response, completion, reading
from tests.support import Atoms, chat, everything_in, write


def test_threads_lose_no_write(home):
    server = [sys.executable, Path(__file__).with_name("server.py"), home]
    subprocess.run(server, check=True, timeout=120, env={**os.environ, "GIT_DIR": "/nowhere"})
    for name, writers in (("one", 5), ("two", 1)):
        with open_registry(home / name) as registry:
            rules = [atom for atom in list_atoms(registry) if atom.text.startswith("Rule")]
            turns = Archive.load(registry.index, "chat").entries
            assert len(rules) == len(turns) == len(list_memory(registry)) == writers
            assert verify_registry(registry).findings == []


def test_only_the_thread_that_holds_the_lock_lends_it_to_git(registry):
    inherited = registry.folder.git.inherited
    with locked(registry.folder, 1), ThreadPoolExecutor() as pool:
        assert inherited.descriptors and not pool.submit(lambda: inherited.descriptors).result()


def test_handles_that_are_kept_open_hold_nothing(home, monkeypatch):
    monkeypatch.setattr(idle, "MOST_IDLE", 2)
    monkeypatch.setattr(idle, "_idle", {})
    handles, held = [], []
    for number in range(5):
        handles.append(registry := open_registry(home / str(number)))
        add_atom(registry, f"Rule {number}.", "law")
        held.append((len(list(Path("/dev/fd").iterdir())), threading.active_count()))
    assert held[-1] <= held[1]
    assert [atom.text for atom in list_atoms(handles[0])] == ["Rule 0."]


@pytest.mark.parametrize("looks_between", [True, False])
def test_a_kept_handle_brings_nothing_back(registry, looks_between):
    append_turns(registry, "chat", [{"role": "user", "content": "Never mention the quokka."}])
    assert recall(registry, "quokka", semantic=False, known="")
    shutil.rmtree(registry.path)
    if looks_between:
        assert list_atoms(registry) == recall(registry, "quokka", semantic=False, known="") == []
        assert not registry.path.exists()
    with open_registry() as new:
        add_atom(new, "Be brief.", "law")
    assert [atom.text for atom in list_atoms(registry)] == ["Be brief."]
    assert not make_handoff(registry, "chat") and b"quokka" not in everything_in(registry.path)


def test_deleting_the_folder_leaves_no_word_behind(home, llm, monkeypatch):
    def respond(request):
        if request.path.endswith("/embeddings"):
            return Response({"data": [{"embedding": [1, 2]} for _ in request.json["input"]]})
        if request.messages:
            return reading()(request)
        rest = dict.fromkeys(("decisions", "current_state", "next_steps", "anchors"), ())
        return completion({"goal": [{"text": "The quokka, by a model.", "segments": [1]}], **rest})

    def holders():
        files = (file for file in home.rglob("*") if file.is_file())
        return {file.name for file in files if b"quokka" in file.read_bytes()}

    llm.respond = respond
    (home / "tmp").mkdir()
    settings = llm.env | {"ATOMS_EMBEDDINGS_URL": llm.url, "TMPDIR": str(home / "tmp")}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    talk = chat(home / "talk.json", "never mention the quokka")
    Atoms(home / "ada")("plan", talk, "--engine", "llm")  # before there is a registry
    talk.unlink()
    with open_registry(home / "ada") as registry, pytest.warns(match="the original is at"):
        append_turns(registry, "chat", [{"role": "user", "content": "I have a quokka."}])
        page = write(registry.path / "memory/default/core.md", "")
        page.write_bytes("Jürgen has the quokka.".encode("cp1252"))
        add_memory(registry, "Feeds the quokka.")
        assert "by a model" in make_handoff(registry, "chat", llm=True)
        assert recall(registry, "a pet") and "quokka" in wake_up(registry)
    folder = registry.folder
    assert all(kept.exists() for kept in (folder.replies(), folder.originals, folder.vectors))
    assert holders()
    shutil.rmtree(registry.path)
    assert not holders()
