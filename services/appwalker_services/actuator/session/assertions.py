"""Reads from a page what the assertions after an action ask about."""

from collections.abc import Iterable
from itertools import takewhile

from appwalker.missions.conditions import shown_in_passing, shows
from appwalker.records.evidence import Evidence
from appwalker.records.page_condition import OF_A_FORM, PageCondition, Reading
from appwalker.records.step import Step
from appwalker.text.formatting import one_line
from appwalker_services.actuator.session.surface import Surface

_LATE_S = 0.6
_SEEN_CHARS = 400


def note_asserted(surface: Surface, evidence: Evidence, following: Iterable[Step]) -> None:
    evidence.text = surface.driver.text()
    for step in takewhile(lambda step: step.is_assertion, following):
        if condition := PageCondition.of(step):
            note_reading(surface, evidence, condition, step.value or "")
        elif step.action_type == "assert_selector" and surface.driver.locate(
            Step(action_type="focus", selector=step.value)
        ):
            evidence.shown.append(step.value or "")


def note_reading(surface: Surface, evidence: Evidence, condition: PageCondition, key: str) -> Reading:
    """A page that does not meet the condition gets a moment more. A form's was noted as it was sent."""
    if condition.subject in OF_A_FORM:
        return evidence.readings.setdefault(key, Reading(holds=None, seen="No step before it sent a form."))
    if not (reading := _read(surface, evidence, condition)).holds:
        surface.work.cancelled.wait(_LATE_S)
        surface.linger()
        reading = _read(surface, evidence, condition)
    if condition.remember and reading.holds:
        surface.placeholders.remembered[condition.remember] = reading.value
    evidence.readings[key] = Reading(holds=reading.holds, seen=one_line(reading.seen, _SEEN_CHARS))
    return evidence.readings[key]


def _read(surface: Surface, evidence: Evidence, condition: PageCondition) -> Reading:
    placeholders = surface.placeholders
    name = placeholders.fill(condition.name) or ""
    if condition.subject == "download":
        return _download(surface, evidence, name)
    reading = surface.driver.read_condition(
        placeholders.fill(condition.written) or "", placeholders.remembered
    )
    may_be_message = condition.subject == "present" and not (condition.row or condition.within)
    if may_be_message and not reading.holds and (message := shown_in_passing(name, evidence)):
        return Reading(holds=True, seen=f'A message said "{message}".')
    return reading


def _download(surface: Surface, evidence: Evidence, words: str) -> Reading:
    if "download" not in (*evidence.effects, *surface.driver.events(keep=True).effects):
        instead = " It opens the browser's print dialog." * ("print" in evidence.effects)
        return Reading(holds=None if instead else False, seen=f"No file was downloaded.{instead}")
    file = surface.driver.download(may_ask_again=all(one.method == "GET" for one in evidence.requests))
    seen = f'The file "{file.name if file else ""}" was downloaded.'
    if not words or (file and shows(file.name, words)):
        return Reading(holds=True, seen=seen)
    if file is None or file.text is None:
        return Reading(holds=None, seen=f"{seen} It cannot be read as text.")
    holds = all(shows(file.text, word) for word in words.split())
    return Reading(holds=holds, seen=f'{seen} It begins with "{one_line(file.text, 160)}".')
