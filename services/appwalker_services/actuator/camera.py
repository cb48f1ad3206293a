"""Screenshots."""

import base64
import contextlib
from collections.abc import Sequence

from appwalker.masking import digest
from appwalker.records.base import Box
from appwalker.records.finding import Shot
from appwalker.restless import with_restless
from appwalker.service import Work
from appwalker_services.actuator.cdp import CdpError, Json, NoAnswer, result_of
from appwalker_services.actuator.context import Context
from appwalker_services.actuator.notebook import Notebook

_QUALITY = 65
_TIMEOUT_S = 5.0


class Camera:
    def __init__(self, work: Work, notebook: Notebook) -> None:
        self._work = work
        self._notebook = notebook

    def of_look(self, context: Context, look: str) -> str | None:
        """Each look is photographed once in a walk, by whichever browser sees it first."""
        key = f"screenshots/{look}.jpg"
        if not self._work.board.first(key) and self._work.attempt == 1:
            return key
        data = self._take(context)
        return self._store(data, key, self._restless(context) if data else [])

    def shot(self, context: Context, mark: Json | None = None) -> Shot | None:
        data = self._take(context)
        key = self._store(data, f"screenshots/shot-{digest(data)}.jpg")
        return Shot(key=key, mark=Box.model_validate(mark) if mark else None) if key else None

    def _take(self, context: Context) -> str:
        if context.tab.is_alive:
            with self._notebook.phase("screenshot"), contextlib.suppress(CdpError, NoAnswer):
                call = context.tab.session.post("Page.captureScreenshot", format="jpeg", quality=_QUALITY)
                return str(result_of(call, _TIMEOUT_S)["data"])
        return ""

    def _restless(self, context: Context) -> list[Box]:
        with (
            self._notebook.phase("screenshot"),
            contextlib.suppress(CdpError, NoAnswer, TypeError, ValueError),
        ):
            call = context.tab.start(context.tab.id, "window.__appwalker?.restless()", isolated=False)
            return [
                Box.model_validate(box) for box in result_of(call, _TIMEOUT_S)["result"].get("value") or ()
            ]
        return []

    def _store(self, data: str, key: str, restless: Sequence[Box] = ()) -> str | None:
        if data:
            self._work.files.put(key, with_restless(base64.b64decode(data), list(restless)))
        return key if data else None
