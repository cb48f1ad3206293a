import json
import subprocess
from datetime import date

import pytest

from appwalker.records.config import WalkConfig
from appwalker.walkthrough.source import answers_in, breaches, broken_rules, steps_for, valid_answers
from appwalker.walkthrough.source.js_regex import compiled
from appwalker.walkthrough.source.records import SourceAnalysis
from tests.support.react_form import node_project
from tests.support.requires import program
from tests.walkthrough.source.pages import app, control, joined, of_schema

CONFIG = WalkConfig()

# A field's name, its kind and its schema.
HARD = [
    ("code", "text", r"z.string().regex(/^RW-\d{4}-[A-F]{2}$/)"),
    ("password", "password", r"z.string().min(20).max(22).regex(/(\d.*){5}/).regex(/[%^]/).regex(/^[A-Z]/)"),
    ("key", "text", r"z.string().regex(/^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[@$])[A-Za-z\d@$]{8,10}$/)"),
    ("email", "email", 'z.email().refine((v) => v.endsWith("@harbour.test") && !v.includes("+"))'),
    ("school", "email", r"z.string().email().regex(/\.edu$/i)"),
    ("username", "text", "z.string().min(3).max(5).regex(/^[^aeiou]+$/).startsWith('x')"),
    ("name", "text", r"z.string().regex(/^\p{Lu}\p{Ll}+$/u).max(8)"),
    ("bio", "textarea", r"z.string().refine((v) => v.trim().split(/\s+/).length >= 30)"),
    ("seats", "number", "z.coerce.number().int().gt(100).lt(120).multipleOf(7)"),
    ("share", "text", "z.coerce.number().gt(0).lt(0.1)"),
    ("even", "text", "z.string().transform(Number).refine((n) => n > 1000 && n % 13 === 5)"),
    ("sum", "text", r"z.string().regex(/^\d{6}$/).refine(v => [...v].reduce((s, d) => s + +d, 0) % 10 == 0)"),
    ("phone", "tel", r"z.string().regex(/^\+49\d{9,11}$/)"),
    ("either", "text", "z.union([z.uuid(), z.string().length(3).startsWith('Q')])"),
    ("site", "url", "z.url().startsWith('https://').includes('/team/')"),
    ("start", "date", "z.coerce.date().min(new Date('2090-01-01'))"),
    ("born", "date", "z.string().refine((v) => new Date().getFullYear() - new Date(v).getFullYear() >= 65)"),
    ("word", "text", "z.string().toLowerCase().refine((v) => ['ahoy', 'avast'].includes(v))"),
]  # fmt: skip


def test_real_zod_agrees_with_every_valid_value_and_every_breach(tmp_path):
    shape = ", ".join(f"{name}: {schema}" for name, _, schema in HARD)
    form = joined(of_schema(tmp_path, shape), *(control(name, kind) for name, kind, _ in HARD))
    valid = valid_answers(form, CONFIG)
    found = [breach for breach in breaches(form, valid) if breach.rule.file]
    script = f"""const {{ z }} = require("zod"), schema = z.object({{ {shape} }});
        const refused = (one) => [...new Set(schema.safeParse(one).error?.issues.map((i) => i.path[0]))];
        console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0)).map(refused)));"""
    tried = [breach for breach in found if breach.answers]
    given = json.dumps([valid, *(breach.answers for breach in tried)])
    command = [program("node"), "-e", script]
    done = subprocess.run(
        command, cwd=node_project(), input=given, capture_output=True, text=True, check=True
    )

    assert json.loads(done.stdout) == [[], *([breach.field] for breach in tried)]
    assert broken_rules(form, valid) == []
    assert [(b.field, b.rule.kind) for b in found if not b.answers] == [("seats", "number")]
    assert {b.field for b in tried if b.also_breaks} <= {"email", "school", "seats", "share", "site", "start"}


def test_natural_values_stay_and_pins_win():
    names = ("email", "handle", "seats", "address.city", "vat")
    passwords = control("password", "password"), control("again", "password")
    form = joined(app("next", "/join"), *names, *passwords)

    valid = valid_answers(form, WalkConfig(values={"password": "weak"}), start={"handle": "oarsman"})

    assert valid["address.city"] == "Springfield"
    assert valid["email"].endswith("zqvwxyk@harbour.test")
    assert (valid["handle"], valid["password"], valid["again"]) == ("oarsman", "weak", "weak")
    assert {broken.field for broken in broken_rules(form, valid)} == {"password"}
    assert "{{unique}}" in steps_for(form, valid)[0].value
    assert answers_in(form, steps_for(form, valid)) == valid


