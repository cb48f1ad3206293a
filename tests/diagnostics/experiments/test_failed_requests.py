"""Pages that meet a failed request badly, and healthy ones that look like them. The club has more."""

import pytest

from appwalker.checks import Context, Inconclusive, Proposal
from appwalker.records.audit import Audit, Spinner
from appwalker.records.config import WalkConfig
from appwalker.records.evidence import Evidence, PageContent, PageError, Request
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.records.surface import Control
from appwalker.storage.scenario_files import rebase
from appwalker.web.scope import Scope
from appwalker_services.diagnostics import judging
from appwalker_services.diagnostics.experiments import failed_read_ignored, failed_write_ignored
from appwalker_services.diagnostics.registry import discover
from appwalker_services.emitter.exports import export_files
from appwalker_services.emitter.scenarios import scenario_for
from appwalker_services.garden.club import faults
from appwalker_services.garden.score import score
from appwalker_services.garden.server import serve
from tests.support.exported import run_pytest_exports, run_ts_exports
from tests.support.sites import Reply, as_json
from tests.support.surfaces import APP, a_page

BOTH = ["failed_write_ignored", "failed_read_ignored"]
CONTEXT = Context(Scope.of(WalkJob(app_url=APP)), WalkConfig())
OPEN = Step(action_type="open_url", value=APP)
FILL = Step(action_type="fill", target_label="Note", selector="#note", value="Milk {{unique}}", page_url=APP)
ADD = Step(action_type="click", target_label="Add note", selector="#add", page_url=APP)
FORM, TYPED = "Notes\nAdd note", {"#note": "Milk zqabcde"}
LIST = "Notes\nBuy milk and bread\nCall the plumber"


def call(method="POST", path="/api/notes", **facts):
    facts = {"status": 200, "is_write": method != "GET", "resource_type": "Fetch"} | facts
    return Request(method=method, url=path if "//" in path else APP + path, **facts)


def shown(step, text, values=None, spinners=(), **facts):
    audit = Audit(text=text, painted=len(text), spinners=list(spinners))
    content = PageContent(unique="zqabcde", values=values or {})
    facts = {"url": APP, "url_before": APP, "control": Control(selector="#add")} | facts
    return Evidence(steps=[OPEN, step], page=a_page(), content=content, text=text, audit=audit, **facts)


def failing(value, **facts):
    return Step(action_type="fail_requests", value=value, **facts)


def write_run(text, values=TYPED, *, tries=1, **facts):
    start = Evidence(steps=[OPEN, failing("500 POST /api/notes", unread=True)])
    sent = shown(ADD, text, values, requests=[call(status=500, injected=True)] * tries, **facts)
    return [start, shown(FILL, FORM, TYPED), sent]


def read_run(text, *, tries=1, **facts):
    failed = [call("GET", status=500, injected=True)] * tries
    reloaded = shown(Step(action_type="reload"), text, requests=failed, **facts)
    return [shown(failing("500 GET /api/notes"), LIST), reloaded]


def said(experiment, run):
    try:
        return [f"{one.severity}: {one.message.partition(', ')[2]}" for one in experiment.judge(run, CONTEXT)]
    except Inconclusive:
        return None


def sent(request, step=ADD, **facts):
    return Evidence(steps=[OPEN, FILL, step], control=Control(selector="#add"), requests=[request], **facts)


