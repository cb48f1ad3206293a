"""What `make lint` holds new JavaScript to."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.requires import missing

ROOT = Path(__file__).parents[2]
PAGE = "services/appwalker_services/actuator/page"
CLEAN = "/** @param {HTMLElement} element */\nexport const label = (element) => element.title.trim();\n"
LINT_ERROR = CLEAN + "debugger;\n"
TYPE_ERROR = CLEAN.replace("trim", "strip")


@pytest.fixture
def checked(tmp_path):
    """Checks a tree that holds the repository's settings and one new file."""
    if not (ROOT / "tests/lint/node_modules/.bin/biome").exists():
        missing("Biome and tsc are not installed; `make setup` installs them")
    (tmp_path / "tests/lint").mkdir(parents=True)
    for name in ("biome.jsonc", "jsconfig.json", ".gitignore", "tests/lint/globals.d.ts"):
        shutil.copy(ROOT / name, tmp_path / name)

    def check(name, text):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
        command = ["sh", ROOT / "scripts/lint-js.sh"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode == 0, done.stdout + done.stderr

    return check


@pytest.mark.parametrize("name", [f"{PAGE}/new.js", "tests/new/new.js"])
def test_a_clean_module_passes(checked, name):
    passed, said = checked(name, CLEAN)

    assert passed, said


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (f"{PAGE}/reader_new.js", LINT_ERROR, "noDebugger"),
        (f"{PAGE}/reader_new.js", TYPE_ERROR, "'strip' does not exist"),
        (f"{PAGE}/new.js", "export const same = (value) => value;\n", "implicitly has an 'any' type"),
        (f"{PAGE}/new.js", "module.exports = {};\n", "noCommonJs"),
        ("shared/appwalker/views/static/new.mjs", TYPE_ERROR, "'strip' does not exist"),
        ("tests/new/new.mjs", LINT_ERROR, "noDebugger"),
    ],
    ids=["lint error", "type error", "no types", "no module", "outside the actuator", "in a test"],
)
def test_a_new_file_with_an_error_fails(checked, name, text, cause):
    passed, said = checked(name, text)

    assert not passed
    assert cause in said
