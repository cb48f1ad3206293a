"""The stand-in model knows a page by the colour of its screenshot."""

import io
import json
from collections import Counter
from types import SimpleNamespace

import pytest
from PIL import Image

from appwalker.records.config import WalkConfig
from appwalker.records.history import Event, Switch
from appwalker.records.job import LOCAL_OWNER, WalkJob
from appwalker.releases.baselines import outline
from appwalker.releases.diffing import compare
from appwalker.releases.formats.outputs import ci_files
from appwalker.releases.journal import Journal
from appwalker.releases.tickets import tickets_for
from appwalker.settings import Settings
from appwalker.views.outcome import exit_status, headline
from appwalker_services.cli.embedded import embedded
from appwalker_services.emitter.exports import export_files
from appwalker_services.emitter.scenarios import scenario_for
from tests.support.scripted_model import ScriptedModel
from tests.support.sites import Site

COLOURS = {
    "red": (255, 0, 0),
    "lime": (0, 255, 0),
    "blue": (0, 0, 255),
    "yellow": (255, 255, 0),
    "white": (255,) * 3,
}


def routes(*colours):
    pages = {
        f"/{one}": f'<body style="background: {one}"><h1>All in {one}</h1><p>Some words.</p>'
        for one in colours
    }
    return {"/": "<h1>Paints</h1>" + " ".join(f'<a href="{path}">{path[1:]}</a>' for path in pages), **pages}


def colour_of(asked):
    pixel = Image.open(io.BytesIO(asked.images[0])).convert("RGB").getpixel((900, 600))
    return min(COLOURS, key=lambda name: sum(abs(a - b) for a, b in zip(pixel, COLOURS[name], strict=True)))


def says(kind, words="It looks wrong"):
    return {"defects": [{"kind": kind, "where": "the middle", "description": words}]}


def judge():
    looks = Counter()

    def answer(asked):
        looks[colour := colour_of(asked)] += 1
        is_first = looks[colour] == 1
        return {
            "red": says("unstyled", f"Wording number {looks[colour]}"),
            "lime": says("overlap") if is_first else None,
            "blue": says("unreadable") if is_first else "I cannot say.",
            "yellow": says("broken_image"),
        }.get(colour)

    return answer


@pytest.fixture(scope="module")
def judged(client, tmp_path_factory):
    site = Site(routes("red", "lime", "blue", "yellow"))
    site.routes["/yellow"] += '<img src="/gone.png" width="80" height="80">'
    with (
        ScriptedModel(judge=judge()) as model,
        embedded(Settings(home=tmp_path_factory.mktemp("home"), browsers=2, **model.settings)) as services,
    ):

        def walk(site=site, app="paints", **options):
            return services.walk(
                WalkJob(app_url=site.url, app_name=app, config=WalkConfig(mode="hybrid")), **options
            )

        done = walk()
        [finding] = [one for one in done.findings if one.by_model]
        asked = model.asked("judge")
        yield SimpleNamespace(
            site=site, model=model, services=services, again=walk, walk=done, finding=finding, asked=asked
        )
    site.close()


def test_a_claim_is_proven_on_the_replays_own_screenshots_without_a_leading_question(judged):
    finding = judged.finding
    assert (finding.route_template, finding.severity, finding.reproduction.hits) == ("/red", "major", 2)
    assert finding.evidence.after
    assert Counter(map(colour_of, judged.asked))["red"] == 3
    assert Counter(map(colour_of, judged.asked))["white"] == 1
    assert len({one.text for one in judged.asked if colour_of(one) != "blue"}) == 1


def test_what_is_not_seen_again_is_dropped_and_what_cannot_be_asked_again_is_unproven(judged):
    assert judged.walk.coverage.dropped_candidates == 1
    [unproven] = judged.walk.coverage.unproven
    assert unproven.url.endswith("/blue")
    assert "did not judge it again" in unproven.reason


def test_what_a_check_measures_is_not_repeated(judged):
    assert [one.check for one in judged.walk.findings if one.route_template == "/yellow"] == ["broken_image"]


@pytest.mark.parametrize("counts", [False, True])
def test_a_judgement_fails_a_gate_only_where_the_user_asks(judged, counts):
    config = judged.walk.config.model_copy(update={"fail_on_judgement": counts})
    walk = judged.walk.model_copy(update={"config": config, "findings": [judged.finding]})
    diff = compare(outline(walk.model_copy(update={"findings": []})), walk)
    files = ci_files(walk, None)
    assert (exit_status(walk), diff.signal) == ((1, "fail") if counts else (0, "pass"))
    assert (b"<failure" in files["junit.xml"]) == counts
    assert json.loads(files["findings.sarif"])["runs"][0]["results"][0]["level"] == (
        "error" if counts else "note"
    )


def test_every_output_calls_it_a_judgement(judged):
    walk, finding = judged.walk, judged.finding
    texts = [data.decode() for data in ci_files(walk, None).values()]
    texts += [
        tickets_for(walk, [finding], one, None)[0].model_dump_json() for one in ("github", "jira", "linear")
    ]
    texts += export_files(scenario_for(walk, finding)).values()
    assert [text for text in texts if "s judgement" not in text] == []
    assert "A model judged that 1 thing looks wrong." in headline(walk)
    assert finding.scenario_id is None


def test_with_no_model_it_is_neither_passed_nor_resolved(judged, client):
    job = WalkJob(app_url=judged.site.url, app_name="paints", config=WalkConfig(max_depth=0))
    [result] = client.replay(job, [scenario_for(judged.walk, judged.finding)])
    assert (result.outcome, "no model" in result.reason) == ("blocked", True)

    known = outline(judged.walk.model_copy(update={"findings": [judged.finding]}))
    diff = client.wait(client.submit(job, baseline=known), 120).diff
    assert [one.finding_id for one in diff.findings_not_rechecked] == [judged.finding.finding_id]


def test_with_a_model_its_scenario_fails_until_the_page_is_mended(judged, site):
    scenario = scenario_for(judged.walk, judged.finding)
    job = WalkJob(app_url=judged.site.url, config=WalkConfig(mode="hybrid"))
    assert judged.services.replay(job, [scenario])[0].outcome == "failed"
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(judged.site.routes, "/red", "<h1>All in red</h1>")
        assert judged.services.replay(job, [scenario])[0].outcome == "passed"


def test_a_model_that_says_the_same_of_every_screen_counts_once(judged, site, monkeypatch):
    monkeypatch.setitem(judged.model.script, "judge", says("misaligned"))
    pages = {path: body.replace("Some", "Other") for path, body in routes("red", "lime").items()}
    done = judged.again(site(pages), "parrot")
    assert len(done.findings) == 1
    assert any("more screens than are listed" in note for note in done.coverage.notes)


def test_a_judge_that_is_switched_off_is_not_asked(judged, site):
    off = Event(at=judged.walk.started_at, switch=Switch(check="visual_judge", on=False))
    Journal(judged.services.archive.store, LOCAL_OWNER, "quiet").add(off)
    before = len(judged.model.asked("judge"))
    done = judged.again(site('<body style="background: red"><h1>Never seen before</h1>'), "quiet")
    assert (len(judged.model.asked("judge")), done.checks_off) == (before, ["visual_judge"])
