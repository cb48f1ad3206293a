"""Reads from a page what an experiment needs to know of it."""

import contextlib

from appwalker.records.evidence import Evidence, PageContent
from appwalker_services.actuator.driver import DriverError
from appwalker_services.actuator.session.submits import read_form
from appwalker_services.actuator.session.surface import Surface


def note_content(surface: Surface, evidence: Evidence) -> None:
    driver, unique = surface.driver, surface.placeholders.unique
    view = read_form(driver, surface.page)
    with contextlib.suppress(DriverError):
        text = driver.text()  # the view has only its start
        content = PageContent(unique=unique, values=view.values, notices=[one.text for one in view.notices])
        content.own_rows = driver.rows_with(unique) if unique in text.lower() else []
        if "download" in evidence.effects and evidence.steps[-1].experiment:
            content.download = driver.download(
                may_ask_again=all(one.method == "GET" for one in evidence.requests)
            )
        if view.page and (in_full := driver.collections()) is not None:
            framed = [one for one in view.page.collections if one.frames]
            view.page = view.page.model_copy(update={"collections": [*in_full, *framed]})
        evidence.page, evidence.text, evidence.content = view.page, text, content
