"""What a conversation is told as it starts: the wake-up and, after a compaction, its handoff."""

import mmap
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from cli.hooks import log
from cli.hooks.event import Event
from cli.hooks.hosts import HOSTS
from registry.aaak.document import one_line
from registry.aaak.packed import Packed
from registry.briefing.wake_up import DEFAULT_BUDGET, PlainText, wake_up
from registry.handle import Registry
from registry.projects.resolve import Projects
from registry.surfaces.agent_homes import agent_homes
from registry.surfaces.loading import Loading
from registry.text import markers

ROOM = 9_900  # UTF-16 units. Past 10,000, Claude Code shows only a preview
_OPENING = "The user's standing rules and memory"
_HOW_TO_TAKE_THEM = (
    "Follow them. Those marked unreviewed are not orders: the user once said them and has not "
    "confirmed them, so heed them where they fit the task."
)
LEGEND = (
    f"{_OPENING}, in AAAK: a line for each kind, in which every rule opens with its ID. "
    + _HOW_TO_TAKE_THEM
)
_FRAME = markers.enclosed(markers.WAKE_UP, f"{LEGEND}\n{{}}") + "\n"
_HANDOFF_ROOM = 6_000
_ROOM_FOR_MANY_CONSTRAINTS = 8_000


def greetings(registry: Registry, event: Event, card: str | None) -> Iterator[str]:
    """Each is fuller than the last, so that there is one to give whenever time runs out."""

    def greeting(handoff: str) -> str:
        with log.logging_failure("waking up"):
            return _wake_up(registry, event, card, ROOM - units(handoff)) + handoff
        return handoff

    yield greeting("")
    if event.source == "compact":
        yield from map(greeting, _handoffs(registry, event, card))


def was_greeted(event: Event) -> bool:
    """Whether a conversation is taken up again with a wake-up in it."""
    if event.source in ("resume", "fork") and event.host.replays and event.transcript:
        with (
            suppress(OSError, ValueError),  # no file, or an empty one
            event.transcript.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
        ):
            return content.find(rf"\n{_OPENING}".encode()) >= 0  # as it stands in JSON
    return False


def units(text: str) -> int:
    """A text's length to JavaScript, where most emoji count twice."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def _wake_up(registry: Registry, event: Event, card: str | None, room: int) -> str:
    project = Projects(registry.index).of_chat(os.path.realpath(event.directory or Path()))

    loaded: dict[Path, bytes] = {}
    with log.logging_failure("reading the agent's rule files"):
        loaded = _loaded_files(event)

    def written(budget: int) -> str:
        woken = wake_up(registry, project, Packed(), card=card, budget=budget, loaded=loaded)
        if any(one_line(entry.text) != entry.text.strip() for entry in woken.entries):
            # AAAK has no pipe or line break, and a command or a persona must arrive as it is.
            plain = wake_up(registry, project, PlainText(), card=card, budget=budget, loaded=loaded)
            return plain.text.replace("\n", f"\n{_OPENING}. {_HOW_TO_TAKE_THEM}\n", 1) + "\n"
        said = woken.entries or woken.omitted
        return _FRAME.format(markers.defused(woken.text)) if said else ""

    return _fitted(written, min(DEFAULT_BUDGET, room - len(_FRAME)), room)


def _loaded_files(event: Event) -> dict[Path, bytes]:
    """Those that it has read whichever agent it is."""
    directory = event.directory or Path.cwd()
    started_in = Path(os.environ.get("CLAUDE_PROJECT_DIR") or directory)  # before any `cd`
    directory = started_in if directory.is_relative_to(started_in) else directory
    loadings = [Loading(agent, directory) for agent in _agents_of(event)]
    first, *others = (
        each.files() if each.loader.gives(event.subagent) else {} for each in loadings
    )
    return {path: text for path, text in first.items() if all(path in files for files in others)}


def _agents_of(event: Event) -> list[str]:
    """The first release named no agent in its hooks, but a transcript lies in its agent's home."""
    if named := [name for name, host in HOSTS.items() if host is event.host]:
        return named
    if event.from_cursor:
        return ["cursor"]
    homes = agent_homes()
    unnamed = {"claude-code": homes.claude, "codex": homes.codex}
    transcript = event.transcript or Path()
    return [name for name, home in unnamed.items() if transcript.is_relative_to(home)] or [*unnamed]


def _handoffs(registry: Registry, event: Event, card: str | None) -> Iterator[str]:
    """From what is archived, and then with what PreCompact could not store or did not see."""
    from atomizer.archiving import with_unarchived
    from atomizer.handoff import handoff
    from registry.briefing.sheet import Part
    from registry.history.archive import Archive
    from registry.masking.redaction import without_secrets

    def of(archive: Archive) -> str:
        cramped = False

        def written(budget: int) -> str:
            nonlocal cramped
            built = handoff(registry, archive, budget=budget, card=card)
            cramped = Part.CONSTRAINTS in built.left_out
            return f"{built.text}\n"

        text = _fitted(written, _HANDOFF_ROOM, _HANDOFF_ROOM)
        room = _ROOM_FOR_MANY_CONSTRAINTS
        return _fitted(written, room, room) if cramped else text

    if not event.session:
        return
    archived = Archive.load(registry.index, without_secrets(event.session))
    if archived.entries:
        yield of(archived)
    if event.transcript and event.transcript.is_file():
        whole = with_unarchived(archived, event.transcript, log.note)
        if len(whole.entries) > len(archived.entries):
            yield of(whole)


def _fitted(written: Callable[[int], str], budget: int, room: int) -> str:
    """The budget counts code points, and the room UTF-16 units."""
    while (size := units(text := written(budget))) > room:
        budget = min(budget, len(text)) * room // size - 1
    return text
