"""Notes the records that an action has added, for the leash and for the walk's record."""

from appwalker.leash import Leash
from appwalker.records.step import Step
from appwalker.records.walk import OwnRecord
from appwalker.text.formatting import one_line
from appwalker.text.masking import tokens_in
from appwalker_services.actuator.driver import MAX_BODY_BYTES, Events
from appwalker_services.actuator.session.job_log import JobLog
from appwalker_services.actuator.session.walk_cache import LeashedDriver

MAX_NAME_CHARS = 80
_ANSWERS_S = 1.0


def note_additions(leashed: LeashedDriver, leash: Leash, step: Step, events: Events, job_log: JobLog) -> None:
    sent = [one for one in events.intercepted if one.decision.adds and not one.decision.held]
    taken = [one for one in sent if not one.request or (one.request.status or 0) < 400]
    if not (taken and step.wrote):
        return
    calls = [one for one in events.exchanges if any(one.request is added.request for added in taken)]
    readable = [one for one in calls if "json" in one.request.mime_type and one.size <= MAX_BODY_BYTES]
    answers = leashed.driver.bodies(readable, _ANSWERS_S)
    for call in calls:
        leash.own.note_addition(call.request.url, answers.get(call, b"").decode(errors="replace"))
    typed = leashed.leash.history.added
    name = next((value for value in typed if tokens_in(value)), "")
    record = OwnRecord(
        name=one_line(name, MAX_NAME_CHARS),
        token=min(tokens_in(name), default=""),
        target_label=step.target_label,
        url=step.page_url or "",
        shown_at=leashed.driver.window.url,
    )
    job_log.added.append(record)
