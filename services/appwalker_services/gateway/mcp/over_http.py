"""MCP over streamable HTTP at `/mcp`, behind the gateway's tokens."""

from anyio import to_thread
from fastapi import FastAPI, Request
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from appwalker.records.address_rule import is_loopback
from appwalker.web.urls import origin_of
from appwalker_services.gateway.access import base_url_of, identify
from appwalker_services.gateway.mcp.server import create_server
from appwalker_services.gateway.mcp.toolbox import Asker, Call, Transport
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.refusals import Forbidden

PATH = "/mcp"


def mount_mcp(app: FastAPI, operations: Operations) -> None:
    server = create_server(Transport(_asker_of, is_local=False))
    # Without sessions, any gateway of a fleet can take any request, and each request brings its own user.
    # The SDK's check needs a list of all host names, which a gateway does not know.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server.streamable_http_app(stateless_http=True, transport_security=unchecked)
    app.state.lifespans.append(server.session_manager.run)
    app.router.routes.append(Route(PATH, _Endpoint(operations, server.session_manager), methods=["POST"]))


class _Endpoint:
    def __init__(self, operations: Operations, manager: StreamableHTTPSessionManager) -> None:
        self._operations = operations
        self._manager = manager

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, operations = Request(scope), self._operations
        _check_origin(request, operations.settings.public_url)
        user = await to_thread.run_sync(lambda: identify(request, operations, needs_user_header=False))
        request.state.asker = Asker(operations, user, await base_url_of(request, operations))
        await self._manager.handle_request(scope, receive, send)


def _check_origin(request: Request, public_url: str | None) -> None:
    """Only a browser sends one. A name that was rebound to this address would agree with `Host` too."""
    if (origin := request.headers.get("origin")) is None:
        return
    is_own = is_loopback(origin) and origin.partition("://")[2] == request.headers.get("host")
    if not (is_own or (public_url and origin == origin_of(public_url))):
        raise Forbidden("Origin: a page may call MCP only from the gateway's own address.")


def _asker_of(call: Call) -> Asker:
    request = call.request_context.request
    assert request is not None
    asker: Asker = request.state.asker
    return asker
