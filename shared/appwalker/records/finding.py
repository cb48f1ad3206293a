"""A bug, from the first sighting to the proven finding."""

from typing import Literal, TypeVar

from pydantic import Field, computed_field

from appwalker.records.base import Box, Record, Severity
from appwalker.records.expectation import UNMET
from appwalker.records.source import SourcePlace
from appwalker.records.step import Expectation, Step

VISUAL_JUDGE = "visual_judge"
"""The check, and the category, of what a model judges from a screenshot."""
ACCESSIBILITY = "accessibility"
"""The check, and the category, of what axe-core finds."""

_Part = TypeVar("_Part", bound=Record)


def asks_the_judge(step: Step) -> bool:
    return _asserts(step, VISUAL_JUDGE)


def asks_for_axe(step: Step) -> bool:
    return _asserts(step, ACCESSIBILITY)


def _asserts(step: Step, check: str) -> bool:
    return step.action_type == "assert_check" and check == (step.expect.check if step.expect else step.value)


SECOND_TRY = "second_try"
"""Among the `facts` of a sighting whose replay goes on to change the page, so that no other can share it."""


class Likeness(Record):
    """What shows that two controls are the same one in two places.

    For a stack trace, `kind` is the error's class and `name` a hash of its frames.
    """

    kind: str
    """Its role, its form, and how it fails."""
    name: str = ""
    """Without the title of its card."""
    icon: str = ""
    markup: str = ""
    """A hash of its classes and attributes."""
    shape: str = ""
    position: str = ""
    """Its path in the document."""


class Sighting(Expectation):
    """What a check returns. Diagnostics adds the check's traits, and its name where these two are empty."""

    check: str = ""
    category: str = ""
    severity: Severity
    site: str = ""
    """Tells bugs apart in place of `cause`, where more is known. A replay need only show the `cause`."""
    per_route: bool = False
    """The same `cause` on another route is another bug."""
    about: Literal["action", "page", "link"] = "action"
    """`page`: it is there however the page was reached. `link`: the last step led somewhere broken."""
    details: list[str] = []
    """Lines of evidence for a person: a stack, an answer, a measurement."""
    expected: str | None = None
    """What the app should have done, and why."""
    actual: str | None = None
    source: SourcePlace | None = None
    server_output: list[str] = []
    crash_log: bool = False
    by_model: bool = False
    """A model's judgement, and no measurement."""
    likeness: Likeness | None = None
    """Findings about like controls or stack traces on one route are listed as one."""
    apart_from_records: bool = False
    """Set by a replay: nothing that it rests on can have come from a record that the walk added."""
    required_controls: list[str] = []
    """Set by a replay: where the last step sends a form, the selectors of its buttons and required fields."""
    basis: list[Record] = Field(default=[], exclude=True)
    """What it rests on, for folding and excuses: the evidence's request, error, line or element."""
    group: str = Field(default="", exclude=True)
    """Of a check's sightings with one group, only the first that no rule drops is kept."""

    def get(self, kind: type[_Part]) -> _Part | None:
        return next((part for part in self.basis if isinstance(part, kind)), None)

    @property
    def identity(self) -> str:
        return self.site or self.cause

    def expectation(self) -> Expectation:
        return Expectation(**self.model_dump(include=set(Expectation.model_fields)))


class Candidate(Record):
    """A sighting, and the way to it."""

    sighting: Sighting
    steps: list[Step]
    trail: list[Step] = []
    url: str
    state_id: str | None = None
    look: str = ""
    selector: str | None = None
    target_label: str | None = None
    target_description: str = ""
    target_icon: str = ""


class Shot(Record):
    key: str
    """The path below the walk's folder, such as `screenshots/3f2a.jpg`."""
    mark: Box | None = None
    """The control or the element at fault."""


class FindingEvidence(Record):
    details: list[str] = []
    server_output: list[str] = []
    """What an app that App Walker had started printed during the last step."""
    before: Shot | None = None
    """The page just before the last step."""
    after: Shot | None = None
    trace: str | None = None
    """A replay for Playwright's trace viewer, as a path below the walk's folder."""


class Reproduction(Record):
    status: Literal["reproduced", "flaky", "crash_log", "reported"]
    """`reported`: an outside explorer says so, and nothing replayed it."""
    hits: int
    runs: int


class Place(Record):
    url: str
    route_template: str = ""
    selector: str | None = None
    target_label: str | None = None
    target_description: str = ""
    """The control in words, where its name does not tell it from others."""
    state_id: str | None = None


Standing = Literal["open", "dismissed", "fixed", "back"]
"""Where a finding is in its life. `back`: it had been fixed, and is there again."""
DISMISSING = ("duplicate", "not_a_bug", "agent_mistake")


class Finding(Record):
    finding_id: str
    dedup_key: str
    cause_key: str
    former_keys: list[str] = []
    """The keys that its sightings have by their `cause` alone, as earlier releases stored them."""
    joined_keys: list[str] = []
    """The cause keys of the same control in its other places."""
    category: str
    severity: Severity
    message: str
    expected: str | None = None
    actual: str | None = None
    source: SourcePlace | None = None
    url: str
    route_template: str
    selector: str | None = None
    target_label: str | None = None
    target_icon: str = ""
    """What the icon of a control with no name is called."""
    state_id: str | None = None
    evidence: FindingEvidence = Field(default_factory=FindingEvidence)
    steps: list[str] = []
    """The path in words."""
    path: list[Step] = []
    """The path as it is replayed."""
    expect: Expectation | None = None
    places: list[Place] = []
    reproduction: Reproduction
    by_model: bool = False
    """A model's judgement. It fails no gate unless the walk's `fail_on_judgement` is set."""
    seen_count: int = 1
    """In how many walks."""
    regression: bool = False
    """It had been fixed, and came back in this walk."""
    times_back: int = 0
    """How often it had come back after a fix, when the walk ended."""
    standing: Standing = "open"
    verdict: str | None = None
    verdict_note: str = ""
    scenario_id: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def check(self) -> str:
        return self.expect.check if self.expect else self.category

    @property
    def contrast(self) -> list[tuple[str, str]]:
        """`expected` and `actual` under their headings, where they are known."""
        both = {"Expected": self.expected, "Actual": self.actual}
        return [(heading, words) for heading, words in both.items() if words]

    @property
    def bug(self) -> Expectation:
        """`expect`, or for a finding that no check made, what its category and its words say."""
        kind = self.category
        return self.expect or Expectation(check=kind, category=kind, cause="", message=self.message)

    @property
    def rests_on_reading(self) -> bool:
        """What the app does is proven. That it should do otherwise is its caller's reading of the spec."""
        return self.category == UNMET

    @property
    def dismissed(self) -> bool:
        """It is still listed, and neither counts nor fails a walk."""
        return self.verdict in DISMISSING


class Unproven(Record):
    """A candidate that is neither a finding nor dropped."""

    category: str
    severity: Severity
    message: str
    url: str
    target_label: str | None = None
    reason: str
