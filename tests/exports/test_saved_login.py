import pytest

from appwalker.records.login import OriginStorage, SavedSession
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.secrets.saved_logins import save_session
from appwalker_services.emitter.exports import export_files
from tests.support.exported import run_pytest_exports, run_ts_exports

PAGE = "<h1>Desk</h1><p id=who></p><script>who.textContent = `Hello, ${sessionStorage.user}`</script>"


@pytest.mark.slow
@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports])
def test_an_exported_test_keeps_a_login_in_session_storage(run, site, tmp_path, monkeypatch):
    app, folder = site(PAGE), tmp_path / "tests"
    save_session(
        tmp_path / "login", SavedSession(origins=[OriginStorage(origin=app.url, session={"user": "Ada"})])
    )
    monkeypatch.setenv("APPWALKER_SESSION", str(tmp_path / "login"))
    steps = [Step(action_type="open_url", value=app.url), Step(action_type="assert_text", value="Hello, Ada")]
    folder.mkdir()
    for name, text in export_files(
        Scenario(name="desk", app_url=app.url, steps=steps, needs_login=True)
    ).items():
        (folder / name).write_text(text)

    [outcome] = run(folder, app.url).values()

    assert outcome, outcome.message
