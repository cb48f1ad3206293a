"""Expectations that follow a walk's exploration."""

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
        name = "".join(chr(97 + int(digit)) for digit in str(len(hit.path)))
        return f'<h1>Page {name}</h1><a href="{hit.path}x">Next {name}</a>'

    given = expectations_in([{"that": "It has a shop", "then": {"control": "Shop"}}])
    app = site({"/*": numbered, "/slow": "<h1>Slow</h1>"})

    done = walk(app, time_limit_s=0.5, max_depth=200, expectations=given)

    assert (done.end_reason, outcomes(done)) == ("time_limit", ["unmet"])
    assert done.expectations[0].finding_id == done.findings[0].finding_id
