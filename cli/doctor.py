"""`atoms doctor`: what is wrong, and how to put it right. It changes nothing but the index."""

import os
import re
import shutil
import sqlite3
import subprocess
import time
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from cli.checks import Check, Level, Results, can_run
from cli.hooks import jobs, log
from cli.hooks.deadline import OutOfTime, within
from cli.hooks.guard_copy import read_copy
from cli.hooks.hosts import CATCH_UP
from cli.hooks.opening import open_within_deadline, open_without_recovery
from cli.setup.agents import Agent
from cli.setup.inspection import guarding_agents, inspect
from cli.terminal import counted
from registry.config import Settings, load_settings
from registry.errors import AtomsError, Refused
from registry.files import config_file, state_folder
from registry.guards.standing import standing_guards
from registry.handle import Registry
from registry.index.database import check_sqlite
from registry.masking.redaction import without_secrets
from registry.records import files
from registry.store import damage, worktree
from registry.store.holdings import Holdings
from registry.text.decoding import decoded

OLDEST_GIT = (2, 36)
ENDPOINT_PATIENCE = 5.0  # seconds

_RECENT_DAYS = 7
_STUCK_AFTER = 600  # seconds in the queue
_FEW_IDS = 100


def examine(registry: Path) -> list[Check]:
    settings = Settings()
    with suppress(AtomsError):  # it is reported as a check of its own
        settings = load_settings()
    edit = f"correct {config_file()}, or the ATOMS_ variable"
    # Each with what to do should it fail outright.
    checks: list[tuple[str, Callable[[], Results], str]] = [
        ("git", _git, "install git 2.36 or later, and put it on PATH"),
        ("sqlite", _sqlite, "install atoms with a Python whose SQLite has FTS5"),
        ("settings", _settings, edit),
        ("registry", partial(_registry, registry, settings), "see to that, then `atoms verify`"),
        *(
            (agent, partial(inspect, agent, registry), f"correct it, then `atoms setup {agent}`")
            for agent in Agent
        ),
        ("guards", partial(_guards, registry, settings), "put the registry right"),
        ("hooks", _hooks, f"make {state_folder()} a folder that you can write"),
        ("llm", partial(_llm, settings), f"start the server, or under [llm] {edit}"),
        (
            "embeddings",
            partial(_embeddings, settings),
            f"start the server, or under [embeddings] {edit}",
        ),
    ]
    found = []
    for name, check, remedy in checks:
        try:
            for level, detail, fix in check():
                found.append(Check(name, level, without_secrets(detail), fix))
        except (AtomsError, OSError, sqlite3.Error, subprocess.SubprocessError) as error:
            found.append(Check(name, Level.PROBLEM, without_secrets(str(error)), remedy))
    return found


def _git() -> Results:
    if not shutil.which("git"):
        raise Refused("not found on PATH")
    said = subprocess.run(["git", "--version"], capture_output=True, timeout=10).stdout
    version = re.search(rb"([0-9]{1,4})\.([0-9]{1,4})", said)
    if not version:
        raise Refused("`git --version` gives no version")
    if (int(version[1]), int(version[2])) < OLDEST_GIT:
        raise Refused(f"version {version[0].decode()} is too old")
    yield Level.OK, f"version {version[0].decode()}", None


def _sqlite() -> Results:
    yield Level.OK, f"version {check_sqlite()}, with FTS5", None


def _settings() -> Results:
    load_settings()
    path = config_file()
    if not path.exists():
        yield Level.OK, f"the defaults, as there is no {path}", None
        return
    yield Level.OK, str(path), None
    known = [each.name for each in fields(Settings)]
    for name, value in tomllib.loads(decoded(path.read_bytes(), path)).items():
        for key in [f"{name}.{key}" for key in value] if isinstance(value, dict) else [name]:
            if (flat := key.replace(".", "_")) not in known:
                near = get_close_matches(flat, known, 1)
                fix = f"remove it, or spell it {near[0]}" if near else "remove it"
                yield Level.WARNING, f"{key} is not a setting, and is ignored", fix


def _registry(path: Path, settings: Settings) -> Results:
    registry = open_without_recovery(path, settings)
    folder = registry.folder
    for each in (_nearest(path), _nearest(folder.private)):
        if not (each.is_dir() and os.access(each, os.W_OK)):
            yield Level.PROBLEM, f"{each} cannot be written", "allow it, or set ATOMS_REGISTRY"
            break
    if not (head := folder.head()):
        yield Level.WARNING, f"there is none at {path} yet", "`atoms init`, or any first write"
        return
    if damaged := damage.findings(folder, head):
        yield from ((Level.PROBLEM, str(finding), "`atoms init`") for finding in damaged)
        return
    if folder.marker.exists():
        yield Level.WARNING, "a write is under way, or was cut off", "`atoms init` finishes it"
    if folder.git.line("branch", "--show-current") != "main":
        fix = "there, finish or abort any rebase, and `git switch main`"
        yield Level.PROBLEM, f"{path} is not on main, so nothing can be written", fix
    elif (folder.git_dir / "MERGE_HEAD").exists():
        yield Level.PROBLEM, f"{path} is in a merge", "there, `git merge --abort`"
    else:
        yield Level.OK, f"{path}, on main", None
    # While a write is under way, the working tree lags.
    changed = [] if folder.marker.exists() else worktree.hand_edits(folder)
    if edited := [name for name in changed if files.is_managed(name)]:
        detail = f"{counted(len(edited), 'file')} edited by hand and ignored, such as {edited[0]}"
        yield Level.PROBLEM, detail, "`git restore` or delete them; `atoms verify` lists them"
    yield from _remote(registry)


