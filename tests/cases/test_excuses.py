"""Bugs whose address or label holds a word of an excuse, beside what the excuse is for."""

from tests.support.sites import Reply, page
from tests.support.walks import alarms

TRACE = "<pre>Traceback (most recent call last):\n  File \"desk.py\", line 4, in show\nKeyError: 'rota'</pre>"
HOME = """<h1>Depot</h1><p><a href="/parcels/503">Newest parcel</a> is on its way.</p>
<p>See the <a href="/failures">Failures</a> and the <a href="/export">Export</a>.</p>
<p>For admins: <a href="/journal">Journal</a>, or the theme's <a href="/pages/503.html">Error 503</a>.</p>
<div><button>Top routes</button></div>
<section><button onclick="if (scrollY) scrollTo(0, 0)">Back to top</button></section>"""


def test_a_word_hides_no_bug_and_what_is_excused_is_counted(site, walk):
    app = site(
        {
            "/": HOME,
            "/parcels/503": "<h1>Service unavailable</h1>",
            "/failures": f"<h1>Failures</h1>{TRACE}",
            "/export": Reply(page("<h1>Bad request</h1>"), 400),
            "/journal": f"<h1>Worker logs</h1>{TRACE}",
            "/pages/503.html": "<h1>503</h1><h2>Service unavailable</h2>",
        }
    )

    result = walk(app)

    assert sorted(message.partition(":")[0] for message in alarms(result)) == [
        "A stack trace is shown on the page",
        "Broken link",
        "Dead button",
        "Error page",
    ]
    assert result.coverage.excused == {"demo_page": 1, "nothing_to_do": 1, "quoted_error": 1}
