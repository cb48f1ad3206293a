"""What a group of tools is built from. It is the same over stdio and HTTP, but for the `Transport`."""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, Protocol, TypeVar

from anyio import to_thread
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from appwalker.records.login import Login
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.users import User

T = TypeVar("T")
Tool = TypeVar("Tool", bound=Callable[..., Any])
Call = Context[Any, Any]

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
STEERS = ToolAnnotations(destructive_hint=False, open_world_hint=False)
BROWSES = ToolAnnotations(read_only_hint=False)
"""By the protocol's defaults, a tool may destroy and reaches the open world."""

ON_THE_SERVER = object()
"""In a parameter's `Annotated`: it names a file or a command, so the tool has it over stdio only."""


class Disk(Protocol):
    """The caller's own machine."""

    def path_of(self, walk_id: str, name: str) -> Path | None:
        """Where a walk's file is, or will be, if the store is a folder."""

    def save(self, walk_id: str, folder: Path) -> list[str]:
        """Write what `--out` would. Returns the files that were left alone as not App Walker's."""

    def write(self, files: Mapping[str, bytes], folder: Path) -> list[str]:
        """Write a walkthrough's files. Returns those that were left alone."""


class Apps(Protocol):
    """Runs an app's own commands on the caller's machine."""

    def run(self, url: str, start: str | None, reset: str | None, login: Login | None) -> None:
        """They serve every walk and replay of that origin, until others are given or the server ends."""


@dataclass(frozen=True)
class Asker:
    desk: Operations
    """Released under this name."""
    user: User
    base_url: str
    disk: Disk | None = None
    apps: Apps | None = None


@dataclass(frozen=True)
class Transport:
    asker_of: Callable[[Call], Asker]
    """It may block."""
    is_local: bool


class Toolbox:
    def __init__(self, server: MCPServer[Any], transport: Transport) -> None:
        self._server = server
        self._transport = transport

    def tool(self, annotations: ToolAnnotations) -> Callable[[Tool], Tool]:
        """A plain function takes the `Asker` first, and may block. One that waits is async, with a `Call`."""

        def add(function: Tool) -> Tool:
            @functools.wraps(function)
            async def on_a_thread(call: Call, **arguments: Any) -> Any:
                return await self.ask(call, functools.partial(function, **arguments))

            parameters = list(inspect.signature(function).parameters.values())
            handler: Callable[..., Any] = function
            if not inspect.iscoroutinefunction(function):
                handler, parameters[0] = on_a_thread, parameters[0].replace(name="call", annotation=Call)
            _sign(handler, [one for one in parameters if self._transport.is_local or not _names_file(one)])
            description = " ".join((function.__doc__ or "").split())
            self._server.add_tool(handler, description=description, annotations=annotations)
            return function

        return add

    async def ask(self, call: Call, work: Callable[[Asker], T]) -> T:
        """Operations block, so this runs on a thread."""
        return await to_thread.run_sync(lambda: work(self._transport.asker_of(call)), abandon_on_cancel=True)


def with_fields(model: type[BaseModel], *names: str, **described: str) -> Callable[[Tool], Tool]:
    """Give a tool's `**fields` those of the model, or the named ones. Only the `described` are."""

    def decorate(function: Tool) -> Tool:
        own = [p for p in inspect.signature(function).parameters.values() if p.kind is not p.VAR_KEYWORD]
        added = []
        for name in names or model.model_fields:
            field = model.model_fields[name]
            notes = (*field.metadata, Field(description=described.get(name)))
            default = Parameter.empty if field.is_required() else field.get_default(call_default_factory=True)
            annotation = Annotated[field.annotation, *notes]  # type: ignore[name-defined]
            added.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation))
        _sign(function, [*own[:1], *added, *(one.replace(kind=one.KEYWORD_ONLY) for one in own[1:])])
        return function

    return decorate


def _names_file(parameter: Parameter) -> bool:
    return any(note is ON_THE_SERVER for note in getattr(parameter.annotation, "__metadata__", ()))


def _sign(function: Any, parameters: list[Parameter]) -> None:
    function.__signature__ = inspect.signature(function).replace(parameters=parameters)
    returned = function.__annotations__["return"]
    function.__annotations__ = {one.name: one.annotation for one in parameters} | {"return": returned}
