"""`mcp`, as --help shows it. `mcp_serving` does its work."""

import typer


def mcp() -> int:
    """Serve MCP on stdin and stdout, for a coding agent. It starts what it needs."""
    from appwalker_services.cli import mcp_serving

    return mcp_serving.serve()


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Server")(mcp)
