import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from appwalker.records.diff import Recheck
from appwalker.records.job import WalkJob
from appwalker.releases.findings import Findings
from appwalker.releases.pins import folder_name
from appwalker.views.outcome import exit_status
from tests.support.records import a_state, a_transition
from tests.support.releases import bug, walk_with
from tests.support.sites import Reply


@pytest.fixture
def findings(archive):
    return Findings(archive, "local")


def test_totals_tell_new_from_repeated_and_a_walk_counts_once(record):
    record(walk_with(bug(0)))
    second = walk_with(bug(0), bug(1))
    record(second)

    walk = record(second)

    assert [one.seen_count for one in walk.findings] == [2, 1]
    assert (walk.totals.findings_new, walk.totals.findings_repeated) == (1, 1)
    for other in ({"owner": "bob"}, {"app_name": "shop admin"}):
        assert record(walk_with(bug(0), **other)).findings[0].seen_count == 1


def test_walks_that_end_together_all_count(record, findings):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(record, [walk_with(bug(0)) for _ in range(8)]))

    assert findings.all()[0].seen_count == 8


CLICKED = {"transitions": [a_transition(a_state(0), a_state(0), "Button A")]}


@pytest.mark.parametrize(
    ("between", "regression"),
    [
        ({"rechecks": [Recheck(cause_key="cause-0", outcome="passed")]}, True),
        (CLICKED, True),
        (CLICKED | {"rechecks": [Recheck(cause_key="cause-0", outcome="failed")]}, False),
        (CLICKED | {"end_reason": "time_limit"}, False),
        ({}, False),
    ],
)
def test_a_finding_that_comes_back_after_a_fix_is_a_regression(record, between, regression):
    record(walk_with(bug(0)))
    record(walk_with(**between), known=[bug(0)])

    assert [record(walk_with(bug(0))).findings[0].regression for _ in range(2)] == [regression, False]


def test_a_dismissed_finding_stays_dismissed_after_a_rebuild(record, appwalker):
    record(walk_with(bug(0)))
    assert appwalker("verdict", "f000", "Agent's mistake", "--note", "it toggles").returncode == 0
    rebuilt = bug(0, finding_id="abc", cause_key="moved")

    walk = record(walk_with(rebuilt))

    assert (walk.findings[0].verdict, exit_status(walk)) == ("agent_mistake", 0)
    assert (walk.totals.findings_by_severity.major, walk.totals.findings_dismissed) == (0, 1)
    appwalker("verdict", "abc", "none")
    assert exit_status(record(walk_with(rebuilt))) == 1


@pytest.mark.parametrize(("real", "false", "enabled"), [(0, 9, True), (3, 7, True), (2, 8, False)])
def test_a_check_under_30_percent_after_ten_verdicts_is_off(record, findings, real, false, enabled):
    walk = record(walk_with(*map(bug, range(11))))
    for finding, verdict in zip(
        walk.findings, ["duplicate"] + ["real"] * real + ["not_a_bug"] * false, strict=False
    ):
        findings.judge(finding.finding_id, verdict)

    later = record(walk_with(bug(20), bug(21, check="hang")))

    assert [one.check for one in later.findings] == ["dead_control"] * enabled + ["hang"]
    assert enabled or "dead_control is switched off for this app (2 of 10" in later.coverage.notes[0]
    assert len(record(walk_with(bug(20), app_name="Blog")).findings) == 1


def test_a_check_can_be_switched_on_again(record, findings, appwalker):
    for finding in record(walk_with(*map(bug, range(10)))).findings:
        findings.judge(finding.finding_id, "not_a_bug")
    assert "off: 0 of 10" in appwalker("checks").stdout

    [row] = json.loads(appwalker("checks", "--on", "dead_control", "--json").stdout)["Shop admin"]

    assert (row["enabled"], row["precision"]) == (True, 0)
    assert len(record(walk_with(bug(20))).findings) == 1


def test_the_visual_judge_can_be_switched_before_it_has_reported(record, findings, appwalker):
    record(walk_with(bug(0)))

    def switched(flag, check):
        status = appwalker("checks", flag, check, "--app", "Shop admin").returncode
        return status, [row.check for row in findings.precision()["Shop admin"] if not row.enabled]

    assert switched("--off", "visual_judge") == (0, ["visual_judge"])
    assert switched("--on", "visual_judge") == (0, [])
    assert switched("--off", "visual_jugde") == (2, [])


def test_a_digest_tells_of_each_finding_once_and_loses_none_to_a_failing_webhook(record, appwalker, site):
    hook = site({"/down": Reply(status=500), "/up": Reply(status=204)})
    record(walk_with(bug(0, message="<!channel> @everyone")))

    failed = appwalker("digest", "--webhook", f"{hook.url}/down")
    peeked, sent = appwalker("digest", "--peek"), appwalker("digest", "--webhook", f"{hook.url}/up")
    empty = appwalker("digest", "--webhook", f"{hook.url}/up")
    record(walk_with(bug(0), bug(1)))

    assert (failed.returncode, hook.url in failed.stderr) == (2, False)
    [posted] = hook.asked("/up", "POST")
    assert peeked.stdout == sent.stdout == posted.json["markdown"]
    assert "channel" in posted.json["text"] and not set("<@") & set(posted.json["text"])
    assert "Nothing is new" in empty.stdout
    later = appwalker("digest").stdout
    assert "Button B" in later and "Button A" not in later


def test_the_sum_is_made_again_and_a_newer_event_is_refused(record, archive, appwalker):
    record(walk_with(bug(0)))
    [total] = [key for key in archive.store.keys("history/") if key.endswith("sum.json")]
    archive.store.put(total, b"{")

    assert record(walk_with(bug(0))).findings[0].seen_count == 2
    archive.store.put(total.replace("sum", "events/9"), b'{"format_version": 2}')
    assert "upgrade" in appwalker("findings").stderr


@pytest.mark.slow
def test_a_damaged_history_does_not_cost_a_walk(client, site):
    job = WalkJob(app_url=site("<h1>Hello</h1><p>Nothing here.</p>").url, app_name="damaged")
    client.archive.store.put(f"history/{folder_name('local')}/{folder_name('damaged')}/events/1.json", b"{")

    walk = client.walk(job)

    assert walk.status == "completed"
    assert "history and verdicts were not applied" in walk.coverage.notes[0]
