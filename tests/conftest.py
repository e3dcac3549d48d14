import gc
import os
import socket
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from atomizer.archiving import archive
from atomizer.llm.agents import AGENTS
from registry import endpoint
from registry.handle import connect
from registry.history.archive import Archive
from tests.fake_agent import FakeAgents
from tests.fake_llm import FakeLlm
from tests.learning import History
from tests.support import Atoms, Notices, transcript

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

USER_SETTINGS = (
    "ATOMS_",
    "CLAUDE",
    "CODEX_",
    "COPILOT_",
    "GEMINI_",
    "GIT_",
    "OPENCODE_",
    "PI_CODING_",
    "QWEN_",
    "XDG_",
)


def pytest_collection_finish():
    """As in the command: collecting garbage among all that was imported is time wasted."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session", autouse=True)
def no_real_agent(tmp_path_factory):
    """A folder on the PATH that holds an agent gives way to links to all else that it holds."""

    def without_agents(folder):
        if not any(os.path.lexists(Path(folder, name)) for name in AGENTS):
            return folder
        others = tmp_path_factory.mktemp("bin")
        for program in Path(folder).absolute().iterdir():
            if program.name not in AGENTS:
                (others / program.name).symlink_to(program)
        return str(others)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", os.pathsep.join(map(without_agents, os.get_exec_path())))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, shared_cache, monkeypatch):
    """Every test runs in an empty home folder, with none of the user's settings."""
    folder = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(USER_SETTINGS)]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each command compiles anew
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_CACHE_HOME", str(shared_cache))
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def atoms(home):
    """The installed command, on the default registry of the scratch home."""
    return Atoms(home / ".atoms")


@pytest.fixture
def registry(home):
    """The same registry, through the library. What it would tell the user is in `notices`."""
    with connect(None, notify=Notices()) as opened:
        yield opened


@pytest.fixture
def notices(registry):
    return registry.folder.notify


@pytest.fixture
def archived(registry, home):
    """Archive a conversation of these texts, and load it."""

    def make(*texts, session="s1", **fields):
        archive(registry, [transcript(home / f"{session}.jsonl", session, *texts, **fields)])
        return Archive.load(registry.index, session)

    return make


@pytest.fixture
def history(registry, home):
    return History(registry, home)


@pytest.fixture
def own_cache_and_short_waits(home, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / ".cache"))
    monkeypatch.setattr(endpoint, "FIRST_WAIT", 0.001)


@pytest.fixture
def llm(own_cache_and_short_waits):
    with FakeLlm() as server:
        yield server


@pytest.fixture
def dead_url(own_cache_and_short_waits):
    """A port that is held for the test, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"


@pytest.fixture
def fake_agents(own_cache_and_short_waits, tmp_path, monkeypatch):
    return FakeAgents(tmp_path / "bin", monkeypatch)
