import pytest

from appwalker_services.emitter.exports import export_files
from tests.exports.shop import CASES, PASSWORD, STATES, routes, scenario_of
from tests.support.exported import TIMEOUT_S, run_pytest_exports, run_ts_exports


@pytest.mark.slow
@pytest.mark.timeout(TIMEOUT_S + 60)
@pytest.mark.parametrize(
    "run",
    [run_pytest_exports, pytest.param(run_ts_exports, marks=pytest.mark.acceptance)],
    ids=["pytest", "Playwright"],
)
def test_each_kind_of_test_is_red_for_its_bug_and_green_once_it_is_fixed(run, site, tmp_path):
    scenarios = [scenario_of(name, state) for name in CASES for state in STATES]
    for scenario in [*scenarios, scenario_of("leaked_value", "moved")]:
        for name, text in export_files(scenario).items():
            (tmp_path / name).write_text(text, encoding="utf-8")
    shop = site(routes())

    verdicts = run(tmp_path, shop.url, env={"APPWALKER_PASSWORD": PASSWORD}, workers=5)

    wrong = {name: one.message for name, one in verdicts.items() if one.passed != name.startswith("fixed_")}
    assert wrong == {}
    failures = {name: verdicts[f"broken_{name}"].message for name in CASES}
    assert {name: said for name, said in failures.items() if CASES[name].says not in said} == {}
    assert "404" in verdicts["moved_leaked_value"].message
    assert shop.asked("/api/drafts/7") == []
