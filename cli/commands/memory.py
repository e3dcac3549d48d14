"""Commands on memory and the persona."""

from typing import Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command, group, read_text
from cli.terminal import complain
from registry.errors import BadInput
from registry.memory import reading
from registry.memory.writing import (
    Corrected,
    Rewritten,
    append_entries,
    forget_entry,
    replace_entry,
    rewrite_memory,
    rewrite_soul,
)
from registry.store.memory_pages import Page
from registry.text.showing import one_line, visible

app = typer.Typer()
memory = group(app, "memory", "Keep notes across conversations.", "atoms memory read")
soul = group(app, "soul", "Read or change a card's persona.", "atoms soul read")

Topic = Annotated[str | None, Option(help="A topic's page; else core memory.")]
InTopic = Annotated[str | None, Option(help="Look only in this topic's page, or in core.")]
Entry = Annotated[
    str, Argument(metavar="ENTRY", help="Its words, or a part that no other entry has.")
]
WholeText = Annotated[
    str, Argument(metavar="[TEXT]", help="All of the new text; by default, standard input.")
]


@command(memory, 'atoms memory append "Staging deploys from the release branch." --topic deploy')
def append(
    call: Call,
    texts: Annotated[list[str], Argument(metavar="TEXT...", help="One or two entries, or -.")],
    topic: Topic = None,
    cite: Annotated[
        list[str] | None, Option(metavar="REF", help="An atom's ID or a history segment's hash.")
    ] = None,
    card: options.Card = None,
) -> None:
    """Add one or two dated entries, skipping any that is already there."""
    entries = [read_text(text) if text == "-" else text for text in texts]
    done = append_entries(call.registry, entries, card=card, topic=topic, cites=cite or ())
    lines = [
        *(f"Added to {done.path}: {entry}" for entry in done.added),
        *(f"Already there: {entry}" for entry in done.skipped),
    ]
    call.answer(done.to_json, map(one_line, lines))


@command(memory, "atoms memory read --topic deploy")
def read(call: Call, topic: Topic = None, card: options.Card = None) -> None:
    """Print core memory and name the topics, or print one topic."""
    page, topics = reading.read_memory(call.registry, card=card, topic=topic)
    call.answer(lambda: {**page.to_json(), "topics": topics}, _lines(page))
    if topics and not (page.is_topic or call.as_json):
        complain(f"topics: {', '.join(topics)}")


@command(memory, 'atoms memory replace "lives in Leeds" "Ada lives in York."')
def replace(
    call: Call,
    entry: Entry,
    text: Annotated[str, Argument(metavar="TEXT", help="All of the new entry.")],
    topic: InTopic = None,
    card: options.Card = None,
) -> None:
    """Replace one entry, in whichever page it is. The old one stays in git."""
    _report_entry(call, replace_entry(call.registry, entry, text, card=card, topic=topic))


@command(memory, 'atoms memory forget "lives in Leeds"')
def forget(call: Call, entry: Entry, topic: InTopic = None, card: options.Card = None) -> None:
    """Remove one entry, from whichever page it is in. It stays in git."""
    _report_entry(call, forget_entry(call.registry, entry, card=card, topic=topic))


@command(memory, "atoms memory rewrite --topic deploy < tidied.md")
def rewrite(
    call: Call, text: WholeText = "-", topic: Topic = None, card: options.Card = None
) -> None:
    """Replace a page; an empty TEXT removes it. The old text stays in git."""
    _report(call, rewrite_memory(call.registry, _whole(text), card=card, topic=topic))


@command(memory, "atoms memory summary --card reviewer")
def summary(call: Call, card: options.Card = None) -> None:
    """Write core memory and every topic as one AAAK document."""
    from registry.aaak.summary import summarise_memory

    card = call.registry.card_named(card)
    text = str(summarise_memory(call.registry, card))
    call.answer(lambda: {"format": "aaak", "text": text}, [visible(text)])


@command(soul, "atoms soul read --card reviewer", name="read")
def read_soul(call: Call, card: options.Card = None) -> None:
    """Print the persona."""
    page = reading.read_soul(call.registry, card=card)
    call.answer(page.to_json, _lines(page))


@command(soul, 'atoms soul update "You are terse, and you say when you are unsure."')
def update(call: Call, text: WholeText = "-", card: options.Card = None) -> None:
    """Replace the persona. The old text stays in git."""
    _report(call, rewrite_soul(call.registry, _whole(text), card=card))


def _lines(page: Page) -> list[str]:
    return visible(page.text).splitlines()


def _whole(text: str) -> str:
    if text == "-" and not (text := read_text("-")).strip():
        raise BadInput('standard input is empty; to remove the page, give "" as TEXT')
    return text


def _report(call: Call, done: Rewritten) -> None:
    path, commit = done.path, done.commit
    line = f"Rewrote {path} in {commit[:10]}." if commit else f"{path} already says that."
    call.answer(done.to_json, [one_line(line)])


def _report_entry(call: Call, done: Corrected) -> None:
    lines = [
        f"Removed from {done.path}: {done.old}",
        *([f"In its place: {done.new}"] if done.new else []),
        "The removed entry stays in git's history.",
    ]
    call.answer(
        done.to_json, map(one_line, lines if done.commit else [f"Already there: {done.new}"])
    )
