"""The check that a release's manual showed, installed as it said."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = sorted(Path(__file__).parent.glob("*/own_check.txt"))


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.parent.name)
def test_a_walk_reports_what_the_check_finds(example, site, tmp_path):
    (tmp_path / "shop_checks.py").write_text(example.read_text())
    info = tmp_path / "shop_checks-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: shop-checks\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[appwalker.checks]\nfiller_text = shop_checks:check\n")
    app = site("<main><h1>Shop</h1><p>Lorem ipsum dolor</p></main>")

    # `-m` puts the working folder on the path, which installs the check.
    done = subprocess.run(
        [sys.executable, "-m", "appwalker_services.cli", "walk", app.url, "--json", "--workers", "1"],
        cwd=tmp_path,
        env=os.environ | {"APPWALKER_HOME": str(tmp_path / "home")},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
    [finding] = [one for one in json.loads(done.stdout)["findings"] if one["category"] == "content"]
    assert finding["message"] == "The page shows filler text"
    assert finding["reproduction"]["status"] == "reproduced"
