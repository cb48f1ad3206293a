"""An agent's loop over MCP: walk, describe, check, fix, verify."""

import json
from types import SimpleNamespace

import pytest

from tests.expectations.rooms import notes, rooms
from tests.support.exported import run_pytest_exports, run_ts_exports
from tests.support.sites import Site

FLOW = "Save"
MET = {
    "A booking is listed, and counted": {
        "steps": [
            {"remember": "n", "count": "Bookings"},
            {"click": "New booking"},
            {"submit": {"Guest": "Dee {{unique}}", "room": "large", "Date": "today+3"}},
        ],
        "then": [
            "accepted",
            {"present": "Booking saved"},
            {"count": "Bookings", "is": "{{n}} + 1"},
            {"row": "Dee {{unique}}", "value": "Room", "is": "Large hall"},
        ],
    },
    "One room is not booked twice": {
        "steps": [
            {"flow": FLOW, "with": {"Date": "tomorrow"}},
            {"open": "/rooms"},
            {"flow": FLOW, "with": {"Date": "tomorrow"}},
        ],
        "then": ["refused", {"present": "already taken"}],
    },
    "A booking can be deleted": {
        "steps": [{"click": "trash", "row": "Ben Okri"}],
        "then": [
            {"absent": "Ben Okri"},
            {"every_row": "Small"},
            {"order": ["Ada", "Cy"]},
            {"disabled": "Archive"},
        ],
    },
    "The list can be exported": {"steps": ["click Export"], "then": {"download": "Ada Lovelace"}},
}
UNMET = {
    "A past date is refused": {"steps": [{"flow": FLOW, "with": {"Date": "yesterday"}}], "then": "refused"},
    "The seats add up": {
        "steps": [{"remember": "before", "value": "Seats taken"}, {"flow": FLOW, "with": {"Seats": 4}}],
        "then": {"value": "Seats taken", "is": "{{before}} + 4"},
    },
    "Rooms sort by price": {"start": "/rooms", "steps": ["click Cheapest first"], "then": {"order": "price"}},
    "The list can be shared": {"then": {"control": "Share|Send"}},
}
MISTAKEN = {
    "A misspelt button": ({"steps": ["click New boking"], "then": {"present": "Guest"}}, 'has "New booking"'),
    "A row that is not there": ({"then": {"row": "Zed", "present": "Small"}}, 'No row shows "Zed"'),
    "A control that need not exist": ({"then": {"enabled": "Share"}}, 'no control "Share"'),
    "A field that is not there": (
        {"steps": [{"flow": FLOW, "with": {"Age": 3}}], "then": "accepted"},
        '"Age"',
    ),
    "A field that was left empty": (
        {"steps": ["click New booking", {"flow": "Pay"}], "then": "accepted"},
        f'It has "{FLOW}"',
    ),
    "A load that wipes the data": (
        {"steps": [{"flow": FLOW, "with": {"Guest": "Eve"}}, {"open": "/?all"}], "then": {"present": "Eve"}},
        "wiped what the app had kept in memory",
    ),
    "A malformed step": ({"steps": [{"clik": "Save"}], "then": "accepted"}, ".steps[0].clik: a step has no"),
}
BATCH = {**MET, **UNMET, **{that: card for that, (card, _) in MISTAKEN.items()}}


def check(agent, walk_id, batch, **more):
    given = [{"that": that, **card} for that, card in batch.items()]
    answer = agent("check_expectations", walk_id=walk_id, expectations=given, wait_seconds=200, **more)
    return answer, dict(zip(batch, answer["expectations"], strict=True))


def walked(agent, site, name):
    options = {"disposable": True, "experiments": ["none"], "fuzz": "valid", "wait_seconds": 100}
    return agent("walk_app", app_url=site.url, app_name=name, brief=True, **options)["walk_id"]


@pytest.fixture(scope="module")
def loop(over_stdio, tmp_path_factory):
    buggy, fixed = Site(rooms()), Site(rooms(fixed=True))
    with over_stdio(tmp_path_factory.mktemp("home")) as agent:
        walk_id = walked(agent, buggy, "rooms")
        answer, results = check(agent, walk_id, BATCH)
        yield SimpleNamespace(
            agent=agent, walk_id=walk_id, answer=answer, results=results, buggy=buggy, fixed=fixed
        )
    buggy.close()
    fixed.close()


def test_the_map_names_what_an_expectation_can_use(loop):
    described = loop.agent("describe_app", walk_id=loop.walk_id)
    screens = {one.get("name") or one["dialog"]: one for one in described["screens"]}

    assert screens["New booking"]["via"] == "click New booking"
    assert screens["New booking"]["forms"] == [
        "Guest*, Room (Small|Large hall), Date* (date), Seats (number) -> Save"
    ]
    assert (
        "columns: Guest | Room | Date | Seats; first: Ada Lovelace | Small" in screens["Bookings"]["lists"][0]
    )
    assert (screens["Bookings"]["in_rows"], screens["Rooms"]["at"]) == ("trash", "/rooms")
    assert "Seats taken | 21" in screens["Bookings"]["text"]
    assert "Member|Admin" in described["roles"][0]
    assert described["flows"][FLOW] == "create on /"


