"""What is opened, and what never is."""

import os
from pathlib import Path

import pytest

from appwalker.errors import AppWalkerError
from appwalker.walkthrough.source import read_source
from appwalker.walkthrough.source.files.folder import MAX_FILE_BYTES, OUTSIDE, SECRET
from tests.walkthrough.source.pages import rules_of, write

PRIVATE = (
    'export const WORD = "hush-7741"; export const Leak = () => <form><input name="hush-7741" /></form>;'
)


def page(specifier):
    return f"""import {{ WORD }} from "{specifier}";
        export default () => <input {{...register("a", {{ minLength: 2, pattern: WORD }})}} />;"""


@pytest.fixture
def opened(monkeypatch):
    paths, real = [], os.open
    monkeypatch.setattr(os, "open", lambda path, *a, **k: paths.append(Path(path)) or real(path, *a, **k))
    return paths


def reasons(analysis):
    return {passed.path: passed.reason for passed in analysis.passed_over}


def test_an_import_inside_the_folder_is_read(tmp_path):
    analysis = read_source(write(tmp_path, {"Page.jsx": page("./words"), "words.js": PRIVATE}))

    assert rules_of(analysis.forms[0]) == {"a": "at least 2 characters; matches /hush-7741/"}


@pytest.mark.parametrize(
    "name",
    [
        ".env",
        ".ENV.local",
        ".env.js",
        "env.ts",
        "prod.env",
        "api-keys.js",
        "secrets/db.ts",
        "tls.key",
        "id_rsa",
    ],
)
def test_a_secret_is_not_opened_even_when_it_is_imported(tmp_path, opened, name):
    analysis = read_source(write(tmp_path, {"Page.jsx": page(f"./{name}"), name: PRIVATE}))

    assert [path.name for path in opened] == ["Page.jsx"]
    assert reasons(analysis)[name] == SECRET
    assert rules_of(analysis.forms[0]) == {"a": "at least 2 characters; not understood: WORD"}


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_secret_is_not_opened_under_another_name(tmp_path, opened, link):
    write(tmp_path, {"Page.jsx": page("./words"), ".env": PRIVATE})
    link(tmp_path / ".env", tmp_path / "words.js")

    assert reasons(read_source(tmp_path))["words.js"] == SECRET
    assert [path.name for path in opened] == ["Page.jsx"]


def test_a_file_that_holds_a_private_key_is_dropped(tmp_path):
    key = "-----BEGIN " + "PRIVATE KEY-----\\n" + "A" * 64
    analysis = read_source(write(tmp_path, {"Page.jsx": page("./words"), "words.js": f'{PRIVATE} "{key}"'}))

    assert reasons(analysis) == {"words.js": SECRET}
    assert "hush" not in analysis.model_dump_json()


@pytest.mark.parametrize(
    "specifier", ["../app-2/words", "./linked", "./folder/words", "@out/words", "{root}/app-2/words.js"]
)
def test_nothing_outside_the_folder_is_opened(tmp_path, opened, specifier):
    files = {
        "app/Page.jsx": page(specifier.format(root=tmp_path)),
        "app/tsconfig.json": '{"extends": "../base","compilerOptions":{"paths":{"@out/*":["../app-2/*"]}}}',
        "app/index.html": '<form><input name="b"></form><script src="../app-2/words.js"></script>',
        "app-2/words.js": PRIVATE,
        "base.json": "{}",
    }
    folder = write(tmp_path, files) / "app"
    (folder / "linked.js").symlink_to("../app-2/words.js")
    (folder / "folder").symlink_to("../app-2")

    analysis = read_source(folder)

    assert {os.path.relpath(path.resolve(), folder) for path in opened} <= {
        "Page.jsx",
        "index.html",
        "tsconfig.json",
    }
    assert "hush" not in analysis.model_dump_json()
    assert {reasons(analysis)[name] for name in ("linked.js", "folder", "../app-2/words.js")} == {OUTSIDE}


def test_what_is_not_the_apps_source_is_passed_over_with_a_reason(tmp_path):
    names = ("node_modules/x/a.js", "dist/a.js", ".next/a.js", "a.test.tsx")
    write(tmp_path, dict.fromkeys(names, PRIVATE) | {"big.js": " " * (MAX_FILE_BYTES + 1), "b.js": b"a\0\1"})
    os.mkfifo(tmp_path / "pipe.js")
    (tmp_path / "loop").symlink_to(".")
    (tmp_path / "self.js").symlink_to("self.js")

    analysis = read_source(tmp_path)

    assert analysis.forms == analysis.files == []
    assert reasons(analysis) == {
        "node_modules/": "installed packages",
        "dist/": "build output",
        ".next/": "a hidden folder",
        "a.test.tsx": "a test, a story or generated code",
        "big.js": "it is larger than 500 kB",
        "b.js": "it is not a text file",
        "pipe.js": "it is not a regular file",
    }


@pytest.mark.parametrize(
    ("folder", "entry", "cause"),
    [
        ("none", None, "no folder"),
        ("other.jsx", None, "is not a folder"),
        ("app", "None.jsx", "no entry file None.jsx"),
        ("app", "a", "no entry file a"),
        ("app", "Page.jsx", "may be any of a/Page.jsx, b/Page.jsx"),
        ("app", ".env", SECRET),
        ("app", "../other.jsx", OUTSIDE),
    ],
)
def test_a_bad_folder_or_entry_is_named(tmp_path, opened, folder, entry, cause):
    write(tmp_path, dict.fromkeys(("other.jsx", "app/.env", "app/a/Page.jsx", "app/b/Page.jsx"), PRIVATE))

    with pytest.raises(AppWalkerError, match=cause):
        read_source(tmp_path / folder, entry and Path(entry))
    assert opened == []
