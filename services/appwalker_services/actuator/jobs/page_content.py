"""Reads from a page what an experiment needs to know of it."""

import contextlib
import re

from appwalker.records.evidence import Evidence, PageContent
from appwalker.records.step import Step
from appwalker_services.actuator.driver import DriverError
from appwalker_services.actuator.session.submits import read_form
from appwalker_services.actuator.session.surface import Surface

MAX_MENTIONS = 6


def note_content(surface: Surface, evidence: Evidence) -> None:
    driver, unique = surface.driver, surface.placeholders.unique
    view = read_form(driver, surface.page)
    with contextlib.suppress(DriverError):
        text = driver.text()  # the view has only its start
        content = PageContent(unique=unique, values=view.values, notices=[one.text for one in view.notices])
        for cell in [cell.strip() for cell in re.split(r"[\t\n]", text) if unique in cell][:MAX_MENTIONS]:
            # With a selector and no role, any element may answer to the name, and not only a control.
            found = driver.locate(Step(action_type="focus", selector=":root", target_label=cell))
            if found and unique in found.control.name:
                content.mentions.append(found.control)
        evidence.page, evidence.text, evidence.content = view.page, text, content
