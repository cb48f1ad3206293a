import json

import pytest
from markdown_it import MarkdownIt

from appwalker.records.finding import FindingEvidence, Place
from appwalker.releases.tickets import tickets_for
from tests.support.records import a_walk_that_says
from tests.support.releases import bug, walk_with
from tests.support.reports import MARKUP_LOOKALIKES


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