def test_one_screen_comes_with_its_picture(loop):
    result = loop.agent.result("describe_app", walk_id=loop.walk_id, screen=1)

    assert (result.structured_content["screen"]["name"], result.content[-1].type) == ("Bookings", "image")
    assert "screens 1 to 3" in loop.agent.refusal("describe_app", walk_id=loop.walk_id, screen=9)


@pytest.mark.parametrize("that", MET)
def test_what_is_met_is_saved_as_a_test(loop, that):
    result = loop.results[that]
    assert (result["result"], "scenario_id" in result, "finding_id" in result) == ("met", True, False), result


@pytest.mark.parametrize("that", UNMET)
def test_what_is_unmet_is_a_proven_finding(loop, that):
    result = loop.results[that]
    assert result["result"] == "unmet", result

    asked = {"walk_id": loop.answer["walk_id"], "finding_id": result["finding_id"]}
    finding = loop.agent("get_app_walk", **asked)["finding"]
    assert (finding["category"], finding["rests_on"]) == ("unmet_expectation", "the caller's reading")
    assert finding["reproduction"] == {"status": "reproduced", "hits": 2, "runs": 2}
    assert that in finding["message"]
    assert len(loop.agent.result("get_app_walk", **asked, brief=True).content[0].text.encode()) < 2000


def test_the_answer_says_what_was_seen(loop):
    assert '"Seats taken" shows "21". It was "21".' in loop.results["The seats add up"]["seen"]
    assert '"$1,200 a day", "$250 a day"' in loop.results["Rooms sort by price"]["seen"]
    assert "New booking, Export" in loop.results["The list can be shared"]["nearest"]
    assert "Seats taken | 21" in loop.results["The list can be shared"]["page"]
    assert loop.answer["summary"] == "Of 15 expectations: 4 unmet, 7 could not be carried out and 4 met."


@pytest.mark.parametrize("that", MISTAKEN)
def test_a_mistake_in_the_steps_is_never_the_apps_bug(loop, that):
    result = loop.results[that]
    assert (result["result"], "finding_id" in result) == ("could not be carried out", False), result
    assert MISTAKEN[that][1] in result["seen"]


def test_a_fix_is_verified_and_the_suite_then_passes(loop):
    finding_id = loop.results["A past date is refused"]["finding_id"]
    assert loop.agent("verify_finding", finding_id=finding_id)["status"] == "persistent"

    runs = loop.agent("run_all_app_scenarios", app_name="rooms", base_url=loop.fixed.url, disposable=True)
    assert [one["outcome"] for one in runs["runs"]] == ["passed"] * 8, runs


@pytest.mark.slow
@pytest.mark.parametrize(
    "run", [pytest.param(run_pytest_exports, marks=pytest.mark.acceptance), run_ts_exports]
)
def test_exported_tests_are_red_where_unmet_and_green_once_fixed(loop, tmp_path, run):
    loop.agent("get_app_walk", walk_id=loop.answer["walk_id"], out_dir=str(tmp_path))
    on_buggy, on_fixed = (run(tmp_path / "scenarios", site.url) for site in (loop.buggy, loop.fixed))

    assert {name: bool(one) for name, one in on_buggy.items()} == {
        name: name.startswith("expect_") for name in on_fixed
    }, on_buggy
    assert (len(on_fixed), [one.message for one in on_fixed.values() if not one]) == (8, [])


def test_expectations_that_write_side_by_side_do_not_fail_each_other(loop, site):
    walk_id = walked(loop.agent, site(notes()), "notes")
    steps = [{"remember": "n", "count": "rows"}, {"submit": {"Title": "Note {{unique}}"}}]
    then = [{"count": "rows", "is": "{{n}}+1"}, {"present": "Note {{unique}}", "after_reload": True}]

    _, results = check(
        loop.agent, walk_id, {f"Note {n} is kept": {"steps": steps, "then": then} for n in "abc"}
    )

    assert [one["result"] for one in results.values()] == ["met"] * 3, results


def test_the_leash_holds_and_names_the_tools_own_argument(loop):
    deleting = {"Gone": MET["A booking can be deleted"]}
    _, results = check(loop.agent, loop.walk_id, deleting, disposable=False)

    assert results["Gone"]["result"] == "could not be carried out"
    assert "allow_destructive" in results["Gone"]["seen"] and "--" not in results["Gone"]["seen"]


def test_a_batch_is_limited_and_needs_a_walk_with_a_map(loop):
    refusal = loop.agent.refusal
    assert "the most is 50" in refusal("check_expectations", walk_id=loop.walk_id, expectations=[{}] * 51)
    assert "is a batch" in refusal("check_expectations", walk_id=loop.answer["walk_id"], expectations=[{}])


def test_the_tool_list_is_small(loop):
    tools = [one.model_dump(by_alias=True, exclude_none=True) for one in loop.agent.tools().values()]
    assert len(json.dumps(tools, separators=(",", ":")).encode()) < 20_000
