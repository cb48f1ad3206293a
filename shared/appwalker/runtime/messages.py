"""The work that services hand each other. Each message is one item of a walk's ledger.

    StartWalk -> Expand -> Expanded ... Drained -> Conclude -> RecordHistory -> Assemble -> Publish
                   '-> CheckEvidence -> Sighted -> (Replay) -> Proven -> (Replay)
    Replay -> CheckReplay -> Replayed, for whoever asked
    With an experiment's proposal: Sighted -> (Replay) -> (Replay) -> Proven
    With checkpoints: Assemble -> AwaitVerdicts -> Publish
    With a baseline: LoadBaseline -> (Replay) -> StartWalk ... ExplorationIdle -> (Replay) ... Drained
    With a clean-up: Drained -> CleanUp -> CleanedUp -> Conclude
    With a model: AskModel -> Advised;  CheckEvidence -> JudgeScreenshot -> Noticed;
                  CheckReplay -> RejudgeScreenshot -> Replayed
    With a mission: RunMission -> CheckMission -> Noticed and MissionEnded
    With expectations: Drained -> RunExpectation -> CheckMission -> MissionEnded -> Noticed ... Drained
    With a spec: Drained -> ReadSpec -> SpecRead -> RunExpectation

A message's `kind` is its name on the wire and in metrics, and stays when its class is renamed.
Its `item_id` derives from its content, so the same work is never registered twice.
"""

from datetime import datetime
from operator import attrgetter
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from appwalker.records.base import Record
from appwalker.records.baseline import Baseline
from appwalker.records.evidence import Evidence
from appwalker.records.experiment import Proposal
from appwalker.records.exploration import Action, Fatal, Run, Tally, Trial, Way, WayBack
from appwalker.records.finding import Candidate, Finding, Shot, Sighting, asks_the_judge
from appwalker.records.guidance import Advice, Question
from appwalker.records.mission import MissionCard, MissionResult
from appwalker.records.scenario import Scenario, ScenarioResult
from appwalker.records.spec import SpecQuestion, WrittenExpectation
from appwalker.records.step import Expectation, Step
from appwalker.records.walk import EndReason, OwnRecord, Walk

ServiceName = Literal["frontier", "actuator", "diagnostics", "deduper", "emitter"]
Asker = Literal["deduper", "emitter", "client"]

BEFORE_THE_CLOCK = -1
"""The priority of browser work that does not start a walk's time limit."""


class Message(Record):
    kind: str
    to: ClassVar[ServiceName]
    waits_for_model: ClassVar[Literal["expand", "replay"] | None] = None
    """Set on work that may wait for a model. It runs on threads of its own, so that it holds up no other
    work. The value is what it `ends_with`."""
    told_apart_by: ClassVar[str] = ""
    """The field that tells it from the walk's other messages of its kind, where there can be others."""

    @property
    def ends_with(self) -> Literal["expand", "replay"] | None:
        """The browser work together with which it is called off, where that is not its own kind."""
        return self.waits_for_model

    @property
    def recipient(self) -> ServiceName | Literal["client"]:
        return self.to

    @property
    def item_id(self) -> str:
        return f"{self.kind}:{attrgetter(self.told_apart_by)(self)}" if self.told_apart_by else self.kind


class _Numbered(Message):
    told_apart_by = "seq"
    seq: int
    """The frontier numbers expansions from 0, with no gaps, in the order in which it sends them."""


class LoadBaseline(Message):
    """Opens a walk that has a baseline."""

    kind: Literal["recall"] = "recall"
    to = "deduper"
    baseline: Baseline


class ExplorationIdle(Message):
    """In a walk that has a baseline, the ledger registers this once before `Drained`."""

    kind: Literal["lull"] = "lull"
    to = "deduper"


class StartWalk(Message):
    kind: Literal["start_walk"] = "start_walk"
    to = "frontier"


class Expand(_Numbered):
    """Try some actions in one state. With no `path` the actions start from a blank tab."""

    kind: Literal["expand"] = "expand"
    to = "actuator"
    priority: int = 2
    """Of a walk's waiting browser work, the lowest number goes first, then the oldest."""
    state_id: str | None = None
    look: str = ""
    path: list[Step] = []
    shortcut: list[Step] = []
    """Fewer steps, or fewer writes, that may lead to the state as well."""
    url: str = ""
    actions: list[Action]
    budget: int | None = None
    """The most inputs to make."""
    revisit: dict[str, str] = {}
    """Pages to look at again after an action that changes data, and the look that each had."""
    routed: list[str] = []
    """Those of them that the app's own router has led to."""
    bad_ways: list[WayBack] = []
    """Those that have proved not to work in this app."""


class Expanded(_Numbered):
    kind: Literal["expanded"] = "expanded"
    to = "frontier"
    tester: str = ""
    trials: list[Trial] = []
    tally: Tally = Field(default_factory=Tally)


class TakeMore(_Numbered):
    """From the frontier to itself, so that what it has planned goes out before it takes more answers."""

    kind: Literal["take_more"] = "take_more"
    to = "frontier"


