"""The app's own Back control returns to where it says, and so does the browser's.

A bare "Back" may fairly lead up and not back. So it is held only to a list that the page lies beneath, and in
a form of several pages to the page before.
"""

from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step
from appwalker.forms.wording import is_onward
from appwalker.records.surface import Observation
from appwalker.text.masking import UNIQUE_TOKEN, mask
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker.web.identity import main_headings
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.list_view import contradiction, require_sound, subject_at
from appwalker_services.diagnostics.reading.rows import holds
from appwalker_services.diagnostics.reading.stages import unread


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    page, steps, last = evidence.page, evidence.steps, action_of(evidence)
    if page is None or page.dialog or evidence.errors or len(steps) < 2 or last.action_type != "click":
        return
    label = last.target_label or ""
    if says("goes_back", label) and len(steps) > 2:
        way_in = steps[-2]
        if _is_plain_move(way_in, last.page_url or "") and _may_be_astray(
            label, way_in.page_url or "", evidence
        ):
            yield _there_and_back(steps[:-2], way_in, last)
        elif (
            is_onward(way_in.target_label or "")
            and (fills := _page_before(steps[:-2]))
            and not _has_fields(page, fills)
        ):
            steps_of_form = [*unread(fills[:-1]), fills[-1], way_in, last]
            yield Proposal(
                subject=subject_at(evidence.url, label), path=steps[: -2 - len(fills)], steps=steps_of_form
            )
    elif _is_plain_move(last, evidence.url):
        for link in (
            one for one in page.controls if one.href and says("goes_back", one.name) and not one.frames
        ):
            leads = evidence.model_copy(update={"url_before": evidence.url, "url": link.href})
            if _may_be_astray(link.name, evidence.url_before, leads):
                yield _there_and_back(steps[:-1], last, link.step("click"))
        if not evidence.new_document and main_headings(page):
            yield _there_and_back(steps[:-1], last, Step(action_type="back", page_url=evidence.url))


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    origin, inner, back = run[-3:]
    require_sound(back)
    assert origin.page and inner.page and back.page
    label = action_of(back).target_label or ""
    if back.page.dialog:
        raise Inconclusive("the page asks before it is left")
    if action_of(origin).is_input:
        yield from _judge_form(run, label)
        return
    heading = next(
        (one.text for one in origin.page.headings if mask(one.text) not in main_headings(inner.page)), ""
    )
    if not heading or UNIQUE_TOKEN.search(heading):
        raise Inconclusive("no heading tells the two pages apart")
    if mask(heading) in (mask(one.text) for one in back.page.headings):
        return
    if action_of(back).action_type == "back":
        if main_headings(back.page) == main_headings(inner.page):
            yield _astray("the browser's Back", "that is the page before", heading, back).model_copy(
                update={"per_route": False}
            )
        return
    way_in, place = action_of(inner), _place_in(label)
    leads_there_too = any(
        one.href == inner.url or (one.name and one.name == way_in.target_label and not one.region)
        for one in back.page.controls
    )
    if place and _is_called(origin, place) and not _is_called(back, place) and not leads_there_too:
        yield _astray(
            f'"{brief(label, 60)}"', "the control names that page, and the way in began there", heading, back
        )
    elif not place and _lies_beneath(inner.url, origin.url) and not leads_there_too:
        yield _astray(
            f'"{brief(label, 60)}"', "the way in began there, and the page lies beneath it", heading, back
        )


def _is_plain_move(step: Step, to_url: str) -> bool:
    has_moved = bool(step.page_url) and rough_route(step.page_url or "") != rough_route(to_url)
    is_link = step.action_type == "click" and step.role in ("link", None) and not step.frames
    sends = step.wrote or step.held or step.opens_popup or says("login", step.target_label or "")
    return has_moved and (is_link or _lies_beneath(to_url, step.page_url or "")) and not sends


def _may_be_astray(label: str, origin_url: str, back: Evidence) -> bool:
    """As far as the addresses show."""
    if rough_route(back.url).rstrip("/") == rough_route(origin_url).rstrip("/"):
        return False
    place, is_beneath = _place_in(label), _lies_beneath(back.url_before, origin_url)
    return not holds(rough_route(back.url), place) and (is_beneath or holds(rough_route(origin_url), place))


def _there_and_back(path: list[Step], way_in: Step, back: Step) -> Proposal:
    """The browser's Back is tried once in a walk: one router serves all pages."""
    look = way_in.model_copy(update={"action_type": "focus"})
    subject = (
        subject_at(way_in.page_url or "", back.target_label) if back.target_label else "the browser's Back"
    )
    return Proposal(subject=subject, path=path, steps=[look, way_in, back])


def _place_in(label: str) -> str:
    return words("goes_back").strip_from(plain(label))


def _lies_beneath(url: str, other: str) -> bool:
    above = rough_route(other).rstrip("/")
    return bool(above) and rough_route(url).startswith(f"{above}/")


def _is_called(evidence: Evidence, place: str) -> bool:
    page = evidence.page
    assert page
    current = (
        one.name
        for one in page.controls
        if one.region and one.href and urlsplit(one.href)[2:] == urlsplit(page.url)[2:]
    )
    names = [*main_headings(page), *current, rough_route(page.url)]
    return any(holds(name, place.split()[-1]) for name in names)


def _astray(what: str, why: str, heading: str, back: Evidence) -> Sighting:
    assert back.page
    shown = next(iter(back.page.headings), None)
    return contradiction(
        f"Back goes astray: {what} does not return to the page that it should",
        cause=what,
        expected=f'The page "{heading}" is shown again: {why}.',
        actual=f'It shows "{shown.text if shown else back.page.title}", at {rough_route(back.url)}.',
        export="rows_shown",
        rows="h1, h2, h3, [role=heading]",
        present=heading,
    )


def _page_before(steps: list[Step]) -> list[Step]:
    """The entries that end the steps, where some are typed into a field with a name."""
    start = next((at for at in range(len(steps), 0, -1) if not steps[at - 1].is_input), 0)
    return steps[start:] if start and _typed(steps[start:]) else []


def _typed(steps: Sequence[Step]) -> list[Step]:
    return [one for one in steps if one.action_type == "fill" and one.target_label and not one.widget]


def _has_fields(page: Observation, fills: Sequence[Step]) -> bool:
    return any(
        one.field and one.name in (step.target_label for step in _typed(fills)) for one in page.controls
    )


def _judge_form(run: Sequence[Evidence], label: str) -> Iterator[Sighting]:
    *filled, onward, back = run
    fills = [action_of(one) for one in filled]
    assert onward.page and back.page
    if _has_fields(onward.page, fills) or action_of(onward).wrote:
        raise Inconclusive("the form did not go on to another page, or was sent")
    if not _has_fields(back.page, fills):
        name = _typed(fills)[0].target_label or ""
        yield contradiction(
            f'Back goes astray: "{brief(label, 60)}" does not return to the form\'s previous page',
            cause=f"{label} in a form",
            expected=f'The page with the field "{name}" is shown again: it is the one before.',
            actual="Another page is shown, with none of its fields.",
            export="rows_shown",
            rows=_typed(fills)[0].selector or "",
            count="1",
        )
