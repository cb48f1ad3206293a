"""What a device walk refuses, and how it ends when its device fails it."""

import json
import subprocess
import sys

import httpx
import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.login import Login
from appwalker_services.actuator.driver import DeviceTrouble, Impossible
from appwalker_services.actuator.drivers.devices import connect, reachable
from tests.devices.shed import APP
from tests.support.fleet import APPWALKER, environment
from tests.support.servers import free_port

pytestmark = pytest.mark.slow

ADB, ROKU = "adb android touch", "ecp roku dpad"
ODD_TEXT = """a b; $(touch x) `id` 'q' "d" \\ 100%s & # *"""


def connected(device, **config):
    return connect(device.job(**config), device.login or Login(), device.settings)


def command(device, *arguments):
    env = environment(home=device.folder, adb_server=device.settings.adb_server)
    return subprocess.run(
        [*APPWALKER, *arguments], env=env, cwd=device.folder, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize(
    ("way", "trouble", "said"),
    [
        (ADB, {"devices": {}}, "has no device. Connect one"),
        (ADB, {"devices": {"a": "device", "b": "device"}}, "Name one with --device: a, b"),
        (ADB, {"devices": {"a": "unauthorized"}}, "is unauthorized. Accept the question"),
        (ADB, {"is_locked": True}, "is locked. Unlock it"),
        ("appium android touch", {"is_locked": True}, "is locked. Unlock it"),
        (ROKU, {"is_limited": True}, "limited mode.*Permissive"),
    ],
)
def test_a_device_that_cannot_be_used_gives_the_cause_and_the_remedy(bench, way, trouble, said):
    device = bench(way)
    vars(device.device).update(trouble)

    with pytest.raises(DeviceTrouble, match=said):
        connected(device)


@pytest.mark.parametrize("way", [ADB, "appium ios touch", ROKU])
def test_an_app_that_is_not_there_is_installed_only_from_a_given_file(bench, way):
    device = bench(way)
    device.shed.is_installed, device.settings.install = False, None
    with pytest.raises(DeviceTrouble, match="or give --install FILE"):
        connected(device)

    device.settings.install = device.folder / "app"
    device.settings.install.write_bytes(b"PK app")
    connected(device).close()

    assert device.shed.is_installed


@pytest.mark.parametrize("way", [ADB, ROKU])
def test_a_file_that_is_no_app_is_named(bench, way):
    device = bench(way)
    device.settings.install = device.folder / "notes.txt"
    device.settings.install.write_text("no app")

    with pytest.raises(DeviceTrouble, match=r"notes\.txt could not be installed: .*Failure"):
        connected(device)


def test_an_appium_that_is_away_refuses_or_has_ended_the_session_says_so_and_shows_no_key(bench, appium):
    device = bench("appium android touch")
    session = connected(device).session
    httpx.delete(f"{appium}/{session._path}", trust_env=False)
    with pytest.raises(DeviceTrouble, match=r"session has ended.*newCommandTimeout"):
        session.get("source")

    device.login.capabilities["appium:automationName"] = "Other"
    with pytest.raises(DeviceTrouble, match=r"started no session.*--capability"):
        connected(device)

    device.login.appium_url = f"http://ann:cloud-key@127.0.0.1:{free_port()}/wd/hub"
    with pytest.raises(DeviceTrouble, match=r"^No WebDriver server answers at http://127\.0\.0\.1:\d+ "):
        connected(device)


def test_a_pulled_cable_ends_with_status_2_and_keeps_what_was_found(bench):
    device = bench(ADB)
    device.device.pulled_after_inputs = 60

    done = command(device, "walk", device.url, "--allow-writes", "--fuzz", "off", "--out", "out")

    walk = json.loads((device.folder / "out" / "walk.json").read_text())
    assert (done.returncode, "Check its cable" in done.stderr) == (2, True), done.stderr
    assert [one for one in walk["findings"] if one["reproduction"]["status"] == "reproduced"]
    assert "keeps the app's data; --clear-data" in " ".join(done.stderr.split())
    assert (device.shed.clearings, device.shed.harm) == (0, [])
    assert "0 writes" not in done.stdout and "past the limits" not in done.stdout


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "it needs --allow-writes"),
        (["--read-only"], "it cannot be --read-only"),
        (["--allow-writes", "--exclude", "/Settings"], "--exclude is for a web app"),
        (["--allow-writes", "--locale", "de-DE"], "--locale is for a web app"),
        (["--allow-writes", "--browser", "firefox"], "--browser is for a web app"),
        (["--allow-writes", "--capability", "noReset=true"], "Capabilities are for Appium"),
    ],
)
def test_a_walk_that_could_not_keep_its_word_does_not_touch_the_device(bench, flags, said):
    device = bench(ADB)

    done = command(device, "walk", device.url, *flags)

    assert (done.returncode, said in done.stderr, device.device.commands) == (2, True, []), done.stderr


def test_a_login_is_refused_and_not_passed_over(bench):
    device = bench(ADB)
    device.login = Login(username="ann", password="long-Pass-1357")

    with pytest.raises(DeviceTrouble, match="cannot log in"):
        connected(device)


def test_a_job_from_a_program_needs_the_word_too(bench):
    with pytest.raises(AppWalkerError, match=r"config\.allow_writes: a device walk needs it"):
        bench(ROKU).walk(allow_writes=None)


@pytest.mark.parametrize("way", [ADB, "appium ios touch", ROKU])
def test_typed_text_arrives_as_it_is(bench, way):
    device = bench(way)
    driven, shed = connected(device), device.shed
    driven.launch()
    next(one for one in shed.widgets() if one.text == "Reminders").action()
    shed.visits[-1].focus, shed.visits[-1].typed = "Task", {"Task": "old"}

    driven.type(ODD_TEXT, replacing=3)

    assert (shed.visits[-1].typed, shed.harm) == ({"Task": ODD_TEXT}, [])
    with pytest.raises(Impossible):
        driven.type("two\nlines", replacing=0)
    driven.close()


def test_a_real_shell_takes_typed_text_as_one_word(bench):
    device = bench(ADB)
    driven = connected(device)
    driven.launch()
    driven.type(ODD_TEXT, replacing=0)
    typing = [one for one in device.device.commands if one.startswith("input text")]

    echo = f'input() {{ "{sys.executable}" -c "import sys; print(*sys.argv[2:], sep=chr(9))" "$@"; }}'
    printed = subprocess.run(
        ["sh", "-c", "\n".join([echo, *typing])],
        cwd=device.folder,
        capture_output=True,
        text=True,
        check=True,
    )

    assert "".join(line.replace("%s", " ") for line in printed.stdout.splitlines()) == ODD_TEXT


def test_the_doctor_lists_what_answers(bench, appium):
    phone, roku = bench(ADB), bench(ROKU).device
    phone.device.devices["other"] = "unauthorized"
    settings = phone.settings.model_copy(update={"appium_url": appium, "devices": f"roku:{roku.address}"})

    assert list(reachable(settings)) == [
        f"Appium 3.9.0 at {appium}",
        "android:shed-1",
        "android:other (unauthorized, so not usable)",
        f"roku:{roku.address} (Shed Stick)",
    ]
    assert "android:shed-1" in command(phone, "doctor").stdout
    assert APP not in " ".join(phone.device.commands)
