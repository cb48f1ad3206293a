import json
import subprocess
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt
from PIL import Image, ImageDraw

from appwalker.records.base import Box
from appwalker.records.diff import Recheck
from appwalker.records.source import SourcePlace
from appwalker.releases.baselines import outline
from appwalker.releases.diffing import compare, diff_of
from appwalker.releases.formats.outputs import ci_files, diff_files
from appwalker.releases.formats.visual import visual_diff
from appwalker.storage.volatile_regions import with_volatile_regions
from tests.support.records import a_screenshot, a_state, a_walk_that_says
from tests.support.releases import bug, walk_with
from tests.support.reports import MARKUP_LOOKALIKES
from tests.support.requires import missing, program

HERE = Path(__file__).parent
SCHEMA = HERE / "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


@pytest.fixture(scope="module")
def valid_sarif():
    if (
        not SCHEMA.exists()
        and subprocess.run([program("npm"), "ci", "--ignore-scripts"], cwd=HERE).returncode
    ):
        missing("npm could not install the SARIF schema")
    schema = json.loads(SCHEMA.read_text("utf-8"))
    validator = jsonschema.validators.validator_for(schema)(schema, format_checker=jsonschema.FormatChecker())

    def read(data):
        validator.validate(log := json.loads(data))
        return log["runs"][0]

    return read


def cases(files):
    return [
        next((one.tag for one in case), "pass")
        for case in ElementTree.XML(files["junit.xml"]).iter("testcase")
    ]


def test_with_a_baseline_only_what_is_new_fails(valid_sarif):
    rechecks = [Recheck(cause_key="cause-1", outcome="passed"), Recheck(outcome="failed", title="Pay")]
    walk = walk_with(bug(0), bug(3), bug(4, verdict="duplicate"), rechecks=rechecks)

    files = ci_files(walk, diff_of(walk_with(bug(0), bug(1), bug(2)), walk))

    assert cases(files) == ["pass", "failure", "skipped", "skipped", "pass", "skipped", "failure"]
    assert ElementTree.XML(files["junit.xml"]).get("failures") == "2"
    results = valid_sarif(files["findings.sarif"])["results"]
    assert [one["baselineState"] for one in results] == ["new", "unchanged", "unchanged"]
    assert (
        b"Fail: 1 new finding, 1 resolved, 1 not rechecked, 1 persistent, 1 dismissed." in files["summary.md"]
    )
    assert cases(ci_files(walk, None)) == ["pass", "failure", "failure", "skipped"]


def test_an_inconclusive_walk_is_green_in_no_format(valid_sarif):
    walk = walk_with(end_reason="time_limit")

    files = ci_files(walk, diff_of(walk_with(), walk))

    assert cases(files) == ["error"]
    assert not valid_sarif(files["findings.sarif"])["invocations"][0]["executionSuccessful"]
    assert b"Inconclusive" in files["summary.md"]


def markup_of(words):
    walk = a_walk_that_says(words)
    diff = compare(outline(walk_with(screens=0)), walk)
    files = ci_files(walk, diff) | diff_files(diff, walk, lambda _: None, lambda _: None)
    tags = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update(
        (tag, name) for name, _ in [("", ""), *attributes]
    )
    markdown = (
        MarkdownIt().enable("table").render(files[name].decode()) for name in ("summary.md", "diff.md")
    )
    parser.feed(files["diff.html"].decode() + "".join(markdown))
    return tags, files


@pytest.mark.parametrize("words", MARKUP_LOOKALIKES)
def test_page_text_stays_text_in_every_format(valid_sarif, words):
    tags, files = markup_of(words)

    assert tags <= markup_of("plain")[0]
    assert cases(files) == ["pass", "failure"]
    assert "[link](" not in valid_sarif(files["findings.sarif"])["results"][0]["message"]["text"]


def test_the_report_marks_changes_on_the_tree_and_shows_them_side_by_side():
    def tree(changed, last):
        below = {"parent_state_id": "state-0", "depth": 1, "screenshot": "s.jpg"}
        return [a_state(0), a_state(1, state_id=changed, **below), a_state(last, **below)]

    walk = walk_with(bug(0), states=tree("after", 3))
    diff = diff_of(walk_with(states=tree("before", 2)), walk)

    files = diff_files(diff, walk, lambda _: a_screenshot("old"), lambda _: a_screenshot("new"))

    lines = files["diff.md"].decode().partition("### Screens\n\n")[2].splitlines()
    assert [(line.index("-"), line.split("**")[1]) for line in lines] == [
        (0, "1 new"),
        (2, "changed"),
        (2, "added"),
        (2, "removed"),
    ]
    page = files["diff.html"].decode()
    assert all(f'class="node {mark}"' in page for mark in ("new", "changed", "added", "removed"))
    assert (page.count("<img"), page.count("% differs")) == (5, 2)


def test_a_visual_diff_masks_what_changes_by_itself():
    def shot(clock, button, boxes=()):
        image, data = Image.new("RGB", (400, 200), "white"), BytesIO()
        ImageDraw.Draw(image).text((10, 10), clock, fill="black", font_size=20)
        ImageDraw.Draw(image).rectangle((200, 100, 279, 139), fill=button)
        image.save(data, "JPEG", quality=65)
        return with_volatile_regions(data.getvalue(), list(boxes))

    before, clock = shot("10:15", "navy"), [Box(x=0, y=0, width=0.25, height=0.2)]

    assert visual_diff(before, shot("23:48", "navy")).changed > 0
    assert visual_diff(before, shot("23:48", "navy", clock)).changed == 0
    assert visual_diff(before, shot("23:48", "red", clock)).changed == pytest.approx(0.04, abs=0.015)
    assert visual_diff(before, b"no picture") is None


def test_sarif_leaves_out_what_is_dismissed_and_explains_its_rules():
    placed = bug(0, source=SourcePlace(file="src/Shop.jsx", line=12))
    walk = walk_with(placed, bug(1, verdict="not_a_bug"), about_checks={"dead_control": "It does nothing."})

    [run] = json.loads(ci_files(walk, None)["findings.sarif"])["runs"]

    [rule], [result] = run["tool"]["driver"]["rules"], run["results"]
    assert (
        rule["fullDescription"]["text"] == "It does nothing." and "appwalker replay" in rule["help"]["text"]
    )
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("src/Shop.jsx", 12)
