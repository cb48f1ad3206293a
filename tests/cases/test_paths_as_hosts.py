"""Links to `//name/…`, where `/name/…` was meant."""

import pytest

from appwalker.records.job import WalkJob
from appwalker.records.surface import Control
from appwalker.storage.scenario_files import rebase
from appwalker.web.mistaken_hosts import is_path_as_host
from appwalker_services.emitter.exports import export_files
from tests.support.exported import run_pytest_exports, run_ts_exports
from tests.support.walks import alarms, finding


@pytest.mark.parametrize(
    ("written", "is_mistake"),
    [
        *((one, True) for one in ("//about", "//weather/days?sort=day", "//index.html")),
        *((one, False) for one in ("//cdn.example.com/a", "//localhost/a", "//api:8000/a", "//[::1]/a")),
        *((one, False) for one in ("//10.0.0.7/a", "//wiki.internal/a", "http://intranet/a")),
    ],
)
def test_only_a_bare_name_after_two_slashes_is_a_mistake(written, is_mistake):
    is_relative = written.startswith("//")
    link = Control(selector="a", href="http:" * is_relative + written, scheme_relative=is_relative)

    assert is_path_as_host(link) == is_mistake


def tables(lead, other=""):
    sorts = "".join(f'<th><a href="{lead}weather/days?sort={name}">By {name}</a>' for name in ("day", "rain"))
    return {
        "/": '<h1>Tables</h1><a href="/weather/days">Days</a>',
        "/weather/days": f"<h1>Days</h1><table><tr>{sorts}<tr><td>Monday<td>None</table>{other}",
    }


def test_it_is_one_broken_link_whose_scenario_passes_once_it_is_mended(site, walk, client):
    other = site("<h1>Another site</h1>")
    real = f'<a href="{other.url.removeprefix("http:")}/weather">Forecast</a>'

    result = walk(site(tables("//", real)))

    found = finding(result, "Broken link")
    assert (alarms(result), found.severity) == ([found.message], "major")
    assert "//weather/days?sort=" in found.message
    assert [held.what for held in result.coverage.held_back] == [f"links to {other.url}"]
    assert other.hits == []
    scenario, mended = client.archive.scenario(found.scenario_id), site(tables("/"))
    (replayed,) = client.replay(WalkJob(app_url=mended.url), [rebase(scenario, mended.url)])
    assert replayed.outcome == "passed"


def test_one_that_the_app_s_router_follows_is_not_broken(site, walk):
    router = """<script>onclick = (event) => {
      event.preventDefault();
      history.pushState(null, "", event.target.getAttribute("href").slice(1));
      document.querySelector("td").textContent = location.search;
    }</script>"""

    result = walk(site(tables("//", router)), "/weather/days")

    assert alarms(result) == []
    assert result.coverage.controls["tried"] >= 2


@pytest.mark.acceptance
@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports])
def test_its_export_is_red_until_it_is_mended(site, walk, client, run, tmp_path):
    app = site(tables("//"))
    scenario = client.archive.scenario(finding(walk(app), "Broken link").scenario_id)
    for name, text in export_files(scenario).items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    (red,), (green,) = (run(tmp_path, one.url, workers=1).values() for one in (app, site(tables("/"))))

    assert not red and "http://weather/days" in red.message
    assert green, green.message
