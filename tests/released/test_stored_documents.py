"""What each release stored for the kiosk, which every later one must open. Never edit the files.

The user `local` has a walk, its baseline, a verdict and a login. From 622d0a0 on, the user `ann` has one
of every other kind of document. Reports, exported tests, traces and the walks' pictures are left out.
"""

import json
import re
import shutil
import tomllib
from pathlib import Path
from subprocess import CompletedProcess

import pytest
from appwalker.archive import Archive, Summary
from appwalker.checkpoints.book import WaitingWalk
from appwalker.stores.documents import read_document
from appwalker.vault import Profile, Profiles, Vault
from appwalker.visual_judge import Appraisal

from appwalker.api.client import GatewayClient
from appwalker.records.baseline import Baseline
from appwalker.records.checkpoint import Checkpoint
from appwalker.records.diff import Diff
from appwalker.records.guidance import Sight, Strategy
from appwalker.records.history import Event, History
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario
from appwalker.records.walk import Walk
from appwalker.releases.baselines import read_file
from appwalker.releases.journal import _App
from appwalker.settings import Settings
from appwalker.walkthrough.records import Walkthrough
from appwalker_services.cli.config_file import read_config
from appwalker_services.cli.embedded import embedded
from appwalker_services.cli.main import run
from appwalker_services.gateway.operations.additions import Additions
from appwalker_services.gateway.operations.walkthroughs import Walkthroughs
from appwalker_services.gateway.tokens import Token, Tokens, _Session
from appwalker_services.gateway.users import User
from tests.support.gateways import serving
from tests.support.releases import kiosk, names

HERE = Path(__file__).parent
WALK_IDS = {
    "18752fe": "08d1a319-16b3-48da-9161-0bc65dac4c7a",
    "622d0a0": "e30fc68f-ed34-4bc1-8109-f8baf2812c7d",
}
BUGS = ["pour", "stock", "tip"]
VAULT_KEY = b"k" * 32

COMPARED_WALK = "adf13541-eecb-42fb-b8d0-30fb95961ebf"
OUTSIDE_WALK = "55e3fdac-66df-4f42-85df-022974f96861"
WAITING_WALK = "a68b2876-d465-4939-9c30-e890d83d0b8b"
TOKEN, COOKIE = "aw_made-up-2468", "c611b95b3960.made-up-2468"

KINDS = {
    r"walks/.*/walk\.json": Walk,
    r"walks/.*/compared-with\.json": Baseline,
    r"walks/.*/diff\.json": Diff,
    r"walks/.*/additions\.json": Additions,
    r"summaries/": Summary,
    r"scenarios/": Scenario,
    r"baselines/": Baseline,
    r"history/.*/apps/": _App,
    r"history/.*/events/": Event,
    r"history/.*/sum\.json": History,
    r"profiles/": Profile,
    r"checkpoints/": Checkpoint,
    r"waiting-walks/": WaitingWalk,
    r"tokens/": Token,
    r"sessions/": _Session,
    r"walkthroughs/": Walkthrough,
    r"model-cache/.*/bad9e02b": Strategy,
    r"model-cache/.*/4287b3d8": Sight,
    r"model-cache/.*/56b23aea": Appraisal,
}

with_every_kind = pytest.mark.parametrize("release", ["622d0a0"], indirect=True)


@pytest.fixture(params=WALK_IDS)
def release(request):
    return HERE / request.param


