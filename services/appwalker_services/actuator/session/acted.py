"""What came of one step."""

from dataclasses import dataclass, field
from typing import Literal

from appwalker.records.evidence import Evidence, Failure, Request
from appwalker.records.finding import Shot
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker_services.actuator.driver import Exchange


@dataclass
class Acted:
    steps: list[Step]
    """The step as it was done, after any that got a banner out of its way."""
    evidence: Evidence
    result: Literal["done", "unreachable", "leashed"] = "done"
    reason: str = ""
    page: Observation | None = None
    stored: bool = False
    """It changed what the browser stores."""
    before: Shot | None = None
    retry_after_s: float | None = None
    outside: list[str] = field(default_factory=list)
    """Addresses out of scope that it tried to open."""
    exchanges: list[Exchange] = field(default_factory=list)

    @property
    def step(self) -> Step:
        return self.steps[-1]

    @property
    def document(self) -> Request | None:
        return next((one for one in reversed(self.evidence.requests) if one.is_page), None)

    @property
    def failure(self) -> Failure | None:
        """Of the page that it asked for."""
        return self.document.failure if self.document else None

    @property
    def obstacle(self) -> str | None:
        """Why the steps after it cannot follow."""
        if self.result != "done":
            return f"the leash holds it back: {self.reason}" if self.result == "leashed" else self.reason
        evidence, document = self.evidence, self.document
        if not self.step.navigates or evidence.hung or evidence.crashed:
            return None
        if self.outside and not evidence.new_document:
            return f"{self.outside[0]} is outside the app"
        if document and document.held:
            return "the leash holds its request back"
        if document and self.is_unanswered:
            error = document.error or "no answer came"
            return f"{self.step.value or document.url} could not be opened: {error}"
        return None

    @property
    def is_unanswered(self) -> bool:
        """A redirect that goes wrong is an answer, and a bug of the app's."""
        is_redirect = self.failure in ("redirect_loop", "bad_redirect")
        return self.document is not None and self.document.status is None and not is_redirect

    @property
    def is_refused(self) -> bool:
        """By a button that stays disabled, or a day or an option that is not on offer."""
        control = self.evidence.control if self.result == "unreachable" else None
        return control is not None and (control.disabled or self.step.is_input)

    @property
    def is_covered(self) -> bool:
        """Or out of the focus's reach: the step was not done, and that is evidence."""
        reach = self.evidence.reach
        return bool(reach and (reach.covered_by or reach.takes_no_focus))
