"""Gathers, around a step that is being proven, what tells where its fault lies."""

import contextlib
from collections.abc import Callable

from appwalker.records.evidence import ControlCode, Evidence
from appwalker.records.step import Step
from appwalker.runtime.app_process import lines_printed, printed_since
from appwalker_services.actuator.driver import DriverError
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.surface import Surface


def with_fault_place(surface: Surface, step: Step, do: Callable[[], Acted]) -> Acted:
    """The control is asked first, since the step may take it off the page."""
    code = _code_behind(surface, step)
    maps = surface.cache.maps.maps_for(
        Evidence(steps=[], control_code=code), surface.driver, surface.scope, surface.work.files
    )
    printed = lines_printed(surface.work)
    acted = do()
    evidence = acted.evidence
    evidence.control_code, evidence.server_output = code, printed_since(surface.work, printed)
    evidence.source_maps += [one for one in maps if one not in evidence.source_maps]
    return acted


def _code_behind(surface: Surface, step: Step) -> ControlCode | None:
    with contextlib.suppress(DriverError):
        if step.selector and not step.point:
            sought = step.model_copy(update={"selector": surface.placeholders.fill(step.selector)})
            return surface.driver.code_behind(sought)
    return None
