import anyio
import mcp
import pytest

from appwalker.settings import Settings
from appwalker_services.gateway.mcp.server import create_server
from appwalker_services.gateway.mcp.toolbox import Asker, Transport
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.users import User
from tests.support.releases import kiosk


@pytest.mark.slow
def test_an_agent_gates_a_change(client, site):
    app = site(kiosk("stock"))
    asker = Asker(Operations(client, Settings()), User("agent"), "http://gateway.test")
    walking = {"app_url": app.url + "/till", "app_name": "till", "fuzz": "off", "wait_seconds": 200}

    async def session():
        async with mcp.Client(create_server(Transport(lambda _: asker, is_local=False))) as agent:

            async def call(tool, **arguments):
                result = await agent.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            base = await call("walk_app", **walking)
            stock = base["findings"][0]["finding_id"]
            await call("set_walk_baseline", walk_id=base["walk_id"], notes="known")
            assert (await call("get_walk_baseline", app_name="till"))["notes"] == "known"
            assert (await call("verify_finding", finding_id=stock))["status"] == "persistent"

            app.routes.update(kiosk("tip"))
            new = (await call("walk_app", **walking, baseline="pinned"))["walk_id"]
            diff = await call("diff_walks", base_walk_id=base["walk_id"], new_walk_id=new)
            assert (diff["signal"], diff["findings_resolved"][0]["finding_id"]) == ("fail", stock)
            assert "### Resolved (1)" in (await call("walk_recursive_report", walk_id=new))["markdown"]
            runs = await call("run_all_app_scenarios", app_name="till")
            assert (runs["passed"], runs["failed"]) == (1, 1)
            [ticket] = (await call("walk_findings_to_tickets", walk_id=new, tracker="jira", project="T"))[
                "tickets"
            ]
            assert ticket["payload"]["fields"]["project"] == {"key": "T"}
            assert "Tip" in (await call("get_findings_digest"))["markdown"]

            await call("set_finding_verdict", finding_id=ticket["finding_id"], verdict="not_a_bug")
            assert (await call("diff_walks", new_walk_id=new))["signal"] == "pass"
            assert (await call("list_app_findings", verdict="none"))["findings"][0]["status"] == "fixed"
            assert (await call("get_check_precision"))["apps"]["till"][0]["false"] == 1
            await call("clear_walk_baseline", app_name="till")
            assert (await call("list_walk_baselines"))["count"] == 0
            assert "no walk 'nothing'" in await call("diff_walks", new_walk_id="nothing")

    anyio.run(session)
