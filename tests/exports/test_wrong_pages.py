"""An exported test must not turn green because something else stands at the app's address."""

import pytest

from appwalker.records.job import WalkJob
from appwalker.storage.scenario_files import rebase
from appwalker_services.emitter.exports import export_files
from appwalker_services.emitter.scenarios import scenario_for
from tests.cases.test_secrets_in_urls import FIRST, notebook
from tests.support.exported import TIMEOUT_S, run_pytest_exports, run_ts_exports
from tests.support.office import STAND_INS, office
from tests.support.walks import finding

CASES = {
    "fixed_page": ("loadTeam", office(fixed=True), ""),
    "fixed_button": ("Print", office(fixed=True, heading="Bills to pay"), ""),
    "login": ("loadTeam", STAND_INS["login by redirect"], "login or maintenance page"),
    "maintenance": ("loadTeam", STAND_INS["maintenance"], "login or maintenance page"),
    "another_page": ("loadTeam", STAND_INS["another app"], "not the screen"),
    "another_button": ("Print", STAND_INS["another app"], "not the screen"),
}


@pytest.mark.slow
@pytest.mark.timeout(TIMEOUT_S + 60)
@pytest.mark.parametrize(
    ("run", "names"),
    [
        (run_pytest_exports, ["login"]),
        pytest.param(run_pytest_exports, CASES, marks=pytest.mark.acceptance),
        pytest.param(run_ts_exports, CASES, marks=pytest.mark.acceptance),
    ],
)
def test_it_is_green_on_the_fixed_app_alone_and_takes_its_urls_secret(client, site, run, names, tmp_path):
    cases = {name: CASES[name] for name in names}
    walk = client.walk(WalkJob(app_url=site(office()).url + "/"))
    scenarios = {
        name: rebase(scenario_for(walk, finding(walk, bug)), site(routes).url)
        for name, (bug, routes, _) in cases.items()
    }
    guarded = client.walk(WalkJob(app_url=f"{site(notebook(FIRST)).url}/?token={FIRST}"))
    scenarios["secret"] = scenario_for(guarded, finding(guarded, "kernel"))
    for name, scenario in scenarios.items():
        for file, text in export_files(scenario.model_copy(update={"name": name})).items():
            (tmp_path / file).write_text(text, encoding="utf-8")

    verdicts = run(tmp_path, None, env={"APPWALKER_URL_SECRET": f"token={FIRST}"})

    causes = {name: cause for name, (_, _, cause) in cases.items()} | {"secret": "kernel"}
    assert {name: one.passed for name, one in verdicts.items()} == {n: not c for n, c in causes.items()}
    assert {name: one.message for name, one in verdicts.items() if causes[name] not in one.message} == {}
