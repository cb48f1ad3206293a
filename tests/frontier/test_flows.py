from appwalker.views.outcome import exit_status, headline
from appwalker_services.actuator.jobs.expand.record_visit import NOT_SHOWN
from appwalker_services.emitter.report import report_files
from tests.support.paper_app import button, link, paper_walk, screen
from tests.support.sites import Reply, page, redirect
from tests.support.surfaces import a_field, a_page, a_submit

HOME = """<h1>Shelf</h1>
<form action="/found"><input type="search" name="q" aria-label="Words"><button>Search</button></form>
<a href="/books/new">New book</a> <a href="/vouchers/new">New voucher</a> <a href="/settings">Settings</a>"""
BOOK = """<h1>New book</h1><form method="post" action="/books">
<label>Title <input name="title"></label><button>Add book</button></form>"""
VOUCHER = """<h1>New voucher</h1><form method="post" action="/vouchers">{}
<label>Code <input name="code"></label><button>Add voucher</button></form>"""
SETTINGS = """<h1>Settings</h1><form method="post">
<label>Shelf name <input name="name" value="Home library"></label><button>Save changes</button></form>"""


def test_each_form_is_one_flow_with_what_came_of_it(site, walk):
    refusal = Reply(page(VOUCHER.format('<p role="alert">Error: no more vouchers can be issued.</p>')), 422)
    app = site(
        {
            "/": HOME,
            "/found": "<h1>Results</h1><p>One book.</p>",
            "/books/new": BOOK,
            "/books": lambda _: redirect("/"),
            "/vouchers/new": VOUCHER.format(""),
            "/vouchers": refusal,
            "/settings": SETTINGS,
        }
    )

    done = walk(app, experiments=["none"])

    *forms, sought = sorted(done.flows, key=lambda flow: flow.name.startswith("The record"))
    assert (sought.kind, sought.outcome, sought.reason) == ("find", "blocked", NOT_SHOWN)
    flows = {flow.route_template: flow for flow in forms}
    assert {route: (flow.kind, flow.outcome) for route, flow in flows.items() if route != "/vouchers"} == {
        "/": ("find", "done"),
        "/books/new": ("create", "done"),
        "/vouchers/new": ("create", "refused"),
        "/settings": ("edit", "leashed"),
    }
    assert len(flows) == len(forms)
    assert "no more vouchers" in flows["/vouchers/new"].reason
    assert headline(done).endswith("1 write was held; --allow-edits lets it through.")
    report = report_files(done, [], lambda _: None)
    assert b"Add book (Title)" in report["report.html"] and b"Add book" in report["report.md"]


def test_a_form_that_the_walk_did_not_get_to_is_over_budget():
    pages = {"/": screen("Home", link("/new")), "/new": a_page(a_field("Title"), a_submit("Add book"))}

    done, _ = paper_walk(pages.get, max_actions=1, min_coverage=90)

    assert [(flow.route_template, flow.outcome) for flow in done.flows] == [("/new", "over_budget")]
    assert exit_status(done) == 2
    assert "finished no flow" in headline(done)


def test_an_app_with_no_form_has_no_flow():
    done, _ = paper_walk({"/": screen("Home", link("/a")), "/a": screen("Attic")}.get)

    assert (done.flows, headline(done)) == ([], "No bugs found in 2 states.")


def test_a_form_is_sent_while_a_large_app_still_has_links_to_follow():
    def pages(path):
        if path.endswith("/new"):
            return a_page(a_field("Title"), a_submit("Add book"))
        words = ["fern", "moss", "reed", "rush", "sage", "dill", "leek", "kale"]
        below = [link(f"{path.rstrip('/')}/{word}", shape=path + word) for word in words]
        form = [link("/kale/new")] * (path == "/kale")
        return screen(path, *below * (len(path) < 12), *form, button(f"Water{path.replace('/', '-')}"))

    _, tried = paper_walk(pages, max_states=600)

    at = [step.target_label for step in tried].index("Add book")
    assert any(step.role == "link" for step in tried[at:])
    assert not any((step.target_label or "").startswith("Water") for step in tried[:at])


def test_the_first_pages_menus_are_opened_after_its_links_and_before_the_first_form():
    pages = {
        "/": a_page(button("Charts", in_nav=True), link("/books"), a_field("Title"), a_submit("Add book")),
        "/books": screen("Books", link("/authors")),
        "/authors": screen("Authors"),
    }

    _, tried = paper_walk(pages.get)

    labels = [step.target_label for step in tried]
    assert labels.index("/authors") < labels.index("Charts") < labels.index("Add book")


def test_a_page_full_of_buttons_that_promise_forms_keeps_no_real_form_waiting():
    words = ["fern", "moss", "reed", "rush", "sage", "dill", "leek", "kale", "beet", "corn"]
    home = screen("Home", link("/new"), *(button(f"Post {word}") for word in words))
    pages = {"/": home, "/new": a_page(a_field("Title"), a_submit("Add book"))}

    _, tried = paper_walk(pages.get)

    assert next(step.target_label for step in tried if step.role == "button") == "Add book"


def test_a_form_is_sent_though_only_a_long_way_has_led_to_it():
    """The second page of the list is no new state, so the form's state lies nearer than its way."""
    pages = {
        "/": screen("Books", link("/?page=2")),
        "/?page=2": screen("Books", link("/notes")),
        "/notes": a_page(a_field("Title"), a_submit("Add note"), heading="Notes"),
    }
    _, steps = paper_walk(pages.get, max_depth=2)

    assert "Add note" in [step.target_label for step in steps]
