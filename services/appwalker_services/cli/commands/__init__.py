"""One module for each command: `dead_letters.py` is `appwalker dead-letters`.

Its docstring is its help. Its `command` is a function, which may return an exit status, or a `typer.Typer`
of subcommands. `--help` imports the module, so whatever is slow to import is imported in a function.
"""
