"""Serve the REST API, MCP and the dashboard: on their own, or as the fleet's gateway."""

import ipaddress
import signal
import sys
from typing import TYPE_CHECKING, Annotated

from appwalker_services.cli.interrupts import interruption
from appwalker_services.cli.parameters import flag

if TYPE_CHECKING:
    from appwalker_services.gateway.operations import Operations

_REPORTS_WITHIN_S = 25.0

_Port = Annotated[int, flag("--port N", "0 picks a free one.", "port", show_envvar=True, min=0, max=65535)]
_Host = Annotated[str, flag("--host ADDRESS", "0.0.0.0 serves other machines.", "host", show_envvar=True)]


def command(port: _Port = 8750, host: _Host = "127.0.0.1") -> None:
    from appwalker.settings import load_settings
    from appwalker_services.cli import embedded, jobs
    from appwalker_services.gateway.app import create_app
    from appwalker_services.gateway.operations import Operations
    from appwalker_services.gateway.server import Server, listen

    settings = load_settings()
    jobs.check_browser(settings)
    with (
        listen(host, port) as listener,
        embedded.connect(settings, verbose=bool(settings.redis_url)) as client,
    ):
        bound, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        shown = "127.0.0.1" if address.is_unspecified else f"[{bound}]" if ":" in bound else bound
        url = (settings.public_url or f"http://{shown}:{port}").rstrip("/")
        client.resume_waiting()
        operations = Operations(client, settings)
        operations.admission.forbid_port(port)
        server = Server(create_app(operations))
        lines = [f"App Walker serves at {url}", f"API docs: {url}/docs"]
        print("\n".join(lines + _way_in(operations, url, on_loopback=address.is_loopback)), file=sys.stderr)
        with (
            interruption() as interrupted
        ):  # uvicorn takes Ctrl-C and SIGTERM, and raises them again once it has stopped
            if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
                signal.signal(signal.SIGHUP, server.handle_exit)
            if not interrupted.is_set():
                server.run([listener])
            if not settings.redis_url:
                embedded.wind_up(client, _REPORTS_WITHIN_S)


def _way_in(operations: "Operations", url: str, *, on_loopback: bool) -> list[str]:
    """Elsewhere than on loopback, what is printed tends to end up in a log that others read."""
    from appwalker_services.gateway.routes.sign_in import sign_in_path
    from appwalker_services.gateway.users import LOCAL_USER

    if not on_loopback or operations.tokens.all():
        return [
            "To get a token: appwalker token create USER",
            "For the walks of the command line: appwalker token create local --admin",
        ]
    secret = operations.tokens.create(LOCAL_USER.id, admin=True)
    token = operations.tokens.find(secret)
    assert token is not None
    return [
        f"Sign in (works once): {url}{sign_in_path(operations, token)}",
        "For the API, send these headers. The token is not shown again.",
        f"  Authorization: Bearer {secret}",
        f"  X-User-Id: {token.user}",
    ]
