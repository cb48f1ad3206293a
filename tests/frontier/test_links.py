from urllib.parse import urlsplit

import pytest

from tests.support.paper_app import button, link, paper_walk, row_link, screen
from tests.support.walks import routes


def word(number):
    return "".join("abcdefghij"[int(digit)] for digit in str(number)) + "x"


def followed(steps):
    """The links, as their hrefs."""
    return [step.selector[8:-2] for step in steps if step.role == "link"]


def pressed(steps):
    return [step.target_label for step in steps if step.role == "button"]


def listing(address, count, page):
    """A list whose rows lead to `page(number)`."""
    numbers = {address.format(n=n, word=word(n)): n for n in range(1, count + 1)}
    rows = [row_link(path) for path in numbers]
    return lambda path: screen("Home", *rows) if path == "/" else page(numbers[path])


def tool(number):
    shared = [button(name) for name in ("print", "share", "help")]
    return screen("Tool", *shared, button(f"use-{word(number)}"), layout=["tool"])


def profile(number):
    return screen(word(number), button(f"Follow {word(number)}", shape="follow"), layout=["profile"])


@pytest.mark.parametrize("address", ["/tools/{n}", "/tools/{n}-{word}", "/tools/the-{word}", "/tool?id={n}"])
def test_pages_that_differ_in_their_controls_are_all_opened_whatever_their_addresses(address, samples_only):
    _, steps = paper_walk(listing(address, 20, tool))

    assert {name for name in pressed(steps) if "use" in name} == {f"use-{word(n)}" for n in range(1, 21)}


def test_samples_do_not_depend_on_the_order_of_answers():
    pages = listing("/tools/{n}", 40, tool)

    assert paper_walk(pages, disorder=1)[1] == paper_walk(pages)[1]


def test_a_button_that_names_its_record_does_not_make_the_page_another(samples_only):
    _, steps = paper_walk(listing("/people/{n}", 500, profile))

    assert len(followed(steps)) == 6


def test_an_endless_supply_of_unlike_pages_is_not_used_up(samples_only):
    walk, steps = paper_walk(listing("/tools/{n}", 500, tool))

    assert (len(followed(steps)), walk.end_reason) == (24, "exhausted")


def test_spare_time_goes_to_what_was_sampled_out_once_all_else_is_done():
    records = listing("/people/{n}", 30, lambda _: screen("Person", button("wave")))

    walk, steps = paper_walk(records)

    assert (len(set(followed(steps))), walk.coverage.controls["sampled_out"]) == (30, 0)
    assert [step.role for step in steps[1:]] == ["link"] * 6 + ["button"] + ["link"] * 24


def test_a_short_list_is_finished_before_a_long_one_goes_on():
    rows = [
        row_link(f"/{name}/{n}", pattern=name)
        for name, count in (("a", 500), ("b", 15))
        for n in range(count)
    ]

    _, steps = paper_walk(lambda path: screen("Home", *rows) if path == "/" else screen("Record"))

    assert sum(path.startswith("/b/") for path in followed(steps)) == 15


@pytest.mark.parametrize(("page", "limits"), [(profile, {}), (tool, {}), (profile, {"max_actions": 40})])
def test_spare_time_ends_by_itself_on_an_endless_site(page, limits):
    def pages(path):
        number = int(path[1:] or 0)
        shown = page(number)
        shown.controls += [row_link(f"/{number * 40 + n}") for n in range(1, 41)]
        return shown

    walk, steps = paper_walk(pages, max_depth=100, **limits)

    assert len(followed(steps)) < 160
    assert walk.end_reason in ("exhausted", *limits)


def growing(heading):
    def pages(path):
        names = ("partner.example/", "venue.example/")
        return screen(heading(path), *(link(path + name, name) for name in names), layout=["page"])

    return pages


@pytest.mark.parametrize(("heading", "most_states"), [(lambda _: "Club", 1), (lambda path: f"At {path}", 3)])
def test_one_page_at_ever_longer_addresses_is_a_few_states(heading, most_states):
    walk, steps = paper_walk(growing(heading))

    assert len(walk.states) <= most_states
    assert len(followed(steps)) < 20
    assert walk.end_reason == "exhausted"


def test_different_pages_with_the_same_relative_links_are_no_loop():
    def pages(path):
        below = [link(f"{path}{name}/", name) for name in ("yes", "no") if path.count("/") < 4]
        return screen(f"Question {word(len(path))} {path.replace('/', ' ')}", *below, layout=["question"])

    assert len(routes(paper_walk(pages)[0])) == 1 + 2 + 4 + 8


def admin(path):
    """Two lists, with sorts in their heads and filters at their sides."""
    parts = urlsplit(path)
    if parts.path == "/":
        return screen("Home", *(link(f"/{name}") for name in ("ash", "oak")))
    if parts.path.count("/") > 1:
        return screen("Record")
    here, back = parts.path, parts.query.replace("=", "%3D")
    filters = [
        link(f"{here}?{key}={word(n)}", in_menu=True, in_nav=True) for key in ("by", "in") for n in range(5)
    ]
    sorts = [link(f"{here}?o={n}", pattern=f"head{n}") for n in range(4)]
    facets = [link(f"{here}?has_{word(n)}=1", pattern="facets") for n in range(9)]
    add = link(f"{here}/add?filters={back}" if back else f"{here}/add")
    return screen(here, add, *(row_link(f"{here}/{n}") for n in range(30)), *sorts, *filters, *facets)


def test_each_filter_and_sort_gets_one_try_before_any_gets_another_and_before_more_records():
    _, steps = paper_walk(admin)

    links = followed(steps)
    kinds = [path.partition("=")[0].rstrip("0123456789") for path in links if "add" not in path][2:]
    distinct = 2 * (1 + 1 + 2 + 9)
    assert len(set(kinds[:distinct])) == distinct
    assert {"/oak?by=ex", "/oak?o=3"} <= set(links)


def test_a_link_that_carries_the_way_back_is_tried_once():
    _, steps = paper_walk(admin)

    assert sum(path.startswith("/ash/add?") for path in followed(steps)) == 1


def elsewhere(href, **fields):
    return link("/", href, **fields).model_copy(update={"href": href, "selector": f'a[href="{href}"]'})


def test_a_few_links_to_a_path_written_as_a_host_are_clicked_and_it_is_no_outside_site():
    sorts = [elsewhere(f"http://weather/days?sort={word(n)}", scheme_relative=True) for n in range(10)]
    pages = {
        "/": screen("Home", link("/weather/days")),
        "/weather/days": screen("Days", *sorts, elsewhere("http://other.test/weather")),
    }

    walk, steps = paper_walk(lambda path: pages.get(path, screen("Nothing")))

    assert followed(steps) == ["/weather/days", *(one.href for one in sorts[:3])]
    assert [held.what for held in walk.coverage.held_back] == ["links to http://other.test"]
