import pytest

from appwalker.records.audit import Audit
from appwalker.records.evidence import Reach
from appwalker_services.diagnostics.own_data import is_apart
from tests.diagnostics.evidence import button, call, click, document, load, only, thrown

PAGE = Audit(text="Reports")


def throwing(audit=PAGE, **fields):
    return click(errors=[thrown()], audit=audit, **fields)


def sending(**fields):
    return click(typed="Ann", audit=PAGE, requests=[call(status=500, method="POST", is_write=True, **fields)])


@pytest.mark.parametrize(
    "run",
    [
        [load(), throwing()],
        [load(requests=[call()]), click(effects=[], audit=PAGE)],
        [load(requests=[call()]), sending()],
        [load(audit=PAGE, requests=[call("/app.js", 404, "Script")])],
    ],
    ids=["an error with no data", "no handler", "another form", "a missing file"],
)
def test_a_bug_that_no_record_can_have_caused(run):
    assert is_apart(only(run[-1]), run)


@pytest.mark.parametrize(
    "run",
    [
        [throwing(Audit(text="Fern zqabcde"))],
        [throwing(Audit(text="row " * 500))],
        [throwing(Audit(painted=0))],
        [click(button("Open", record="Fern zqabcde")), throwing()],
        [load(requests=[call()]), throwing()],
        [load(errors=[thrown()], audit=PAGE)],
        [load(status=500, audit=PAGE, requests=[document("/stats", 500)])],
        [click(audit=PAGE, requests=[call(status=500)])],
        [sending(redirects=["/orders"])],
        [click(effects=[], audit=PAGE, reach=Reach(listener="own"))],
    ],
    ids=["shown", "long", "blank", "opened", "fetched", "on load", "page", "read", "redirect", "handler"],
)
def test_a_bug_that_may_follow_from_a_record(run):
    assert not is_apart(only(run[-1]), run)
