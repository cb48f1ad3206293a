"""A wizard in real React that a page translator breaks, from the proposal to the exported tests."""

import subprocess
from functools import cache

import pytest

from appwalker.checks import Context
from appwalker.records.config import WalkConfig
from appwalker.records.evidence import ConsoleLine, Evidence, PageContent
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.storage.scenario_files import rebase
from appwalker.web.scope import Scope
from appwalker_services.diagnostics.experiments.translated_page import judge, propose
from appwalker_services.emitter.exports import export_files
from appwalker_services.emitter.scenarios import scenario_for
from tests.support.exported import run_pytest_exports, run_ts_exports
from tests.support.react_form import node_project
from tests.support.sites import Reply, Site, as_json
from tests.support.surfaces import APP, a_page

WIZARD = """
import { useState } from "react";
import { createRoot } from "react-dom/client";

const Words = ({ children }) => (window.mended ? <span>{children}</span> : children);

function Trip() {
  const [page, setPage] = useState(0);
  async function send(event) {
    event.preventDefault();
    if (page === 2) await fetch("/api/trips", { method: "POST", body: "{}" });
    setPage(page + 1);
  }
  if (page === 3) return <main><h1>Trip created</h1><a href="/">Home</a></main>;
  const name = ["Title", "Town", "Note"][page];
  return <main><h1>New trip</h1><form onSubmit={send}>
    <p><b>Tip:</b> {page === 1 && <Words>any town will do</Words>}</p>
    <label>{name}<input key={name} required /></label>
    <button>{["Next", "Continue", "Create trip"][page]}</button>
  </form></main>;
}
createRoot(document.getElementById("root")).render(<Trip />);
"""
LOST = "Failed to execute 'removeChild' on 'Node': The node to be removed is not a child of this node"
CONTEXT = Context(Scope.of(WalkJob(app_url=APP)), WalkConfig())


def on(path, action, label, **facts):
    return Step(action_type=action, target_label=label, page_url=APP + path, **facts)


def sent(*steps, is_reactive=True, **facts):
    steps = [Step(action_type="open_url", value=APP), *steps]
    page = a_page(is_reactive=is_reactive)
    return Evidence(steps=steps, page=page, content=PageContent(unique="zqabcde"), **facts)


FORM = [on("/new", "fill", "Title"), on("/new", "click", "Create")]


def test_translation_begins_with_the_form_and_spans_its_pages():
    first = [on("/", "click", "Plan"), on("/where", "fill", "Town"), on("/where", "click", "Next")]

    [proposal] = propose(sent(*first, *FORM), CONTEXT)

    assert [step.target_label for step in proposal.path] == [None, "Plan"]
    assert proposal.steps == [Step(action_type="translate", page_url=f"{APP}/where"), *first[1:], *FORM]


def test_an_edit_form_that_is_sent_as_it_was_is_no_search():
    assert list(propose(sent(on("/edit", "click", "Save")), CONTEXT))


@pytest.mark.parametrize(
    "evidence",
    [
        sent(*FORM, is_reactive=False),
        sent(on("/", "fill", "Search trips"), on("/", "click", "Go")),
        sent(FORM[0], on("/new", "click", "Create", held=True)),
        sent(*FORM, console=[ConsoleLine(level="error", text=LOST)]),
    ],
    ids=["no framework", "a search", "a held write", "fails untranslated"],
)
def test_what_is_not_sent_again(evidence):
    assert list(propose(evidence, CONTEXT)) == []


def test_only_a_lost_node_is_reported_even_if_a_boundary_catches_it():
    def logging(text):
        return list(judge([sent(*FORM, console=[ConsoleLine(level="error", text=text)])], CONTEXT))

    [seen] = logging(f"NotFoundError: {LOST}.")

    assert seen.actual == f'At step 3 (Click "Create") it breaks: {LOST}.'
    assert logging("TypeError: trip is undefined") == []


