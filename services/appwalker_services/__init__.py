"""The five services, the command line and the garden."""

import appwalker  # noqa: F401  # for its table of moves
