"""A full disk and an early Ctrl-C end the program with one line, and leave nothing running."""

import json
import os
import shutil
import signal
import subprocess
import threading
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from tests.cli.test_real_runs import PROGRAM, alive, browser  # noqa: F401 (a fixture)
from tests.support.servers import until

pytestmark = pytest.mark.slow

HOME = "<h1>Shop</h1><script>basket.total</script><a href='/more'>More</a>"


def started(*command, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # as in a terminal
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes | options)


def complaints(stderr):
    return [line for line in stderr.splitlines() if not line.startswith(("Walking ", "This walk ", "[0:"))]


def errors_in_junit():
    return ElementTree.parse("out/junit.xml").getroot().get("errors")


@pytest.fixture
def on_small_disk():
    """Starts a walk that has a tmpfs of its own at `folder`, and gives a function that fills it."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("this machine lets no process mount a file system of its own")

    def start(folder, url, size="8m", **variables):
        Path(folder).mkdir()
        mounting = [
            "unshare",
            "-rm",
            "sh",
            "-c",
            f'mount -t tmpfs -o size={size} x {folder} && exec "$@"',
            "sh",
        ]
        walking = [*PROGRAM, "walk", url, "--workers", "1", "--out", "out"]
        process = started(*mounting, *walking, env=os.environ | variables)

        def fill():
            with pytest.raises(OSError, match="No space"):
                Path(f"/proc/{process.pid}/cwd/{folder}/filler").write_bytes(bytes(9_000_000))

        return process, fill

    return start


@pytest.mark.parametrize("folder", ["home", pytest.param("out", marks=pytest.mark.acceptance)])
def test_a_disk_that_fills_in_mid_walk_is_named(site, on_small_disk, folder):
    children = []

    def more(_):
        if not children:
            children.extend(psutil.Process(process.pid).children(recursive=True))
            fill()
        return "<h1>More</h1>"

    process, fill = on_small_disk(folder, site({"/": HOME, "/more": more}).url)
    _, stderr = process.communicate(timeout=120)

    (line,) = complaints(stderr)
    assert (process.returncode, "No space left on device" in line) == (2, True)
    assert children and alive(children) == []
    if folder == "home":
        assert json.loads(Path("out/walk.json").read_text())["states"]
        assert errors_in_junit() == "1"
    else:
        assert "the walk is kept" in line


def test_a_temp_folder_with_no_room_is_named_at_once(site, on_small_disk):
    process, _ = on_small_disk("temp", site(HOME).url, "16k", TMPDIR=str(Path("temp").resolve()))

    (line,) = process.communicate(timeout=120)[1].splitlines()
    assert (process.returncode, line.endswith("(TMPDIR): No space left on device.")) == (2, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_output_that_cannot_be_written_gives_status_2():
    with Path("/dev/full").open("w") as full:
        printing, complaining = (
            started(*PROGRAM, "list", "--json", stdout=full),
            started(*PROGRAM, "x", stderr=full),
        )

    assert len(printing.communicate(timeout=60)[1].splitlines()) == 1
    complaining.communicate(timeout=60)
    assert (printing.returncode, complaining.returncode) == (2, 2)


@pytest.mark.parametrize(
    ("module", "status"),
    [("appwalker.moves", -signal.SIGINT), ("typer", 130), ("appwalker_services.cli.embedded", 130)],
)
def test_ctrl_c_during_imports_gives_one_line(module, status):
    """A shell gives 130 for either status."""
    script = f"""
import os, runpy, sys
is_due = lambda event, about: event == "import" and about[0] == {module!r}
sys.addaudithook(lambda *news: is_due(*news) and os.kill(os.getpid(), 2))
runpy.run_module("appwalker_services.cli")"""
    process = started(PROGRAM[0], "-c", script, "walk")

    assert (*process.communicate(timeout=60), process.returncode) == ("", "appwalker: interrupted\n", status)


@pytest.mark.parametrize("during", [pytest.param("start", marks=pytest.mark.acceptance), "login"])
def test_ctrl_c_before_the_first_page_gives_one_line_and_a_failing_junit(site, during):
    asked, over = threading.Event(), threading.Event()
    app = site({"/": lambda _: asked.set() or (over.wait(120) and "")})
    process = started(
        *PROGRAM, "walk", app.url, "--out", "out", "--username", "ada", "--password", "secret-1"
    )
    until(asked.is_set if during == "login" else psutil.Process(process.pid).children, 60)
    children = psutil.Process(process.pid).children(recursive=True)

    os.killpg(process.pid, signal.SIGINT)
    stdout, stderr = process.communicate(timeout=120)
    over.set()

    assert complaints(stderr) == [
        "appwalker: Inconclusive: nothing was explored, as the walk was stopped early."
    ]
    assert (process.returncode, stdout, errors_in_junit()) == (2, "", "1")
    assert alive(children) == []
