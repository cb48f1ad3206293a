import json
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from appwalker.records.finding import FindingEvidence, Place, Shot
from appwalker.releases import github as github_module
from appwalker.releases.tickets import tickets_for
from appwalker.storage.scenario_files import load_scenarios
from appwalker_services.emitter.scenarios import scenario_for
from tests.support.records import a_walk_that_says
from tests.support.releases import bug, walk_with
from tests.support.reports import MARKUP_LOOKALIKES
from tests.support.sites import Reply


def payload(walk, tracker):
    [ticket] = tickets_for(walk, walk.findings, tracker, "SHOP")
    return ticket.payload


def units(text):
    return len(text.encode("utf-16-le")) // 2


def nodes(node):
    return [node, *(one for child in node.get("content", ()) for one in nodes(child))]


@pytest.mark.parametrize("unit", ["😀", "*", '"', "`", "a\n", " "])
def test_payloads_keep_within_each_trackers_limits(unit):
    long = unit * 70_000
    huge = {"steps": [long] * 30, "evidence": FindingEvidence(details=[long]), "route_template": long}
    places = [Place(url=f"{number}{long}") for number in range(25)]
    walk = walk_with(bug(0, check="my check", message=long, places=places, **huge))

    github, jira, linear = payload(walk, "github"), payload(walk, "jira")["fields"], payload(walk, "linear")

    assert units(github["title"]) <= 256 and units(github["body"]) <= 65_536
    assert units(jira["summary"]) <= 255 and "\n" not in jira["summary"]
    assert units(json.dumps(jira["description"], ensure_ascii=False)) <= 32_767
    assert all(node["text"] and "marks" not in node for node in nodes(jira["description"]) if "text" in node)
    assert jira["labels"] == ["appwalker", "major", "my_check"]
    assert units(payload(walk, "jira_dc")["fields"]["description"]) <= 32_767
    assert linear["variables"]["input"]["priority"] == 2


@pytest.mark.parametrize("words", MARKUP_LOOKALIKES)
def test_page_text_makes_no_markup_and_notifies_nobody(words):
    issue = payload(a_walk_that_says(words), "github")

    blocks = MarkdownIt().parse(issue["body"].partition("\n")[2])
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline} <= {"text", "code_inline"}
    assert "html_block" not in {block.type for block in blocks}
    assert "@someone" not in issue["title"] + "".join(one.content for one in inline if one.type == "text")


def test_only_confirmed_findings_are_filed_and_each_once(record, archive, appwalker, github):
    walk = record(walk_with(bug(0), bug(1)))
    assert len(json.loads(appwalker("tickets", walk.walk_id).stdout)) == 2
    appwalker("tickets", walk.walk_id, "--post")
    assert github.issues == []
    github.issues += [{"body": None, "html_url": "old"}] * 150
    appwalker("verdict", walk.findings[0].finding_id, "real")

    appwalker("tickets", walk.walk_id, "--post")
    appwalker("tickets", record(walk_with(bug(0, finding_id="rebuilt"))).walk_id, "--post")
    github.issues[-1]["state"] = "closed"
    archive.store.delete(archive.store.keys("history/"))
    appwalker("verdict", walk.findings[0].finding_id, "real", "--walk", walk.walk_id)
    elsewhere = appwalker("tickets", walk.walk_id, "--post")

    assert [one["title"] for one in github.issues[150:]] == ['[major] "Button A" does nothing on /page-0']
    assert "was filed before: https://github.test/150" in elsewhere.stdout


@pytest.mark.parametrize(("status", "cause"), [(401, "TOKEN"), (410, "switched off"), (502, "answered 502")])
def test_a_refusal_is_explained_and_the_finding_is_filed_later(record, appwalker, github, status, cause):
    walk = record(walk_with(bug(0)))
    appwalker("verdict", "f0", "real")
    github.status = status

    refused = appwalker("tickets", walk.walk_id, "--post")
    github.status = None
    appwalker("tickets", walk.walk_id, "--post")

    assert (refused.returncode, cause in refused.stderr, "s3cret" in refused.stderr) == (2, True, False)
    assert len(github.issues) == 1


@pytest.fixture
def two_real(record, appwalker):
    walk = record(walk_with(bug(0), bug(1)))
    for finding in walk.findings:
        appwalker("verdict", finding.finding_id, "real")
    return walk


def test_a_moved_repository_is_followed_and_a_rate_limit_waited_out(two_real, appwalker, github, monkeypatch):
    slept = []
    monkeypatch.setattr(github_module.time, "sleep", slept.append)
    github.refusals = [Reply("{}", 403, headers={"Retry-After": "7"})]

    done = appwalker("tickets", two_real.walk_id, "--post", "--repo", "acme/old-name")

    assert (done.returncode, len(github.issues), 7 in slept) == (0, 2, True)
    assert 0.5 < slept[-1] <= 1


def test_a_failure_says_what_was_filed_before_it(two_real, appwalker, github):
    github.refusals = [None, Reply("{}", 429, headers={"Retry-After": "3600"})]

    said = appwalker("tickets", two_real.walk_id, "--post").stderr

    assert "rate limit, which ends in" in said and "Filed before that: https://github.test/0." in said


def test_a_ticket_carries_what_another_machine_needs(record, archive, appwalker, monkeypatch):
    monkeypatch.setenv("APPWALKER_PUBLIC_URL", "https://walker.test/")
    shown = FindingEvidence(after=Shot(key="screenshots/a.jpg"))
    walk = record(walk_with(bug(0, evidence=shown), logged_in=True))
    name = scenario_for(walk, walk.findings[0]).name
    archive.files(walk.walk_id).put(f"scenarios/test_{name}.py", b"def test_it(page): ...")
    appwalker("verdict", "f0", "real", "--note", "Only on Mondays, @ann")

    body = json.loads(appwalker("tickets", walk.walk_id).stdout)[0]["payload"]["body"]

    assert all(part in body for part in ("1. Log in", "Only on Mondays", "def test_it(page)"))
    assert f"https://walker.test/walks/{walk.walk_id}/picture?file=screenshots/a.jpg" in body
    monkeypatch.setenv("APPWALKER_HOME", "another-machine")
    Path("bug.json").write_text(re.search(r"```json\n(.*)\n```", body)[1])
    [scenario] = load_scenarios("bug.json")
    assert (scenario.needs_login, scenario.steps[-1].expect.check) == (True, "dead_control")
    assert appwalker("export", "bug.json").returncode == 0 and list(Path("appwalker-tests").glob("test_*.py"))


@pytest.mark.parametrize("words", ["{noformat}!x.png! [~ann]", "{NoFormat:title=a} h1. x"])
def test_page_text_makes_no_wiki_markup_in_jira_data_center(words):
    description = payload(a_walk_that_says(words), "jira_dc")["fields"]["description"]

    outside = re.split(r"(?i)\{noformat[^}]*\}", description)[::2]
    assert re.fullmatch(r"(\s|h3\. [\w ,-]+)*", "".join(outside)), outside


def test_a_digest_has_discords_shape_at_its_webhook(record, appwalker, site):
    record(
        walk_with(
            *(bug(n, message=f"@everyone {'long ' * 40}", route_template=f"/{'a' * n}") for n in range(12))
        )
    )
    chat = site({"/*": Reply(status=204)})

    appwalker("digest", "--webhook", f"{chat.url}/api/webhooks/12/ab-c")

    [sent] = (hit.json for hit in chat.hits)
    assert 0 < len(sent["content"]) <= 2000 and sent["allowed_mentions"] == {"parse": []}
