import base64
import time
import uuid

from tests.support.walks import alarms, boom, paths_asked, routes, states_at, thrown


def test_random_ids_clocks_and_generated_classes_make_one_state(site, walk):
    def render(_):
        one, other = uuid.uuid4(), uuid.uuid4().hex[:7]
        return f"""<h1>Board at {time.strftime("%H:%M:%S")}</h1><p>Rendered {time.time()}</p>
        <div class="css-{other}"><label for="{one}">Mute</label><input type="checkbox" id="{one}"></div>
        <div><button id="b-{one}" class="sc-{other}" onclick="{boom("ping")}">Ping</button></div>
        <a href="/?t={time.time_ns()}">Refresh</a>"""

    result = walk(site({"/": render}))

    assert len(result.states) == 1
    assert thrown(result) == {"ping"}
    assert result.findings[0].reproduction.hits == 2


def test_templates_are_sampled_and_kept_apart(site, walk, samples_only):
    def rows(links):
        return "<table>" + "".join(f'<tr><td><a href="{url}">Open</a><td>A row' for url in links) + "</table>"

    words = [
        f"{one}-{other}" for one in ("red", "wild", "tall", "old", "shy") for other in ("fox", "owl", "bee")
    ]
    coded = [base64.b64encode(f"Line:{n}".encode()).decode() for n in range(10, 25)]
    app = site(
        {
            "/": f"""<h1>Home</h1><div id="a">{rows(f"/details/{n}" for n in range(20))}</div>
            <section>{rows(f"/details/more/{n}" for n in range(20))}</section>
            <main>{rows(f"/posts/{word}" for word in words)}</main>
            <article>{rows(f"/rows/{code}" for code in coded)}</article>""",
            "/details/more/*": lambda hit: f"<h1>More on {hit.path}</h1><ol><li>Deeper</ol>",
            "/details/*": lambda hit: f"<h1>Details of {hit.path}</h1><p>Plain",
            "/posts/*": lambda hit: f"<h1>{hit.path[7:].replace('-', ' ')}</h1><p>A story",
            "/rows/*": "<h1>Row</h1><p>Cells",
        }
    )

    result = walk(app)

    assert routes(result) == {"/", "/details/{id}", "/details/more/{id}", "/posts/{slug}", "/rows/{id}"}
    assert len(result.states) == 5
    assert len(paths_asked(app, "/posts/")) == len(paths_asked(app, "/details/more/")) == 6
    assert result.coverage.controls["sampled_out"] == 70 - 4 * 6


def test_cards_that_lead_to_unlike_pages_are_all_followed(site, walk):
    names = ["orders", "users", "stock", "mail", "tasks", "files", "notes", "bills", "plans"]
    cards = "".join(f'<div class="card"><p>See all of it</p><a href="/{name}">Go</a></div>' for name in names)
    pages = {f"/{name}": f'<h1>{name}</h1><div class="{name}"><p class="{name}">Text</div>' for name in names}

    result = walk(site({"/": cards, **pages}))

    assert routes(result) == {"/", *pages}


def test_endless_spaces_cost_a_few_states(site, walk):
    def growing(hit):
        query = "&".join(f"{key}=x" for key in [*hit.query, f"k{len(hit.query)}"])
        return f'<h1>Grow</h1><a href="/grow?{query}">Further</a>'

    def shop(hit):
        choices = {"colour": ["red", "blue", "green"], "sort": ["name", "price"], "page": ["1", "2", "3"]}
        links = [
            "&".join(f"{k}={v}" for k, v in (hit.query | {key: value}).items())
            for key, values in choices.items()
            for value in values
        ]
        return "<h1>Shop</h1>" + "".join(f'<a href="/shop?{query}">Choice</a> ' for query in links)

    def month(hit):
        number = int(hit.path.rpartition("/")[2])
        return f'<h1>Month {number}</h1><a href="{number - 1}">Earlier</a> <a href="{number + 1}">Later</a>'

    home = '<nav><a href="/grow">Grow</a> <a href="/shop">Shop</a> <a href="/month/100">Calendar</a></nav>'
    app = site({"/": home, "/grow": growing, "/shop": shop, "/month/*": month})

    result = walk(app)

    assert len(result.states) == 4
    assert result.totals.actions < 60
    assert not alarms(result)


def test_query_keys_and_fragments_that_change_the_screen_are_routes(site, walk):
    screens = {"": "<h1>Start</h1>", "edit": "<h1>Edit</h1>", "index": "<h1>Index</h1>"}
    menu = """<nav><a href="/?do=edit">Edit</a> <a href="/?do=index">Index</a>
    <a href="/?ref=mail">Start</a> <a href="/spa">App</a></nav>"""
    spa = """<nav><a href="#/inbox">Inbox</a> <a href="#/sent">Sent</a></nav><h1></h1><script>
    (onhashchange = () => (document.querySelector("h1").textContent = location.hash.slice(2) || "mail"))()
    </script>"""

    result = walk(site({"/": lambda hit: menu + screens[hit.query.get("do", "")], "/spa": spa}))

    assert routes(result) == {"/", "/?do=edit", "/?do=index", "/spa", "/spa#/inbox", "/spa#/sent"}
    assert len({state.screen_id for state in result.states}) == 6


def test_only_the_screen_that_css_shows_counts(site, walk):
    app = site(f"""<style>section:not(.on) {{ display: none }}</style>
    <nav><button onclick="show(0)">One</button><button onclick="show(1)">Two</button></nav>
    <section class="on"><h1>First</h1></section>
    <section><h1>Second</h1><button onclick="{boom("second")}">Act</button></section>
    <section><h1>Never</h1><button onclick="{boom("never")}">Hidden</button></section>
    <script>const show = (n) => document.querySelectorAll("section").forEach((s, i) => s.classList.toggle("on", i == n))
    </script>""")

    result = walk(app)

    assert [state.heading for state in result.states] == ["First", "Second"]
    assert thrown(result) == {"second"}


def test_ten_toggles_are_not_a_thousand_states(site, walk):
    names = ["ash", "birch", "cedar", "elm", "fir", "lime", "maple", "oak", "pine", "yew"]
    toggles = "".join(
        f'<details id="{name}"><summary>{name}</summary><button onclick="out.append(1)">Use {name}</button></details>'
        for name in names
    )

    result = walk(site(f"<h1>Trees</h1><nav>{toggles}</nav><p id=out></p>"))

    assert len(states_at(result, "/")) == 11
    assert not alarms(result)


def test_a_row_that_is_built_unlike_the_rest_is_always_tried(site, walk):
    usual = '<li class="card"><b>Item {}</b> <button onclick="out.append(1)">Pick</button></li>'
    odd = f'<li class="card"><b>Item 23</b> <i class="badge">Gone</i> <button onclick="{boom("odd")}">Pick</button></li>'
    rows = "".join(odd if number == 23 else usual.format(number) for number in range(50))

    result = walk(site(f"<h1>Items</h1><p id=out></p><ul>{rows}</ul>"))

    assert thrown(result) == {"odd"}
    assert result.coverage.controls["tried"] == 6