@pytest.fixture
def store(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("APPWALKER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    shutil.copytree(release / "store", tmp_path / "home" / "store")
    return Archive.of(Settings()).store


@pytest.fixture
def appwalker(store, capsys):
    def command(*arguments):
        arguments = [str(argument) for argument in arguments]
        return CompletedProcess(arguments, run(arguments), *capsys.readouterr())

    return command


@pytest.fixture
def gateway(store):
    settings = Settings(browsers=1)
    with embedded(settings) as client, serving(client, settings) as gateway:
        client.resume_waiting()
        yield gateway


@pytest.fixture
def api(gateway):
    with GatewayClient(gateway.url, TOKEN, "ann") as api:
        yield api


def leaves(value, path=()):
    if not (value and isinstance(value, dict | list)):
        return {path: value}
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, item in members for at, leaf in leaves(item, (*path, key)).items()}


def changes(kind, path):
    stored = leaves(json.loads(path.read_bytes()))
    opened = leaves(read_document(kind, path.read_bytes(), path.name).model_dump(mode="json", by_alias=True))
    # A baseline file leaves out defaults, so an empty object may open with members.
    opened = {at[:depth]: {} for at in opened for depth in range(len(at))} | opened
    return [
        f"{path.relative_to(HERE)}: {'.'.join(map(str, at))} was {value!r}, and is {opened.get(at, 'lost')}"
        for at, value in stored.items()
        if opened.get(at, "lost") != value
    ]


def test_no_value_is_lost_or_changed(release):
    found = changes(Baseline, release / "baseline.json")
    for path in (release / "store").rglob("*.json"):
        key = path.relative_to(release / "store").as_posix()
        [kind] = [kind for pattern, kind in KINDS.items() if re.match(pattern, key)]
        found += changes(kind, path)
    assert not found, "\n".join(found)


@with_every_kind
def test_every_kind_of_document_is_stored(store):
    keys = [
        key for folder in {pattern.partition("/")[0] for pattern in KINDS} for key in store.keys(f"{folder}/")
    ]
    assert [pattern for pattern in KINDS if not any(re.match(pattern, key) for key in keys)] == []


@pytest.mark.parametrize("is_summed", [True, False])
def test_the_history_keeps_its_verdict(store, appwalker, is_summed):
    store.delete([key for key in store.keys("history/") if key.endswith("sum.json") and not is_summed])

    rows = appwalker("findings").stdout.splitlines()[1:]

    assert [" real " in row for row in rows] == [False, False, True] and '"Tip"' in rows[2]


def test_a_walk_is_compared_and_exported(release, store, appwalker):
    assert WALK_IDS[release.name] in appwalker("baseline", "list").stdout
    assert appwalker("diff", release / "baseline.json", WALK_IDS[release.name]).returncode == 0
    assert appwalker("export", WALK_IDS[release.name], "--out", "exported").returncode == 0
    assert len(list(Path("exported").glob("test_*.py"))) == len(BUGS)


def test_a_login_is_unsealed(store):
    sealed = Profiles(store).get("local", "kiosk").sealed_login
    assert Vault(VAULT_KEY).unseal_login(sealed.encode()) == Login(username="ann", password="made-up-1357")


def test_every_key_of_the_settings_file_is_read(release):
    config = read_config(release / "appwalker.toml")
    keys = {key.replace("-", "_") for key in tomllib.loads(config.path.read_text())}
    assert {*config.texts, "values", "ignore"} == keys
    assert (len(config.values), len(config.ignore)) == (2, 1)


@pytest.mark.slow
def test_a_walk_of_the_same_app_differs_in_nothing_from_the_baseline(release, client, site):
    app, app_name = site(kiosk(*BUGS)), "released kiosk"
    baseline = read_file(release / "baseline.json").model_copy(update={"app_name": app_name})

    diff = client.wait(client.submit(WalkJob(app_url=app.url, app_name=app_name), None, baseline)).diff

    assert (diff.signal, diff.config_differences, names(diff.findings_persistent)) == ("pass", [], BUGS)
    assert diff.findings_new + diff.findings_resolved + diff.findings_not_rechecked == []
    assert diff.states_added + diff.states_removed + diff.states_changed + diff.states_not_reached == []


@with_every_kind
def test_a_token_and_its_browser_session_are_found(store):
    tokens = Tokens(store)
    assert tokens.find(TOKEN).user == "ann"

    # The session has expired, so only ending it shows that the cookie still leads to it.
    tokens.close_session(COOKIE)

    assert store.keys("sessions/") == []


@pytest.mark.slow
@with_every_kind
def test_the_gateway_serves_a_compared_walk_and_its_history(api):
    walk = api.walk(COMPARED_WALK)

    assert (names(walk.diff.findings_new), names(walk.diff.findings_resolved)) == (["grind"], ["stock"])
    assert [mission.outcome for mission in walk.missions] == ["finished"]
    assert [row.check for row in api.checks("kiosk")["kiosk"] if not row.enabled] == ["dead_control"]
    assert api.digest(app_name="kiosk").apps == []


@pytest.mark.slow
@with_every_kind
def test_a_walk_that_waited_for_verdicts_goes_on(api):
    if unanswered := api.pending_checkpoint(WAITING_WALK).checkpoint:
        api.submit_checkpoint(unanswered.checkpoint_id, "skip")

    walk = api.wait(WAITING_WALK, 60)

    assert (walk.status, names(walk.findings), len(walk.scenario_ids)) == ("completed", ["grind", "pour"], 1)


@pytest.mark.slow
@with_every_kind
def test_an_outside_explorer_finishes_its_walk(api):
    api.finish(OUTSIDE_WALK)

    walk = api.wait(OUTSIDE_WALK, 60)

    assert (walk.status, len(walk.states), len(walk.transitions)) == ("completed", 2, 1)
    assert [finding.message for finding in walk.findings] == ["The price is wrong"]


@pytest.mark.slow
@with_every_kind
def test_the_latest_walkthrough_is_found(gateway):
    _, finished = Walkthroughs(gateway.operations, User("ann")).get(None)
    assert "the form was accepted" in finished.record.reason