def test_the_translator_follows_new_text_and_leaves_what_is_marked(visit, site):
    later = "this.after(Object.assign(document.createElement('p'), { textContent: 'Later' }))"
    page = f"""<p>Plain</p><p translate="no">Kept <b>too</b> <i translate="yes">Wanted</i></p><p>12</p>
    <p class="notranslate">Kept</p><code>kept</code><textarea>Kept</textarea><p hidden>Kept</p>
    <button onclick="{later}">Add</button>
    <button onclick="out.value = [...document.querySelectorAll('font > font')].map((one) => one.textContent)">
    List</button><output id="out" translate="no"></output>"""
    app = site({"/": page, "/opted-out": f'<meta name="google" content="notranslate">{page}'})

    def wrapped(path):
        browsing = visit(app, path)
        assert browsing.text == browsing.do(Step(action_type="translate"))
        browsing.click("Add")
        return browsing.click("List").rpartition("\nList")[2].strip()

    assert wrapped("/") == "Plain,Wanted,Add,Later, List"
    assert wrapped("/opted-out") == ""


@cache
def bundle():
    build = ["node_modules/.bin/esbuild", "--bundle", "--minify", "--loader=jsx", "--jsx=automatic"]
    return subprocess.run(build, input=WIZARD, cwd=node_project(), capture_output=True, text=True, check=True)


def wizard(*, mended):
    page = f'<div id="root"></div><script>mended = {int(mended)}</script><script src="/app.js"></script>'
    script = Reply(bundle().stdout, type="text/javascript")
    return {"/": page, "/app.js": script, "/api/trips": as_json({}, 201), "/favicon.ico": Reply(status=204)}


def job_for(app, **config):
    config = WalkConfig(fuzz="valid", time_limit_s=120, experiments=["translated_page"], **config)
    return WalkJob(app_url=app.url, config=config)


@pytest.fixture(scope="module")
def walked(client):
    app = Site(wizard(mended=False))
    yield client.walk(job_for(app))
    app.close()


@pytest.mark.slow
def test_the_finding_ends_at_the_step_where_the_page_died(walked):
    [finding] = walked.findings

    assert (finding.check, finding.severity, finding.reproduction.hits) == ("translated_page", "minor", 2)
    assert finding.message == 'With page translation emulated, the page goes blank after "Continue"'
    assert finding.actual == f'At step 6 (Click "Continue") it goes blank: {LOST}.'
    assert finding.steps[1] == "Have the browser translate the page (emulated)"
    assert (finding.target_label, finding.steps[-1]) == ("Continue", 'Click "Continue"')
    assert {one.outcome for one in walked.experiments if one.experiment == "translated_page"} <= {
        "found",
        "passed",
    }


@pytest.mark.slow
@pytest.mark.parametrize(("mended", "outcome"), [(False, "failed"), (True, "passed")])
def test_its_scenario_is_red_and_then_green(client, site, walked, mended, outcome):
    app = site(wizard(mended=mended))

    [result] = client.replay(job_for(app), [rebase(scenario_for(walked, walked.findings[0]), app.url)])

    assert result.outcome == outcome, result.reason


@pytest.mark.acceptance
@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports])
@pytest.mark.parametrize("mended", [False, True])
def test_its_exported_tests_are_red_and_then_green(site, walked, run, mended, tmp_path):
    for name, text in export_files(scenario_for(walked, walked.findings[0])).items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    [verdict] = run(tmp_path, site(wizard(mended=mended)).url, workers=1).values()

    assert verdict.passed == mended, verdict.message
    assert mended or "removeChild" in verdict.message


@pytest.mark.acceptance
def test_the_mended_wizard_gives_nothing_and_a_read_only_walk_writes_nothing(client, site):
    mended, guarded = site(wizard(mended=True)), site(wizard(mended=False))

    assert client.walk(job_for(mended)).findings == []
    client.walk(job_for(guarded, allow_writes=False))
    assert guarded.asked("/api/trips", "POST") == []
