"""Turns the figures into what to do. The thresholds are rules of thumb, and were fitted to no model."""

from collections.abc import Iterator

from appwalker_services.cli.model_bench.results import GardenBugs, Missions, ModelResult, Pointing

GOOD_POINTING = 0.7
GOOD_MISSIONS = 2 / 3
SLOW_STEP_S = 15
MAX_JUDGEMENTS = 3
CLEAR_LEAD = 3
"""In bugs found. A smaller difference may be luck."""

Line = tuple[bool | None, str]
"""Whether the model passed, or None where that cannot be said; and the sentence."""


def judged(result: ModelResult, mechanical: GardenBugs | None) -> ModelResult:
    lines = [
        *(_pointing(result.pointing) if result.pointing else ()),
        *(_missions(result.missions) if result.missions else ()),
        *(_garden(result.garden, mechanical) if result.garden and mechanical else ()),
    ]
    marks = [passed for passed, _ in lines if passed is not None]
    verdict = [sentence for _, sentence in lines]
    return result.model_copy(update={"good_enough": all(marks) if marks else None, "verdict": verdict})


def _pointing(pointing: Pointing) -> Iterator[Line]:
    if pointing.accuracy is None:
        why = " ".join(pointing.usage.notes[-1:]) or "APPWALKER_MODEL_IMAGES is false."
        yield False if pointing.unanswered else None, f"Pointing was not measured. {why}"
    elif pointing.accuracy >= GOOD_POINTING:
        yield True, "It points well enough to reach the controls of a canvas."
    else:
        yield False, "It points too badly for its screenshots to help: set APPWALKER_MODEL_IMAGES=false."


def _missions(missions: Missions) -> Iterator[Line]:
    run = missions.total - missions.not_run
    needed = GOOD_MISSIONS * missions.total
    ends = {one.end for one in missions.outcomes}
    if run and missions.finished >= needed:
        yield True, "It finishes enough of these missions to be tried on yours."
    elif missions.finished + missions.not_run < needed:
        yield False, "It finishes too few missions: give your cards explicit steps, or try a stronger model."
    elif "model_failed" in ends and not missions.usage.budget_spent:
        yield False, "It left too many questions unanswered for its missions to run."
    elif "error" in ends:
        yield None, "Too few missions ran to tell, through no fault of the model."
    else:
        yield None, "Too few missions ran to tell: raise --model-calls, --model-tokens or --time-limit."
    if (missions.seconds_a_step or 0) > SLOW_STEP_S:
        advice = "prefer hybrid to ai, and raise a walk's --time-limit"
        yield None, f"A step takes over {SLOW_STEP_S} s: {advice}."


def _garden(guided: GardenBugs, mechanical: GardenBugs) -> Iterator[Line]:
    more = guided.found - mechanical.found
    if not guided.usage or guided.usage.given_up or not guided.usage.calls:
        gave_out = bool(guided.usage and guided.usage.given_up)
        yield False if gave_out else None, "It did not guide the garden's walk to the end."
    elif not guided.advice_in_time and abs(more) < CLEAR_LEAD:
        said = "It gave no advice in time to steer the garden's walk, so the bugs found are the rules' own."
        yield None, said
    elif more >= CLEAR_LEAD:
        yield True, f"It finds {more} more bugs than a walk with no model: use --mode ai for short walks."
    elif more > -CLEAR_LEAD:
        yield None, "It finds about as many bugs as a walk with no model: keep --mode hybrid."
    else:
        yield False, f"It finds {-more} fewer bugs than a walk with no model: do not use --mode ai."
    if guided.judgements > MAX_JUDGEMENTS:
        yield False, "It reports many defects that were not planted: do not use --fail-on-judgement."
