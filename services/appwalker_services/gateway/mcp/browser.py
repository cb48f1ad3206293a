"""The Browser group: a browser that stays open between calls, and two ways to look at its page."""

from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from appwalker.api.requests import Name, NewWalk, Submitted
from appwalker.records.evidence import ConsoleLine, PageError, Request
from appwalker.records.inspection import MAX_COLLECT_MS, MAX_STEPS, BrowserCall, BrowserView
from appwalker.records.step import ActionType, Step
from appwalker.records.surface import Control
from appwalker_services.gateway.mcp.briefs import held_briefs
from appwalker_services.gateway.mcp.logins import LoginArguments, take_login
from appwalker_services.gateway.mcp.replies import filled, picked, reply
from appwalker_services.gateway.mcp.toolbox import BROWSES, Asker, Toolbox, with_fields
from appwalker_services.gateway.refusals import Invalid

TabFilter = Annotated[str, Field(max_length=2000)]

LEASH_FIELDS = (
    "allow_origins", "allow_writes", "allow_edits", "clean_up", "disposable", "allow_requests",
    "destructive_allowed", "destructive_label_allowlist", "insecure", "viewport", "locale", "login_profile",
)  # fmt: skip
_VIOLATION_CHANNELS = ("security", "violation", "intervention", "deprecation")
_MOST_LINES = 30
_LINE_CHARACTERS = 400


class Move(Submitted):
    action_type: ActionType
    selector: str | None = None
    """From enumerate_dom_links."""
    target_label: str | None = None
    value: str | None = None
    """The text to fill, the option to select, the key to press or the URL to open."""
    frames: list[str] = Field(default=[])


def register(box: Toolbox) -> None:

    @box.tool(BROWSES)
    @with_fields(NewWalk, *LEASH_FIELDS)
    @with_fields(LoginArguments)
    def ensure_tester_vm(
        asker: Asker,
        vm_name: Name | None = None,
        url: Annotated[str | None, Field(max_length=8000)] = None,
        walk_id: Name | None = None,
        steps: Annotated[list[Move] | None, Field(max_length=MAX_STEPS)] = None,
        screenshot: bool = False,
        close: bool = False,
        **fields: Any,
    ) -> CallToolResult:
        """Open a URL or do steps in a browser that stays open, on a walk's leash."""
        login = take_login(fields, url or "")
        opening = NewWalk(app_url=url or "-", login=login, **fields)
        if not url and opening != NewWalk(app_url="-"):
            raise Invalid("url", "the leash and the login are set together with one")
        moves = [Step(**dict(move)) for move in steps or ()]
        wanted = {"walk_id": walk_id, "steps": moves, "screenshot": screenshot}
        view = _browse(asker, vm_name, "close" if close else "page", wanted, opening if url else None)
        if close:
            closed = {"vm_name": view.vm_name, "status": "closed"}
            return reply("Nothing more to do.", closed, from_page=False)
        step = "Call enumerate_dom_links for its controls, or get_browser_diagnostics for its errors."
        if view.url == "about:blank":
            step = "Call ensure_tester_vm with a url to open a page, or walk_app to start a walk."
        data = {"status": "ready", "created": view.is_new, "closes_when_idle_s": view.idle_s}
        return reply(step, _page(view) | data, jpeg_base64=view.screenshot)

    @box.tool(BROWSES)
    def enumerate_dom_links(
        asker: Asker,
        vm_name: Name | None = None,
        walk_id: Name | None = None,
        tab_filter: TabFilter = "",
        include_perf: bool = False,
        screenshot: bool = False,
        limit: Annotated[int, Field(ge=1, le=2000)] = 150,
        offset: Annotated[int, Field(ge=0)] = 0,
    ) -> CallToolResult:
        """The controls on your open browser's page."""
        wanted = {"walk_id": walk_id, "tab_filter": tab_filter, "screenshot": screenshot}
        view = _browse(asker, vm_name, "controls", wanted)
        total, end = len(view.controls), offset + limit
        elements = [_element(idx, one, view.viewport) for idx, one in enumerate(view.controls)][offset:end]
        text = f"{total} interactive element{'s' * (total != 1)}"
        data = {"text": text, "count": total, "elements": elements}
        step = "To act on one, give its selector in the `steps` of ensure_tester_vm."
        step += f" The list goes on: call again with offset={end}." * (end < total)
        perf = {"perf": view.milliseconds} if include_perf else {}
        return reply(step, _page(view) | data | perf, jpeg_base64=view.screenshot)

    @box.tool(BROWSES)
    def get_browser_diagnostics(
        asker: Asker,
        vm_name: Name | None = None,
        walk_id: Name | None = None,
        tab_filter: TabFilter = "",
        collect_duration_ms: Annotated[int, Field(ge=0, le=MAX_COLLECT_MS)] = 0,
    ) -> CallToolResult:
        """Your open page's errors, failed requests and timings."""
        wanted = {"walk_id": walk_id, "tab_filter": tab_filter, "collect_ms": collect_duration_ms}
        return _diagnostics_reply(_browse(asker, vm_name, "diagnostics", wanted), collect_duration_ms)


