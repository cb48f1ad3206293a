"""Today's product has all that each recorded release had. Never edit a surface.json."""

import importlib
import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.released.surface import SECTIONS, broken, call_entry, entry, exists, python

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def recorded(release, section):
    return json.loads((release / "surface.json").read_text())[section]


def offered(release):
    return [path for path in recorded(release, "python") if "." not in path.partition(":")[2]]


def defined(release):
    return [f"{module}:{name}" for module, names in recorded(release, "modules").items() for name in names]


def withdrawn(release):
    lines = (line.partition("#")[0].strip() for line in (release / "withdrawn.txt").read_text().splitlines())
    return set(filter(None, lines))


def refuse(problems):
    if lines := sorted(problems):
        pytest.fail("\n".join(lines), pytrace=False)


@each_release
@pytest.mark.parametrize("section", SECTIONS)
def test_nothing_is_taken_away(release, section):
    assert recorded(release, section)
    refuse(broken(recorded(release, section), SECTIONS[section]()))


@each_release
def test_offered_python_names_are_used_as_before(release):
    refuse(broken(recorded(release, "python"), python(offered(release))))


@each_release
def test_every_module_imports(release):
    problems = []
    for module in recorded(release, "modules"):
        try:
            importlib.import_module(module)
        except ImportError as error:
            problems.append(f"{module}: {error}")
    refuse(problems)


@each_release
def test_every_public_name_imports_unless_it_is_withdrawn(release):
    refuse(f"{path} is gone" for path in set(defined(release)) - withdrawn(release) if not exists(path))


@each_release
def test_no_offered_name_is_withdrawn(release):
    refuse(f"{path} is offered" for path in withdrawn(release) & set(offered(release)))


@each_release
def test_a_withdrawn_name_was_released_and_is_gone(release):
    problems = [f"{path} still imports" for path in withdrawn(release) if exists(path)]
    refuse(problems + [f"{path} was not released" for path in withdrawn(release) - set(defined(release))])


def test_a_moved_module_is_still_an_attribute_of_the_package():
    program = "import appwalker.client; print(appwalker.ledger.Ledger.__name__, hasattr(appwalker, 'x'))"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout == "Ledger False\n"


def test_the_cli_runs_as_a_module():
    command = [sys.executable, "-m", "appwalker_services.cli", "--version"]
    assert version("appwalker") in subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("today", "problems"),
    [
        (lambda a, b=1, c=2, d=3: None, []),
        (lambda a=0, b=1, *, c=2: None, []),
        (lambda a, b=1: None, ["f lost c="]),
        (lambda a, b, *, c=2: None, ["f now needs b"]),
        (lambda a, b=1, *, c=2, d: None, ["f now needs d"]),
        (lambda a, c=2, b=1: None, ["f no longer takes (a, b) by position"]),
    ],
)
def test_only_a_change_that_breaks_a_caller_is_reported(today, problems):
    assert broken({"f": call_entry(lambda a, b=1, *, c=2: None)}, {"f": call_entry(today)}) == problems


def test_a_new_optional_object_may_have_required_fields():
    today = entry(["body", "body.old", "body.new", "body.new.name"], ["body.old", "body.new.name"])
    assert broken({"POST": entry(["body", "body.old"])}, {"POST": today}) == ["POST now needs body.old"]
