"""Marks the steps after which an experiment looks at the page, and finds them again in its run."""

from collections.abc import Iterable, Sequence

from appwalker.records.evidence import Evidence, RecordStage
from appwalker.records.step import Step
from appwalker.text.masking import mask
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.sent_form import SentForm

FILLED, SENT = "filled", "sent"


def tagged(step: Step, tag: str) -> Step:
    return step.model_copy(update={"tags": [*step.tags, tag]})


def unread(steps: Iterable[Step]) -> list[Step]:
    return [step.model_copy(update={"unread": True}) for step in steps]


def ending_at(tag: str, steps: Sequence[Step]) -> list[Step]:
    """Only the last is read."""
    return [*unread(steps[:-1]), *(_read(step, tag) for step in steps[-1:])]


def sending(filling: Sequence[Step], submit: Step) -> list[Step]:
    return [*ending_at(FILLED, filling), _read(submit, SENT)]


def on_to(steps: Sequence[Step], form: SentForm, *stages: RecordStage) -> list[Step]:
    """`steps` end with the form's submit. It adds the way to the last stage, and reads those on it."""
    views = form.after.evidence.record_views
    way = views[stages[-1]].steps
    whole = [*steps, *unread(way)]
    for stage in stages:
        if stage in views and _begins(way, views[stage].steps):
            index = len(steps) - 1 + len(views[stage].steps)
            whole[index] = _read(whole[index], stage)
    return whole


def record_kind(form: SentForm) -> str:
    """Equal for the forms that add to one list, such as its "New" and its "Copy"."""
    names = sorted(one.field.name or one.label for one in form.entries)
    return mask(f"{rough_route(form.after.page.url)} {', '.join(names[:6])}")


def view_of(form: SentForm, stage: RecordStage) -> ReadPage | None:
    """What exploration saw of the form's record."""
    view = form.after.evidence.record_views.get(stage)
    return ReadPage(view) if view else None


def lies_before(form: SentForm, stage: RecordStage, later: RecordStage) -> bool:
    views = form.after.evidence.record_views
    return stage in views and later in views and _begins(views[later].steps, views[stage].steps)


def read_at(run: Sequence[Evidence], tag: str) -> ReadPage | None:
    return next((ReadPage(one) for one in run if one.content and tag in action_of(one).tags), None)


def _read(step: Step, tag: str) -> Step:
    return tagged(step, tag).model_copy(update={"unread": False})


def _begins(steps: Sequence[Step], start: Sequence[Step]) -> bool:
    return list(steps[: len(start)]) == list(start)
