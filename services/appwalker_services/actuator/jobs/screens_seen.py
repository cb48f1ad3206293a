"""Notes which screens a replay is on, for diagnostics to tell whether they are the right ones."""

import contextlib
from collections.abc import Sequence

from appwalker.records.scene import ScreenFeatures, ScreensSeen
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.web.resemblance import features_of, is_bare, resembles
from appwalker_services.actuator.driver import DriverError
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.surface import Surface


def note_screen(
    surface: Surface, screens: dict[int, ScreenFeatures], index: int, page: Observation | None = None
) -> None:
    driver, redactor = surface.driver, surface.cache.redactor
    if not (surface.trail and driver.is_fit and driver.window.is_readable):
        return
    with contextlib.suppress(DriverError):
        page = page or surface.page or driver.observe()
        text = driver.text() if is_bare(page) else ""
        # Masking would change a secret beyond recognition, and leave most of it.
        screens[index] = features_of(redactor.record(page), driver.window.status, text)


def note_home(session: Session, steps: Sequence[Step], seen: ScreensSeen) -> None:
    """Open the start page, where the last page cannot show by itself that this is the app."""
    scene = steps[-1].expect.scene if steps[-1].expect else None
    if not (scene and scene.home and seen.after and session.surface.driver.is_fit):
        return
    last = seen.after[max(seen.after)]
    if scene.is_broken or not any(resembles(one, last) for one in scene.after):
        opened = session.act(Step(action_type="open_url", value=session.surface.cache.job.app_url))
        found: dict[int, ScreenFeatures] = {}
        if not opened.obstacle:
            note_screen(session.surface, found, 0, opened.page)
        seen.home = found.get(0)