def _browse(
    asker: Asker, vm_name: str | None, wants: str, fields: dict[str, Any], opening: NewWalk | None = None
) -> BrowserView:
    call = BrowserCall(owner=asker.user.id, wants=wants, **fields)
    return asker.desk.browsers.call(asker.user, call, vm_name, opening)


def _page(view: BrowserView) -> dict[str, Any]:
    extras = {"http_status": view.status, "tabs": view.tabs * (len(view.tabs) > 1)}
    extras_too = {"held_back": held_briefs(view.held), "notes": view.notes}
    return picked(view, "vm_name", "url", "title", "walk_id") | filled(extras | extras_too)


def _element(idx: int, control: Control, viewport: tuple[int, int]) -> dict[str, Any]:
    box, field = control.box, control.field
    bbox = [round(edge) for edge in (box.x, box.y, box.x + box.width, box.y + box.height)] if box else None
    width, height = viewport
    options = field and [one.label for one in field.options[:20]]
    return {
        "idx": idx,
        **control.model_dump(include={"selector", "tag", "role"}),
        "accessible_name": control.name,
        **picked(control, "href", "frames"),
        **filled({"type": field and field.kind, "options": options}),
        "bbox": bbox,
        "in_viewport": bool(bbox and bbox[2] > 0 and bbox[3] > 0 and bbox[0] < width and bbox[1] < height),
        "visible": control.visible,
        "disabled": control.disabled,
    }


def _diagnostics_reply(view: BrowserView, collected_ms: int) -> CallToolResult:
    assert view.diagnostics
    seen = view.diagnostics
    violations = [line for line in seen.console if line.channel in _VIOLATION_CHANNELS]
    # The browser's own line about a failed request says nothing that the request does not.
    lines = [one for one in seen.console if one.channel not in (*_VIOLATION_CHANNELS, "network")]
    sections = {
        "console_errors": [*map(_said, seen.errors), *(_said(one) for one in lines if one.level == "error")],
        "failed_requests": [_failed(request) for request in seen.failed_requests],
        "violations": [_said(line) for line in violations],
        "console_warnings": [_said(line) for line in lines if line.level == "warning"],
    }
    mode = "Live" if collected_ms else "Snapshot"
    texts = [f"Browser diagnostics for {view.vm_name}", f"{mode}: tab={view.url}, collected {collected_ms}ms"]
    texts += [_section(name.replace("_", " ").capitalize(), items) for name, items in sections.items()]
    held = [_line(f"{one.what} ({one.reason})") for one in view.held]
    extras = {"Held back by the leash": held, "Notes": [_line(note) for note in view.notes]}
    texts += [_section(title, items) for title, items in extras.items() if items]
    texts.append("Performance: " + ", ".join(f"{name}={value:.0f}" for name, value in seen.metrics.items()))
    step = "To have these proven by replay and get tests for them, call walk_app."
    if not (sections["console_errors"] or sections["failed_requests"] or violations):
        step = "The page shows no errors. Do steps with ensure_tester_vm and look again, or call walk_app."
    data = {name: items[:_MOST_LINES] for name, items in sections.items()}
    more = {"counts": {name: len(items) for name, items in sections.items()}, "performance": seen.metrics}
    return reply(step, _page(view) | data | more, lines=texts)


def _section(title: str, items: list[str]) -> str:
    return "\n  - ".join([f"{title}: {len(items)}", *items[:_MOST_LINES]])


def _said(entry: PageError | ConsoleLine) -> str:
    text = _line(entry.message if isinstance(entry, PageError) else entry.text)
    return text + "".join(_line(f" (at {one.url}:{one.line}:{one.column})") for one in entry.stack[:1])


def _failed(request: Request) -> str:
    outcome = request.status if (request.status or 0) >= 400 else request.blocked_reason or request.error
    return f"{request.method} {_line(request.url)} ({outcome})"


def _line(text: str) -> str:
    """So that a page cannot forge a line of the reply."""
    return " ".join(text.splitlines())[:_LINE_CHARACTERS]
