"""Explore an app, prove its bugs, and write a report."""

from appwalker_services.cli.layers import with_options
from appwalker_services.cli.options import WALKING, Group, Options


@with_options(*WALKING, Group.COMMANDS, url=True)
def command(options: Options) -> int:
    from appwalker_services.cli import walks

    return walks.conclude(walks.carry_out(walks.plan(options)), options)
