"""The program's first lines. They load next to nothing, so that a Ctrl-C is met from the start."""

from appwalker_services.cli.interrupts import leave, on_signals


def main() -> None:
    on_signals(leave)
    from appwalker_services.cli import main as program

    program.main()
