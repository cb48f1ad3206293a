import re
from io import BytesIO

import pytest
from PIL import Image

from appwalker.records.base import Box
from appwalker.records.finding import FindingEvidence, Shot
from appwalker.views.marking import MARK_COLOUR, redraw
from tests.support.records import BUTTON, a_finding, a_full_walk, a_screenshot, a_walk
from tests.support.reports import report_of


def inlined(files):
    return re.findall(rb'data:image/jpeg;base64,[^"]+', files["report.html"])


def walk_showing(*shots):
    return a_walk(
        findings=[a_finding(n, evidence=FindingEvidence(after=shot)) for n, shot in enumerate(shots)]
    )


def is_marked(jpeg, x, y):
    pixel = Image.open(BytesIO(jpeg.data)).getpixel((x, y))
    return all(abs(have - want) < 70 for have, want in zip(pixel, MARK_COLOUR, strict=True))


@pytest.mark.parametrize("image_format", ["JPEG", "PNG"])
@pytest.mark.parametrize("width", [1280, 640])
def test_the_mark_frames_the_control_at_any_size(image_format, width):
    jpeg = redraw(a_screenshot(image_format=image_format), BUTTON, max_pixels=width * width)
    scale = width / 1280
    middle = (BUTTON.y + BUTTON.height / 2) * scale
    assert jpeg.width == width
    assert is_marked(jpeg, (BUTTON.x - 8) * scale, middle)
    assert not is_marked(jpeg, (BUTTON.x + 40) * scale, middle)


def test_a_mark_is_kept_within_the_picture():
    screenshot, pixels = a_screenshot(), 1280 * 800
    assert is_marked(redraw(screenshot, Box(x=-50, y=-50, width=9000, height=9000), pixels), 1277, 400)
    assert redraw(screenshot, Box(x=0, y=5000, width=9, height=9), pixels) == redraw(screenshot, None, pixels)


def test_the_markdown_shows_the_marked_file():
    files = report_of(walk_showing(Shot(key="screenshots/a.jpg", mark=BUTTON)))
    [path] = re.findall(r"!\[.*?\]\((.*?)\)", files["report.md"].decode())
    assert Image.open(BytesIO(files[path])).size == (1280, 800)


def test_equal_pictures_are_inlined_once():
    files = report_of(
        walk_showing(Shot(key="a.jpg"), Shot(key="a.jpg"), Shot(key="b.jpg")), lambda _: a_screenshot()
    )
    assert len(inlined(files)) == 1
    assert files["report.html"].count(b"<use ") == 3


@pytest.mark.parametrize(
    "data", [None, b"", b"no picture", a_screenshot()[:900]], ids=["none", "empty", "text", "cut"]
)
def test_a_missing_or_damaged_screenshot_costs_only_the_picture(data):
    files = report_of(walk_showing(Shot(key="lost.jpg", mark=BUTTON)), lambda _: data)
    assert set(files) == {"report.html", "report.md", "graph.mmd"}
    assert b"answered 500" in files["report.html"]
    assert b"lost.jpg" not in files["report.html"] + files["report.md"]


def test_a_large_walk_stays_in_budget_and_every_finding_has_its_marked_picture():
    files = report_of(a_full_walk(states=200, findings=300, menu=30))
    assert len(files["report.html"]) < 15_000_000
    assert len(set(inlined(files))) == len(inlined(files))
    assert len(set(re.findall(rb'"Finding (\d+): before', files["report.html"]))) == 300
