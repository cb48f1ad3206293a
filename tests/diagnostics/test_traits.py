"""A check is one file: the rest of the system goes by what it declares."""

import ast
import json
import sys
from pathlib import Path
from typing import get_args

import pytest

from appwalker.checks import Context, Sighting, Traits
from appwalker.records import format_1
from appwalker.records.audit import Audit
from appwalker.records.step import Expectation, Step
from appwalker.records.traits import Export
from appwalker.releases.matching import pair
from appwalker.views.findings import ranked
from appwalker.web.scope import Scope
from appwalker_services.diagnostics import checks
from appwalker_services.diagnostics.assertions import error_among
from appwalker_services.diagnostics.judging import judge
from appwalker_services.diagnostics.registry import discover
from appwalker_services.emitter.exports import export_files
from appwalker_services.emitter.exports.appium import _assertion as appium_assertion
from appwalker_services.emitter.exports.assertions import _Writer
from appwalker_services.emitter.scenarios import scenario_for
from tests.diagnostics.evidence import APP, call, click, frame, load, logged, only, registry, thrown
from tests.support.proofs import finding, finished_walk, opening, sighting

ROOT = Path(__file__).parents[2]
SAME_WORD = {"traits.py": "broken_image", "visual_judge.py": "broken_image"}
"""It is also a kind of the visual judge's."""
SAME_WORD |= dict.fromkeys(
    ["finding.py", "jobs.py", "walks.py", "walk_form.py", "labels.py", "platform_options.py"], "accessibility"
)
"""It is also a category, and an option."""
SAME_WORD["device.py"] = "crash"
"""It is also a buffer of Android's log."""
SOLD_OUT = """
from appwalker.checks import Sighting, Traits

TRAITS = Traits(role="stuck", rank=9, export="text_absent")

def check(evidence, context):
    if evidence.audit and "No stock list" in evidence.audit.text:
        yield Sighting(
            severity="blocker", message="The stock is gone", cause="stock", facts={"text": "No stock list"}
        )
"""
GONE = Audit(text="No stock list")


def strings_in(file):
    """But for categories and the vocabulary's meanings, which may share a check's name."""
    nodes = list(ast.walk(ast.parse(file.read_text())))
    others = [node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "category"]
    calls = (node for node in nodes if isinstance(node, ast.Call))
    others += [call.args[0] for call in calls if getattr(call.func, "id", "") == "says"]
    return {node.value for node in nodes if isinstance(node, ast.Constant) and node not in others}


def test_no_other_source_file_names_a_check():
    files = [file for root in ("shared", "services") for file in (ROOT / root).rglob("*.py")]
    named = {
        (file.name, name)
        for file in files
        if file.name != "format_1.py" and "garden" not in file.parts
        for name in strings_in(file) & set(registry().checks)
        if name not in (file.stem, SAME_WORD.get(file.name))
    }
    assert len(files) > 300
    assert named == set()


@pytest.fixture
def judged_with_new_file(tmp_path, monkeypatch):
    (tmp_path / "sold_out.py").write_text(SOLD_OUT)
    monkeypatch.setattr(checks, "__path__", [*checks.__path__, str(tmp_path)])
    yield lambda evidence: judge(evidence, Context(Scope([APP])), discover()).sightings
    del sys.modules[f"{checks.__name__}.sold_out"]


def test_a_new_file_folds_into_its_cause(judged_with_new_file):
    [root] = judged_with_new_file(load(audit=GONE, requests=[call(status=500)]))
    assert (root.check, root.severity) == ("failed_request", "blocker")
    assert root.message.endswith("then: The stock is gone")


def test_a_new_file_is_ranked_and_exported_from_its_stored_finding(judged_with_new_file):
    [seen] = judged_with_new_file(load(audit=GONE))
    found = finding(seen, [opening()])
    stored = type(found).model_validate_json(found.model_dump_json())

    assert ranked([finding(sighting(check="crash"), [opening()]), stored])[0].check == "sold_out"
    _, *tests = export_files(scenario_for(finished_walk(), stored)).values()
    assert all("No stock list" in test and "Only `appwalker replay`" not in test for test in tests)


def test_every_kind_of_export_is_written():
    only_on_devices = [kind for kind in get_args(Export) if not hasattr(_Writer, kind)]
    bugs = (
        Expectation(check="", category="", cause="", message="", traits={"export": kind})
        for kind in only_on_devices
    )

    assert only_on_devices == ["focus_kept", "focus_leaves"]
    assert all(appium_assertion(one).startswith("assert ") for one in bugs)


def test_traits_are_stored_without_their_defaults():
    stored = json.loads(only(click(console=[logged("No column")])).expectation().model_dump_json())
    assert stored["traits"] == {"role": "log", "export": "no_error_logged", "is_error": True}


@pytest.mark.parametrize("check", [name for name in format_1._TRAITS if name != "visual_judge"])
def test_a_record_with_no_traits_gets_those_of_its_check(check):
    stored = Expectation.model_validate({"check": check, "category": "c", "cause": "", "message": ""})
    assert stored.traits == registry().traits[check].model_copy(update={"measures": ()})


def test_declared_traits_stand_even_where_they_are_all_defaults():
    written = Expectation(check="crash", category="crash", cause="", message="", traits=Traits())
    assert Expectation.model_validate_json(written.model_dump_json()).traits == Traits()


@pytest.mark.parametrize(("category", "error"), [("console_error", "Bad"), ("content", None)])
def test_a_check_that_declares_nothing_is_an_error_by_its_category(category, error):
    seen = Sighting(check="mine", category=category, severity="minor", message="Bad", cause="c")
    assert error_among([seen], Step(action_type="assert_no_error")) == error


def test_a_finding_with_no_signature_is_matched_after_a_rebuild():
    new = finding(
        only(click(errors=[thrown("TypeError: b.pour is not a function", frame(line=2))])), [opening()]
    )
    words = "Uncaught exception: TypeError: a.pour is not a function (src/bar.ts:7); then: Blank screen"
    expect = {"check": "uncaught_exception", "category": "console_error", "cause": "old", "message": words}
    keys = {"finding_id": "old", "cause_key": "old", "message": words, "expect": expect}
    assert pair([type(new).model_validate(new.model_dump() | keys)], [new]) == {0: 0}
