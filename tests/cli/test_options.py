import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from appwalker.records.config import IgnoreRule, WalkConfig
from appwalker_services.cli import walks
from appwalker_services.cli.config_file import read_config
from appwalker_services.cli.layers import resolve
from appwalker_services.cli.options import OPTIONS, flag_of
from appwalker_services.cli.summary import write_policy

URL = "http://localhost:3000/"
TOML = Path("appwalker.toml")


@pytest.fixture
def planned(appwalker, monkeypatch):
    """What `walk` would hand to the services."""
    plans = []
    monkeypatch.setattr(walks, "check_reachable", lambda *_, **__: None)
    monkeypatch.setattr(walks, "carry_out", plans.append)
    monkeypatch.setattr(walks, "conclude", lambda *_: 0)

    def plan(*arguments):
        result = appwalker("walk", *arguments)
        assert result.returncode == 0, result.stderr
        return plans.pop()

    return plan


def test_a_url_alone_gives_the_defaults(planned):
    plan = planned("localhost:3000")
    assert (plan.job.app_url, plan.job.app_name, plan.login) == (URL, "localhost-3000", None)
    assert plan.job.config == WalkConfig(workers=6)


@pytest.mark.parametrize(
    ("line", "workers"),
    [
        ("https://shop.test", 2),
        ("https://shop.test --workers 8", 8),
        (f"{URL} --allow-origin https://api.shop.test", 2),
        (f"{URL} --delay 1s", 2),
        (f"{URL} --cdp-url localhost:9222", 2),
        (f"{URL} --workers 2", 2),
    ],
)
def test_only_an_app_on_this_machine_gets_more_contexts_unasked(planned, line, workers):
    assert planned(*line.split()).job.config.workers == workers


def test_flags_reach_the_job_and_the_settings(planned):
    line = (
        "--max-depth 0 --time-limit 2m --delay 50ms --workers 3 --start-url /admin "
        "--allow-origin localhost:4000 --read-only --exclude /a --exclude re:b --fuzz OFF "
        "--locale de_de --tester t1 --cdp-url localhost:9222"
    )
    plan = planned(URL, *line.split())
    assert plan.job.config == WalkConfig(
        max_depth=0, time_limit_s=120, delay_s=0.05, workers=3, start_urls=[f"{URL}admin"],
        allow_writes=False, allow_origins=["http://localhost:4000"], exclude=["/a", "re:b"], fuzz="off",
        locale="de-DE",
    )  # fmt: skip
    assert (plan.settings.browsers, plan.settings.cdp_url) == (3, "http://localhost:9222")
    assert plan.job.vm_name == plan.settings.vm_name == "t1"


def test_the_least_coverage_comes_from_the_file_a_variable_or_a_flag(planned, monkeypatch):
    TOML.write_text("min-coverage = 62.5")
    assert planned(URL).job.config.min_coverage == 62.5
    monkeypatch.setenv("APPWALKER_MIN_COVERAGE", "70")
    assert planned(URL).job.config.min_coverage == 70
    assert planned(URL, "--min-coverage", "80%").job.config.min_coverage == 80


def test_accessibility_comes_from_the_file_a_variable_or_a_flag(planned, monkeypatch):
    assert not planned(URL).job.config.accessibility
    TOML.write_text("accessibility = true")
    assert planned(URL).job.config.accessibility
    monkeypatch.setenv("APPWALKER_ACCESSIBILITY", "false")
    assert not planned(URL).job.config.accessibility
    assert planned(URL, "--accessibility").job.config.accessibility


def test_checks_lists_the_experiments_that_are_installed(appwalker):
    kinds = dict(line.split()[:2] for line in appwalker("checks", "--installed").stdout.splitlines())

    assert (kinds["failed_write_ignored"], kinds["dead_control"]) == ("experiment", "check")


def test_flags_win_over_variables_and_variables_over_the_file(planned, monkeypatch):
    TOML.write_text(f'url = "{URL}"\nmax-states = 1\nmax_depth = 1\nseed = 1\ninsecure = true')
    for name, value in {"MAX_STATES": "2", "MAX_DEPTH": "2", "INSECURE": "0", "SEED": ""}.items():
        monkeypatch.setenv(f"APPWALKER_{name}", value)
    config = planned("--max-states", 3).job.config
    assert (config.max_states, config.max_depth, config.seed, config.insecure) == (3, 2, 1, False)


@pytest.mark.parametrize(
    ("toml", "flag", "writes"),
    [
        ("allow-writes = true\nallow-edits = true", "--read-only", False),
        ("read-only = true", "--allow-writes", True),
    ],
)
def test_a_flag_overrules_its_rival_in_the_file(planned, toml, flag, writes):
    TOML.write_text(toml)
    config = planned(URL, flag).job.config
    assert (config.allow_writes, config.allow_edits) == (writes, False)