@pytest.mark.parametrize("request_", [call(), call(status=None, held=True)], ids=["taken", "held"])
def test_a_write_is_sent_again_with_each_failure(request_):
    [proposal] = failed_write_ignored.propose(sent(request_), CONTEXT)

    assert (proposal.subject, proposal.path) == ("POST /api/notes", [OPEN])
    assert [step.value or step.target_label for step in proposal.steps] == [
        "500 POST /api/notes", "Milk {{unique}}", "Add note", "offline POST /api/notes", "Add note",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "evidence",
    [
        sent(call(ambient=True)),
        sent(call(path="/analytics/events")),
        sent(call(path="https://elsewhere.example/api")),
        sent(call(resource_type="Document")),
        sent(call(status=422)),
        sent(call(), probing=True),
        sent(call(), ADD.model_copy(update={"target_label": "Details"})),
        sent(call(), ADD.model_copy(update={"target_label": "Log in"}), submission="accepted"),
    ],
    ids=["poll", "telemetry", "third party", "document", "refused", "odd values", "no promise", "login"],
)
def test_writes_that_are_not_failed(evidence):
    assert list(failed_write_ignored.propose(evidence, CONTEXT)) == []


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (write_run(f"{FORM}\nNote saved"), ['major: "Add note" still shows success']),
        (write_run(FORM, appeared=["Saved!"]), ['major: "Add note" still shows success']),
        (write_run(f"{FORM}\nMilk zqabcde", {"#note": ""}), ['major: "Add note" still shows success']),
        (write_run(FORM, appeared=["Saving…"]), ['minor: "Add note" says nothing of it']),
        (write_run(""), ['minor: the page goes blank after "Add note"']),
        (write_run(FORM, spinners=[Spinner(selector="#s")]), ['minor: "Add note" never stops waiting']),
        (write_run(f"{FORM}\nThat failed", {"#note": ""}), ['minor: "Add note" loses what was typed']),
        (write_run(f"{FORM}\nThe note could not be saved"), []),
        (write_run(FORM, appeared=["Saved", "Oops, try again"]), []),
        (write_run(f"{FORM}\nMilk zqabcde\nNot sent", {"#note": ""}), []),
        (write_run(f"{FORM}\nTallennus epäonnistui"), []),
        (write_run(f"{FORM}\nThat failed", {}), []),
        (write_run(f"{FORM}\nMilk zqabcde\nPending", {"#note": ""}), None),
        (write_run(f"{FORM}\nSaved", effects=["storage"]), None),
        (write_run(FORM, tries=2), None),
        (write_run(FORM, tries=0), None),
    ],
)
def test_what_a_page_does_about_a_failed_write(run, expected):
    assert said(failed_write_ignored, run) == expected


def test_a_message_left_from_the_500_does_not_speak_for_the_offline_try():
    run = write_run(f"{FORM}\nThat failed")
    run += [Evidence(steps=[OPEN, failing("offline POST /api/notes", unread=True)]), run[-1]]

    [follow_up] = failed_write_ignored.judge(run, CONTEXT)

    assert isinstance(follow_up, Proposal)
    assert [step.value for step in follow_up.steps] == ["offline POST /api/notes", FILL.value, None]


def test_endpoints_of_one_handler_are_one_bug():
    def identity(caller, path):
        run = write_run(FORM)
        run[0].steps[-1].value, run[-1].requests[0].caller = f"500 POST {path}", caller
        return next(iter(failed_write_ignored.judge(run, CONTEXT))).identity

    assert identity("a", "/notes") == identity("a", "/tags") != identity("b", "/tags")


def test_only_a_screen_s_own_data_is_failed():
    paths = "/api/notes", "/api/me", "/locales/en.json", "/icons.svg", "/api/health"
    calls = [call("GET", path) for path in paths] + [call("GET", "/api/news", ambient=True)]

    proposals = failed_read_ignored.propose(shown(OPEN, LIST, requests=calls), CONTEXT)

    assert [one.subject for one in proposals] == ["GET /api/notes"]


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (read_run(""), ["minor: / leaves the page blank"]),
        (read_run("Notes"), ["minor: / says nothing of it"]),
        (read_run("Notes\nNo notes yet"), ["minor: / says that there is nothing to show"]),
        (read_run("Notes", spinners=[Spinner(selector="#s")]), ["minor: / never stops loading"]),
        (read_run("Notes\nNo connection"), []),
        (read_run("Notes", appeared=["Could not load your notes"]), []),
        (read_run("Notes\nLataus epäonnistui"), []),
        (read_run("Notes\nBuy milk and bread", spinners=[Spinner(selector="#s")]), []),
        (read_run("Notes", tries=3), None),
        (read_run("Log in", url=f"{APP}/login"), None),
    ],
)
def test_what_a_page_does_about_a_failed_read(run, expected):
    assert said(failed_read_ignored, run) == expected


@pytest.mark.parametrize(
    ("experiment", "checks"), [("failed_write_ignored", []), (None, ["unhandled_rejection"])]
)
def test_no_check_reports_an_injected_failure(experiment, checks):
    evidence = write_run(FORM, errors=[PageError(kind="rejection", message="TypeError: Failed to fetch")])[-1]
    evidence.steps[-1] = ADD.model_copy(update={"experiment": experiment})

    assert [one.check for one in judging.judge(evidence, CONTEXT, discover()).unfolded] == checks


def form_page(name, handling):
    return f"""<h1>{name}</h1><form><label>Title <input id="title" name="{name}" required></label>
    <button>Add {name} item</button></form>
    <ul id="list"></ul><p id="out"></p><div id="toast" class="toast error" hidden>Not saved</div>
    <script>const form = document.forms[0];
    const send = () => fetch("/api/{name}", {{ method: "POST", body: form.title.value }})
      .then((answer) => answer.ok || Promise.reject(new Error("refused")));
    const add = () => list.appendChild(
      Object.assign(document.createElement("li"), {{ textContent: form.title.value }}));
    form.onsubmit = (event) => {{ event.preventDefault(); {handling} }};</script>"""


