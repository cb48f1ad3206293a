"""Expectations that follow a walk's exploration."""

import time

from appwalker.missions.expectations import expectations_in
from tests.support.login_sites import LOGIN, CookieApp

SHELF = """<h1>Shelf</h1><label>Find <input type="search" oninput="draw(this.value)"></label>
<label>Weight <input type="range" max="5" value="0"></label><h2></h2><div id="list"></div>
<script>function draw(word) {
  const left = ["Fern", "Cactus", "Palm"].filter((name) => name.includes(word));
  document.querySelector("h2").textContent = `${left.length} plants found`;
  list.innerHTML = left.map((name) => `<article><h3>${name}</h3><p>In stock</p><p>$4</p></article>`).join("");
} draw("")</script>"""


def outcomes(done):
    return [one.outcome for one in done.expectations]


def test_a_list_is_still_known_when_a_search_leaves_one_row_or_none(walk, site):
    given = [
        {"that": word, "steps": [{"fill": {"Find": word}}], "then": {"count": "3 plants found", "is": count}}
        for word, count in (("Fern", 1), ("Oak", 0), ("Palm", 2))
    ]
    beyond = {"that": "Heavy", "steps": [{"fill": {"Weight": 9}}], "then": {"absent": "Fern"}}

    done = walk(site(SHELF), expectations=expectations_in([*given, beyond]))

    assert outcomes(done) == ["met", "met", "unmet", "not_carried_out"], done.expectations
    assert "5" in done.expectations[3].seen


DESK = """<style>tr button { visibility: hidden } tr:hover button { visibility: visible }</style><h1>Desk</h1>
<button onclick="said.textContent = 'Posted'"><svg class="lucide lucide-plus" width="9" height="9"></svg> Post</button>
<button onclick="said.textContent = 'Added'"><svg class="lucide lucide-plus" width="9" height="9"></svg></button>
<button onclick="said.textContent = 'Assigned'">Assign (2)</button> <button>Assign later</button>
<button onclick="document.body.style.fontFamily = 'monospace'">Mono</button>
<button onclick="said.textContent = 'Dark now'"><svg class="lucide lucide-star" width="9" height="9"></svg>Dark</button>
<button onclick="said.textContent = 'Basket'"><svg class="lucide lucide-cart" width="9" height="9"></svg>1</button>
<button onclick="end.scrollIntoView()">Jump</button><p id="said">Ready</p>
<table><tr><td><input value="Fern"><td><button onclick="said.textContent = 'Fern moved'">Move</button>
<tr><td><input value="Palm"><td><button onclick="said.textContent = 'Palm moved'">Move</button></table>
<div id="loud"></div><script>(function draw(level) {
  loud.innerHTML = `<span role="slider" tabindex="0" aria-label="Volume" aria-valuemin="0" aria-valuemax="9" aria-valuenow="${level}">Level ${level}</span>`;
  loud.firstChild.onkeydown = () => draw(level + 1) })(0)</script>
<p id="end" style="margin-top: 3000px">The end</p>"""  # noqa: E501
CHANGED = {"look": "Desk", "is": "!= {{was}}"}
AT_THE_DESK = [
    (["click plus"], {"present": "Added"}, "met"),
    (["click cart"], {"present": "Basket"}, "met"),
    (["click Assign"], {"present": "Assigned"}, "met"),
    ([{"click": "Move", "row": "Palm"}], {"present": "Palm moved"}, "met"),
    ([{"remember": "was", "look": "Desk"}, "click Mono"], CHANGED, "met"),
    ([{"remember": "was", "look": "Desk"}, "click Dark"], CHANGED, "unmet"),
    ([{"fill": {"Volume": 3}}], {"present": "Level 3"}, "met"),
    (["click Jump"], {"in_view": "The end"}, "met"),
    (["click Dark"], {"in_view": "The end"}, "unmet"),
    (["click Jump"], {"control": "star"}, "unmet"),
    (["click Ready"], {"present": "Added"}, "not_carried_out"),
]


def test_controls_are_found_as_people_name_them_and_looks_are_compared(walk, site):
    given = [{"that": f"Case {at}", "steps": one[0], "then": one[1]} for at, one in enumerate(AT_THE_DESK)]

    done = walk(site(DESK), expectations=expectations_in(given), expectations_only=True)

    assert outcomes(done) == [one[2] for one in AT_THE_DESK], [one.seen for one in done.expectations]
    assert "only text" in done.expectations[-1].seen


def test_they_begin_logged_in_unless_as_a_guest(walk, site):
    app = CookieApp(pages={"/reports": "<h1>Reports</h1><p>Sales are up.</p>"})
    given = [
        {"that": "A user reads", "start": "/reports", "then": {"present": "Sales are up"}},
        {"that": "A guest does not", "start": "/reports", "guest": True, "then": {"absent": "Sales are up"}},
        {"that": "A guest reads", "start": "/reports", "guest": True, "then": {"present": "Sales are up"}},
    ]

    done = walk(site(app.routes), login=LOGIN, expectations=expectations_in(given))

    assert outcomes(done) == ["met", "met", "unmet"], done.expectations
    assert [one.category for one in done.findings] == ["unmet_expectation"]


def test_they_run_after_an_exploration_that_ran_out_of_time(walk, site):
    def numbered(hit):
        time.sleep(0.1)  # so that no machine gets to the end within the limit
        name = "".join(chr(97 + int(digit)) for digit in str(len(hit.path)))
        return f'<h1>Page {name}</h1><a href="{hit.path}x">Next {name}</a>'

    given = expectations_in([{"that": "It has a shop", "then": {"control": "Shop"}}])
    app = site({"/*": numbered})

    done = walk(app, time_limit_s=8, max_depth=200, expectations=given)

    assert (done.end_reason, outcomes(done)) == ("time_limit", ["unmet"])
    assert done.expectations[0].finding_id == done.findings[0].finding_id
