"""Expected beside actual, and which experiments ran where, in each output."""

import json

import pytest

from appwalker.records.experiment import ExperimentRun
from appwalker.releases.formats.outputs import ci_files
from appwalker.releases.tickets import tickets_for
from appwalker_services.gateway.mcp.briefs import experiments_brief
from tests.support.records import a_finding, a_walk
from tests.support.reports import report_of

TABLE = "| Expected | Actual |\n| --- | --- |\n| 2 \\| 3 \\<b\\>rows | 1 row |"
WALK = a_walk(
    findings=[a_finding(expected="2 | 3 <b>rows", actual="1 row")],
    experiments=[
        ExperimentRun(experiment="kept", route_template="/a", subject="Name", outcome="passed"),
        ExperimentRun(experiment="sorted", route_template="/b", subject="<i>Price", outcome="found"),
        ExperimentRun(
            experiment="kept", route_template="/c", subject="", outcome="inconclusive", reason="no row"
        ),
    ],
)


def test_the_report_has_both_side_by_side_and_lists_each_run():
    files = {name: data.decode() for name, data in report_of(WALK).items() if name.startswith("report.")}
    html, markdown = files["report.html"], files["report.md"]

    assert TABLE in markdown and "<dt>Expected</dt><dd>2 | 3 &lt;b&gt;rows</dd>" in html
    assert "1 found a bug, 1 inconclusive, 1 passed" in html and "&lt;i&gt;Price" in html
    assert markdown.partition("## Experiments\n\n")[2].splitlines()[2:5] == [
        "| `sorted` | `/b` | \\<i\\>Price | Found a bug |  |",
        "| `kept` | `/c` |  | Inconclusive | no row |",
        "| `kept` | `/a` | Name | Passed |  |",
    ]


def test_a_walk_with_no_experiment_has_no_such_section():
    assert all(b"Experiments" not in data for data in report_of(a_walk()).values())


@pytest.mark.parametrize("tracker", ["github", "linear"])
def test_a_ticket_has_both(tracker):
    [ticket] = tickets_for(WALK, WALK.findings, tracker, None)

    assert json.dumps(TABLE)[1:-1] in json.dumps(ticket.payload)


def test_a_jira_ticket_has_both_in_a_table():
    [ticket] = tickets_for(WALK, WALK.findings, "jira", None)

    [table] = (one for one in ticket.payload["fields"]["description"]["content"] if one["type"] == "table")
    cells = [
        [cell["content"][0]["content"][0]["text"] for cell in row["content"]] for row in table["content"]
    ]
    assert cells == [["Expected", "Actual"], ["2 | 3 <b>rows", "1 row"]]


def test_sarif_has_both_as_properties_and_mcp_lists_the_runs_that_matter_first():
    [result] = json.loads(ci_files(WALK, None)["findings.sarif"])["runs"][0]["results"]

    assert {"expected": "2 | 3 <b>rows", "actual": "1 row"}.items() <= result["properties"].items()
    assert [one["outcome"] for one in experiments_brief(WALK, 2)["runs"]] == ["found", "inconclusive"]
