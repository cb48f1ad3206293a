"""A dev server's client cannot reach it for hot reloading."""

import re
from urllib.parse import urlsplit

from appwalker.records.evidence import ConsoleLine, Request
from appwalker_services.diagnostics.excuses import Case, drops
from appwalker_services.diagnostics.network import SOCKET_TYPES

_CHATTER = re.compile(
    r"^\[(?:vite|HMR|WDS|webpack-dev-server|Fast Refresh)\].*(?:connect|socket)|Failed to fetch RSC payload",
    re.I,
)
_CLIENT = re.compile(r"/@vite/client|\[vite\]|webpack-dev-server|\[WDS\]")


@drops(ConsoleLine, "log")
def is_chatter(line: ConsoleLine, case: Case) -> bool:
    return bool(_CHATTER.search(line.text))


@drops(Request, "request")
def is_its_socket(request: Request, case: Case) -> bool:
    """An app's own socket may have the same address, so the dev server's client must be there too."""
    if request.kind not in SOCKET_TYPES or urlsplit(request.url).path not in ("", "/", "/ws"):
        return False
    lines = (f"{line.text} {line.url}" for line in case.evidence.console)
    return any(map(_CLIENT.search, (*lines, *(r.url for r in case.evidence.requests))))
