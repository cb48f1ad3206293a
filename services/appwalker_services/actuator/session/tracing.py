"""Records steps for a trace. It only reads, and whatever goes wrong in it costs only a part of the trace."""

import contextlib
import json
import re
import time
from collections.abc import Iterator, Sequence

import structlog

from appwalker.forms.meanings import MASK, takes_password
from appwalker.records.step import Step
from appwalker.secrets.redaction import Redactor
from appwalker.traces import Fetched, FrameSnapshot, Picture, Recording, TracedStep
from appwalker.views.steps import in_words
from appwalker_services.actuator.driver import Exchange
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.surface import Surface

MAX_ASSET_BYTES = 4_000_000
"""Of all the style sheets, images and fonts that one browser records."""
MAX_MEDIA_BYTES = 200_000
MAX_REQUESTS = 300
"""For one step."""
_ASSETS = ("stylesheet", "image", "font")
_WAIT_S = 2.0
_JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_CSS_QUERY = re.compile(r"url\([^)?]{0,500}\?[^)]{0,4000}\)")

log = structlog.get_logger()


class Tracer:
    """One snapshot serves as the end of a step and as the start of the next."""

    def __init__(self, surface: Surface) -> None:
        self._surface = surface
        self.typed = Redactor()
        """Knows what was typed into password fields, which a walk's own records must keep."""
        self._steps: list[TracedStep] = []
        self._before: list[FrameSnapshot] = []
        self._sheets: list[Fetched] = []
        self._began = time.time()
        self._fetched: set[str] = set()
        self._room = MAX_ASSET_BYTES

    def before(self, step: Step) -> None:
        with _sparing():
            self._before = []
            self._before = self._snapshot(None if step.frames else step.selector)
        self._began = time.time()

    def after(self, acted: Acted, pictures: Sequence[Picture] = ()) -> None:
        with _sparing():
            step, evidence = self._masked(acted), acted.evidence
            traced = TracedStep(
                step=step,
                title=in_words([step])[0],
                started_at=self._began,
                ended_at=time.time(),
                error=_problem(acted),
                before=self._before,
                pictures=list(pictures),
                console=evidence.console,
                errors=evidence.errors,
            )
            self._steps.append(traced)
            traced.requests = self._requests(acted.exchanges[:MAX_REQUESTS])

    def take(self) -> Recording:
        """The steps since it was last taken. Redacted only now, when the most tokens are known."""
        self.end()
        steps, self._steps, recording = self._steps, [], Recording()
        cleaned: dict[str, str] = {}
        with _sparing():
            recording.extend(Recording(steps=[self._redacted(step, cleaned) for step in steps]))
        return recording

    def end(self) -> None:
        """Take the last step's snapshot now, before something else is done to the page."""
        if self._steps and not self._steps[-1].after:
            with _sparing():
                self._snapshot(None)

    def _snapshot(self, selector: str | None) -> list[FrameSnapshot]:
        frames, sheets = self._surface.driver.snapshot(selector)
        if not frames:
            return []
        self._sheets += [
            Fetched(url=url, status=200, mime_type="text/css", at=self._began, body=text.encode())
            for url, text in sheets.items()
        ]
        if self._steps:
            last = self._steps[-1]
            last.after, last.requests, self._sheets = last.after or frames, last.requests + self._sheets, []
        return frames

    def _masked(self, acted: Acted) -> Step:
        step, control = acted.step, acted.evidence.control
        if step.action_type != "fill" or not step.value or (control and not takes_password(control)):
            return step
        if control:
            self.typed.learn(self._surface.placeholders.fill(step.value) or "")
        return step.model_copy(update={"value": MASK})

    def _requests(self, exchanges: Sequence[Exchange]) -> list[Fetched]:
        """Bodies come from the browser's own buffer, so the app is asked for nothing again."""
        assets = [one for one in exchanges if one.request.kind in _ASSETS]
        assets.sort(key=lambda one: _ASSETS.index(one.request.kind))
        bodies = self._surface.driver.bodies([*filter(self._claims_room, assets)], _WAIT_S)
        # With no body, an asset would hide its earlier copy from the viewer.
        listed = (one for one in exchanges if one in bodies or one.request.url not in self._fetched)
        return [_fetched(one, bodies.get(one)) for one in listed]

    def _claims_room(self, exchange: Exchange) -> bool:
        request = exchange.request
        most = self._room if request.kind == "stylesheet" else min(self._room, MAX_MEDIA_BYTES)
        if request.url in self._fetched or request.status != 200 or not exchange.finished:
            return False
        if exchange.size > most or "html" in request.mime_type:
            return False
        self._fetched.add(request.url)
        self._room -= exchange.size
        return True

    def _redacted(self, traced: TracedStep, cleaned: dict[str, str]) -> TracedStep:
        def frames(snapshots: list[FrameSnapshot]) -> list[FrameSnapshot]:
            for one in snapshots:
                if one.html not in cleaned:
                    cleaned[one.html] = self._clean_json(one.html)
            return [
                one.model_copy(update={"html": cleaned[one.html], "url": self._clean(one.url)})
                for one in snapshots
            ]

        bare = traced.model_copy(update={"before": [], "after": []})
        bare = self.typed.record(self._surface.cache.redactor.record(bare))
        bare.before, bare.after = frames(traced.before), frames(traced.after)
        for request in bare.requests:
            if request.body and (request.status or 0) >= 400:
                request.body = self._clean(request.body.decode()).encode()
            elif request.body and request.mime_type == "text/css":
                css = request.body.decode(errors="replace")
                request.body = _CSS_QUERY.sub(lambda found: self._clean(found[0]), css).encode()
        return bare

    def _clean(self, text: str) -> str:
        return self.typed.text(self._surface.cache.redactor.text(text))

    def _clean_json(self, html: str) -> str:
        """String by string, so that it stays JSON."""
        changes = {}
        for literal in set(_JSON_STRING.findall(html)):
            text = json.loads(literal) if "\\" in literal else literal[1:-1]
            if (clean := self._clean(text)) != text:
                changes[literal] = json.dumps(clean)
        return _JSON_STRING.sub(lambda found: changes.get(found[0], found[0]), html) if changes else html


@contextlib.contextmanager
def _sparing() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.info("a part of a trace was left out", error=type(error).__name__)


def _problem(acted: Acted) -> str:
    if acted.evidence.hung or acted.evidence.crashed:
        return "The page hung." if acted.evidence.hung else "The page crashed."
    return "" if acted.result == "done" else f"Not done: {acted.reason}."


def _fetched(exchange: Exchange, body: bytes | None) -> Fetched:
    request = exchange.request
    said = request.body.encode() if request.body and (request.status or 0) >= 400 else None
    return Fetched(
        method=request.method,
        url=request.url,
        status=request.status,
        failure="held back by the leash" if request.held else request.blocked_reason or request.error or "",
        mime_type=request.mime_type,
        size=exchange.size,
        at=time.time() - (time.monotonic() - exchange.started_at),
        seconds=(exchange.answered_at or exchange.started_at) - exchange.started_at,
        body=said if body is None else body,
    )
