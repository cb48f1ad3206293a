"""Runs exported tests as a user would, in the system's Chromium."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from tests.support.requires import NO_OTHER_HOSTS, missing, program

NODE_PROJECT = Path(__file__).parents[1] / "exports"
TIMEOUT_S = 900
WORKERS = 4
"""Exported tests mostly wait for late errors, so more of them run at once than there are cores."""

_PLUGINS = ("pytest_playwright.pytest_playwright", "xdist.plugin")
_CONFTEST = """
import pytest

@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {launch!r}
"""


@dataclass(frozen=True)
class Verdict:
    """True for a test that passed."""

    passed: bool
    message: str = ""

    def __bool__(self):
        return self.passed


def run_pytest_exports(folder, base_url, env=None, workers=WORKERS):
    """The Verdict of each `test_NAME.py` by NAME. With no `base_url`, tests go to the walked app."""
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        names = _copy(folder, work, "test_", ".py")
        launch = {"executable_path": _chromium(), "args": [NO_OTHER_HOSTS]}
        (work / "conftest.py").write_text(_CONFTEST.format(launch=launch))
        (work / "pytest.ini").write_text("[pytest]\n")
        options = ["-q", "--tb=short", "--junitxml=results.xml", "-n", str(min(workers, len(names)))]
        options += ["--base-url", base_url] if base_url else []
        # Only the plugins that a user is told to install, and one to run tests side by side.
        options += [f"-p{plugin}" for plugin in _PLUGINS]
        env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **(env or {})}
        output = _run([sys.executable, "-m", "pytest", *options], work, env)
        verdicts = {}
        for case in ElementTree.parse(work / "results.xml").iter("testcase"):
            problems = [
                part.get("message", "") for part in case if part.tag in ("failure", "error", "skipped")
            ]
            name = case.get("classname").removeprefix("test_")
            verdicts[name] = Verdict(not problems and bool(verdicts.get(name, True)), "\n".join(problems))
        assert verdicts.keys() == names, output
        return verdicts


def run_ts_exports(folder, base_url, env=None, workers=WORKERS):
    """The Verdict of each `NAME.spec.ts` by NAME."""
    modules = _node_modules()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        names = _copy(folder, work, "", ".spec.ts")
        (work / "node_modules").symlink_to(modules)
        use = {"launchOptions": {"executablePath": _chromium(), "args": [NO_OTHER_HOSTS]}}
        config = {
            "workers": workers,
            "reporter": [["json", {"outputFile": "results.json"}]],
            "use": use | ({"baseURL": base_url} if base_url else {}),
        }
        (work / "playwright.config.js").write_text(f"module.exports = {json.dumps(config)};")
        output = _run([program("node"), modules / "@playwright/test/cli.js", "test"], work, env)
        report = json.loads((work / "results.json").read_text())
        verdicts = {}
        for suite in report["suites"]:
            [result] = suite["specs"][0]["tests"][0]["results"]
            message = "\n".join(error["message"] for error in result["errors"])
            verdicts[suite["file"].removesuffix(".spec.ts")] = Verdict(result["status"] == "passed", message)
        assert verdicts.keys() == names, (report["errors"], output)
        return verdicts


def _copy(folder, work, prefix, suffix):
    files = [Path(shutil.copy(file, work)) for file in Path(folder).glob(f"{prefix}*{suffix}")]
    assert files, f"no {prefix}*{suffix} in {folder}"
    return {file.name.removeprefix(prefix).removesuffix(suffix) for file in files}


def _chromium():
    return os.environ.get("APPWALKER_CHROMIUM") or program(
        "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    )


def _run(command, work, env):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_") and k != "BASE_URL"}
    done = subprocess.run(
        command, cwd=work, env=inherited | (env or {}), capture_output=True, text=True, timeout=TIMEOUT_S
    )
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return done.stdout + done.stderr


def _node_modules():
    modules = NODE_PROJECT / "node_modules"
    with (NODE_PROJECT / "package.json").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (modules / "@playwright/test/cli.js").exists():
            command = [program("npm"), "ci", "--no-audit", "--no-fund"]
            done = subprocess.run(command, cwd=NODE_PROJECT, capture_output=True, text=True)
            if done.returncode:
                missing(f"`npm ci` failed in {NODE_PROJECT}: {done.stderr}")
    return modules
