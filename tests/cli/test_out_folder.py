import hashlib

import pytest

from appwalker.errors import AppWalkerError
from appwalker_services.cli.out_folder import MANIFEST, WALK_FILES, WALK_FOLDERS, claim


def write(folder, files, remove_stale=True):
    with claim(folder) as out:
        out.refuse_foreign(WALK_FILES, WALK_FOLDERS)
        return out.write(((name, text.encode()) for name, text in files.items()), remove_stale=remove_stale)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def test_a_second_walk_removes_only_its_own_stale_files(tmp_path):
    write(tmp_path, {"walk.json": "1", "scenarios/stale.json": "1", "scenarios/edited.py": "1"})
    (tmp_path / "scenarios/edited.py").write_text("mine now")
    (tmp_path / "scenarios/notes.txt").write_text("mine")
    write(tmp_path, {"walk.json": "2"})
    assert contents(tmp_path) == {
        "walk.json": "2",
        "scenarios/edited.py": "mine now",
        "scenarios/notes.txt": "mine",
    }


def test_a_file_in_the_place_of_a_new_one_is_kept_and_named(tmp_path):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios/a.json").write_text("mine")
    assert write(tmp_path, {"scenarios/a.json": "new"}) == ["scenarios/a.json"]
    write(tmp_path, {"walk.json": "1"})
    assert contents(tmp_path)["scenarios/a.json"] == "mine"


def test_an_export_adds_to_what_a_walk_wrote(tmp_path):
    write(tmp_path, {"walk.json": "1"})
    write(tmp_path, {"test_a.py": "1"}, remove_stale=False)
    assert contents(tmp_path).keys() == {"walk.json", "test_a.py"}
    write(tmp_path, {"walk.json": "2"})
    assert contents(tmp_path)["walk.json"] == "2"


@pytest.mark.parametrize("name", ["report.html", "walk.json", "screenshots"])
def test_a_foreign_file_in_the_way_is_refused_up_front(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(AppWalkerError, match=f"{name} is in the way"):
        write(tmp_path, {})
    assert contents(tmp_path) == {name: "mine"}


def test_nothing_outside_the_folder_is_touched(tmp_path):
    folder, outside = tmp_path / "out", tmp_path / "outside"
    folder.mkdir()
    outside.write_text("mine")
    (folder / "link").symlink_to(tmp_path)
    digest = hashlib.sha256(b"mine").hexdigest()
    (folder / MANIFEST).write_text(f"{digest}  ../outside\n{digest}  link/outside\n{digest}  {outside}\n")
    assert write(folder, {"link/outside": "new"}) == ["link/outside"]
    assert outside.read_text() == "mine"


def test_two_walks_cannot_share_a_folder_at_once(tmp_path):
    with claim(tmp_path), pytest.raises(AppWalkerError, match="another walk"):
        write(tmp_path, {})


def test_folders_made_in_vain_are_removed(tmp_path):
    with claim(tmp_path / "a/b"):
        assert (tmp_path / "a/b").is_dir()
    assert list(tmp_path.iterdir()) == []
