import json

import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.login import Login
from appwalker.settings import Settings
from appwalker.storage.stores.folder import FolderStore
from appwalker.storage.vault import Profiles, Vault
from appwalker_services.cli.main import run

KEY = "k" * 32


def test_a_login_opens_only_with_its_key():
    login = Login(password="hunter2")
    sealed = Vault.of(Settings(vault_key=KEY)).seal_login(login)
    assert Vault.of(Settings(vault_key=f"{KEY}\n")).unseal_login(sealed) == login
    for key in (None, "other" * 8, "short"):
        with pytest.raises(AppWalkerError, match="APPWALKER_VAULT_KEY"):
            Vault.of(Settings(vault_key=key)).unseal_login(sealed)


def test_odd_names_are_separate_profiles(tmp_path):
    profiles = Profiles(FolderStore(tmp_path))
    names = [("a/b", "c"), ("a", "b/c"), ("..", ".."), ("", "x"), ("ann@example.com", "ünï " * 25)]
    for owner, name in names:
        profiles.save(owner, name, "http://127.0.0.1", f"{owner}|{name}".encode())
    assert [profiles.get(*pair).sealed_login for pair in names] == ["|".join(pair) for pair in names]
    assert [profile.name for profile in profiles.all("a")] == ["b/c"]


def test_profiles_are_saved_listed_and_deleted_by_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("APPWALKER_HOME", str(tmp_path))
    save = ["profile", "save", "localhost:3000", "--owner", "ann", "--username", "u", "--password", "hunter2"]
    assert run(save) == 2
    assert "APPWALKER_VAULT_KEY" in capsys.readouterr().err
    monkeypatch.setenv("APPWALKER_VAULT_KEY", KEY)
    assert (run(save[:3]), run(save), run(["profile", "list"])) == (2, 0, 0)
    assert "hunter2" not in "".join(capsys.readouterr())

    stored = Profiles(FolderStore(tmp_path / "store")).get("ann", "localhost-3000")
    assert Vault(KEY.encode()).unseal_login(stored.sealed_login.encode()).password == "hunter2"
    assert run(["profile", "list", "--json"]) == 0
    (listed,) = json.loads(capsys.readouterr().out)
    assert listed.keys() == {"owner", "name", "origin", "saved_at"}

    delete = ["profile", "delete", "localhost-3000", "--owner", "ann"]
    assert (run(delete[:3]), run(delete), run(delete)) == (2, 0, 2)
