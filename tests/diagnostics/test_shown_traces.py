"""Stack traces in a part of a working page, however they are laid out, and pages that only quote them."""
# ruff: noqa: E501, F811

from html import escape

import pytest

from appwalker.records.audit import Audit, Trace
from tests.diagnostics.evidence import call, click, verdicts
from tests.diagnostics.test_audit import lab  # noqa: F401

PROSE = f"<p>{'The quarter went much as the one before it did. ' * 12}</p>"
PYTHON = ['File "/srv/app.py", line 45, in review', 'File "/srv/lib/frame.py", line 9, in __init__']
STACKS = {
    "KeyError: 'month'": ["Traceback:", *PYTHON],
    "pyarrow.lib.ArrowInvalid: missing )": ["Traceback:", *PYTHON],
    "java.lang.IllegalStateException: no session": ["at shop.Cart.total(Cart.java:31)", "at shop.Web.run(Unknown Source)"],
    "System.NullReferenceException: no object": ["at Shop.Cart.Total(Int32 id)", "at Shop.Web.Run()"],
    "App\\Billing\\NoInvoice: none for this order": ["#0 /srv/Cart.php(31): total()", "#1 {main}"],
    "TypeError: rows is not iterable": ["at total (/srv/cart.js:31:9)", "at run (/srv/web.js:4:2)"],
    "ActiveRecord::RecordNotFound: no such cart": ["app/models/cart.rb:31:in 'total'", "lib/web.rb:4:in 'run'"],
}  # fmt: skip


def blocks(lines):
    return "".join(f"<div>{escape(line)}</div>" for line in lines)


def preformatted(lines):
    return "<pre>" + escape("\n".join(lines)) + "</pre>"


def under_its_message(lines):
    return blocks(lines[:1]) + preformatted(lines[1:])


def said(lab, html):
    return [(one.severity, one.message) for one in lab.sightings(html)]


@pytest.mark.parametrize("error", STACKS)
def test_a_trace_in_a_part_of_the_page_is_one_blocker_named_for_its_error(lab, error):
    for laid_out in (blocks, preformatted, under_its_message):
        html = (
            f"<h1>Review</h1><p>Four are open.</p>{laid_out([error, *STACKS[error]])}<p>Signed in as Ann</p>"
        )
        [(severity, message)] = said(lab, html)
        assert severity == "blocker"
        assert message.startswith("A stack trace is shown") and message.endswith(
            error.removeprefix("System.")
        )


@pytest.mark.parametrize("laid_out", [blocks, preformatted])
@pytest.mark.parametrize("error", ["KeyError: 'month'", "re.error: missing )"])
def test_python_names_its_error_last(lab, laid_out, error):
    lines = ["Traceback (most recent call last):", f"  {PYTHON[0]}", "    rows.group(month)", error]
    assert said(lab, f"<h1>Review</h1>{laid_out(lines)}") == [
        ("blocker", f"A stack trace is shown on the page: {error}")
    ]


def test_an_alert_is_no_quotation_whatever_stands_around_it(lab):
    trace = under_its_message(["KeyError: 'month'", "Traceback:", *PYTHON])
    around = f"<h1>Help desk figures</h1>{PROSE}<button>Load sample data</button>"

    assert [severity for severity, _ in said(lab, f'{around}<div role="alert">{trace}</div>')] == ["blocker"]
    assert said(lab, around + trace) == []
    assert (
        said(lab, f'<h1>Setting up</h1><div role="alert"><p>If you see this, update.</p>{trace}</div>') == []
    )
    assert said(lab, f'<h1>Test runs</h1>{PROSE}<div role="alert">{trace}</div>') == []


@pytest.mark.parametrize("error", STACKS)
def test_docs_and_trackers_quote_the_same_traces(lab, error):
    trace = under_its_message([error, *STACKS[error]])
    assert said(lab, f"<h1>Grouping rows</h1>{PROSE}{trace}") == []
    assert said(lab, f"<h1>Issue 12: the summary is empty</h1><p>Ann wrote on Monday</p>{trace}") == []


@pytest.mark.parametrize(
    "html",
    [
        '<p>The import stopped.</p><p>File "members.csv", line 4: the date is missing</p>',
        "<p>Meet us</p><p>at St.Anne(north door)</p>",
        "<p>PayPal: connected</p><p>#1 seller(2024): ferns</p>",
    ],
)
def test_lines_that_only_resemble_a_frame(lab, html):
    assert said(lab, f"<h1>Shop</h1>{html}") == []


def test_a_trace_that_answers_a_form_is_no_part_of_the_article_around_it():
    text = "\n".join(["KeyError: 'month'", *PYTHON])
    shown = {
        "audit": Audit(traces=[Trace(text=text, in_code=True)], prose_words=400),
        "appeared": text.splitlines(),
    }

    assert verdicts(click(requests=[call(method="POST", is_write=True)], **shown)) == ["error_page blocker"]
    assert verdicts(click(**shown)) == []


def tiles(*pairs):
    return "".join(f'<div class="tile"><label>{name}</label><p>{value}</p></div>' for name, value in pairs)


def column(*cells):
    return (
        "<table><tr><th>Kind</th></tr>" + "".join(f"<tr><td>{cell}</td></tr>" for cell in cells) + "</table>"
    )


@pytest.mark.parametrize(
    ("html", "message"),
    [
        (tiles(("Count", 0), ("Spread", "nan")), 'Leaked value "nan" under "Spread"'),
        (tiles(("Average", "nan")), 'Leaked value "nan" under "Average"'),
        (column("12.5 kg", "nan", "3 kg"), 'Leaked value "nan" under "Kind"'),
        (column("roti", "nan", "pita"), None),
        (tiles(("Language", "nan"), ("Region", "tw")), None),
    ],
)
def test_a_bare_nan_leaked_where_a_number_belongs(lab, html, message):
    assert said(lab, f"<h1>Shop</h1>{html}") == ([("major", message)] if message else [])
