"""A link to another page opens that page at its top, as a browser does where no router steps in.

The control is the page before: the new one stands where that stood, or at its own end if it is shorter.
"""

from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Traits
from appwalker.records.surface import Observation
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.list_view import require_sound

TRAITS = Traits(export="page_at_top")

_FAR_PX = 200


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    click = action_of(evidence)
    if click.action_type == "click" and not (click.wrote or click.frames) and _is_far_down(evidence):
        look = click.model_copy(update={"action_type": "hover"})
        yield Proposal(subject=rough_route(evidence.url), path=evidence.steps[:-1], steps=[look, click])


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    before, after = run
    require_sound(after)
    assert before.page and after.page
    if not _is_far_down(after):
        return
    titles, old = _titles(after.page), _titles(before.page)
    if not titles or set(titles) & set(old):
        raise Inconclusive("only a part of the page may have changed, as with a tab")
    was, now = (one.scrolled.y if one.scrolled else 0 for one in (before.page, after.page))
    if now != was and not (now < was and after.page.is_at_end):
        raise Inconclusive("the app may have scrolled there on purpose")
    yield Sighting(
        category="wrong_behaviour",
        severity="minor",
        message="Opens scrolled: a link to another page keeps the scroll position of the page before",
        cause="scroll position kept",
        expected=f'"{brief(titles[0], 60)}" opens at its top: the link to it has no anchor.',
        actual=f"It opens {now:.0f} px down. The page before stood at {was:.0f} px.",
    )


def _is_far_down(evidence: Evidence) -> bool:
    """After a router's move to another route."""
    page, fragment = evidence.page, urlsplit(evidence.url).fragment
    if not page or page.dialog or evidence.new_document or (fragment and "/" not in fragment):
        return False
    has_moved = rough_route(evidence.url) != rough_route(evidence.url_before)
    return has_moved and page.scrolled is not None and page.scrolled.y >= _FAR_PX


def _titles(page: Observation) -> list[str]:
    return [one.text for one in page.headings if one.level == 1]
