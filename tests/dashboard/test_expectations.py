from appwalker.missions.expectations import expectations_in
from appwalker.records.config import WalkConfig
from appwalker.records.expectation import ExpectationResult


def test_the_tab_lists_each_requirement_with_the_worst_first(account):
    results = [
        ExpectationResult(sentence="It exports", outcome="met", seen="A file came."),
        ExpectationResult(
            sentence="It <b>shares</b>", requirement="Share it", outcome="unmet", seen="No way."
        ),
    ]
    config = WalkConfig(expectations=expectations_in([{"that": "It exports", "then": "download"}]))
    walk = account.store(expectations=results, config=config)

    assert f"/walks/{walk.walk_id}/expectations" in account.http.get(f"/walks/{walk.walk_id}").text
    page = account.http.get(f"/walks/{walk.walk_id}/expectations").text
    assert page.index("“Share it”: It &lt;b&gt;shares") < page.index("No way.") < page.index("A file came.")