def test_a_breach_keeps_the_confirmation_in_step_and_is_not_made_from_a_password():
    form = joined(app("next", "/join"), control("password", "password"), control("again", "password"))
    valid = valid_answers(form, WalkConfig(values={"password": "Hunter-222-private"}))

    *weak, different = breaches(form, valid)

    assert [b.answers["again"] == b.answers["password"] and not b.also_breaks for b in weak] == [True] * 3
    assert not any("Hunter" in b.answers["password"] for b in weak)
    assert different.answers["password"] == valid["password"]
    assert "Hunter" not in different.answers["again"]


def test_a_conditional_rule_is_broken_with_its_condition_met():
    ways = [control("method", "radio", f"By {way}", value=way) for way in ("card", "bank")]
    form = joined(app("kit", "/pay"), *ways, control("", label="Holder", id="holder"), "sort")

    breach = breaches(form, valid_answers(form, CONFIG))[-1]

    assert breach.answers["method"] == "By bank"
    assert len(breach.answers["sort"]) != 6


def test_dates_and_numbers_follow_each_other():
    form = joined(app("react"), control("from", "date"), control("to", "date"), control("nights", "number"))

    valid = valid_answers(form, CONFIG, fixed={"from": "2040-05-01"}, today=date(2030, 1, 1))

    assert valid["to"] > "2040-05-01"
    assert 2 <= int(valid["nights"]) <= 9


def test_a_rule_may_name_a_field_of_an_earlier_page():
    form = joined(app("react"), "pin2")

    assert valid_answers(form, CONFIG, fixed={"pin": "55555"})["pin2"] == "55555"
    assert "does not show" in breaches(form, valid_answers(form, CONFIG))[0].reason


def test_the_page_alone_gives_rules_and_what_cannot_be_typed_is_said():
    form = joined(
        SourceAnalysis(),
        control("code", required=True, pattern="[A-Z]{3}", max_length=5),
        control("count", "number", min="2", max="8", step="2"),
        control("day", "date", min="2031-01-01"),
        control("size", "select", options=[("", "Choose"), ("s", "Small")], required=True),
        control("terms", "checkbox", required=True),
    )
    valid = valid_answers(form, CONFIG)
    found = breaches(form, valid)

    assert broken_rules(form, valid) == []
    assert [(b.field, b.rule.kind) for b in found if not b.answers] == [("code", "max_length")]
    for breach in (b for b in found if b.answers):
        assert [broken.rule for broken in broken_rules(form, breach.answers)] == [breach.rule]


def test_rules_that_cannot_be_kept_are_named(tmp_path):
    shape = (
        r"a: z.string().min(9).max(3), b: z.string().min(60).regex(/^(\w+\s?)+!!$/), c: z.string().min(1e9)"
    )
    form = joined(of_schema(tmp_path, shape), "a", "b", "c")

    assert {"a", "c"} <= {broken.field for broken in broken_rules(form, valid_answers(form, CONFIG))}


def test_a_rule_never_makes_a_harmful_choice(tmp_path):
    options = [("keep", "Keep"), ("wipe", "Delete everything")]
    form = joined(of_schema(tmp_path, "what: z.literal('wipe')"), control("what", "select", options=options))

    assert "Delete everything" not in valid_answers(form, CONFIG).values()


@pytest.mark.parametrize(
    ("source", "flags", "text", "matches"),
    [
        (r"^\d+$", "", "12\n", False),
        (r"^\d+$", "", "١٢", False),
        (r"^\w+$", "", "é", False),
        (r"^[\w-.]+$", "", "a-.", True),
        (r"^[^]$", "", "\n", True),
        (r"^[[]\/$", "", "[/", True),
        (r"^(?<x>a)\k<x>$", "i", "aA", True),
        (r"^\u{1F600}$", "u", "😀", True),
        (r"^\p{L}$", "", "p{L}", True),
        (r"^a{,2}\A$", "", "a{,2}A", True),
    ],
)
def test_regular_expressions_mean_what_they_do_in_javascript(source, flags, text, matches):
    assert bool(compiled(source, flags).search(text)) == matches


@pytest.mark.parametrize("source", ["(", "a{999999999}", "((a{99}){99}){99}", "[z-a]"])
def test_a_malformed_or_huge_regular_expression_is_refused(source):
    assert compiled(source, "") is None