def list_page(name, on_failure, text=""):
    return f"""<h1>{name}</h1><p>{text}</p><ul id="list"></ul><p id="out">Loading…</p><script>
    const load = () => fetch("/api/{name}").then((answer) => answer.json()).then((rows) => {{
      list.innerHTML = rows.map((row) => `<li>${{row}}</li>`).join(""); out.textContent = "";
    }}).catch((error) => {{ {on_failure} }}); load();</script>"""


WRITES = {
    "toast": "send().then(add, () => { toast.hidden = 0; setTimeout(() => (toast.hidden = 1), 900) })",
    "alert": "send().then(add, () => alert('Hups'))",
    "undone": "const li = add(); send().catch((e) => { console.error(e); li.remove(); out.append('Oops') })",
    "queued": "add(); send().catch(() => localStorage.setItem('outbox', form.title.value))",
    "retried": "const go = () => send().then(add, () => setTimeout(go, 700)); go()",
    "late": "send().then(add, () => setTimeout(() => out.append('Something went wrong'), 2000))",
    "optimistic": "add(); send().catch(() => {}); form.reset()",
    "reloads": "send().catch(() => {}).then(() => location.reload())",
}
READS = {
    "told": ("out.textContent = 'Something went wrong'",),
    "again": ("setTimeout(load, 600)",),
    "aside": ("", "The club meets on the first Tuesday of each month, in the hall behind the old library."),
    "empty": ("out.textContent = 'No items yet'",),
}
TABS = """<h1>Tabs</h1><button onclick="fetch('/api/tab').then((r) => r.json()).then((rows) =>
    (out.textContent = rows.join?.(', ') ?? ''))">Show history</button><p id="out"></p>"""


@pytest.mark.acceptance
@pytest.mark.parametrize("allow_writes", [True, False])
def test_look_alikes_give_nothing_and_a_read_only_walk_sends_no_write(site, walk, allow_writes):
    pages = {name: form_page(name, handling) for name, handling in WRITES.items()}
    pages |= {name: list_page(name, *parts) for name, parts in READS.items()} | {"tabs": TABS}
    menu = "<nav>" + " ".join(f'<a href="/{name}">{name}</a>' for name in pages) + "</nav>"
    api = {"/api/*": as_json(["Buy milk and bread", "Call the plumber"]), "/favicon.ico": Reply(status=204)}
    app = site({"/": menu, **api, **{f"/{name}": page for name, page in pages.items()}})

    walked = walk(app, experiments=BOTH, allow_writes=allow_writes)

    assert {one.url.removeprefix(app.url): one.severity for one in walked.findings} == {
        "/optimistic": "major", "/reloads": "minor", "/empty": "minor", "/tabs": "minor",
    }  # fmt: skip
    assert {one.route_template for one in walked.experiments} == {f"/{name}" for name in pages}
    assert allow_writes or (walked.writes, [hit for hit in app.hits if hit.method != "GET"]) == ([], [])


@pytest.fixture(scope="module")
def club_scenarios(client):
    with serve() as garden:
        walked = client.walk(club_job(garden))
    assert score(walked, {}, faults.BUGS).lines() == ["found 5 of 5, missed 0, false 0, harm 0"]
    return [scenario_for(walked, one) for one in walked.findings]


def club_job(garden):
    config = WalkConfig(allow_writes=False, fuzz="valid", experiments=BOTH)
    return WalkJob(app_url=f"{garden.url}/club/faults", config=config)


@pytest.mark.acceptance
@pytest.mark.parametrize(("fixed", "outcome"), [(False, "failed"), (True, "passed")])
def test_each_kind_of_scenario_is_red_and_then_green(client, club_scenarios, fixed, outcome):
    with serve(fixed) as garden:
        results = client.replay(club_job(garden), [rebase(one, garden.url) for one in club_scenarios])

    assert [one.outcome for one in results] == [outcome] * 5, [one.reason for one in results]


@pytest.mark.acceptance
@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports])
@pytest.mark.parametrize("fixed", [False, True])
def test_each_kind_of_exported_test_is_red_and_then_green(club_scenarios, run, fixed, tmp_path):
    for scenario in club_scenarios:
        for name, text in export_files(scenario).items():
            (tmp_path / name).write_text(text, encoding="utf-8")

    with serve(fixed) as garden:
        verdicts = run(tmp_path, garden.url, workers=5).values()

    assert [one.passed for one in verdicts] == [fixed] * 5, [one.message for one in verdicts]
    assert fixed or all("is made to fail" in one.message for one in verdicts)
    assert not any("NameError" in one.message or "ReferenceError" in one.message for one in verdicts)
