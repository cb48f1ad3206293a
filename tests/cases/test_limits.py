import pytest

from appwalker.records.config import Viewport
from tests.support.ten_states import ten_states
from tests.support.walks import routes


def test_a_walk_is_breadth_first_and_says_why_it_ended(site, walk):
    result = walk(site(ten_states()), fuzz="off")

    assert [state.depth for state in result.states] == [0, 1, 1, 1, 2, 2, 2, 2, 2]
    assert (result.status, result.end_reason) == ("completed", "exhausted")
    assert {one.outcome for one in result.transitions} == {"new_screen", "error", "no_effect", "same_screen"}


@pytest.mark.parametrize(
    ("limit", "value", "states"), [("max_states", 3, 3), ("max_depth", 1, 4), ("max_actions", 2, 3)]
)
def test_a_limit_ends_the_walk_and_what_it_cost_is_listed(site, walk, limit, value, states):
    result = walk(site(ten_states()), **{limit: value})

    assert (result.end_reason, len(result.states)) == (limit, states)
    assert result.totals.actions <= (value if limit == "max_actions" else 20)
    assert result.coverage.controls["over_budget"] or limit == "max_states"


@pytest.mark.acceptance
def test_the_result_does_not_depend_on_the_number_of_browsers(site, walk):
    app = site(ten_states())

    one, two = (walk(app, fuzz="off", workers=workers) for workers in (1, 2))

    assert one.states == two.states
    assert one.transitions == two.transitions
    assert [finding.cause_key for finding in one.findings] == [finding.cause_key for finding in two.findings]


def test_other_origins_and_excluded_paths_are_never_opened(site, walk):
    other = site("<h1>Other</h1>")
    home = f"""<h1>Home</h1><a href="{other.url}/">Partner</a><p><a href="/private/a">Private</a></p>
    <button onclick="location = '{other.url}/'">By script</button><div><a href="/out">By redirect</a></div>
    <h2><button onclick="fetch('/private/a', {{ method: 'POST' }})">Send</button></h2>"""
    app = site({"/": home, "/out": f'<meta http-equiv="refresh" content="0; {other.url}/"><h1>Leaving</h1>'})

    result = walk(app, exclude=["/private/*"])

    assert not other.hits and not app.asked("/private/a")
    assert f"--allow-origin {other.url}" in [held.flag for held in result.coverage.held_back]
    assert not result.findings


def test_start_urls_viewport_and_locale_apply(site, walk):
    report = "<h1>Island</h1><script>fetch(`/seen?w=${innerWidth}&l=${navigator.language}`)</script>"
    app = site({"/": "<h1>Home</h1>", "/island": report, "/seen": "fine"})

    result = walk(app, start_urls=[app.url + "/island"], viewport=Viewport(width=500), locale="de-DE")

    assert routes(result) == {"/", "/island"}
    assert app.asked("/seen")[0].query == {"w": "500", "l": "de-DE"}
    assert app.asked("/island")[0].headers["Accept-Language"].startswith("de-DE")


def test_no_cookie_or_storage_passes_from_one_walk_to_another(site, walk):
    script = "fetch('/seen?kept=' + (localStorage.kept ?? '') + document.cookie); localStorage.kept = 1; document.cookie = 'a=1'"
    app = site({"/": f"<h1>Home</h1><script>{script}</script>", "/seen": "fine"})

    walk(app), walk(app)

    assert [hit.query for hit in app.asked("/seen")] == [{}, {}]
