"""Decides where axe-core runs. It takes up to a second, so each screen of a walk gets it once."""

import contextlib

from appwalker.records.evidence import Evidence
from appwalker.records.finding import asks_for_axe
from appwalker.runtime.messages import Replay
from appwalker.web.identity import screen_of
from appwalker.web.urls import rough_route
from appwalker_services.actuator.driver import DriverError
from appwalker_services.actuator.session.surface import Surface


def note_new_screen(surface: Surface, evidence: Evidence) -> None:
    work = surface.work
    if not (work.job.config.accessibility and evidence.look):
        return
    # What a lost worker had measured is lost with it.
    if work.board.first(f"accessibility {screen_of(evidence.look)}") or work.attempt > 1:
        note_violations(surface, evidence)


def is_asked_for(replay: Replay, surface: Surface) -> bool:
    """A scenario about another bug is not failed by these rules, whatever the flag says."""
    if assertions := [step for step in replay.steps if step.is_assertion]:
        return any(map(asks_for_axe, assertions))
    is_proof = replay.asker in ("deduper", "emitter") and not replay.steps[-1].experiment
    return is_proof and surface.work.job.config.accessibility


def note_violations(surface: Surface, evidence: Evidence) -> None:
    if evidence.audit and evidence.audit.is_html and surface.driver.is_fit:
        with surface.job_log.phase("accessibility"), contextlib.suppress(DriverError):
            evidence.violations = surface.driver.violations()
        if evidence.violations is None:
            surface.job_log.notes.append(f"axe-core gave no result on {rough_route(evidence.url)}.")
