from subprocess import CompletedProcess

import pytest

from appwalker.releases.journal import enter_in_history
from appwalker.settings import Settings
from appwalker.storage.archive import Archive
from appwalker_services.cli.main import run
from tests.support.releases import GitHubStandIn


@pytest.fixture
def archive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("APPWALKER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return Archive.of(Settings())


@pytest.fixture
def record(archive):
    """Ends a built walk as the services would."""

    def end(walk, known=()):
        walk = enter_in_history(archive.store, walk, known)
        archive.publish(walk, [])
        return walk

    return end


@pytest.fixture
def appwalker(archive, capsys):
    def command(*arguments):
        arguments = [str(argument) for argument in arguments]
        return CompletedProcess(arguments, run(arguments), *capsys.readouterr())

    return command


@pytest.fixture
def github(site, monkeypatch):
    stand_in = GitHubStandIn()
    monkeypatch.setenv("APPWALKER_GITHUB_API_URL", site({"/*": stand_in}).url)
    monkeypatch.setenv("APPWALKER_GITHUB_REPO", "acme/shop")
    monkeypatch.setenv("APPWALKER_GITHUB_TOKEN", "s3cret")
    return stand_in