class Tallied(Message):
    """What a replay wrote and held back, for the walk's record."""

    kind: Literal["tallied"] = "tallied"
    to = "frontier"
    told_apart_by = "replay_id"
    replay_id: str
    tally: Tally


class CheckEvidence(_Numbered):
    kind: Literal["judge"] = "judge"
    to = "diagnostics"
    evidence: list[Evidence] = []
    actions: int = 0
    """How many the expansion made."""


class Sighted(_Numbered):
    """Sent for every `CheckEvidence`, even with no candidates, so that the deduper can take them in order."""

    kind: Literal["sighted"] = "sighted"
    to = "deduper"
    candidates: list[Candidate] = []
    notes: list[str] = []
    checks: list[str] = []
    """See `Walk.checks`."""
    about_checks: dict[str, str] = {}
    proposals: list[Proposal] = []
    actions: int = 0
    """How many the expansion made. They earn experiments their share."""
    error: str | None = None
    """Why the walk cannot do what its job asks."""
    excused: dict[str, list[str]] = {}
    """By rule, a name for each sighting that it excused."""


class Replay(Message):
    """Carry out steps in a fresh browser context."""

    kind: Literal["replay"] = "replay"
    to = "actuator"
    told_apart_by = "replay_id"
    priority: int = 1
    replay_id: str
    asker: Asker
    steps: list[Step]
    """Assertions among them are left to diagnostics."""
    watch: list[int] = []
    """The steps after which the page is given real time and audited. The last action always is,
    and so is each that an assertion follows."""
    screenshots: bool = False
    show: list[str] = []
    """Selectors of elements to photograph at the end."""
    show_after: dict[str, int] = {}
    """For those of them that are photographed sooner, the step."""
    probing: bool = False
    trace: bool = False
    """Record it for Playwright's trace viewer."""
    trace_until: list[int] = []
    """Steps that also get a trace which ends with them."""
    locates_hangs: bool = True
    """Say where a script hangs. That takes the debugger, which slows every load."""
    is_trial: bool = False
    """It proves nothing, so it is done as exploration is: in a warm context, with timers run early."""
    claims: list[Expectation] = []
    """What a model says of the last page. It is asked again."""
    expected: list[Expectation] = []
    """Unmet expectations, with whose assertions the steps end. Each that fails is sighted."""
    dismissed: list[str] = []
    """The `fault_keys` of what was dismissed since the steps were recorded."""
    gets_in: bool | None = None
    """With no login given: True gets one by itself, False goes as a guest, and None as the walk does."""

    @property
    def ends_with(self) -> Literal["expand"] | None:
        """A trial explores, and leaves the grace to proofs."""
        return "expand" if self.is_trial else None

    @model_validator(mode="after")
    def _show_the_judge(self) -> Self:
        self.screenshots = self.screenshots or any(map(asks_the_judge, self.steps))
        return self


class CheckReplay(Message):
    kind: Literal["judge_replay"] = "judge_replay"
    to = "diagnostics"
    told_apart_by = "replay.replay_id"
    replay: Replay
    run: Run


class Replayed(Message):
    kind: Literal["replayed"] = "replayed"
    told_apart_by = "replay_id"
    replay_id: str
    asker: Asker
    result: ScenarioResult
    sightings: dict[int, list[Sighting]] = {}
    """By step index, for each step that has evidence."""
    follow_ups: list[Proposal] = []
    """What the experiment that judged it wants tried next."""
    cleared: dict[int, list[Step]] = {}
    steered: dict[int, Step] = {}
    """Both as in `Run`."""
    before: dict[int, Shot] = {}
    after: dict[int, Shot] = {}
    marks: dict[str, Shot] = {}
    trace: str | None = None
    traces: dict[int, str] = {}

    @property
    def recipient(self) -> Asker:
        return self.asker


class _Named(Message):
    told_apart_by = "name"
    name: str


class AskModel(_Named):
    kind: Literal["consult"] = "consult"
    to = "frontier"
    waits_for_model = "expand"
    question: Question


class Advised(_Named):
    kind: Literal["advised"] = "advised"
    to = "frontier"
    advice: Advice


class Withdraw(_Named):
    """The answer to the `AskModel` of this name is no longer worth a wait."""

    kind: Literal["withdraw"] = "withdraw"
    to = "frontier"


class RunMission(_Named):
    """Carry out a mission, in a browser context that no other work waits for."""

    kind: Literal["pursue"] = "pursue"
    to = "actuator"
    waits_for_model = "expand"
    card: MissionCard


class RunExpectation(_Named):
    """Like `RunMission`, in one of the walk's own browsers."""

    kind: Literal["expect"] = "expect"
    to = "actuator"
    card: MissionCard
    alone: bool = False
    """No other expectation may change the app's data meanwhile."""

    @property
    def ends_with(self) -> Literal["expand"]:
        return "expand"


class ReadSpec(_Named):
    """Have the model write expectations for the job's spec, or mend those that were not carried out."""

    kind: Literal["read_spec"] = "read_spec"
    to = "frontier"
    waits_for_model = "expand"
    question: SpecQuestion


