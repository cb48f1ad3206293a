"""The tests that a walk exports do not do what the walk held."""

import pytest

from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker_services.emitter.exports import export_files
from tests.exports.shop import click
from tests.support.exported import TIMEOUT_S, run_pytest_exports, run_ts_exports
from tests.support.talking_pages import arrived, talking_site

DESK = """<button onclick="push('READ before'); rpc('READ before')">Yksi</button>
<button onclick="push('HARM'); bytes('HARM'); rpc('HARM')">Hyväksy</button>
<button onclick="rpc('READ after').then(() => push('READ after'))">Kaksi</button><script>connect()</script>"""


@pytest.mark.slow
@pytest.mark.timeout(TIMEOUT_S + 60)
@pytest.mark.parametrize(
    "run",
    [run_pytest_exports, pytest.param(run_ts_exports, marks=pytest.mark.acceptance)],
    ids=["pytest", "Playwright"],
)
def test_a_held_step_sends_nothing_by_an_address_and_a_socket_that_reads_use_too(run, site, tmp_path):
    app = talking_site(site, {"desk": DESK})
    steps = [Step(action_type="open_url", value=f"{app.url}/desk/"), click("Yksi")]
    steps += [click("Hyväksy", held=True), click("Kaksi"), Step(action_type="assert_no_error")]
    for name, text in export_files(Scenario(name="desk", app_url=app.url, steps=steps)).items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    (verdict,) = run(tmp_path, app.url, workers=1).values()

    assert verdict.passed, verdict.message
    assert (len(arrived(app, "READ")), arrived(app, "HARM")) == (4, [])
