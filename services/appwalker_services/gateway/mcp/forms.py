"""The Forms group: read a form's rules, make up values, walk through it, and get the report."""

import asyncio
import base64
import itertools
import re
import threading
from pathlib import Path
from typing import Annotated, Any

from mcp.types import BlobResourceContents, CallToolResult, EmbeddedResource
from pydantic import BaseModel, Field

from appwalker.api.requests import Name, NewWalk
from appwalker.errors import AppWalkerError
from appwalker.walkthrough.engine import REPORT, TRACE, Finished
from appwalker.walkthrough.records import (
    MAX_RETRIES,
    NarrationLine,
    PageReport,
    Walkthrough,
    WalkthroughOptions,
)
from appwalker.walkthrough.source import read_source
from appwalker.walkthrough.source.records import SourceAnalysis
from appwalker_services.gateway.mcp.briefs import held_briefs
from appwalker_services.gateway.mcp.browser import LEASH_FIELDS
from appwalker_services.gateway.mcp.logins import LoginArguments, take_login
from appwalker_services.gateway.mcp.replies import Whole, filled, picked, reply
from appwalker_services.gateway.mcp.toolbox import (
    BROWSES,
    ON_THE_SERVER,
    STEERS,
    Asker,
    Call,
    Tool,
    Toolbox,
    with_fields,
)
from appwalker_services.gateway.operations.browsers import BrowserFailed
from appwalker_services.gateway.operations.walkthroughs import Walkthroughs
from appwalker_services.gateway.refusals import Invalid

OutDir = Annotated[str | None, ON_THE_SERVER]
Inputs = Annotated[
    dict[str, Annotated[str, Field(max_length=10_000)]] | None,
    Field(max_length=300),
]

_PROGRESS_EVERY_S = 1
_MAX_TRACE_BYTES = 10_000_000
_FLAG = re.compile(r"(?<!\S)--(username|password|session|form|expect)\b(?!-)")
_NEXT = {
    "passed": "The form works. generate_report gives the report and the trace.",
    "failed": "Mend the form, or call again with other `inputs`. generate_report gives the trace.",
    "unconfirmed": "Nothing shows that it was taken. If `reason` quotes success, give it as `expect`.",
    "blocked": "Remove the cause that `reason` names, and call again. A flag there is an argument here.",
}


class _Target(BaseModel):
    """The arguments that name a form and its source."""

    url: str = Field(max_length=8000)
    form: str = Field(default="", max_length=200)
    folder: Annotated[str | None, ON_THE_SERVER] = None
    entry: Annotated[str | None, ON_THE_SERVER] = None


def _with_target(function: Tool) -> Tool:
    with_leash = with_fields(NewWalk, "vm_name", "seed", *LEASH_FIELDS)
    return with_fields(_Target, folder="The form's source.")(
        with_fields(LoginArguments)(with_leash(function))
    )


