"""The gateway as an ASGI app."""

import contextlib
import threading
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from fastapi import APIRouter, FastAPI
from fastapi_offline import FastAPIOffline

from appwalker_services.gateway.access import SIGNED_IN
from appwalker_services.gateway.dashboard.routes import DASHBOARD_ROUTERS
from appwalker_services.gateway.limits import Limits
from appwalker_services.gateway.mcp.over_http import mount_mcp
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.problems import DOCUMENTED, answer_problems
from appwalker_services.gateway.routes import (
    checkpoints,
    health,
    progress,
    releases,
    scenarios,
    sign_in,
    testers,
    walks,
)

API_ROUTERS = [part.router for part in (walks, progress, scenarios, releases, testers, checkpoints)]
"""Each route of these needs a caller, whether or not it asks who that is."""

OTHER_ROUTERS: list[APIRouter] = [health.router, sign_in.router, *DASHBOARD_ROUTERS]
"""Pages and probes. A page that asks for a `Caller` sends a stranger to sign in."""

_THREADS = 200
"""A scenario's run holds one until it ends."""


def create_app(operations: Operations) -> FastAPI:
    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = _THREADS
        async with contextlib.AsyncExitStack() as stack:
            for enter in app.state.lifespans:
                await stack.enter_async_context(enter())
            yield

    app = FastAPIOffline(
        title="App Walker",
        summary="Start walks, read what they find, and replay it.",
        version=version("appwalker"),
        lifespan=lifespan,
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.operations = operations
    app.state.closing = threading.Event()
    app.state.lifespans = []  # functions that give an async context manager, entered while the app serves
    app.add_middleware(Limits)
    answer_problems(app)
    for router in API_ROUTERS:
        app.include_router(router, dependencies=[SIGNED_IN], responses=DOCUMENTED)
    for router in OTHER_ROUTERS:
        app.include_router(router)
    mount_mcp(app, operations)
    _document_both_headers(app)
    return app


def _document_both_headers(app: FastAPI) -> None:
    """FastAPI lists two security schemes as alternatives, and a request needs both."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        for operation in (one for path in document["paths"].values() for one in path.values()):
            if "security" in operation:
                operation["security"] = [{"Token": [], "User": []}]
        return document

    app.openapi = openapi  # type: ignore[method-assign]
