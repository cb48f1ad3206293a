from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from appwalker.text import markdown
from appwalker.text.formatting import one_line
from tests.support.records import a_full_walk, a_walk_that_says
from tests.support.reports import MARKUP_LOOKALIKES, report_of

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|~&#!-+=.@ \na1", "http://a.test/", "www.", "&amp;"]


def structure(walk):
    blocks = PARSER.parse(report_of(walk)["report.md"].decode())
    inline = [child for block in blocks for child in block.children or []]
    return Counter(token.type for token in blocks + inline if token.type not in ("text", "code_inline"))


@pytest.mark.parametrize("words", [words for words in MARKUP_LOOKALIKES if words.strip()], ids=ascii)
def test_page_text_adds_no_markup(words):
    assert structure(a_walk_that_says(words)) == structure(a_walk_that_says("plain"))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip))
def test_text_reads_the_same_once_rendered(words):
    cells = [markdown.text(words), markdown.code(words)]
    tokens = PARSER.parse(f"{cells[0]}\n\n{markdown.table(cells, [])}")
    shown = ["".join(child.content for child in token.children) for token in tokens if token.children]
    assert shown == [one_line(words)] * 3


@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_both_reports_hold_the_whole_account(name):
    walk = a_full_walk()
    blocker, minor = walk.findings[0], walk.findings[3]
    report = report_of(walk)[name].decode()
    expected = [
        "Found 2 blockers, 3 major bugs and 5 minor bugs in 24 states.",
        "Logged in",
        "Click the button “Export CSV”",
        "src/orders/summary.ts:48:17",
        "Reproduced in 2 of 2 replays",
        f"appwalker replay {blocker.scenario_id}",
        "appwalker replay scenarios/uncaught_exception_0000.json",
        f"appwalker replay {minor.finding_id} --walk {walk.walk_id}",
        f"appwalker export {walk.walk_id} {minor.finding_id}",
        "scenarios/test_uncaught_exception_0000.py",
        "POST /api/notes",
        "1, maybe repeated",
        "--allow-destructive",
        "/orders/1, /orders/2",
        "No flag allows it",
        "40 sampled out",
        "/archive/{id}",
        "251 of 400",
        "the replay was blocked at step 3",
        "Dropped 2 candidates",
        "silenced 1 finding",
        "lowered to info: 2 by demo",
        "more than 2,000 controls",
    ]
    assert [words for words in expected if words not in report] == []
