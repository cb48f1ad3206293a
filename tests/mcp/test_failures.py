"""What an agent is told when an operation fails. No browser is started."""

from unittest.mock import Mock

import anyio
import mcp
import pytest
import redis

from appwalker.errors import NotFound
from appwalker.storage.stores import StoreAway
from appwalker_services.gateway.mcp.server import create_server
from appwalker_services.gateway.mcp.toolbox import Asker, Transport
from appwalker_services.gateway.users import User


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (redis.ConnectionError("Error connecting to redis.internal"), "Redis does not answer."),
        (StoreAway("No answer from s3.internal"), "The object store (S3) does not answer."),
        (NotFound("The app 'till' has no baseline."), "The app 'till' has no baseline."),
    ],
)
def test_a_failure_is_named_without_a_servers_address(error, told):
    operations = Mock(**{"releases.baseline.side_effect": error})
    transport = Transport(lambda _: Asker(operations, User("agent"), "http://gateway.test"), is_local=False)

    async def call():
        async with mcp.Client(create_server(transport)) as agent:
            return await agent.call_tool("get_walk_baseline", {"app_name": "till"})

    result = anyio.run(call)
    assert result.is_error and told in result.content[0].text
    assert ".internal" not in result.content[0].text
