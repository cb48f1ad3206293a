"""Users' files, in the encodings that editors save them in."""

import subprocess
import sys

import pytest

from appwalker.errors import AppWalkerError
from appwalker.storage.scenario_files import load_scenarios
from appwalker.text.files import read_text

FORMS = ['exclude = ["/{}/*"]\n', "steps:\n  - click: {}\n", "sid=4f2a; user={}"]
WESTERN = [
    "Déjà vu", "Mettre à jour", "Cœur", "Größe", "Müller", "José", "Más", "Año", "Início", "Sessão",
    "Gå vidare", "Tromsø", "Näytä", "Staðfesta", "5 €",
]  # fmt: skip


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "file").write_bytes(data)
        return tmp_path / "file"

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("word", ["Delete", "Größe", "Корзина", "設定"])
def test_unicode_is_read_as_typed_and_without_a_note(saved, caplog, encoding, word):
    for text in (form.format(word) for form in FORMS):
        assert read_text(saved(text.encode(encoding)), 1000) == text
    assert caplog.messages == []


@pytest.mark.parametrize("word", WESTERN)
def test_a_short_windows_1252_file_is_read_as_typed(saved, word):
    for text in (form.format(word) for form in FORMS):
        assert read_text(saved(text.encode("cp1252")), 1000) == text


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("Wyślij wiadomość", "cp1250"),
        ("Сохранить изменения", "cp1251"),
        ("Αποθήκευση αλλαγών", "cp1253"),
        ("変更を保存する", "cp932"),
        ("변경 사항 저장", "cp949"),
    ],
)
def test_another_code_page_is_refused_for_its_encoding(saved, words, encoding):
    path = saved(f'allow-destructive = ["{words}"]\n[values]\nNote = "{words}"\n'.encode(encoding))

    with pytest.raises(AppWalkerError, match=f"{path}: its encoding .* save it as UTF-8"):
        read_text(path, 1000)


def test_a_reading_that_is_a_guess_is_said_on_stderr(saved):
    path = saved(b"# d\xe9j\xe0 vu\n" + 'City = "Köln"\n'.encode())
    code = f"import pathlib, appwalker.text.files as f; f.read_text(pathlib.Path({str(path)!r}), 1000)"

    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr

    assert f"'{path}' is read as Windows-1252" in said


def test_a_letter_far_into_a_file_counts(saved):
    text = "# nothing\n" * 50_000 + "Köln"

    assert read_text(saved(text.encode()), 1_000_000) == text


@pytest.mark.parametrize(
    ("data", "text"), [(b"", ""), (b"a\r\nb\rc\r\n\x1a", "a\nb\nc\n"), (b"BMSESSION=1", "BMSESSION=1")]
)
def test_line_ends_and_what_only_looks_binary(saved, data, text):
    assert read_text(saved(data), 1000) == text


def test_a_scenario_is_read_like_any_other_file(saved):
    path = saved('[{"action_type": "assert_text", "value": "Grüße"}]'.encode("cp1252"))

    assert load_scenarios(path)[0].steps[0].value == "Grüße"