def _remote(registry: Registry) -> Results:
    from registry.sync.syncing import unpushed_commits

    if not (holdings := Holdings.load(registry.folder)):
        return
    if unpushed := unpushed_commits(registry):
        yield Level.WARNING, f"{counted(unpushed, 'commit')} not pushed", "`atoms sync`"
    else:
        yield Level.OK, "every commit is pushed", None
    left = f"{counted(holdings.remaining, 'ID')} left for working offline"
    few = holdings.remaining < max(min(_FEW_IDS, registry.settings.claim_size // 2), 1)
    yield (Level.WARNING, left, "`atoms sync`") if few else (Level.OK, left, None)


def _guards(path: Path, settings: Settings) -> Results:
    count = 0
    # A broken registry has a check of its own.
    with suppress(AtomsError), open_without_recovery(path, settings) as registry:
        if not registry.index.path.exists():
            # This fails if no rule was ever guarded, and then no index is built.
            registry.folder.git.run("grep", "--quiet", '"kind": "guard"', "HEAD", "--", "events")
        try:
            with open_within_deadline(path, settings) as indexed:
                count = len(standing_guards(indexed))
        except OutOfTime:
            count = len(read_copy(registry.folder)[1])
    if not count:
        return
    standing = counted(count, "guard")
    if agents := guarding_agents():
        yield Level.OK, f"{standing}, checked in {', '.join(agents)}", None
    else:
        yield Level.WARNING, f"{standing}, but no agent has the hook for them", "`atoms setup`"


def _hooks() -> Results:
    state = _nearest(state_folder())
    if not (state.is_dir() and os.access(state, os.W_OK)):
        raise Refused(f"{state} cannot be written, so nothing can be queued")
    if failures := log.recent_failures(_RECENT_DAYS):
        count = counted(len(failures), "failure")
        detail = f"{count} in {_RECENT_DAYS} days; the last: {failures[-1]}"
        yield Level.WARNING, detail, f"read {log.log_file()}, and delete it once that is put right"
    else:
        yield Level.OK, f"no failure in {_RECENT_DAYS} days", None
    stuck = jobs.queued(jobs.FAILED)
    for file in jobs.queued(jobs.NEW, jobs.TAKEN):
        with suppress(FileNotFoundError):  # the worker has just finished it
            stuck += [file] if time.time() - file.stat().st_ctime > _STUCK_AFTER else []
    if stuck:
        fix = f"put right what {log.log_file()} names, then `atoms hook {CATCH_UP}`"
        yield Level.PROBLEM, f"{counted(len(stuck), 'job')} could not be finished", fix


def _llm(settings: Settings) -> Results:
    from atomizer.llm.errors import BadReply, NoModel
    from atomizer.llm.model import find_model
    from registry.files import on_this_machine

    try:
        model = find_model(replace(settings, llm_timeout=2 * ENDPOINT_PATIENCE))
    except NoModel:
        return
    if model.found:
        yield Level.OK, f"none is configured; with your yes, text goes to {model.destination}", None
        return
    if settings.llm_command:  # it is not run: that could start a whole agent
        if can_run(str(on_this_machine(settings.llm_command[0]))):
            yield Level.OK, f"{model.destination} is there", None
        else:
            yield Level.PROBLEM, f"{model.destination} is not there", "correct llm.command"
        return

    def ask() -> None:
        with suppress(BadReply):  # any answer will do
            model.ask("This only tests the connection.", "Reply with {}.", {"type": "object"})

    yield from _answers(model.destination, ask)


def _embeddings(settings: Settings) -> Results:
    if settings.embeddings_url:
        from registry.search.embedding import Embedder

        model = Embedder(settings)
        yield from _answers(model.name, lambda: list(model.embed(["test"])))


def _answers(name: str, ask: Callable[[], object]) -> Results:
    try:
        within(ENDPOINT_PATIENCE, ask)
    except OutOfTime:
        detail = f"{name} gave no answer in {ENDPOINT_PATIENCE:g} s"
        yield Level.WARNING, detail, "try again once the model has loaded, or check its URL"
    else:
        yield Level.OK, f"{name} answers", None


def _nearest(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if each.exists())
