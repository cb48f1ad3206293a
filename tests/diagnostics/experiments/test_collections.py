"""The experiments on lists and controls, in a real browser: each fault, and healthy look-alikes."""

import importlib

import pytest

from appwalker.checks import Step
from appwalker_services.emitter.exports import export_files
from appwalker_services.emitter.scenarios import scenario_for
from tests.diagnostics.experiments.list_pages import (
    BADGES,
    CHIPS,
    EXPORT,
    SEARCH,
    SELECT,
    SORT_BY,
    TICKS,
    shelf,
)
from tests.diagnostics.experiments.one_page import PageTrial, opening
from tests.support.exported import run_pytest_exports, run_ts_exports

pytestmark = pytest.mark.slow

RANGE = "(shown, all, skip = start(state.page)) => `${skip + 1} to ${skip + shown.length} of ${all.length}`"
BY_AUTHOR = "(book, q) => book.author.toLowerCase().includes(q.toLowerCase())"
TOTAL = "'<tfoot><tr><th colspan=3>Total<td>${}<td></tr></tfoot>'".format
SWITCH = """<main><h1>Lights</h1><button role="switch" aria-checked="false" onclick="{}">Porch</button>
<p id="note"></p></main>"""
SAY = "() => list.insertAdjacentHTML('beforebegin', '<p role=status>{}</p>')".format


@pytest.fixture
def tried(site, browse):
    """`tried(name, routes, *steps)` follows what the experiment proposes after these steps."""

    def run(name, routes, *steps, path="/", sends_form=False):
        app = site(routes)
        trial = PageTrial(
            browse(app), importlib.import_module(f"appwalker_services.diagnostics.experiments.{name}")
        )
        return trial.follow(trial.evidence_of([opening(app.url + path), *steps], sends_form=sends_form))

    return run


def click(label):
    return Step(action_type="click", target_label=label)


FAULTS = {
    "search_misses": {
        "in another letter case": shelf(SEARCH, draw="cards", matches="(book, q) => book.title.includes(q)"),
        "by what its box says": shelf(SEARCH.replace('"Search"', '"Search by title or author"')),
        "leaves every row in": shelf(SEARCH, matches="() => true"),
    },
    "sort_out_of_order": {
        "sorts only one way": shelf(sortable="['title']", compare="(a, b) => a.title.localeCompare(b.title)"),
        "moves no row": shelf(sortable="['day']", compare="() => 0"),
        "loses rows": shelf(sortable="['price']", keeps="book => !state.by || book.price > 5"),
        "the wrong way round": shelf(
            SORT_BY, draw="cards", compare="(a, b, _, way) => (b.price - a.price) * way"
        ),
        "does not change the order": shelf(SORT_BY, draw="cards", compare="() => 0"),
    },
    "filter_wrong": {
        "rows of another kind": shelf(
            CHIPS, keeps="(book, genre) => !genre || genre === 'Travel' || book.genre === genre"
        ),
        "hides rows": shelf(
            TICKS, draw="cards", keeps="(book, genre) => !genre || (book.genre === genre && book.price > 5)"
        ),
        "does not restore": shelf(SELECT, narrow="change => change.genre && show(change)"),
    },
    "pager_wrong": {
        "on no page": shelf(
            size="3", start="page => page * size + (page > 0)", count="(_, all) => `${all.length} results`"
        ),
        "an empty page": shelf(SEARCH, size="4", narrow="change => show(change)"),
    },
    "count_disagrees": {
        "not the number of rows": shelf(count="() => 'Showing 1 to 6 of 6'"),
        'the badge of "Travel"': shelf(BADGES.replace("(2)", "(4)")),
    },
    "export_wrong": {
        "over several columns": shelf(EXPORT, lines="() => books.map(book => `${book.title},Quill, Nora,1`)"),
        "leaves rows out": shelf(
            EXPORT, lines="() => books.slice(1).map(book => `${book.title},${book.author},1`)"
        ),
        "downloads nothing": shelf(EXPORT, give=SAY("Books exported")),
    },
}

