"""The command that tells how a project's rules are holding."""

import typer

from cli import options
from cli.call import Call, command

app = typer.Typer()


@command(app, "atoms rules --project .")
def rules(call: Call, project: options.Project = None) -> None:
    """Show this project's rules: which are not written down, and which you still have to say."""
    from cli.rules.printing import page_lines
    from cli.setup.agents import found_agents
    from registry.rulebook.page import rules_of

    project = "." if project is None else project
    found = rules_of(call.registry, project, found_agents())
    call.answer(lambda: [r.to_json() for r in found], page_lines(call, project, found))
