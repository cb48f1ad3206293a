"""A rule that may not be in force is never held against a form, and what was missed is said."""

import pytest

from appwalker.records.config import WalkConfig
from appwalker.walkthrough.source import breaches, read_source, valid_answers
from tests.walkthrough.source.pages import control, form_named, joined, rules_of, write
from tests.walkthrough.source.test_reading import handler, read

SCHEMA = 'import { z } from "zod";\nconst s = z.object({ a: z.string().min(5) });\n'
TWINS = """<form id="one"><input name="a" id="a"><button id="go">Send</button></form>
<form id="two"><input name="a" id="other"></form>"""


def broken(analysis, *controls):
    form = joined(analysis, *controls)
    assert form.source
    return [b.field for b in breaches(form, valid_answers(form, WalkConfig())) if b.answers]


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("useForm({ resolver: zodResolver(s) })", ["a"]),
        ("useForm({ resolver: strict ? zodResolver(s) : zodResolver(s.strict()) })", ["a"]),
        ("useForm({ resolver: strict ? zodResolver(s) : undefined })", []),
        ("useForm({ resolver: strict && zodResolver(s) })", []),
        ("useForm({ ...(strict && { resolver: zodResolver(s) }) })", []),
        ("const r = zodResolver(s); useForm(strict ? { resolver: r } : {})", []),
        ("const o = {}; if (strict) o.resolver = zodResolver(s); useForm(o)", []),
        ("useFormik({ validationSchema: strict ? s : null })", []),
    ],
)
def test_a_schema_counts_only_if_it_is_always_given(tmp_path, code, fields):
    page = f'export function Page({{ strict }}) {{ {code}; return <form><input name="a" /></form>; }}'

    assert broken(read(tmp_path, SCHEMA + page), "a") == fields


@pytest.mark.parametrize("check", ['if (a.length < 5) setError("Short")', "s.parse({ a })"])
@pytest.mark.parametrize(
    ("before", "fields"),
    [
        ("", ["a"]),
        ("if (props.isSubmitting) return;", ["a"]),
        ("if (props.draft) return;", []),
        ("if (props.loading || props.draft) { save(); return; }", []),
        ("if (props.skipValidation) return;", []),
        ('switch (props.mode) { case "draft": return; }', []),
    ],
)
def test_a_check_after_an_early_return_is_not_sure(tmp_path, before, check, fields):
    assert broken(read(tmp_path, SCHEMA + handler(before + check)), "a", "b") == fields


@pytest.mark.parametrize(
    ("target", "value", "fields"),
    [
        ('getElementById("one")', 'document.querySelector("[name=a]").value', ["a"]),
        ('getElementById("one")', 'document.getElementById("one").a.value', ["a"]),
        ('querySelector(".first")', 'document.getElementById("a").value', ["a"]),
        ('querySelector(".first")', 'document.querySelector(".first [name=a]").value', []),
    ],
)
def test_a_script_checks_only_its_own_form(tmp_path, target, value, fields):
    script = f"""<script>document.{target}.addEventListener("submit", () => {{
        if ({value}.length < 5) showError("Short"); }});</script>"""
    analysis = read(tmp_path, TWINS + script, "index.html")

    assert broken(analysis, control("a", id="a")) == fields
    assert broken(analysis, control("a", id="other")) == []
    assert broken(analysis, "a") == []


def test_two_forms_of_one_component_keep_their_own_options(tmp_path):
    text = """export function Page() { const x = useForm(), y = useForm(); return <>
        <form id="one"><input {...x.register("a", { minLength: 5 })} /></form>
        <form id="two"><input {...y.register("a", { maxLength: 3 })} /></form></>; }"""
    analysis = read(tmp_path, text)

    assert rules_of(form_named(analysis, "one")) == {"a": "at least 5 characters"}
    assert rules_of(form_named(analysis, "two")) == {"a": "at most 3 characters"}


def test_a_schema_goes_to_the_form_that_it_fits_best(tmp_path):
    text = """export function Page() { useForm({ resolver: zodResolver(s) }); return <>
        <form id="one"><input name="a" /></form>
        <form id="two"><input name="a" /><input name="b" /></form></>; }"""
    analysis = read(tmp_path, SCHEMA + text)

    assert broken(analysis, "a") == ["a"]
    assert broken(analysis, "a", "b") == []


def test_jquery_checks_and_unread_scripts_are_named(tmp_path):
    files = {
        "index.html": """<form><input name="a"></form><script src="check.js"></script>
            <script src="https://cdn.test/v.js?key=hush"></script><script src="../out.js"></script>""",
        "check.js": '$("form").on("submit", () => { if (!$("[name=a]").val()) return false; });',
        "menu.js": '$(".menu").hide();',
    }

    assert sorted(read_source(write(tmp_path, files)).notes) == [
        "check.js: checks written with jQuery are not read",
        "index.html loads scripts that were not read, so their checks are missing: v.js, out.js",
    ]
