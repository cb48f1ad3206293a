"""How the files in cli/commands become commands."""

import subprocess
import sys

import pytest

from appwalker_services.cli import commands

PRINT_MODULES = """
import sys
from appwalker_services.cli.main import run
run(sys.argv[1:])
print(*sys.modules, file=sys.stderr)
"""


def loaded_by(*arguments):
    done = subprocess.run([sys.executable, "-c", PRINT_MODULES, *arguments], capture_output=True, text=True)
    assert "Usage" in done.stdout, done.stderr
    return set(done.stderr.split())


def test_a_new_file_is_a_new_command(appwalker, monkeypatch, tmp_path):
    (tmp_path / "say_hello.py").write_text('"""Greet."""\ndef command(name: str):\n    print("Hello", name)')
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(tmp_path)])

    assert appwalker("say-hello", "Ada").stdout == "Hello Ada\n"
    assert "Greet." in appwalker("--help").stdout


def test_a_mistyped_command_gets_a_suggestion(refusal):
    assert "'walk'" in refusal("wlak")


@pytest.mark.parametrize("name", ["walk", "token"])
def test_a_command_loads_no_other(name):
    prefix = f"{commands.__name__}."

    assert {one for one in loaded_by(name, "--help") if one.startswith(prefix)} == {prefix + name}


def test_the_list_of_commands_loads_no_heavy_library():
    heavy = {"pydantic", "dramatiq", "redis", "minio", "httpx", "fastapi", "pychrome", "chardet"}

    assert loaded_by("--help") & heavy == set()
