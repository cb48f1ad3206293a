"""Calls the probe and the reader in the frames of the tab that is in front."""

import contextlib
import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any, Literal

from appwalker.records.audit import Audit
from appwalker.records.base import Record
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker_services.actuator.driver import PageChanged, PageUnreadable
from appwalker_services.actuator.drivers.web.calls import Json
from appwalker_services.actuator.drivers.web.context import BrowserContext
from appwalker_services.actuator.drivers.web.tab import Tab, call_of

HANG_S = 5.0
"""A script that keeps the page from answering for this long hangs."""
PROOF_HANG_S = 8.0
MAX_FRAMES = 6
MAX_FRAME_DEPTH = 3
MAX_SHEETS = 60
_READING_S = 30.0
"""The reader's own work on a huge page is no hang."""
_FOUND_BY = {"action_type", "selector", "alternatives", "target_label", "role", "namesakes", "spot", "point"}

Position = tuple[float, float]
PointerEvent = Literal["move", "drag", "down", "up"]


class _Seen(Observation):
    frames: list[str] = []
    sheets: dict[str, list[str]] = {}


class _Inspection(Record):
    page: _Seen
    audit: Audit


class Frames(ABC):
    def __init__(self, context: BrowserContext[Any], cancelled: threading.Event, *, is_proof: bool) -> None:
        self.context = context
        self.cancelled = cancelled
        self._hang_s = PROOF_HANG_S if is_proof else HANG_S

    def wait(self, answer: Future[Json]) -> Json:
        tab: Tab = self.context.tab
        return tab.wait(answer, self._hang_s, self.cancelled)

    @abstractmethod
    def send_key(self, key: str, modifiers: Sequence[str] = ()) -> None:
        """Down and up again. Keys are named as Playwright names them."""

    @abstractmethod
    def send_text(self, text: str) -> None:
        """To whatever has the focus."""

    @abstractmethod
    def send_pointer(self, event: PointerEvent, point: Position, *, is_right: bool = False) -> None: ...

    @abstractmethod
    def send_double_click(self, point: Position) -> None: ...

    def select_all(self) -> None:
        self.send_key("a", ["ControlOrMeta"])

    def run(self, expression: str, *, isolated: bool = True) -> Any:
        """In the top frame."""
        tab = self.context.tab
        return tab.value_of(self.wait(tab.start(tab.id, expression, isolated=isolated)))

    def read(self, name: str, *arguments: object, frame: str | None = None) -> Any:
        return json.loads(self.read_json(name, *arguments, frame=frame))

    def locate(self, step: Step, frame: str) -> Any:
        """The reader's later calls are about the control that it finds."""
        return self.read("locate", step.model_dump(include=_FOUND_BY), frame=frame)

    def probe_all(self, name: str, *arguments: object) -> list[Any]:
        """The answers of the app's frames, the top one first. None where a frame gives none."""
        return self.gather([self.start_probe(frame, name, *arguments) for frame in self.app_frames()])

    def start_probe(self, frame: str, name: str, *arguments: object) -> Future[Json] | None:
        with contextlib.suppress(PageChanged):
            expression = call_of(f"window.__appwalker?.{name}", *arguments)
            tab: Tab = self.context.tab
            return tab.start(frame, expression, isolated=False)
        return None

    def gather(self, calls: Sequence[Future[Json] | None]) -> list[Any]:
        answers = []
        for call in calls:
            try:
                answers.append(self.context.tab.value_of(self.wait(call)) if call else None)
            except PageChanged:
                answers.append(None)
        return answers

    def app_frames(self) -> list[str]:
        tab, scope = self.context.tab, self.context.leash.scope
        with self.context.changed:
            inner = [id for id, origin in tab.frame_origins.items() if id != tab.id and scope.is_app(origin)]
        return [tab.id, *inner[:MAX_FRAMES]]

    def enter(self, selectors: Sequence[str]) -> list[str] | None:
        """The ids of the frames from the top one down to the one that the selectors name."""
        chain = [self.context.tab.id]
        for selector in selectors:
            if not (inner := self._frame_at(selector, chain[-1])):
                return None
            chain.append(inner)
        return chain

    def offset(self, selectors: Sequence[str], chain: Sequence[str]) -> tuple[float, float]:
        steps = [self.read("offset", one, frame=frame) for one, frame in zip(selectors, chain, strict=False)]
        return sum(step["x"] for step in steps), sum(step["y"] for step in steps)

    def observe(self) -> Observation:
        return self._observe(self.context.tab.id, [])

    def inspect(self) -> tuple[Observation, Audit]:
        """In one call, so that both are of the same moment and share their measurements."""
        both = _Inspection.model_validate_json(self.read_json("inspect", self.context.sheets))
        for frame in self.app_frames()[1:] if both.page.frames else ():
            with contextlib.suppress(PageChanged):
                inner = Audit.model_validate_json(self.read_json("audit", frame=frame))
                both.audit.odd_texts += inner.odd_texts
                both.audit.broken_images += inner.broken_images
        return self._with_frames(both.page, self.context.tab.id, []), both.audit

    def _observe(self, frame: str, path: list[str]) -> Observation:
        page = _Seen.model_validate_json(self.read_json("observe", self.context.sheets, frame=frame))
        return self._with_frames(page, frame, path)

    def _with_frames(self, page: _Seen, frame: str, path: list[str]) -> Observation:
        if len(self.context.sheets) < MAX_SHEETS:
            self.context.sheets.update(page.sheets)
        prefix = "".join(f"{selector} | " for selector in path)
        for form in page.forms:
            form.key = prefix + form.key
        for collection in page.collections:
            collection.frames = path
        for control in page.controls:
            control.frames, control.form = path, control.form and prefix + control.form
        for selector in page.frames[:MAX_FRAMES] if len(path) < MAX_FRAME_DEPTH else ():
            with contextlib.suppress(PageChanged):
                if (inner := self._frame_at(selector, frame)) and self._may_enter(inner):
                    seen = self._observe(inner, [*path, selector])
                    page.controls += seen.controls
                    page.forms += seen.forms
                    page.collections += seen.collections
                    page.alerts += seen.alerts
        return Observation.model_construct(**{name: getattr(page, name) for name in Observation.model_fields})

    def _may_enter(self, frame: str) -> bool:
        url = self.read("url", frame=frame)
        return bool(url.startswith(("about:", "data:", "blob:")) or self.context.leash.scope.may_open(url))

    @abstractmethod
    def _frame_at(self, selector: str, parent: str) -> str | None: ...

    def read_json(self, name: str, *arguments: object, frame: str | None = None) -> str:
        tab = self.context.tab
        expression = f"(async () => JSON.stringify(await {call_of('reader', name, *arguments)} ?? null))()"
        call = tab.start(frame or tab.id, expression, isolated=True)
        timeout_s = _READING_S if name in ("observe", "audit", "inspect", "violations") else self._hang_s
        try:
            return str(tab.value_of(tab.wait(call, timeout_s, self.cancelled)))
        except PageUnreadable as error:
            raise PageUnreadable(f"{name}: {error}") from None
