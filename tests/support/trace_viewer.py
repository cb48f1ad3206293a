"""The trace viewer that ships with Playwright, served on loopback and opened in Chromium."""

import contextlib
import io
import mimetypes
import zipfile
from pathlib import Path

import playwright
from playwright.sync_api import sync_playwright

from tests.support.requires import NO_OTHER_HOSTS, program
from tests.support.sites import Reply, Site

_VIEWER = Path(playwright.__file__).parent / "driver/package/lib/vite/traceViewer"


def contents_of(trace):
    """All that is in it, as one text."""
    with zipfile.ZipFile(io.BytesIO(trace)) as archive:
        return "\n".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


class Viewer:
    def __init__(self, page):
        self.page = page
        self.steps = page.locator(".action-title")
        self.snapshot = page.frame_locator("iframe.snapshot-visible[name=snapshot]")

    def show(self, step, moment="After"):
        self.steps.filter(has_text=step).last.click()
        self.page.get_by_role("tab", name=moment).click()
        return self.snapshot

    def panel(self, name):
        self.page.get_by_role("tab", name=name).click()
        return self.page.get_by_role("tabpanel", name=name)


@contextlib.contextmanager
def viewing(trace):
    def file(hit):
        path = _VIEWER / hit.path.removeprefix("/viewer/")
        return (
            Reply(path.read_bytes(), type=mimetypes.guess_type(path)[0])
            if path.is_file()
            else Reply(status=404)
        )

    zipped = Reply(trace, type="application/zip", headers={"Content-Length": str(len(trace))})
    path = program("chromium-headless-shell", "chromium", "google-chrome")
    with (
        contextlib.closing(Site({"/viewer/*": file, "/trace.zip": zipped})) as site,
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=path, args=[NO_OTHER_HOSTS]) as browser,
    ):
        page = browser.new_page(viewport={"width": 1500, "height": 1000})
        page.goto(f"{site.url}/viewer/index.html?trace={site.url}/trace.zip")
        yield Viewer(page)
