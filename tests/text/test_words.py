import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from appwalker.text.phrases import plain
from appwalker.text.words import says, subjects, words

ROOT = Path(__file__).parents[2]
MEANINGS = [meaning for meanings in subjects().values() for meaning in meanings]
LISTS = [
    (meaning, language, entries)
    for meanings in subjects().values()
    for meaning, lists in meanings.items()
    for language, entries in lists.items()
]
READERS = {"says", "words", "spelled", "field_says"}


@pytest.fixture(scope="module")
def readers():
    """The modules that import one of the functions that take a meaning."""
    texts = [path.read_text() for root in ("shared", "services") for path in (ROOT / root).rglob("*.py")]
    trees = [ast.parse(text) for text in texts if re.search(r"(?:says|words)\b", text)]
    return [
        tree
        for tree in trees
        if any(isinstance(node, ast.alias) and node.name in READERS for node in ast.walk(tree))
    ]


def test_a_meaning_is_found_in_each_of_its_languages():
    assert all(says("remove", label) for label in ("Remove item", "Löschen", "Supprimer", "删除"))
    assert not says("remove", "Removals")


def test_an_unknown_meaning_is_an_error():
    with pytest.raises(KeyError, match="no meaning 'remvoe'"):
        words("remvoe")


def test_no_two_files_share_a_meaning():
    assert [meaning for meaning, count in Counter(MEANINGS).items() if count > 1] == []


def test_each_list_stands_under_a_language():
    assert [(meaning, key) for meaning, key, _ in LISTS if not re.fullmatch("[a-z]{2}|any", key)] == []


def test_each_entry_holds_a_word():
    """One of punctuation alone would match every text, or none."""
    assert [(meaning, text) for meaning, _, text in LISTS if not all(map(plain, text.split(",")))] == []


def test_each_meaning_that_the_source_asks_for_exists(readers):
    asked = {
        node.args[0].value
        for tree in readers
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in READERS
        and node.args
        and isinstance(node.args[0], ast.Constant)
    }
    assert "logout" in asked
    assert asked - set(MEANINGS) == set()


def test_each_meaning_is_used(readers):
    named = {node.value for tree in readers for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    assert set(MEANINGS) - named - set(subjects()["fields"]) == set()


def test_importing_the_leash_and_the_forms_reads_no_word_file():
    program = (
        "import appwalker.leash, appwalker.forms, appwalker.text.words as vocabulary;"
        "print(vocabulary.subjects.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "0"
