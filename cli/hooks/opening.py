"""Opens a registry for a hook, which nobody can answer and which must not keep an agent waiting."""

from dataclasses import replace
from pathlib import Path

from cli.hooks import log
from cli.hooks.deadline import OutOfTime, within
from registry.config import Settings, load_settings
from registry.files import state_folder
from registry.handle import Registry, connect
from registry.records.vocabulary import Actor

INDEX_PATIENCE = 2.0  # seconds


def settings_or_defaults() -> Settings:
    """A slip in the settings file should not cost a conversation its rules."""
    with log.logging_failure("reading the settings"):
        return load_settings()
    return Settings()


def open_within_deadline(path: Path, settings: Settings, lock_patience: float = 1.0) -> Registry:
    """With its index up to date, or else an error. It never reaches the remote."""
    hasty = replace(settings, push=False, lock_timeout=lock_patience)

    def catch_up() -> None:
        with open_without_recovery(path, hasty) as own:  # it may outlast the deadline
            own.index.refresh()

    try:
        within(INDEX_PATIENCE, catch_up)
    except OutOfTime as error:
        raise OutOfTime(f"the index of {path} is behind, and is left to the worker") from error
    return replace(open_without_recovery(path, hasty), may_claim=False)


def no_registry(settings: Settings) -> Registry:
    """An empty one, never written, for what can be done without the user's."""
    return open_without_recovery(state_folder() / "hooks" / "no-registry", settings)


def open_without_recovery(path: Path, settings: Settings) -> Registry:
    return connect(path, notify=log.note, actor=Actor.ENGINE, settings=settings, repair=False)
