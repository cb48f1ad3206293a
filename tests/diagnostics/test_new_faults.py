import pytest

from appwalker.records.config import IgnoreRule
from appwalker.records.evidence import Evidence
from appwalker.records.exploration import Run
from appwalker.records.finding import Sighting
from appwalker.records.scene import Scene
from appwalker.records.step import Expectation, Step
from appwalker.releases.scenes import fault_keys
from appwalker.runtime.messages import Replay
from appwalker_services.diagnostics.judging import CheckResults
from appwalker_services.diagnostics.new_faults import new_fault

STEPS = [Step(action_type="open_url", value="http://app.test/"), Step(action_type="click", selector="#go")]
THROWN = Sighting(check="own", category="own", cause="app.js:3", message="It broke", severity="major")
KEYS = sorted(fault_keys(THROWN))


def named(seen, scene, check="dead_control", dismissed=(), ignore=()):
    """The new fault of a replay that shows these sightings, by step."""
    bug = Expectation(check=check, category=check, cause="go", message="Go is broken", scene=scene)
    steps = [*STEPS, Step(action_type="assert_check", expect=bug)]
    run = Run(evidence={at: Evidence(steps=STEPS[: at + 1]) for at in (0, 1)})
    judged = {at: CheckResults(seen.get(at, []), seen.get(at, []), []) for at in (0, 1)}
    replay = Replay(replay_id="r", asker="client", steps=steps, dismissed=list(dismissed))
    result = new_fault(replay, run, judged, ignore)
    return result and result.new_fault


@pytest.mark.parametrize(
    ("seen", "scene", "options"),
    [
        ({1: [THROWN]}, Scene(faults=[]), {}),
        ({0: [THROWN]}, Scene(faults=[]), {"check": "console_error"}),
        ({1: [THROWN]}, Scene(faults=[], elsewhere=KEYS), {}),
        ({1: [THROWN]}, None, {}),
    ],
    ids=["at the control", "on the way", "as another control does", "in a scenario with no scene"],
)
def test_a_fault_that_the_steps_did_not_show_is_named(seen, scene, options):
    assert named(seen, scene, **options) == "It broke"


@pytest.mark.parametrize(
    ("seen", "scene", "options"),
    [
        ({0: [THROWN]}, Scene(faults=KEYS), {}),
        ({0: [THROWN.model_copy(update={"cause": "app.js:9"})]}, Scene(faults=KEYS), {}),
        ({0: [THROWN]}, Scene(faults=[], elsewhere=KEYS), {}),
        ({1: [THROWN.model_copy(update={"severity": "info"})]}, Scene(faults=[]), {}),
        ({1: [THROWN]}, Scene(faults=[]), {"dismissed": KEYS}),
        ({1: [THROWN]}, Scene(faults=[]), {"ignore": [IgnoreRule(message="broke")]}),
        ({0: [THROWN], 1: [THROWN]}, None, {}),
    ],
    ids=["there before", "rebuilt", "a page's own bug", "info", "dismissed", "ignored", "no scene"],
)
def test_an_old_or_unwanted_fault_does_not_count(seen, scene, options):
    assert named(seen, scene, **options) is None
