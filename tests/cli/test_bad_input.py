import json
import shlex
import socket
from pathlib import Path

import pytest


@pytest.fixture
def url(site):
    return site("<h1>App</h1>").url


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("wlak", "No such command"),
        ("show", "Missing argument"),
        ("walk", "give the app's URL"),
        ("walk http://", "not a valid URL"),
        ("walk 'not a url'", "not a valid URL"),
        ("walk http://ann:s3cret@localhost:99999", "not a valid URL"),
        ("walk http://[::1", "not a valid URL"),
        ("walk ftp://localhost/", "scheme 'ftp'"),
        ("walk javascript:void(0)", "scheme 'javascript'"),
        ("walk URL --max-state 3", "--max-states"),
        ("walk URL --max-states", "requires an argument"),
        ("walk URL --max-states 0", "--max-states: '0' is not a whole number"),
        ("walk URL --workers many", "--workers"),
        ("walk URL --time-limit soon", "not a duration"),
        ("walk URL --time-limit 0s", "more than zero"),
        ("walk URL --exclude 're:('", "not a valid regex"),
        ("walk URL --exclude URL/admin", "a glob over the path"),
        ("walk URL --allow-destructive 're:[a'", "not a valid regex"),
        ("walk URL --allow-destructive re:", "empty"),
        ("walk URL --header 'Bearer s3cret'", "'Name: value'"),
        ("walk URL --viewport 10x10", "200x200"),
        ("walk URL --viewport fridge", "phone"),
        ("walk URL --locale english", "not a locale"),
        ("walk URL --password p --totp-secret s3cret1", "base32"),
        ("walk URL --basic-auth s3cret", "USER:PASS"),
        ("walk URL --fail-on bad", "blocker, major, minor, never"),
        ("walk URL --min-coverage 101", "not a percentage from 0 to 100"),
        ("walk URL --min-coverage=-1", "not a percentage"),
        ("walk URL --min-coverage nan", "not a percentage"),
        ("walk URL --mode hybrid", "no model is set up"),
        ("walk URL --read-only --allow-writes", "contradict"),
        ("walk URL --read-only --allow-edits", "contradict"),
        ("walk URL --read-only --clean-up", "contradict"),
        ("walk URL --read-only --disposable", "contradict"),
        ("walk URL --basic-auth a:s3cret --header 'authorization: s3cret'", "conflict"),
        ("walk URL --username ann", "APPWALKER_PASSWORD"),
        ("walk URL --start-url http://localhost:1/", "--allow-origin http://localhost:1"),
        ("walk URL --session gone.json", "cannot read gone.json"),
        ("walk URL --config gone.toml", "cannot read gone.toml"),
        ("walk URL --login-scenario damaged.json", "damaged.json"),
        ("walk URL --sitemap damaged.json", "--sitemap"),
        ("walk URL --out damaged.json", "not a folder"),
        ("walk URL --out damaged.json/out", "cannot write to --out"),
        ("submit URL", "APPWALKER_REDIS_URL"),
        ("replay damaged.json", "damaged.json"),
        ("replay 0123abcd", "no scenario '0123abcd'"),
        ("show 0123abcd", "0123abcd"),
        ("stop 0123abcd", "0123abcd"),
        ("export . --out tests", "walk.json"),
        ("list --status done", "completed"),
        ("login URL --out damaged.json", "no saved login"),
        ("demo --serve --score", "contradict"),
        ("demo --club roof", "records"),
    ],
)
def test_a_bad_command_line_is_one_line_that_names_the_cause(refusal, url, line, cause):
    Path("damaged.json").write_text('{"steps": [')
    said = refusal(*shlex.split(line.replace("URL", url)))
    assert cause in said
    assert "s3cret" not in said
    assert not Path("appwalker-out").exists()


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("max-sates = 3", "unknown key 'max-sates'; did you mean 'max-states'?"),
        ("max-states = -3", "appwalker.toml: max-states: '-3'"),
        ("max-states = [3]", "plain value"),
        ("max-states = 3\nmax_states = 4", "given twice"),
        ("max-states 3", "line 1"),
        ("[walk]\nseed = 3", "at the top"),
        ("[values]\nread-only = true", "move it above [values]"),
        ("[values]\n're:(' = 'a'", "not a valid regex"),
        ("[[ignore]]\nmesage = 'a'", "in ignore rule 1; did you mean 'message'?"),
        ("[[ignore]]\nreason = 'noise'", "every finding"),
        ("[login]\nusernme = 'ada'", "no key 'usernme' either; did you mean 'username'?"),
        pytest.param("seed = " + "[" * 50_000, "nested too deeply; the limit is 16", id="deep"),
        pytest.param("a" + '."b"' * 50_000 + " = 1", "more parts than the limit of 8", id="long key"),
        pytest.param("[a" + ".b" * 50_000 + "]", "more parts than the limit of 8", id="long table"),
        pytest.param("".join(f"values.k{n} = 1\n" for n in range(5000)), "limit of 1,000", id="many keys"),
        pytest.param(
            "# [[[" * 20 + "\nsed = '" + "a.[" * 2000 + "'", "did you mean 'seed'", id="dots in text"
        ),
    ],
)
def test_a_bad_config_file_is_one_line_that_names_the_cause(refusal, url, toml, cause):
    Path("appwalker.toml").write_text(toml)
    assert cause in refusal("walk", url)


@pytest.mark.parametrize(
    ("name", "value"),
    [("MAX_STATES", "lots"), ("INSECURE", "maybe"), ("CHROMIUM", "/no/browser"), ("CHROMIUM_ARGS", "'open")],
)
def test_a_bad_variable_is_named(refusal, url, monkeypatch, name, value):
    monkeypatch.setenv(f"APPWALKER_{name}", value)
    assert f"APPWALKER_{name}" in refusal("walk", url)


def test_a_refused_connection_is_found_before_any_service_starts(refusal):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "refused" in refusal("walk", f"127.0.0.1:{closed.getsockname()[1]}")
    assert not Path("home").exists()


def test_a_foreign_report_stops_the_walk_before_it_starts(refusal, url):
    Path("report.html").write_text("mine")
    assert "report.html is in the way" in refusal("walk", url, "--out", ".")
    assert Path("report.html").read_text() == "mine"


def test_a_scenario_that_needs_a_login_is_not_run_without_one(refusal, url):
    scenario = {"needs_login": True, "steps": [{"action_type": "open_url", "value": url}]}
    Path("scenario.json").write_text(json.dumps(scenario))
    assert "needs a login" in refusal("replay", "scenario.json")


@pytest.mark.parametrize("text", ["```toml\nseed = 1\n```\n", "seed =\xa01\n", "app = “shop”\n"])
def test_a_config_that_was_pasted_from_a_page_says_what_may_be_in_the_way(refusal, tmp_path, text):
    (tmp_path / "appwalker.toml").write_text(text, encoding="utf-8")

    assert "a code fence, a curly quote or a no-break space" in refusal("walk", "localhost:3000")