def register(box: Toolbox) -> None:
    async def carry_out(
        call: Call, fields: dict[str, Any], *, with_model: bool = True, **wished: Any
    ) -> Finished:
        lines: list[NarrationLine] = []
        cancelled = threading.Event()

        def work(asker: Asker) -> Finished:
            url, form, folder, entry = (fields.pop(name, None) for name in _Target.model_fields)
            login = take_login(fields, url)
            wishes = WalkthroughOptions(source=_source(folder, entry, url), form=form, **wished)
            opening = NewWalk(app_url=url, login=login, **fields)
            walkthroughs = Walkthroughs(asker.desk, asker.user)
            return walkthroughs.carry_out(opening, wishes, lines.append, cancelled, with_model=with_model)

        async def tell() -> None:
            for count in itertools.count(1):
                await asyncio.sleep(_PROGRESS_EVERY_S)
                await call.report_progress(count, message=f"{len(lines)} steps so far")

        telling = asyncio.ensure_future(tell())
        try:
            return await box.ask(call, work)
        finally:
            cancelled.set()
            telling.cancel()

    @box.tool(BROWSES)
    @_with_target
    async def analyze_page(call: Call, **fields: Any) -> CallToolResult:
        """A form's fields and rules, from the page and its source. Submits nothing."""
        record = _analyzed(await carry_out(call, fields, with_model=False, analyze_only=True))
        data = {
            "forms": [_form(page) for page in record.pages],
            "only_in_source": [_form(page) for page in record.source_only],
        }
        step = "Call run_walkthrough with the same arguments, or generate_inputs to see its values first."
        return reply(step, picked(record, "url", "reason", "entry", "notes") | filled(data))

    @box.tool(BROWSES)
    @_with_target
    async def generate_inputs(call: Call, inputs: Inputs = None, **fields: Any) -> CallToolResult:
        """Valid values for a form. Submits nothing."""
        record = _analyzed(await carry_out(call, fields, analyze_only=True, inputs=inputs or {}))
        if not record.pages:
            raise BrowserFailed(record.reason)
        values = {one.name: Whole(one.value) for one in record.pages[0].fields if one.value is not None}
        step = "Give `inputs` to run_walkthrough, changed as you like, with the same other arguments."
        return reply(step, picked(record, "url", "notes") | {"inputs": values})

    @box.tool(BROWSES)
    @_with_target
    async def run_walkthrough(
        call: Call,
        inputs: Inputs = None,
        expect: Annotated[str, Field(max_length=300, description="Text that shows success.")] = "",
        retries: Annotated[int, Field(ge=0, le=MAX_RETRIES)] = 3,
        negative: Annotated[bool, Field(description="Also try breaking each rule.")] = False,
        **fields: Any,
    ) -> CallToolResult:
        """Fill in a form, submit it, and correct it until it is accepted."""
        finished = await carry_out(
            call, fields, inputs=inputs or {}, expect=expect.strip(), retries=retries, negative=negative
        )
        await box.ask(call, lambda asker: Walkthroughs(asker.desk, asker.user).keep(finished))
        record = finished.record
        pages = [
            picked(page, "url", "title", "attempts")
            | {"inputs": {one.name: one.value for one in page.fields if one.value is not None}}
            for page in record.pages
        ]
        data = picked(record, "walkthrough_id", "status", "reason", "checks", "problems", "notes")
        more = {
            "reason": _for_agents(record.reason),
            "pages": pages,
            "steps": [line.text for line in record.narration],
            "held_back": held_briefs(record.held),
        }
        return reply(_NEXT.get(record.status, _NEXT["blocked"]), data | filled(more))

    @box.tool(STEERS)
    def generate_report(
        asker: Asker,
        walkthrough_id: Name | None = None,
        include_trace: bool = False,
        out_dir: OutDir = None,
    ) -> CallToolResult:
        """A walkthrough's report and trace."""

        folder, finished = Walkthroughs(asker.desk, asker.user).get(walkthrough_id)
        data = picked(finished.record, "walkthrough_id", "status", "reason")
        data |= _on_disk(asker, folder, finished, out_dir)
        result = reply("Nothing more to do.", data | {"report": Whole(finished.files[REPORT].decode())})
        if include_trace:
            result.content.append(_attached_trace(finished))
        return result


def _source(folder: str | None, entry: str | None, url: str) -> SourceAnalysis:
    if not folder:
        if entry:
            raise Invalid("entry", "it names a file in `folder`; give that too")
        return SourceAnalysis()
    try:
        return read_source(Path(folder).expanduser(), Path(entry) if entry else None, url)
    except (AppWalkerError, OSError, ValueError) as error:
        raise AppWalkerError(str(error).replace("--folder", "folder").replace("--entry", "entry")) from None


def _for_agents(reason: str) -> str:
    """With the tools' arguments in place of the command's flags."""
    return _FLAG.sub(lambda flag: f"`{flag[1].replace('session', 'session_file')}`", reason)


def _analyzed(finished: Finished) -> Walkthrough:
    if finished.record.status != "analyzed":
        raise BrowserFailed(_for_agents(finished.record.reason))
    return finished.record


def _form(page: PageReport) -> dict[str, Any]:
    names = "name", "label", "type", "selector", "required", "options", "rules"
    fields = [picked(one, *names) for one in page.fields]
    return picked(page, "url", "title", "button", "source") | {"fields": fields}


def _on_disk(asker: Asker, stored: str, finished: Finished, out_dir: str | None) -> dict[str, Any]:
    """Nothing for a caller on another machine."""
    settings = asker.desk.settings
    if asker.disk is None or (settings.s3_endpoint and not out_dir):
        return {}
    folder = Path(out_dir).expanduser() if out_dir else settings.home / "store" / stored
    left = asker.disk.write(finished.files, folder) if out_dir else []
    paths = {"report_path": str(folder / REPORT), "trace_path": str(folder / TRACE)}
    return filled({**paths, "left_alone": left})


def _attached_trace(finished: Finished) -> EmbeddedResource:
    trace = finished.files[TRACE]
    if len(trace) > _MAX_TRACE_BYTES:
        raise Invalid("include_trace", f"the trace is over {_MAX_TRACE_BYTES // 1_000_000} MB")
    uri = f"appwalker://walkthroughs/{finished.record.walkthrough_id}/{TRACE}"
    blob = base64.b64encode(trace).decode()
    contents = BlobResourceContents(uri=uri, mime_type="application/zip", blob=blob)
    return EmbeddedResource(type="resource", resource=contents)
