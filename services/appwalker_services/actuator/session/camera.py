"""Screenshots."""

import base64
import contextlib
from collections.abc import Sequence

from appwalker.records.base import Box
from appwalker.records.finding import Shot
from appwalker.runtime.service import Work
from appwalker.storage.volatile_regions import with_volatile_regions
from appwalker.text.masking import digest
from appwalker_services.actuator.drivers.chromium.cdp import CdpError, Json, NoAnswer, result_of
from appwalker_services.actuator.drivers.chromium.context import BrowserContext
from appwalker_services.actuator.session.job_log import JobLog

_QUALITY = 65
_TIMEOUT_S = 5.0


class Camera:
    def __init__(self, work: Work, job_log: JobLog) -> None:
        self._work = work
        self._job_log = job_log

    def of_look(self, context: BrowserContext, look: str) -> str | None:
        """Each look is photographed once in a walk, by whichever browser sees it first."""
        key = f"screenshots/{look}.jpg"
        if not self._work.board.first(key) and self._work.attempt == 1:
            return key
        data = self._take(context)
        return self._store(data, key, self._volatile_regions(context) if data else [])

    def shot(self, context: BrowserContext, mark: Json | None = None) -> Shot | None:
        data = self._take(context)
        key = self._store(data, f"screenshots/shot-{digest(data)}.jpg")
        return Shot(key=key, mark=Box.model_validate(mark) if mark else None) if key else None

    def _take(self, context: BrowserContext) -> str:
        if context.tab.is_alive:
            with self._job_log.phase("screenshot"), contextlib.suppress(CdpError, NoAnswer):
                call = context.tab.session.post("Page.captureScreenshot", format="jpeg", quality=_QUALITY)
                return str(result_of(call, _TIMEOUT_S)["data"])
        return ""

    def _volatile_regions(self, context: BrowserContext) -> list[Box]:
        with (
            self._job_log.phase("screenshot"),
            contextlib.suppress(CdpError, NoAnswer, TypeError, ValueError),
        ):
            call = context.tab.start(context.tab.id, "window.__appwalker?.restless()", isolated=False)
            return [
                Box.model_validate(box) for box in result_of(call, _TIMEOUT_S)["result"].get("value") or ()
            ]
        return []

    def _store(self, data: str, key: str, volatile: Sequence[Box] = ()) -> str | None:
        if data:
            self._work.files.put(key, with_volatile_regions(base64.b64decode(data), list(volatile)))
        return key if data else None
