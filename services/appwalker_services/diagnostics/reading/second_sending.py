"""How to get back to a form that has been sent, without losing what the app keeps in memory."""

from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker_services.diagnostics.reading.sent_form import SentForm
from appwalker_services.diagnostics.reading.stages import unread


def way_back(form: SentForm) -> list[Step]:
    """From the page that the form led to. Empty where the form stands there again."""
    page, first = form.after.page, [*form.earlier, *form.inputs, form.submit][0]
    url = first.page_url or ""
    openers: list[Step] = []
    for step in reversed(form.path):
        if step.navigates or step.page_url != url or step.wrote:
            break
        openers.insert(0, step)
    steps = [first, *reversed(openers)]
    nearest = next((at for at, step in enumerate(steps) if page.url == url and _offers(page, step)), None)
    if nearest is not None:
        way = steps[nearest:0:-1]
    elif link := next((one for one in page.controls if one.href == url and not one.obscured), None):
        way = [link.step("click").model_copy(update={"page_url": page.url}), *openers]
    elif not page.has_address:
        way = form.path[last_step_on(page.url, form.path) :]
    elif form.submit.wrote or form.after.is_stored or page.url == url:
        way = [Step(action_type="open_url", value=url), *openers]
    else:
        way = [Step(action_type="back", page_url=page.url), *openers]
    return unread(way)


def last_step_on(url: str, path: list[Step]) -> int:
    """Its index, or 0. A screen with no address is reached again by the steps that led there."""
    return max((at for at, step in enumerate(path) if step.page_url == url), default=0)


def _offers(page: Observation, step: Step) -> bool:
    usable = (one for one in page.controls if not one.obscured and one.name == (step.target_label or ""))
    return any(one.selector == step.selector or (one.name and one.role == step.role) for one in usable)