class SpecRead(_Named):
    kind: Literal["spec_read"] = "spec_read"
    to = "frontier"
    written: list[WrittenExpectation] = []
    failure: str = ""
    """Why the model gave none."""


class MissionEnded(_Named):
    kind: Literal["pursued"] = "pursued"
    to = "frontier"
    result: MissionResult
    tally: Tally = Field(default_factory=Tally)


class CheckMission(_Named):
    """Like `CheckEvidence`, for evidence that has no place in the order of expansions."""

    kind: Literal["examine"] = "examine"
    to = "diagnostics"
    evidence: list[Evidence] = []
    excused: dict[int, str] = {}
    """Where an earlier release's actuator means `Evidence.speculative`."""
    card: MissionCard | None = None
    pursued: MissionEnded | None = None
    """The mission that it is of. It is passed on once the checks have ruled on its `no_error` conditions."""


class JudgeScreenshot(_Named):
    """Have a model look at a page."""

    kind: Literal["appraise"] = "appraise"
    to = "diagnostics"
    waits_for_model = "expand"
    evidence: Evidence
    screenshot: str


class RejudgeScreenshot(Message):
    """Have a model look again, and add what it sees to a replay's answer."""

    kind: Literal["reappraise"] = "reappraise"
    to = "diagnostics"
    waits_for_model = "replay"
    told_apart_by = "replay.replay_id"
    replay: Replay
    replayed: Replayed


class Noticed(_Named):
    """Like `Sighted`, and taken as it comes."""

    kind: Literal["noticed"] = "noticed"
    to = "deduper"
    candidates: list[Candidate] = []
    notes: list[str] = []


class Proven(Message):
    kind: Literal["proven"] = "proven"
    to = "emitter"
    told_apart_by = "finding.finding_id"
    finding: Finding
    sighting: Sighting
    missed: list[Step] | None = None
    """A shorter path that the proof tried first, and that did not show it."""


class Drained(Message):
    """The ledger registers this when no item of a walk is open: once, and once more after expectations."""

    kind: Literal["drained"] = "drained"
    to = "frontier"
    started_at: datetime
    halted: EndReason | None = None
    """Why browser work was called off, if it was."""
    fatal: Fatal | None = None


class CleanUp(Message):
    """Delete the records that the walk has made."""

    kind: Literal["clean_up"] = "clean_up"
    to = "actuator"
    records: list[OwnRecord]
    seen: dict[str, list[Way]] = {}
    """By token, the pages that have shown it."""
    lists: list[Way] = []
    """Other pages to look at."""
    deleted: list[str] = []
    """See `Tally.deleted`."""


class CleanedUp(Message):
    """The ledger registers an empty one where the clean-up was called off before it could answer."""

    kind: Literal["cleaned_up"] = "cleaned_up"
    to = "frontier"
    left: list[OwnRecord] | None = None
    """None where it has not begun."""
    removed: int = 0
    obstacle: str = ""
    """What broke it off."""
    tally: Tally = Field(default_factory=Tally)


class Conclude(Message):
    """The walk without its findings."""

    kind: Literal["conclude"] = "conclude"
    to = "deduper"
    walk: Walk
    routes: dict[str, str] = {}
    """The learned route template of each URL that was seen."""
    states: dict[str, str] = {}
    """The final state id for each look, and for each state id that was given out on the way."""


class RecordHistory(Message):
    """The walk with its findings, before the app's history has had its say."""

    kind: Literal["chronicle"] = "chronicle"
    to = "deduper"
    walk: Walk
    known: list[Finding] = []
    """The baseline's findings."""


class Assemble(Message):
    """The walk with its findings, before their paths are shortened."""

    kind: Literal["assemble"] = "assemble"
    to = "emitter"
    walk: Walk


class Publish(Message):
    """The last item of a walk."""

    kind: Literal["publish"] = "publish"
    to = "emitter"
    walk: Walk
    scenarios: list[Scenario] = []
    withdrawn: list[Scenario] = []
    """Those that a judge found wrong, of which an earlier walk may have stored a copy."""


class AwaitVerdicts(Message):
    """Stands in for `Publish` until an outside judge has given a verdict on each scenario."""

    kind: Literal["review"] = "review"
    to = "emitter"
    told_apart_by = "round"
    walk: Walk
    scenarios: list[Scenario]
    round: int = 0
    sleep_ms: int = 0
    """The ledger keeps it from every worker for this long, or until a verdict comes."""


AnyMessage = Annotated[
    StartWalk | Expand | Expanded | Tallied | CheckEvidence | Sighted | Replay | CheckReplay | Replayed
    | Proven | Drained | Conclude | Assemble | AwaitVerdicts | Publish | LoadBaseline | ExplorationIdle
    | RecordHistory | AskModel | Advised | Withdraw | RunMission | MissionEnded | CheckMission
    | JudgeScreenshot | RejudgeScreenshot | Noticed | CleanUp | CleanedUp | TakeMore | RunExpectation
    | ReadSpec | SpecRead,
    Field(discriminator="kind"),
]  # fmt: skip
