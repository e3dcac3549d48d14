"""What hooks leave for later, as small files in the user's state folder.

    watched/NAME       a conversation that a hook has seen, and how its transcript was then
    queue/NAME.new     waits for the worker
    queue/NAME.taken   is being worked on, or its worker was killed
    queue/NAME.failed  will be tried again by the next worker

A conversation always has the same NAME, so the queue cannot outgrow them.
"""

import fcntl
import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from cli.hooks.hosts import CATCH_UP
from registry.files import replace_keeping_mode, state_folder
from registry.records.keys import fingerprint

NEW, TAKEN, FAILED = ".new", ".taken", ".failed"

_WATCHED_FOR = 30 * 86_400  # seconds after its last change


class Job(NamedTuple):
    """A transcript to archive and extract. Without one, only an index to bring up to date."""

    registry: Path
    transcript: Path | None = None
    directory: Path | None = None  # where the conversation was held
    session: str | None = None  # only where the transcript holds other conversations too

    @property
    def name(self) -> str:
        return fingerprint(self.registry, self.transcript, *filter(None, [self.session]))


def enqueue(job: Job) -> None:
    _save(_folder("queue") / f"{job.name}{NEW}", job, "")
    watch(job)


def watch(job: Job, *, changed: bool = False) -> None:
    """See to it that whatever the transcript gains from now on, or with `changed` has, is read."""
    if job.transcript:
        _save(_folder("watched") / job.name, job, "" if changed else _stamp(job))


def enqueue_missed() -> None:
    """Only conversations that a hook has seen: older ones are for the user to ask for."""
    for file in _folder("watched").glob("[!.]*"):
        with suppress(FileNotFoundError):  # another conversation is starting too
            job, stamp = load(file)
            if job and _stamp(job) not in (stamp, ""):
                enqueue(job)
            elif not job or time.time() - file.stat().st_mtime > _WATCHED_FOR:
                file.unlink()


def queued(*states: str) -> list[Path]:
    """In the order of the states given."""
    return [file for state in states for file in sorted(_folder("queue").glob(f"*{state}"))]


def is_pending(job: Job) -> bool:
    return any((_folder("queue") / f"{job.name}{state}").exists() for state in (NEW, TAKEN))


def waiting(registry: Path) -> list[Job]:
    """The transcripts that are queued or being worked on, the last written first."""
    written = {}
    for state in (NEW, TAKEN):  # one after the other, so that a job being taken is not missed
        for file in queued(state):
            with suppress(OSError):  # the job has just moved on
                job, _ = load(file)
                if job and job.registry == registry and job.transcript and job.transcript.is_file():
                    written[job] = job.transcript.stat().st_mtime
    return sorted(written, key=written.__getitem__, reverse=True)


def load(file: Path) -> tuple[Job | None, str]:
    """The job, unless the file is damaged, and its transcript's stamp."""
    try:
        fields: list[Any] = [*json.loads(file.read_bytes()), None, None]  # 0.1 wrote only three
        registry, transcript, stamp, directory, session = fields[:5]
        return Job(Path(registry), _path(transcript), _path(directory), session), stamp
    except (ValueError, TypeError):
        return None, ""


def worker_lock() -> BinaryIO | None:
    """Held until it is closed. None if a worker has it."""
    path = _folder("worker.lock")
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = path.open("a+b")
    try:
        # Not filelock, whose import would slow every hook that starts a worker.
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        return None
    return lock


def inherited_lock() -> BinaryIO | None:
    """The lock, in a process that `start_worker` started."""
    with suppress(OSError):
        if os.path.samestat(os.fstat(0), _folder("worker.lock").stat()):
            return os.fdopen(0, "rb")
    return None


def start_worker() -> None:
    """Unless there is nothing to do, or a worker is running: it looks again before it ends."""
    if not (queued(NEW, FAILED, TAKEN) and (lock := worker_lock())):
        return
    import subprocess

    with lock:
        # -P keeps a project's own `cli` folder from being imported. With the lock as its input,
        # the worker holds it from its first instant, and has no pipe for the agent to wait on.
        subprocess.Popen(
            [sys.executable, "-P", "-m", "cli", "hook", CATCH_UP],
            stdin=lock,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            start_new_session=True,
        )


def _save(file: Path, job: Job, stamp: str) -> None:
    fields = [job.registry, job.transcript, stamp, job.directory, job.session]
    replace_keeping_mode(file, json.dumps(fields, default=str).encode())


def _path(text: str | None) -> Path | None:
    return Path(text) if text else None


def _stamp(job: Job) -> str:
    """Empty while there is no transcript. A shared one's changes say nothing of this session."""
    with suppress(OSError, ValueError):
        if job.transcript:
            status = job.transcript.stat()
            return "shared" if job.session else f"{status.st_size} {status.st_mtime_ns}"
    return ""


def _folder(name: str) -> Path:
    return state_folder() / "hooks" / name
