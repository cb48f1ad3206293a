import base64
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from appwalker.api.client import GatewayClient, GatewayError

APP = "https://shop.test"


@pytest.fixture
def api(operations_only):
    with GatewayClient(operations_only.url, operations_only.operations.tokens.create("ada"), "ada") as api:
        yield api


@pytest.fixture
def walk_id(api):
    return api.start_walk(APP, explorer="outside").walk_id


def test_posted_records_become_a_walk_with_a_report_and_scenarios(api, walk_id):
    picture = io.BytesIO()
    Image.new("RGB", (80, 50)).save(picture, "PNG")
    api.add_state(walk_id, state_id="home", url=APP)
    shot = base64.b64encode(picture.getvalue()).decode()
    cart = api.add_state(walk_id, url=f"{APP}/cart/7", parent_state_id="home", screenshot_base64=shot)
    api.add_transition(walk_id, from_state_id="home", to_state_id=cart.state_id, target_label="Cart")
    bug = {"category": "console_error", "severity": "major", "state_id": cart.state_id}
    first = api.add_finding(walk_id, message="<b>Order 1042</b> broke", **bug)

    assert api.add_finding(walk_id, message="<b>Order 2077</b> broke", **bug) == first
    assert (cart.depth, cart.route_template) == (1, "/cart/{id}")
    assert api.walks(limit=1).walks[0].totals.findings_by_severity.major == 1
    assert api.screenshot(walk_id, cart.state_id) == picture.getvalue()

    api.finish(walk_id)
    walk = api.wait(walk_id)
    steps = api.scenario(walk.findings[0].scenario_id).steps
    assert (walk.status, walk.totals.states, walk.totals.transitions) == ("completed", 2, 1)
    assert [step.action_type for step in steps] == ["open_url", "click", "assert_no_error"]
    assert "not replayed" in api.report(walk_id) and "<b>Order" not in api.report(walk_id)


def test_posts_at_the_same_time_are_all_kept(api, walk_id):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: api.add_state(walk_id, url=f"{APP}/{number % 12}"), range(24)))
    assert len(api.states(walk_id)) == 12


def test_a_walk_that_has_ended_still_takes_findings(api, walk_id):
    api.stop(walk_id)
    assert api.wait(walk_id).status == "stopped"
    api.add_finding(walk_id, category="typo", severity="minor", message="Chekout")
    assert api.walks(limit=1).walks[0].totals.findings_by_severity.minor == len(api.findings(walk_id)) == 1


def test_rebuilding_the_index_leaves_it_running(operations_only, api, walk_id):
    operations_only.operations.client.reindex()
    assert api.progress(walk_id).status == "running"


@pytest.mark.parametrize(
    ("add", "fields", "field"),
    [
        ("add_state", {"url": "javascript:alert(1)"}, "url"),
        ("add_state", {"url": APP, "parent_state_id": "none"}, "parent_state_id"),
        ("add_state", {"url": APP, "screenshot_base64": "PHN2Zy8+"}, "screenshot_base64"),
        ("add_transition", {"from_state_id": "a", "to_state_id": "b"}, "from_state_id"),
    ],
)
def test_a_bad_record_is_refused_by_its_field(api, walk_id, add, fields, field):
    with pytest.raises(GatewayError) as refused:
        getattr(api, add)(walk_id, **fields)
    assert (refused.value.status, refused.value.field) == (422, field)
    assert api.walk(walk_id).states == []


@pytest.mark.parametrize("given", ["one, two", ["one", "two"]])
def test_a_walk_keeps_the_experiments_that_it_was_given(api, given):
    assert api.start_walk(APP, explorer="outside", experiments=given).config.experiments == ["one", "two"]