SORT_BY_DATE = SORT_BY.replace("Price: low to high", "Oldest").replace(
    "Price: high to low", "Most recently updated"
)
CHEAP_ONLY = """<button onclick="narrow({cheap: !state.cheap});
this.textContent = state.cheap ? 'Any price' : 'Bargains'">Bargains</button>"""
LOOK_ALIKES = {
    "search_misses": {
        "a working search": shelf(SEARCH, draw="cards"),
        "a search of authors alone": shelf(SEARCH, matches=BY_AUTHOR),
        "one that suggests other things": shelf(
            """<input type="search" placeholder="Search" oninput="hint.textContent =
            /^..$/.test(this.value) ? 'Go to Settings' : ''" onkeydown="hint.textContent = ''">
            <p id="hint"></p>"""
        ),
        "one that waits for its button": shelf(
            '<input id="q" type="search" placeholder="Search">'
            '<button onclick="narrow({q: q.value})">Go</button>'
        ),
    },
    "sort_out_of_order": {
        "working heads": shelf(sortable="['title', 'price', 'day']"),
        "by surname": shelf(
            sortable="['author']",
            compare="(a, b, _, way) => a.author.slice(4).localeCompare(b.author.slice(4)) * way",
        ),
        "a pinned row": shelf(
            sortable="['price']",
            compare="(a, b, _, way) => (b.price === 40) - (a.price === 40) || (a.price - b.price) * way",
        ),
        "a paged list": shelf(SORT_BY, draw="cards", size="4"),
        "by a date that the rows do not show": shelf(
            SORT_BY_DATE,
            draw="cards",
            compare="(a, b) => b.day.localeCompare(a.day)",
        ).replace("book.price, book.day]", "book.price, 'Updated ' + book.day]"),
    },
    "filter_wrong": {
        "working chips": shelf(CHIPS, draw="cards"),
        "a row of two genres": shelf(
            SELECT, keeps="(book, genre) => !genre || book.genre === genre || book.price === 5"
        ),
        "a paged list": shelf(SELECT, size="3"),
        "a switch among the chips, which All leaves on": shelf(
            CHIPS.replace("</div>", f"{CHEAP_ONLY}</div>"),
            draw="cards",
            keeps="(book, genre) => (!genre || book.genre === genre) && !(state.cheap && book.price > 20)",
        ),
        "one that opens on a choice, and has an overview for All": shelf(
            CHIPS, draw="cards", keeps="(book, genre) => book.genre === genre"
        )
        + "<script>show({genre: 'Crime'})</script>",
    },
    "pager_wrong": {"a working pager": shelf(SEARCH, size="3", count=RANGE)},
    "count_disagrees": {
        "a range": shelf(size="3", count=RANGE),
        "a right total": shelf(foot=TOTAL(492)),
        "a total without one kind": shelf(foot=TOTAL(479)),
        "right badges": shelf(BADGES),
    },
    "export_wrong": {
        "a whole file": shelf(EXPORT),
        "a file of other records": shelf(EXPORT, lines="() => ['Rent,Hall,100', 'Light,Hall,20']"),
        "a file that is mailed": shelf(EXPORT, give=SAY("Export started. We will email it to you")),
    },
    "toggle_sticks": {
        "a working switch": SWITCH.format("this.ariaChecked = this.ariaChecked === 'false'"),
        "one that says why it stays": SWITCH.format(
            "if (this.ariaChecked === 'true') note.append('It cannot be off'); this.ariaChecked = true"
        ),
    },
}


def cases(table):
    return [
        pytest.param(name, what, body, id=f"{name}: {what}")
        for name in table
        for what, body in table[name].items()
    ]


@pytest.mark.parametrize(("name", "fault", "body"), cases(FAULTS))
def test_a_fault_is_named(tried, name, fault, body):
    trial = tried(name, body)

    assert [fault in one.message for one in trial.sightings] == [True], trial
    assert all(one.expected and one.actual for one in trial.sightings)


@pytest.mark.parametrize(("name", "what", "body"), cases(LOOK_ALIKES))
def test_a_healthy_look_alike_gives_nothing(tried, name, what, body):
    trial = tried(name, body)

    assert trial.sightings == []
    assert trial.runs or what == "a range"


ROUTER = """<main><h1 id="title">Home</h1><a href="/shop" onclick="go(event)">Shop</a></main><script>
const draw = () => (title.textContent = location.pathname === "/" ? "Home" : "Our shop");
const go = event => { event.preventDefault(); history.pushState({}, "", "/shop"); draw() };
"""


def long_page(then):
    room = '<div style="height: 2000px"></div>'
    page = ROUTER.replace("<a ", f"{room}<a ").replace("</main>", f"{room}</main>")
    return page.replace("draw() }", f"draw(); {then} }}") + "</script>"


@pytest.mark.parametrize(
    ("then", "count"),
    [
        pytest.param("", 1, id="left as it was"),
        pytest.param(
            "title.nextSibling.style.height = '1500px'; document.links[0].nextSibling.remove()",
            1,
            id="shorter",
        ),
        pytest.param("scrollTo(0, 0)", 0, id="back at the top"),
        pytest.param("scrollTo({top: 0, behavior: 'smooth'})", 0, id="gliding there"),
        pytest.param("scrollTo(0, 600)", 0, id="aimed at a place"),
        pytest.param("title.textContent = 'Home'", 0, id="a tab"),
    ],
)
def test_another_page_must_open_at_its_top(tried, then, count):
    trial = tried("opens_scrolled", long_page(then), click("Shop"))

    assert len(trial.sightings) == count, trial


