import os
import sys
from subprocess import CompletedProcess

import pytest

from appwalker_services.cli.main import run


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("APPWALKER_HOME", str(tmp_path / "home"))
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def appwalker(capsys, monkeypatch):
    """Runs a command in this process. Any program will do for a browser that is never started."""
    monkeypatch.setenv("APPWALKER_CHROMIUM", sys.executable)

    def command(*arguments):
        arguments = [str(argument) for argument in arguments]
        return CompletedProcess(arguments, run(arguments), *capsys.readouterr())

    return command


@pytest.fixture
def refusal(appwalker):
    """Runs a command that must end with status 2 and one line, and gives the line."""

    def command(*arguments):
        result = appwalker(*arguments)
        assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1), (
            result.stderr
        )
        assert "internal error" not in result.stderr
        return result.stderr

    return command
