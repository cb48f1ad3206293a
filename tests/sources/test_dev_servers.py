"""A finding's `source`, on real dev servers that `--start` runs. Comments mark the lines at fault."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.requires import program
from tests.support.servers import free_port

HERE = Path(__file__).parent
VITE = "node_modules/.bin/vite"
NEXT = "node_modules/.bin/next dev --hostname 127.0.0.1"


def findings_of(project, command, path, out):
    program("npm")
    folder, port = HERE / project, free_port()
    subprocess.run(["sh", HERE.parents[1] / "scripts/setup-node.sh", folder / "package.json"], check=True)
    env = os.environ | {"PORT": str(port), "APPWALKER_HOME": str(out), "NEXT_TELEMETRY_DISABLED": "1"}
    walk = [sys.executable, "-m", "appwalker_services.cli", "walk", f"http://127.0.0.1:{port}{path}"]
    walk += ["--start", command, "--disposable", "--experiments", "none", "--out", out / "out", "--json"]
    done = subprocess.run(walk, cwd=folder, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 1, done.stderr
    return {
        one["target_label"]: one for one in json.loads(done.stdout)["findings"] if one["severity"] != "info"
    }


def mark_at(project, finding):
    source = finding["source"]
    line = (HERE / project / source["file"]).read_text().splitlines()[source["line"] - 1]
    return next((mark for mark in ("crash", "dead button", "500", "call") if f"the {mark}" in line), source)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("project", "command", "path"),
    [
        ("vite", VITE, "/react.html"),
        pytest.param("vite", VITE, "/vue.html", marks=pytest.mark.acceptance),
        pytest.param("vite", VITE, "/svelte.html", marks=pytest.mark.acceptance),
        pytest.param("next", f"{NEXT} --turbopack", "/", marks=pytest.mark.acceptance),
        pytest.param("next", f"{NEXT} --webpack", "/", marks=pytest.mark.acceptance),
    ],
)
def test_the_source_is_the_line_at_fault(project, command, path, tmp_path):
    found = findings_of(project, command, path, tmp_path)

    assert {label: mark_at(project, one) for label, one in found.items()} == {
        "Show total": "crash",
        "Show details": "dead button",
        "Add order": "500",
    }
    assert found["Show details"]["source"]["component"] == "Shop"
    evidence = found["Add order"]["evidence"]
    assert any("reading 'total'" in line for line in evidence["server_output"])
    assert any(line.startswith('It sent: {"item": "Fern"') for line in evidence["details"])
    assert "not-to-be-shown" not in json.dumps(found)
