"""The command that serves the registry to an agent."""

import os

import typer

from cli import options
from cli.call import Call, command
from registry.files import registry_folder

app = typer.Typer()


@command(app, "atoms mcp --card reviewer")
def mcp(call: Call, card: options.Card = None, project: options.Project = None) -> None:
    """Serve the registry to an agent, over MCP on standard input and output."""
    from cli.mcp.server import serve

    registry = registry_folder(call.registry_path)  # before the directory changes
    if directory := os.environ.get("CLAUDE_PROJECT_DIR"):
        os.chdir(directory)
    # Cursor is given ${workspaceFolder}, and leaves it as it is when no folder is open.
    serve(registry, card, project if project and not project.startswith("${") else ".")
