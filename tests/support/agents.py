"""MCP clients, over stdio and over HTTP."""

import contextlib
import json
import os
import sys

import httpx2
import mcp
import pytest
from anyio.from_thread import start_blocking_portal
from mcp.client.streamable_http import streamable_http_client


class Agent:
    """The official client, for tests that are not async."""

    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def prompt(self, name, **arguments):
        return self._portal.call(self._client.get_prompt, name, arguments).messages[0].content.text

    def result(self, tool, progress=None, **arguments):
        async def note(_progress, _total, message):
            progress.append(message)

        callback = None if progress is None else note
        return self._portal.call(lambda: self._client.call_tool(tool, arguments, progress_callback=callback))

    def __call__(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert next(iter(json.loads(result.content[0].text))) == "next"
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text


@pytest.fixture(scope="session")
def portal():
    with start_blocking_portal() as started:
        yield started


@pytest.fixture(scope="session")
def over_stdio(portal):
    """`with over_stdio(home) as agent` runs `appwalker mcp` outside the checkout."""

    @contextlib.contextmanager
    def connect(home, command=(sys.executable, "-m", "appwalker_services.cli"), **variables):
        env = {**os.environ, "APPWALKER_HOME": str(home), **variables}
        server = mcp.StdioServerParameters(command=command[0], args=[*command[1:], "mcp"], env=env, cwd="/")
        with portal.wrap_async_context_manager(mcp.Client(server)) as client:
            yield Agent(portal, client)

    return connect


@pytest.fixture(scope="session")
def over_http(portal):
    """`with over_http(gateway, user) as agent` sends a new token of the user's."""

    @contextlib.contextmanager
    def connect(gateway, user, **options):
        headers = {"Authorization": f"Bearer {gateway.operations.tokens.create(user)}"}
        http = httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False)
        transport = streamable_http_client(f"{gateway.url}/mcp", http_client=http)
        with (
            portal.wrap_async_context_manager(http),
            portal.wrap_async_context_manager(mcp.Client(transport, **options)) as client,
        ):
            yield Agent(portal, client)

    return connect
