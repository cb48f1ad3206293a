"""Odd, damaged and outsized source is read as far as it can be, and the rest is named."""

import random

import pytest

from appwalker.records.config import WalkConfig
from appwalker.walkthrough.source import breaches, read_source, valid_answers
from tests.walkthrough.source.pages import APPS, app, form_named, joined, of_schema, rules_of, write

GOOD = 'export const Good = () => <form><input {...register("a", { minLength: 2 })} /></form>;\n'
NAMES = sorted(path.name for path in APPS.iterdir())
ENCODINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
}
OUTSIZED = {
    "brackets.js": "export const Form = " + "(" * 20_000 + "1" + ")" * 20_000,
    "elements.jsx": "export const Form = () => " + "<div>" * 5000 + "<input />" + "</div>" * 5000,
    "chain.js": "export const schema = z.object({ b: z.string()" + ".min(1)" * 10_000 + " })",
    "doubling.js": "const f0 = (x) => x;"
    + "".join(f"const f{n + 1} = (x) => f{n}(x) + f{n}(x);" for n in range(40))
    + "export const Form = () => f40(a);",
    "fields.html": "<form>" + "".join(f"<input name=f{n}>" for n in range(600)),
}


def texts_of(name):
    files = sorted(path for path in (APPS / name).rglob("*") if path.is_file())
    return {path.relative_to(APPS / name): path.read_text() for path in files}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_any_encoding_reads_like_a_clean_file(tmp_path, encoding):
    for name in NAMES:
        write(tmp_path / name, {path: ENCODINGS[encoding](text) for path, text in texts_of(name).items()})

        assert read_source(tmp_path / name, url="http://localhost/") == app(name)


def test_a_syntax_error_is_named_and_the_rest_is_read(tmp_path):
    analysis = read_source(write(tmp_path, {"A.JSX": GOOD + "const b = ) {;\n"}))

    assert rules_of(form_named(analysis, "Good")) == {"a": "at least 2 characters"}
    assert analysis.notes[0].startswith("A.JSX:2 has syntax that was not understood")


@pytest.mark.parametrize("name", OUTSIZED)
def test_outsized_code_is_named_and_other_files_are_read(tmp_path, name):
    analysis = read_source(write(tmp_path, {name: OUTSIZED[name], "z.jsx": GOOD}))

    assert rules_of(form_named(analysis, "Good")) == {"a": "at least 2 characters"}
    assert any(note.startswith(name) and "too large" in note for note in analysis.notes)


def test_a_widget_that_is_too_deep_does_not_cost_its_form(tmp_path):
    widget = "const Deep = () => " + "<b>" * 200 + "</b>" * 200 + ";\n"
    analysis = read_source(write(tmp_path, {"A.jsx": widget + GOOD.replace("<form>", "<form><Deep />")}))

    assert rules_of(form_named(analysis, "Good")) == {"a": "at least 2 characters"}
    assert "A.jsx: <Deep> is too deeply nested to be read" in analysis.notes


def test_cycles_of_imports_constants_and_components_end(tmp_path):
    files = {
        "a.js": 'import { B } from "./b"; export * from "./b"; export const A = B, FEW = 3;',
        "b.js": 'import { A } from "./a"; export * from "./a"; export const B = A;',
        "Tree.jsx": """import { A, FEW, NONE } from "./b";
            export const Tree = () => <form>
              <input {...register("a", { minLength: FEW, maxLength: A, pattern: NONE })} /><Tree />
            </form>;""",
    }

    rules = read_source(write(tmp_path, files)).forms[0].fields[0].rules

    assert [rule.kind for rule in rules] == ["min_length", "unknown", "unknown"]


def test_a_regular_expression_that_backtracks_leaves_other_fields_alone(tmp_path):
    form = joined(
        of_schema(tmp_path, r"a: z.string().regex(/^(\w|\w\w|.)*(?<=!)\1$/), b: z.string().min(40)"), "a", "b"
    )

    valid = valid_answers(form, WalkConfig(), start={"a": "a" * 60})

    assert len(valid["b"]) >= 40
    assert len(breaches(form, valid)[1].answers["b"]) < 40


@pytest.mark.parametrize("name", NAMES)
def test_damaged_source_never_raises(tmp_path, name):
    chance = random.Random(name)

    def damaged(text):
        for _ in range(chance.randrange(4)):
            at, other = chance.randrange(len(text)), chance.randrange(len(text))
            text = text[:at] + text[other : other + chance.randrange(12)] + text[at + chance.randrange(12) :]
        return text

    found = 0
    for _ in range(25):
        forms = read_source(write(tmp_path, {p: damaged(text) for p, text in texts_of(name).items()})).forms
        found += sum(len(rules_of(form)) for form in forms)

    assert found > 25
