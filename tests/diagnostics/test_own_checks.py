"""Checks that users install through the entry point."""

import re
import sys
from pathlib import Path

import pytest

from appwalker.checks import Context
from appwalker.records.audit import Audit
from appwalker.web.scope import Scope
from appwalker_services.diagnostics.judging import MAX_SIGHTINGS_PER_CHECK, judge
from appwalker_services.diagnostics.registry import discover
from tests.diagnostics.evidence import APP, load, registry, thrown

MANUAL = (Path(__file__).parents[2] / "docs/checks.md").read_text()
ENDLESS = """
import itertools
def check(evidence, context):
    for n in itertools.count():
        yield dict(check="mine", category="mine", severity="minor", message="m", cause=str(n))
"""


@pytest.fixture
def with_check(tmp_path, monkeypatch):
    def run(source, evidence, name="mine"):
        (tmp_path / "shop_checks.py").write_text(source)
        info = tmp_path / "shop_checks-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Name: shop-checks\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[appwalker.checks]\n{name} = shop_checks:check\n")
        monkeypatch.syspath_prepend(tmp_path)
        return judge(evidence, Context(Scope([APP])), discover())

    yield run
    sys.modules.pop("shop_checks", None)


def test_the_manuals_example_works(with_check):
    [source] = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
    judgement = with_check(source, load(audit=Audit(text="Lorem ipsum dolor")), "filler_text")
    assert [sighting.check for sighting in judgement.sightings] == ["filler_text"]


def test_the_manual_lists_every_check():
    assert set(re.findall(r"^\| `(\w+)` \| (?:blocker|major|minor|info)", MANUAL, re.M)) == set(
        registry().checks
    )


@pytest.mark.parametrize(
    ("source", "name", "note"),
    [
        ("import nowhere", "mine", "could not be loaded: ModuleNotFoundError"),
        ("def check(evidence, context): 1 / 0", "mine", "failed: ZeroDivisionError"),
        ("def check(evidence, context): return ['text']", "mine", "failed: ValidationError"),
        ("TRAITS = {'role': 'x'}\ndef check(evidence, context): pass", "mine", "loaded: ValidationError"),
        ("def check(evidence, context): pass", "crash", "another check has that name"),
    ],
)
def test_a_faulty_check_is_named_and_the_others_still_run(with_check, source, name, note):
    judgement = with_check(source, load(errors=[thrown()]), name)
    assert [sighting.check for sighting in judgement.sightings] == ["uncaught_exception"]
    assert note in " ".join(judgement.notes)


def test_a_checks_module_declares_its_traits(with_check):
    source = f"from appwalker.checks import Traits\nTRAITS = Traits(export='text_absent'){ENDLESS}"
    assert with_check(source, load()).sightings[0].traits.export == "text_absent"


def test_a_check_that_never_ends_is_cut_off(with_check):
    judgement = with_check(ENDLESS, load())
    assert len(judgement.sightings) == MAX_SIGHTINGS_PER_CHECK
    assert "cut off" in judgement.notes[0]
