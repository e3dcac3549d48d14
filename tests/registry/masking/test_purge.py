"""Runs the commands of docs/secrets.md as they are printed, with the real git-filter-repo."""

import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from atomizer import extract
from atomizer.archiving import archive
from registry import Selection, add_atom, append_plan, list_atoms
from registry.audit.verification import verify_registry
from registry.errors import Refused
from registry.governance.superseding import supersede
from registry.handle import connect
from registry.history.archive import Archive
from registry.memory.writing import append_entries, rewrite_page
from registry.records.plan import Draft, Plan, Reading
from registry.records.turn import Drop, Span, Turn
from registry.records.vocabulary import AtomClass, Scope
from registry.store.minting import OutOfIds
from registry.sync.syncing import attach, clone, sync
from tests.support import (
    COMMAND,
    ROOT,
    Notices,
    apply,
    everything_in,
    git,
    say,
    transcript,
    turn,
    write,
)

TELLTALE = b"zebra77"
SECRET = 'é"zebra77\\门'  # frontmatter escapes two of these, and two take several bytes
STARS = "*" * len(SECRET)
SAID = f"Never share {SECRET} with anyone."

_, SYNC, REWRITE, PUSH, PRUNE, RESCUE = map(
    dedent, re.findall(r"```sh\n(.*?)```", (ROOT / "docs/secrets.md").read_text(), re.DOTALL)
)


def shell(folder, *blocks, **variables):
    path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", "\n".join(blocks)],
        cwd=folder,
        env={**os.environ, "PATH": path, "SECRET": SECRET, **variables},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def opened(path):
    return connect(path, notify=Notices())


def texts(registry):
    return {atom.number: atom.text for atom in list_atoms(registry, Selection(everything=True))}


@pytest.fixture
def leaky(home, registry, monkeypatch):
    """The secret is in an atom, its successor, a run, a segment, and memory past and present."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    write(home / "cache/atoms/llm/ab/reply.json", SAID)
    said = Turn(text=f"{SAID} {SECRET}", key="k1-1", source="s1")
    draft = Draft(span=Span(0, len(SAID)), kind=AtomClass.LAW, text=SAID, scope=Scope.STANDING)
    dropped = Drop(Span(len(SAID) + 1, len(said.text)), "filler")
    append_plan(registry, Plan("plan", (Reading(said, (draft,), (dropped,)),)))
    supersede(registry, 1, text=f"Keep {SECRET} private.")
    archive(registry, [transcript(home / "chat.jsonl", "s2", SAID, "Noted.")])
    rewrite_page(registry, "memory/default/core.md", SAID)
    rewrite_page(registry, "memory/default/core.md", "Tidied.")
    append_entries(registry, [SAID], card="default", topic="keys")
    write(registry.folder.replies() / "ab/reply.json", SAID)
    write(registry.folder.originals / "ab/core.md", SAID)
    holders = git(registry.path, "grep", "-l", TELLTALE.decode()).split()
    assert {path.split("/")[0] for path in holders} == {"atoms", "history", "memory", "runs"}
    return registry


def assert_purged(registry):
    assert verify_registry(registry).findings == []
    assert texts(registry)[2] == f"Keep {STARS} private."
    entries = Archive.load(registry.index, "s2").entries
    assert [entry.text for entry in entries] == [SAID.replace(SECRET, STARS), "Noted."]
    assert TELLTALE not in everything_in(registry.path)
    assert registry.folder.notify == []


def test_without_a_remote(home, leaky):
    extract(leaky, [home / "chat.jsonl"])
    last = max(texts(leaky))
    leaky.close()
    shell(leaky.path, REWRITE)
    shell(leaky.path, REWRITE, SECRET=SECRET.partition("\\")[0])  # the engine may cut it there
    registry = opened(leaky.path)
    assert add_atom(registry, "Be brief.", "law").number == last + 1
    assert extract(registry, [home / "chat.jsonl"]).known == 1
    assert_purged(registry)
    assert not list((home / "cache").rglob("*.json"))


def test_with_a_remote_and_another_clone(home, leaky):
    hub, laptop = home / "hub.git", home / "laptop"
    git(home, "init", "-q", "--bare", hub)
    attach(leaky, str(hub))
    other = opened(laptop / ".atoms")
    clone(other, str(hub))
    say(other, "Pushed.", "s3")
    sync(other)
    supersede(other, 2, text=f"Hide {SECRET}.")
    write(leaky.folder.private / "plans/kept.json", SAID)
    leaky.close()

    shell(leaky.path, SYNC, REWRITE, PUSH)
    shell(hub, PRUNE)
    registry = opened(leaky.path)
    assert add_atom(registry, "Be brief.", "law").number == 2003  # past both earlier ranges
    sync(registry)
    assert_purged(registry)

    tip = git(hub, "rev-parse", "main")
    with pytest.raises(Refused, match="clone again"):
        sync(other)
    say(replace(other, settings=replace(other.settings, push=True)), "Unpushed.", "s4")
    assert "clone again" in other.folder.notify[-1]
    with pytest.raises(OutOfIds, match="clone again"):
        apply(other, *(turn(f"Rule {n}.", "s5") for n in range(1000)))
    assert git(hub, "rev-parse", "main") == tip
    assert TELLTALE not in everything_in(hub)

    other.close()
    shell(other.path, "atoms init", REWRITE, RESCUE, HOME=str(laptop), remote=str(hub))
    sync(registry)
    assert list(texts(registry).values())[2:] == [
        "Pushed.",
        "Be brief.",
        f"Hide {STARS}.",
        "Unpushed.",
    ]
    assert_purged(registry)
    assert TELLTALE not in everything_in(hub) + everything_in(other.path)
