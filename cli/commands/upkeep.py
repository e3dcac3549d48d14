"""Commands that create and audit the registry."""

from typing import Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.call import Call, command
from cli.terminal import complain, counted, styled
from registry.audit.story import recent_commits, story
from registry.audit.verification import accept, verify_commit, verify_registry
from registry.errors import Refused
from registry.files import registry_folder
from registry.text.showing import one_line

app = typer.Typer()


@command(app, "atoms log 42")
def log(
    call: Call,
    name: Annotated[str | None, Argument(metavar="[ID]", help="Tell this atom's story.")] = None,
    limit: options.Limit = None,
) -> None:
    """Show the registry's commits, or all that happened to one atom."""
    entries = story(call.registry, name)[:limit] if name else recent_commits(call.registry, limit)
    lines = (
        f"{styled(entry.commit[:10], 'yellow')}  {entry.at[:16].replace('T', ' ')}  "
        f"{one_line(entry.what)}"
        for entry in entries
    )
    call.answer(lambda: [entry.to_json() for entry in entries], lines)


@command(app, "atoms verify --sources")
def verify(
    call: Call,
    sources: Annotated[
        bool, Option("--sources", help="Also check quotes against the files that still exist.")
    ] = False,
    secrets: Annotated[
        bool, Option("--secrets", help="Also name the places in history that hold a secret.")
    ] = False,
    seen: Annotated[
        list[str] | None,
        Option("--accept", metavar="COMMIT", help="Record that you have seen a commit's findings."),
    ] = None,
    revision: Annotated[
        str | None,
        Option(
            "--commit", metavar="COMMIT", help="Audit this commit alone, also in a bare repository."
        ),
    ] = None,
) -> None:
    """Audit the whole history, and exit 1 on any finding."""
    for commit in seen or ():
        complain(f"accepted {accept(call.registry, commit)[:10]}")
    if revision:
        audit = verify_commit(registry_folder(call.registry_path), revision, call.progress)
    else:
        audit = verify_registry(call.registry)
    if sources:
        from atomizer.sources import check_sources

        audit.findings.extend(check_sources(call.registry))
    if secrets:
        from registry.audit.secrets import ADVICE, stored_secrets

        if found := list(stored_secrets(call.registry)):
            audit.findings.extend(found)
            complain(ADVICE)
    sound = f"Sound: {counted(audit.atoms, 'atom')} in {counted(audit.commits, 'commit')}."
    call.answer(audit.to_json, [one_line(str(finding)) for finding in audit.findings] or [sound])
    if audit.findings:
        blamed = any(finding.commit for finding in audit.findings)
        advice = "; once you have looked into a commit, `atoms verify --accept COMMIT`" * blamed
        raise Refused(f"{counted(len(audit.findings), 'finding')}{advice}")