@pytest.mark.parametrize(("listener", "count"), [("", 1), ("onpopstate = draw", 0)])
def test_the_browsers_back_must_bring_the_page_back(tried, listener, count):
    trial = tried("back_goes_astray", f"{ROUTER}{listener}</script>", click("Shop"))

    assert (len(trial.sightings), trial.doubts, len(trial.runs)) == (count, [], 1), trial


WIZARD = """<main><h1>New trip</h1><div id="part"></div></main><script>
const parts = ['<button onclick="show(1)">Start</button>',
  '<label>Town <input></label><button onclick="show(2)">Next</button>',
  '<label>Note <input></label><button onclick="show({})">Back</button>'];
const show = at => (part.innerHTML = parts[at]); show(0)</script>"""


@pytest.mark.parametrize(("back_to", "count"), [(0, 1), (1, 0)])
def test_back_in_a_form_must_lead_to_its_page_before(tried, back_to, count):
    town = Step(action_type="fill", target_label="Town", value="York")

    trial = tried(
        "back_goes_astray", WIZARD.format(back_to), click("Start"), town, click("Next"), click("Back")
    )

    assert len(trial.sightings) == count, trial


BOOKING = """<main><h1>Pottery</h1><p id="left">4 seats left</p><label>Name <input></label>
<button onclick="{}; note.textContent = 'Booking confirmed'">Book</button>
<p id="note" role="status"></p></main>"""


@pytest.mark.parametrize(("script", "count"), [("", 1), ("left.textContent = '3 seats left'", 0)])
def test_a_booking_must_take_a_place(tried, script, count):
    name = Step(action_type="fill", target_label="Name", value="Ada")

    trial = tried("count_disagrees", BOOKING.format(script), name, click("Book"), sends_form=True)

    assert len(trial.sightings) == count, trial


MENDED = {
    "leaves every row in": shelf(SEARCH),
    "sorts only one way": shelf(sortable="['title']"),
    "the wrong way round": shelf(SORT_BY, draw="cards"),
    "on no page": shelf(size="3", count="(_, all) => `${all.length} results`"),
    "not the number of rows": shelf(count=RANGE),
    'the badge of "Travel"': shelf(BADGES),
    "over several columns": shelf(EXPORT),
    "downloads nothing": shelf(EXPORT),
}
"""One for each form of an exported assertion that the garden's club has no bug for."""


def library(bodies):
    paths = {f"/shelf-{letter}": body for letter, body in zip("abcdefgh", bodies, strict=True)}
    return {"/": "<h1>Library</h1>" + "".join(f'<a href="{one}">{one[1:]}</a> ' for one in paths), **paths}


@pytest.mark.acceptance
def test_exported_tests_are_red_and_then_green(site, walk, tmp_path):
    faulty = {fault: body for faults in FAULTS.values() for fault, body in faults.items()}
    buggy, fixed = site(library(faulty[one] for one in MENDED)), site(library(MENDED.values()))
    walked = walk(buggy, experiments=list(FAULTS))
    findings = [one for one in walked.findings if one.expected]
    for finding in findings:
        for name, text in export_files(scenario_for(walked, finding)).items():
            (tmp_path / name).write_text(text, encoding="utf-8")

    assert [fault for fault in MENDED if not any(fault in one.message for one in findings)] == []
    wrong = {
        (run.__name__, app is fixed, name): one.message
        for run in (run_pytest_exports, run_ts_exports)
        for app in (buggy, fixed)
        for name, one in run(tmp_path, app.url).items()
        if one.passed != (app is fixed)
        or not (one.passed or any(fault[:9] in one.message for fault in MENDED))
    }
    assert wrong == {}


@pytest.mark.acceptance
@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports])
def test_the_export_of_a_page_that_opens_scrolled_is_red_and_then_green(site, walk, tmp_path, run):
    buggy, fixed = (site({"/": long_page(then), "/shop": long_page(then)}) for then in ("", "scrollTo(0, 0)"))
    walked = walk(buggy, experiments=["opens_scrolled"])
    [finding] = (one for one in walked.findings if one.check == "opens_scrolled")
    for name, text in export_files(scenario_for(walked, finding)).items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    assert [one.passed for app in (buggy, fixed) for one in run(tmp_path, app.url).values()] == [False, True]
