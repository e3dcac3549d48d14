"""The hooks. Each imports only what it needs, and leaves the rest to the worker."""

import os
from collections.abc import Iterator
from pathlib import Path

from cli.hooks import jobs, log
from cli.hooks.deadline import within
from cli.hooks.event import Event
from cli.hooks.jobs import Job
from registry.errors import AtomsError, BadInput

# Seconds in all. Reading a long transcript is worth waiting for; the index is not.
_DEADLINE = 10.0
_QUEUE_DEADLINE = 1.0


def job_of(event: Event, registry: Path) -> Job:
    session = event.session if event.host.one_file else None
    return Job(registry, event.transcript, event.directory, session)


def session_start(event: Event, registry: Path, card: str | None) -> str:
    with log.logging_failure("SessionStart: catching up"):
        within(_QUEUE_DEADLINE, lambda: _queue_what_was_missed(event, registry))
    # After a compaction the time goes to the handoff.
    said = _fullest("SessionStart", _greetings(event, registry, card, event.source != "compact"))
    with log.logging_failure("SessionStart: starting the worker"):
        jobs.start_worker()
    return said


def subagent_start(event: Event, registry: Path, card: str | None) -> str:
    """Only reads, since one turn may start dozens."""
    start = event._replace(source="fork" if event.host.forks else "startup")
    return _fullest("SubagentStart", _greetings(start, registry, card, catch_up=False))


def stop(job: Job) -> None:
    """Comes with every turn, and so leaves all reading to the next start or end."""
    jobs.watch(job, changed=True)


def pre_compact(job: Job) -> None:
    with log.logging_failure("PreCompact: keeping track"):
        jobs.watch(job, changed=True)  # should this process be killed
    with log.logging_failure("PreCompact"):
        within(_DEADLINE, lambda: _capture_now(job))
        return
    hand_over(job)


def hand_over(job: Job) -> None:
    """All that SessionEnd has time for."""
    jobs.enqueue(job)
    jobs.start_worker()


def _fullest(hook: str, greetings: Iterator[str]) -> str:
    said = [""]

    def greet() -> None:
        for text in greetings:
            said.append(text)

    with log.logging_failure(hook):
        within(_DEADLINE, greet)
    return said[-1]


def _greetings(event: Event, path: Path, card: str | None, catch_up: bool) -> Iterator[str]:
    from cli.hooks.greeting import greetings, was_greeted
    from cli.hooks.opening import no_registry, open_within_deadline, settings_or_defaults
    from cli.hooks.pending import take_in

    if was_greeted(event):
        return
    # Listed before the first greeting, which would lack what a worker finishes meanwhile.
    pending = jobs.waiting(path) if catch_up else []
    settings = settings_or_defaults()
    try:
        registry = open_within_deadline(path, settings, lock_patience=_DEADLINE / 2)
    except (AtomsError, OSError) as error:
        log.log_failure("SessionStart", error)
        with log.logging_failure("SessionStart: queueing the index"):
            jobs.enqueue(Job(path))
        registry = no_registry(settings)  # a handoff can still be made of the transcript
        pending = []
    with registry:
        yield from greetings(registry, event, card)
        for _ in take_in(registry, pending, event.directory) if pending else ():
            yield from greetings(registry, event, card)


def _queue_what_was_missed(event: Event, registry: Path) -> None:
    jobs.enqueue_missed()
    # A resumed conversation has words already, and may crash before it has more.
    jobs.watch(job_of(event, registry), changed=event.source == "resume")


def _capture_now(job: Job) -> None:
    from cli.hooks.capturing import archive, extract
    from cli.hooks.opening import open_within_deadline, settings_or_defaults

    if not (job.transcript and os.path.isfile(job.transcript)):  # noqa: PTH113 - never raises
        raise BadInput(f"{job.transcript}: no such file")
    with open_within_deadline(job.registry, settings_or_defaults()) as registry:
        archive(registry, job.transcript, job.session)
        if registry.folder.remote():  # only the worker claims IDs from it, and pushes
            hand_over(job)
        else:
            extract(registry, job.transcript, job.session)
