"""What the release 18752fe stored for the kiosk, which every later one must open. Never edit the files."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from appwalker.archive import Summary
from appwalker.records.baseline import Baseline
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario
from appwalker.records.walk import Walk
from appwalker.releases.baselines import read_file
from appwalker.stores.documents import read_document
from appwalker.vault import Profile, Profiles, Vault
from appwalker_services.cli.config_file import read_config
from tests.support.releases import kiosk, names

STORED = Path(__file__).parent / "stored_by_18752fe"
WALK_ID = "08d1a319-16b3-48da-9161-0bc65dac4c7a"
BUGS = ["pour", "stock", "tip"]
VAULT_KEY = b"k" * 32


@pytest.fixture
def store(archive, tmp_path):
    shutil.copytree(STORED / "store", tmp_path / "home" / "store", dirs_exist_ok=True)
    return archive.store


def leaves(value, path=()):
    if not (value and isinstance(value, dict | list)):
        return {path: value}
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, item in members for at, leaf in leaves(item, (*path, key)).items()}


@pytest.mark.parametrize(
    ("folder", "kind"),
    [
        ("walks", Walk),
        ("summaries", Summary),
        ("scenarios", Scenario),
        ("baselines", Baseline),
        ("profiles", Profile),
    ],
)
def test_no_value_is_lost_or_changed(folder, kind):
    paths = list((STORED / "store" / folder).rglob("*.json"))
    assert paths
    for path in paths:
        stored = leaves(json.loads(path.read_bytes()))
        opened = leaves(read_document(kind, path.read_bytes(), path.name).model_dump(mode="json"))
        assert {at: opened.get(at, "lost") for at in stored} == stored


@pytest.mark.parametrize("is_summed", [True, False])
def test_the_history_keeps_its_verdict(store, appwalker, is_summed):
    store.delete([key for key in store.keys("history/") if key.endswith("sum.json") and not is_summed])

    rows = appwalker("findings").stdout.splitlines()[1:]

    assert [" real " in row for row in rows] == [False, False, True] and '"Tip"' in rows[2]


def test_a_walk_is_compared_and_exported(store, appwalker):
    assert WALK_ID in appwalker("baseline", "list").stdout
    assert appwalker("diff", STORED / "baseline.json", WALK_ID).returncode == 0
    assert appwalker("export", WALK_ID, "--out", "exported").returncode == 0
    assert len(list(Path("exported").glob("test_*.py"))) == len(BUGS)


def test_a_login_is_unsealed(store):
    sealed = Profiles(store).get("local", "kiosk").sealed_login
    assert Vault(VAULT_KEY).unseal_login(sealed.encode()) == Login(username="ann", password="made-up-1357")


def test_every_key_of_the_settings_file_is_read():
    config = read_config(STORED / "appwalker.toml")
    keys = {key.replace("-", "_") for key in tomllib.loads(config.path.read_text())}
    assert {*config.texts, "values", "ignore"} == keys
    assert (len(config.values), len(config.ignore)) == (2, 1)


@pytest.mark.slow
def test_a_walk_of_the_same_app_differs_in_nothing_from_the_baseline(client, site):
    app, app_name = site(kiosk(*BUGS)), "released kiosk"
    baseline = read_file(STORED / "baseline.json").model_copy(update={"app_name": app_name})

    diff = client.wait(client.submit(WalkJob(app_url=app.url, app_name=app_name), None, baseline)).diff

    assert (diff.signal, diff.config_differences, names(diff.findings_persistent)) == ("pass", [], BUGS)
    assert diff.findings_new + diff.findings_resolved + diff.findings_not_rechecked == []
    assert diff.states_added + diff.states_removed + diff.states_changed + diff.states_not_reached == []
