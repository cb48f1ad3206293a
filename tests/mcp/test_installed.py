import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from appwalker_services.garden.server import serve

ROOT = Path(__file__).parents[2]


@pytest.mark.acceptance
@pytest.mark.timeout(1500)
def test_the_installed_wheel_walks_the_garden_over_stdio(over_stdio, tmp_path):
    venv, uv = tmp_path / "venv", shutil.which("uv")
    python = str(venv / "bin/python")
    subprocess.run([sys.executable, "-m", "venv", *(["--without-pip"] if uv else []), venv], check=True)
    installer = [uv, "pip", "install", "--python", python] if uv else [python, "-m", "pip", "install"]
    subprocess.run([*installer, "--quiet", "--constraint", ROOT / "requirements.lock", ROOT], check=True)

    with serve() as garden, over_stdio(tmp_path / "home", [str(venv / "bin/appwalker")]) as agent:
        progress = []
        walk = agent("walk_app", app_url=garden.url, max_states=15, time_limit_s=300)
        while walk["status"] == "running":
            walk = agent("get_app_walk", walk_id=walk["walk_id"], wait_seconds=50, progress=progress)
        assert (walk["status"], bool(progress)) == ("completed", True)

        finding = next(one for one in walk["findings"] if "scenario_id" in one)
        read = agent("get_app_walk", walk_id=walk["walk_id"], finding_id=finding["finding_id"])
        steps = read["scenario"]["steps"]
        assert read["finding"]["reproduction"]["hits"] > 0
        assert (steps[0]["action_type"], steps[0]["value"].startswith(garden.url)) == ("open_url", True)
        assert steps[-1]["action_type"].startswith("assert_")
        compile(read["scenario"]["test"], "test", "exec")
