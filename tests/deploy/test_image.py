"""As much of the Dockerfile as can be checked with no builder."""

import re
import shutil
import subprocess

import pytest

from tests.deploy.tools import CHART, ROOT, documents

DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
COPIES = [line.split() for line in re.findall(r"^COPY (?!--from)(.*)", DOCKERFILE, re.MULTILINE)]


def test_the_build_context_holds_what_is_copied_and_nothing_else():
    first, *rest = (ROOT / ".dockerignore").read_text().split()
    copied = {source for *sources, _ in COPIES for source in sources}

    assert first == "*"
    assert {line[1:] for line in rest if line.startswith("!")} == copied
    assert all((ROOT / source).exists() for source in copied)


def test_the_images_user_and_port_are_the_charts():
    [values] = documents((CHART / "values.yaml").read_text())

    assert "\nUSER {runAsUser}:{runAsGroup}\n".format(**values["podSecurityContext"]) in DOCKERFILE
    assert f"\nEXPOSE {values['gateway']['port']} {values['metrics']['port']}\n" in DOCKERFILE


@pytest.mark.acceptance
@pytest.mark.timeout(900)
def test_the_build_stage_installs_a_program_that_walks(tmp_path, site):
    source, installed = tmp_path / "source", tmp_path / "installed"
    source.mkdir()
    for *names, target in COPIES:
        for name in names:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / target)
    install = re.search(r"^RUN (.*)", DOCKERFILE, re.MULTILINE)[1].replace("/opt/appwalker", str(installed))
    subprocess.run(install, shell=True, cwd=source, check=True)
    shutil.rmtree(source)

    app = site("<h1>Shed</h1><button onclick='shears.sharpen()'>Sharpen</button>")
    command = [
        "env",
        f"APPWALKER_HOME={tmp_path}",
        installed / "bin/appwalker",
        "walk",
        app.url,
        "--out",
        "out",
    ]
    walk = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert walk.returncode == 1, walk.stderr
    assert "shears" in (tmp_path / "out/report.html").read_text()