@pytest.mark.parametrize("name", ["clean-up", "disposable"])
def test_a_right_to_delete_comes_from_the_file_a_variable_or_a_flag(planned, appwalker, monkeypatch, name):
    field = name.replace("-", "_")
    assert planned(URL, f"--{name}").job.config == WalkConfig(workers=6, **{field: True})
    TOML.write_text(f"{name} = true")
    assert planned(URL).job.config == WalkConfig(workers=6, **{field: True})
    assert planned(URL, "--read-only").job.config == WalkConfig(workers=6, allow_writes=False)
    TOML.write_text("read-only = true")
    monkeypatch.setenv(f"APPWALKER_{field.upper()}", "1")
    assert f"--{name} cannot hold" in appwalker("walk", URL).stderr
    assert planned(URL, "--allow-writes").job.config == WalkConfig(
        workers=6, allow_writes=True, **{field: True}
    )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (URL, "add records and change those that it added, and holds any other write. --read-only"),
        (f"{URL} --allow-edits", "add records and change existing ones. --read-only"),
        (f"{URL} --clean-up", "holds any other write. At its end it deletes .* for up to 5:00."),
        (f"{URL} --disposable --allow-edits", "add, change and delete any of the app's data. --read-only"),
        (f"{URL} --read-only --allow-destructive Empty", "requests that may change data are blocked.$"),
        ("http://app.test --clean-up --disposable", "nothing is changed under --clean-up and --disposable"),
        ("http://app.test --clean-up --allow-writes", "will write.*At its end it deletes"),
    ],
)
def test_the_opening_line_says_what_the_walk_may_do(planned, line, said):
    assert re.search(said, write_policy(planned(*line.split()).job))


@pytest.mark.parametrize("text", ["/a,/b\nre:c{1,2}", '["/a", "/b", "re:c{1,2}"]'])
def test_a_variable_holds_a_list(planned, monkeypatch, text):
    monkeypatch.setenv("APPWALKER_EXCLUDE", text)
    assert planned(URL).job.config.exclude == ["/a", "/b", "re:c{1,2}"]


def test_secrets_go_to_the_login_and_never_to_the_job(planned, monkeypatch):
    monkeypatch.setenv("APPWALKER_PASSWORD", " s3cret ")
    plan = planned("http://ann:s3cret%21@localhost:3000", "--username", "ann", "--header", "X-Key: s3cret")
    assert plan.login.password == " s3cret "
    assert plan.login.headers == {"X-Key": "s3cret", "Authorization": "Basic YW5uOnMzY3JldCE="}
    assert "s3cret" not in plan.job.model_dump_json() + repr(plan)


def test_a_files_paths_start_at_the_file_and_its_tables_reach_the_job(planned):
    Path("ci").mkdir()
    Path("ci/cookies").write_text("Cookie: sid=1")
    Path("ci/in.json").write_text(
        json.dumps([{"action_type": "open_url", "value": "https://live.example/in"}])
    )
    Path("ci/walk.toml").write_text(
        'session = "cookies"\nlogin-scenario = "in.json"\n[values]\nZip = 90210\n[[ignore]]\nurl = "/old/*"',
        encoding="utf-16",
    )
    plan = planned(URL, "--config", "ci/walk.toml")
    assert (plan.login.session.cookies[0].name, plan.login.steps[0].value) == ("sid", f"{URL}in")
    assert (plan.job.config.values, plan.job.config.ignore) == ({"Zip": "90210"}, [IgnoreRule(url="/old/*")])


def test_init_writes_a_file_that_changes_nothing_and_never_replaces_one(appwalker, planned, refusal):
    assert appwalker("init").returncode == 0
    assert planned(URL).job.config == WalkConfig(workers=6)
    TOML.write_text("# mine")
    assert "already exists" in refusal("init")
    assert TOML.read_text() == "# mine"


def test_every_example_of_init_is_valid(appwalker):
    appwalker("init")
    TOML.write_text(re.sub(r"(?m)^# ", "", TOML.read_text()))
    options = resolve(dict.fromkeys(OPTIONS), {}, read_config(None))
    assert (options.url, options.time_limit, len(options.values), len(options.ignore)) == (URL, 600, 2, 1)


def test_the_reference_names_every_option():
    reference = (Path(__file__).parents[2] / "docs/reference.md").read_text()
    assert [name for name in OPTIONS if flag_of(name) not in reference] == []


@pytest.mark.parametrize("command", ["walk", "token list"])
def test_help_shows_no_value_after_a_switch(appwalker, command):
    lines = appwalker(*command.split(), "--help").stdout.splitlines()
    assert [line for line in lines if "--json" in line]
    assert [line for line in lines if "bool" in line.lower()] == []


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "appwalker_services.cli", "walk", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "max-states" in result.stdout
    assert loaded & {"dramatiq", "redis", "minio", "faker", "httpx", "pydantic_settings", "pychrome"} == set()


def test_experiments_are_chosen_by_flag_variable_or_file(planned, monkeypatch, refusal):
    Path("appwalker.toml").write_text('experiments = ["saved_value_lost"]')
    assert planned(URL).job.config.experiments == ["saved_value_lost"]
    monkeypatch.setenv("APPWALKER_EXPERIMENTS", "none")
    assert planned(URL).job.config.experiments == ["none"]
    assert planned(URL, "--experiments", "all").job.config.experiments == ["all"]
    assert "no experiment is called 'lost'" in refusal("walk", URL, "--experiments", "saved_value_lost,lost")
