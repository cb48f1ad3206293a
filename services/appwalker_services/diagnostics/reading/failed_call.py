"""An action whose call was made to fail, and what the page then said."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from urllib.parse import urlsplit

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step, Traits
from appwalker.records.audit import Spinner
from appwalker.records.base import Severity
from appwalker.records.evidence import Request
from appwalker.text.masking import digest, mask
from appwalker.text.words import says
from appwalker.web.injected_failures import FailureKind, InjectedFailure, tells_of_failure
from appwalker_services.diagnostics.actions import action_of, brief, healthy_audit
from appwalker_services.diagnostics.causes import endpoint_of
from appwalker_services.diagnostics.network import data_calls, is_dev_server
from appwalker_services.diagnostics.reading.rows import lines_of

TRAITS = Traits(role="stuck", export="failure_told")


def own_calls(evidence: Evidence, context: Context) -> Iterator[tuple[str, Request]]:
    """The page's calls to the app that the action caused, each with its endpoint."""
    if evidence.control and evidence.control.submits:
        # Forms that stand side by side look like rows, and the names of their endpoints like the rows' slugs.
        evidence = evidence.model_copy(update={"control": None})
    for call in data_calls(evidence):
        is_aside = call.is_telemetry or says("bookkeeping", urlsplit(call.url).path)
        is_own = call.source == "page" and not (context.is_foreign(call.url) or is_dev_server(call.url))
        if is_own and call.is_call and not is_aside:
            endpoint = endpoint_of(call, evidence)
            yield f"{endpoint} mutation" if call.operation == "" and call.is_write else endpoint, call


def failing(kind: FailureKind, endpoint: str, *, unread: bool = True) -> Step:
    return Step(action_type="fail_requests", value=f"{kind} {endpoint}", unread=unread)


def again(step: Step, *, unread: bool = False) -> Step:
    """A step of the walk, whose write will not reach the server this time."""
    return step.model_copy(update={"wrote": False, "unread": unread})


def lines_said(evidence: Evidence) -> list[str]:
    """What it shows in words. The name of a control may be all that an icon says."""
    names = (one.name for one in evidence.page.controls if not one.field) if evidence.page else ()
    return lines_of("\n".join([evidence.text or "", *names]))


class FailedCall:
    """The last step of a run, which met an injected failure."""

    def __init__(self, run: Sequence[Evidence], known: Sequence[Evidence]) -> None:
        """What the pages in `known` say is no answer to the failure. The last of them came just before."""
        self.run, self.evidence, self.before, self._known = run, run[-1], known[-1], known
        failures = (InjectedFailure.of(action_of(one).value) for one in run if _injects(one))
        *self._earlier, self.failure = filter(None, failures)
        self.calls = [one for one in self.evidence.requests if one.injected]
        if not self.calls:
            raise Inconclusive(f"the page did not send {self.failure.endpoint}")
        if not (audit := healthy_audit(self.evidence)):
            raise Inconclusive("the app went on to an error page")
        self.audit = audit

    @property
    def is_second_failure(self) -> bool:
        return bool(self._earlier)

    @cached_property
    def news(self) -> list[str]:
        """The lines that are new, also those that went again. Words that only say "wait" are left out."""
        evidence = self.evidence
        old = {mask(line) for one in self._known for line in (*lines_said(one), *one.complaints)}
        seen = mask(" ".join(one.text or "" for one in (*self._known, evidence)))
        gone = (one.strip() for one in evidence.appeared if mask(one) not in seen)
        lines = dict.fromkeys([*evidence.complaints, *gone, *lines_said(evidence)])
        waiting = {text for one in self.audit.spinners for text in (one.text, one.caption)}
        new = (one for one in lines if mask(one) not in old and re.search(r"\w", one))
        return [
            one for one in new if tells_of_failure(one) or not (one.endswith(("…", "...")) or one in waiting)
        ]

    @cached_property
    def is_told(self) -> bool:
        marked = {
            *self.evidence.complaints,
            *(self.evidence.content.notices if self.evidence.content else ()),
        }
        return any(tells_of_failure(one) or (one in marked and says("trouble", one)) for one in self.news)

    @property
    def is_blank(self) -> bool:
        was_filled = all(one.audit and not one.audit.empty_outlet for one in self._known)
        return not self.audit.painted or (was_filled and self.audit.empty_outlet is not None)

    @property
    def spinner(self) -> Spinner | None:
        old = {spinner.selector for one in self._known if one.audit for spinner in one.audit.spinners}
        new = (one for one in self.audit.spinners if one.selector not in old and one.in_view)
        return next((one for one in new if not (one.still or one.exhibited)), None)

    def offline_alone(self) -> Proposal:
        """The run's first try, with the other kind of failure."""
        end = next(index for index, one in enumerate(self.run) if any(r.injected for r in one.requests))
        value = f"offline {self.failure.endpoint}"
        steps = [
            action_of(one).model_copy(update={"value": value} if _injects(one) else {})
            for one in self.run[: end + 1]
        ]
        return Proposal(subject="offline", path=[], steps=steps)

    def sighting(
        self, severity: Severity, symptom: str, expected: str, actual: str, **facts: str
    ) -> Sighting:
        failure, call = self.failure, self.calls[0]
        thrown = [f"The page threw: {brief(one.message, 200)}" for one in self.evidence.errors[:1]]
        if spinner := self.spinner:
            facts |= {"spinner": spinner.selector, "waiting": brief(spinner.text, 60).rstrip("…")}
        return Sighting(
            category="fault_handling",
            severity=severity,
            message=f"When {failure.endpoint} is made to fail {failure.how}, {symptom}",
            cause=failure.endpoint,
            # Calls that the very same code makes, from the event to the request, lack the same handler.
            site=digest(call.caller, severity) if call.caller else "",
            expected=expected,
            actual=actual,
            details=[
                f"App Walker injected this failure: it failed {call.method} {brief(call.url, 200)} in the "
                f"browser, {failure.how}. The request never reached the server, which is not at fault.",
                *thrown,
            ],
            facts=facts,
        )


def _injects(evidence: Evidence) -> bool:
    return action_of(evidence).action_type == "fail_requests"
