"""The GitHub Action: actionlint reads it, and its shell steps run here as a runner would run them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.releases import kiosk
from tests.support.requires import program
from tests.support.servers import TOOLS

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def test_actionlint_passes_the_documented_workflow_and_the_actions_steps(tmp_path):
    [documented] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    # actionlint reads no steps of an action, so they are given to it as a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    (workflows / "documented.yml").write_text(re.sub(r"OWNER/appwalker@\S+", "./", documented))
    (workflows / "steps.yml").write_text(
        yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}})
    )

    linted = subprocess.run(
        [program(str(TOOLS / "actionlint"), "actionlint")], cwd=tmp_path, capture_output=True, text=True
    )

    assert (linted.returncode, linted.stdout + linted.stderr) == (0, "")
    assert not any("${{" in step.get("run", "") for step in job["steps"])


@pytest.mark.slow
def test_it_walks_keeps_one_comment_and_ends_with_the_signal(archive, github, site, tmp_path):
    (tmp_path / "appwalker-venv").symlink_to(sys.prefix)
    runner = {name: str(tmp_path / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}

    def step(name, **env):
        [script] = [one["run"] for one in ACTION["runs"]["steps"] if one.get("id") == name]
        env = os.environ | runner | {"RUNNER_TEMP": str(tmp_path)} | env
        return subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=env).returncode

    def job(url, args):
        assert step("walk", URL=url, ARGS=args, APPWALKER_BASELINE="", APPWALKER_FAIL_ON="") == 0
        outputs = dict(line.split("=", 1) for line in (tmp_path / "GITHUB_OUTPUT").read_text().splitlines())
        step(
            "comment", OUT=outputs["out"], REPORT_URL="https://github.test/zip", PULL_REQUEST="7", NAME="web"
        )
        return outputs["signal"], step("conclude", STATUS=outputs["status"])

    github.comments.append({"id": 0, "body": "Looks good"})
    url = site(kiosk("stock")).url + "/till"

    assert job(url, "--max-depth nonsense") == ("inconclusive", 2)
    assert "did not start" in github.comments[1]["body"]
    assert job(url, "--max-actions 1 --app 'The $HOME kiosk'") == ("fail", 1)
    _, own = (one["body"] for one in github.comments)
    assert "HOME kiosk" in own and "/api/stock" in own
