"""Asks the experiments for proposals, and has them judge the replays that hold their steps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from appwalker.checks import Context, Inconclusive, Passed
from appwalker.records.evidence import Evidence
from appwalker.records.experiment import Proposal
from appwalker.records.exploration import Run
from appwalker.records.finding import Place, Sighting
from appwalker.records.step import Step
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.judging import MAX_SIGHTINGS_PER_CHECK, stamped
from appwalker_services.diagnostics.registry import Registry


def proposals_for(
    evidence: Sequence[Evidence], context: Context, registry: Registry, *, may_write: bool
) -> tuple[list[Proposal], list[str]]:
    """The proposals, and notes on what was left out."""
    proposals, notes = [], []
    for name, experiment in registry.chosen(context.config.experiments).items():
        if not may_write and getattr(experiment, "WRITES", False):
            if any(one.control and one.control.form and one.held for one in evidence):
                notes.append(f"The experiment {name} did not run: it writes, and the walk is read-only.")
            continue
        for one in (one for one in evidence if one.page or getattr(experiment, "EVERY_ACTION", False)):
            try:
                proposed = islice(experiment.propose(one, context) or (), MAX_SIGHTINGS_PER_CHECK)
                proposals += [_placed(Proposal.model_validate(each), name, one) for each in proposed]
            except Exception as error:
                notes.append(_failed(name, error))
    return proposals, notes


def _placed(proposal: Proposal, name: str, evidence: Evidence) -> Proposal:
    if not proposal.path:
        raise ValueError("its proposal has no path")
    action, url = action_of(evidence), (proposal.steps[0].page_url or evidence.url).removesuffix("#")
    place = Place(
        url=url, selector=action.selector, target_label=action.target_label, state_id=evidence.state_id
    )
    return _marked(proposal, name).model_copy(update={"place": place})


def _marked(proposal: Proposal, name: str) -> Proposal:
    """Steps that are taken over from another experiment's run only lead the way."""
    path = [step.model_copy(update={"experiment": None, "unread": False}) for step in proposal.path]
    steps = [step.model_copy(update={"experiment": name}) for step in proposal.steps]
    steps[-1].unread = False
    return proposal.model_copy(update={"path": path, "steps": steps})


@dataclass
class Judgements:
    sightings: dict[int, list[Sighting]] = field(default_factory=dict)
    """At each step where an experiment judged."""
    follow_ups: list[Proposal] = field(default_factory=list)
    has_passed: bool = False
    """An experiment has ended the run early, in the app's favour."""


def judge_experiments(steps: Sequence[Step], run: Run, context: Context, registry: Registry) -> Judgements:
    """Where an experiment cannot tell, the run is blocked."""
    judged = Judgements()
    for name in dict.fromkeys(step.experiment for step in steps if step.experiment):
        own = [index for index, step in enumerate(steps) if step.experiment == name and not step.is_assertion]
        is_stepwise = getattr(registry.experiments.get(name), "STEPWISE", False)
        for end in [index for index in own if not steps[index].unread] if is_stepwise else own[-1:]:
            if run.blocked_at is not None and run.blocked_at <= end:
                break
            try:
                evidence = [run.evidence[index] for index in own if index <= end]
                judged.sightings[end], follow_ups = _judged(name, evidence, context, registry)
            except Passed:
                judged.sightings[end], judged.has_passed = [], True
                break
            except Exception as error:
                reason = str(error) if isinstance(error, Inconclusive) else _failed(name, error)
                run.blocked_at, run.blocked_reason = end, reason or "its control did not hold"
                break
            judged.follow_ups += follow_ups
            if judged.sightings[end] or follow_ups:
                break
    return judged


def _judged(
    name: str, evidence: Sequence[Evidence], context: Context, registry: Registry
) -> tuple[list[Sighting], list[Proposal]]:
    if name not in registry.experiments:
        raise Inconclusive(f"the experiment {name} is not installed")
    if not all((one.page and one.content) or action_of(one).unread for one in evidence):
        raise Inconclusive("a page could not be read")
    said = list(islice(registry.experiments[name].judge(evidence, context) or (), MAX_SIGHTINGS_PER_CHECK))
    seen = (Sighting.model_validate(one) for one in said if not isinstance(one, Proposal))
    follow_ups = [_marked(one, name) for one in said if isinstance(one, Proposal)]
    return [stamped(one, name, registry.traits.get(name)) for one in seen], follow_ups


def _failed(name: str, error: Exception) -> str:
    return f"The experiment {name} failed: {type(error).__name__}: {brief(str(error))}"
