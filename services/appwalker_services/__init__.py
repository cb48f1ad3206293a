"""The five services, the command line and the garden."""

import sys

try:
    import appwalker  # noqa: F401  # for its table of moves
except KeyboardInterrupt:
    # The command line has not begun yet, so it cannot spare its user this traceback.
    sys.excepthook = lambda *_: print("appwalker: interrupted", file=sys.stderr)
    raise
