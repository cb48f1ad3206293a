"""622d0a0 walked `depot("north", "south")`, and stored the halls as one finding and the form as two.

The halls were judged not-a-bug. The form's click was judged real and filed, and its Enter a duplicate.
"""

import shutil
from pathlib import Path

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.releases.baselines import file_text, outline, read_file
from appwalker.releases.diffing import diff_of
from appwalker.releases.findings import Findings
from appwalker.settings import Settings
from appwalker.storage.archive import Archive
from appwalker.views.outcome import exit_status
from appwalker_services.cli.embedded import embedded
from tests.support.inline_bugs import depot
from tests.support.sites import Site

STORED = Path(__file__).parent / "622d0a0" / "depot"
BASELINE = read_file(STORED / "baseline.json")

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """The first walk after the upgrade, on which the annex has broken too, and the history after it."""
    settings = Settings(home=tmp_path_factory.mktemp("home"), browsers=2)
    shutil.copytree(STORED / "store", settings.home / "store")
    app = Site(depot("north", "south", "annex"))
    job = WalkJob(app_url=app.url, app_name="depot", config=WalkConfig())
    with embedded(settings) as client:
        walk = client.wait(client.submit(job, None, BASELINE))
    app.close()
    return walk, Findings(Archive.of(settings), "local")


def routes(findings):
    return sorted(one.route_template for one in findings)


def test_only_the_bug_that_came_since_is_new(upgraded):
    walk, _ = upgraded

    assert routes(BASELINE.findings) == ["/north", "/trace", "/trace"]
    assert routes(walk.diff.findings_persistent) == ["/trace"]
    assert routes(walk.diff.findings_dismissed) == ["/north", "/south"]
    assert (routes(walk.diff.findings_new), exit_status(walk)) == (["/annex"], 1)
    assert walk.diff.findings_resolved + walk.diff.findings_not_rechecked == []


def test_the_upgrade_alone_passes_the_gate_also_between_two_files(upgraded, tmp_path):
    walk, _ = upgraded
    known = [
        one.model_copy(update={"verdict": None}) for one in walk.findings if one.route_template != "/annex"
    ]
    (tmp_path / "new.json").write_text(file_text(outline(walk.model_copy(update={"findings": known}))))

    diff = diff_of(BASELINE, read_file(tmp_path / "new.json"))

    assert (diff.signal, diff.findings_new, diff.findings_not_rechecked) == ("pass", [], [])


def test_verdicts_and_tickets_go_to_the_findings_that_take_their_place(upgraded):
    walk, findings = upgraded
    verdicts = {"/annex": None, "/north": "not_a_bug", "/south": "not_a_bug", "/trace": "real"}

    assert {one.route_template: one.verdict for one in walk.findings} == verdicts
    assert sorted((one.finding.route_template, one.verdict) for one in findings.all()) == [*verdicts.items()]
    assert {one.route_template: one.seen_count for one in walk.findings}["/south"] == 2
    [form] = [one for one in walk.findings if one.route_template == "/trace"]
    assert findings.find(form.finding_id).issue_url == "https://github.test/0"
    for old in BASELINE.findings:
        assert findings.find(old.finding_id).finding.route_template == old.route_template


def test_once_the_baseline_is_set_again_one_hall_no_longer_stands_for_another(upgraded):
    walk, _ = upgraded
    north, annex = (
        walk.model_copy(update={"findings": [one for one in walk.findings if one.route_template == route]})
        for route in ("/north", "/annex")
    )

    assert routes(diff_of(north, annex).findings_new) == ["/annex"]
