"""Makes scenarios: a finding's path with an assertion that fails while the bug is there, and a mission's."""

import re
import unicodedata

from appwalker.missions.logins import log_in
from appwalker.records.expectation import ExpectationResult, cause_of
from appwalker.records.finding import Finding
from appwalker.records.job import LOCAL_OWNER
from appwalker.records.mission import MissionResult
from appwalker.records.scenario import NAME_ID_DIGITS, BlockedRequest, Scenario
from appwalker.records.step import Step
from appwalker.records.walk import Walk
from appwalker.releases.rechecks import steps_for
from appwalker.releases.scenes import staged_in
from appwalker.secrets.urls import hidden_url
from appwalker.text.danger import danger_in
from appwalker.text.masking import digest
from appwalker.web.outgoing import SOCKET, OutgoingRequest
from appwalker.web.urls import is_id, origin_of, rough_route

SCENARIO_SEVERITIES = ("blocker", "major")

SCENARIO_ID_DIGITS = 12
NAME_WORDS_CHARS = 56
TITLE_CHARS = 160


def scenario_for(walk: Walk, finding: Finding) -> Scenario:
    """The same bug of one user's app gets the same id and name in every walk."""
    steps = steps_for(staged_in(walk, finding), walk.app_url)
    scenario = _scenario(walk, finding.finding_id, steps, finding.message)
    control = finding.target_label or (f"{finding.target_icon} icon" if finding.target_icon else "")
    control = finding.message.partition(": ")[2] if finding.rests_on_reading else control
    subject = file_name(control) or file_name(finding.route_template) or "home"
    scenario.name = _name(f"{file_name(finding.category)}_{subject}", finding.finding_id)
    scenario.finding_id, scenario.cause_key = finding.finding_id, finding.cause_key
    scenario.severity = finding.severity
    return scenario


def scenario_of_mission(walk: Walk, mission: MissionResult) -> Scenario:
    """Of a finished one. Its id and name go by the card's name."""
    title = f"Mission {mission.name}{': ' * bool(mission.goal)}{mission.goal}"
    scenario = _scenario(walk, f"mission {mission.name}", mission.path, title)
    scenario.name = _name(f"mission_{file_name(mission.name)}", mission.name)
    scenario.mission = mission.name
    if mission.logged_out:
        scenario.needs_login, scenario.login_steps = False, []
    return scenario


def scenario_of_expectation(walk: Walk, result: ExpectationResult) -> Scenario:
    """Of one that is met. Its id and name go by its sentence."""
    scenario = _scenario(walk, f"expectation {cause_of(result.sentence)}", result.path, result.sentence)
    scenario.name = _name(f"expect_{file_name(result.sentence)}", result.sentence)
    scenario.mission = result.sentence
    return scenario


def _scenario(walk: Walk, subject: str, steps: list[Step], title: str) -> Scenario:
    owner = [] if walk.owner == LOCAL_OWNER else [walk.owner]
    logged_in = walk.had_login and not log_in(steps)
    return Scenario(
        owner=walk.owner,
        scenario_id=digest(*owner, walk.project, walk.app_name, subject, length=SCENARIO_ID_DIGITS),
        title=" ".join(title.split())[:TITLE_CHARS],
        app_name=walk.app_name,
        app_url=hidden_url(walk.app_url),
        walk_id=walk.walk_id,
        steps=steps,
        needs_login=logged_in,
        got_in_by=walk.got_in_by if logged_in else None,
        login_steps=walk.login_steps if logged_in else [],
        blocked_requests=_blocked_requests(walk, steps),
        viewport=walk.config.viewport,
        locale=walk.config.locale,
        insecure=walk.config.insecure,
        browser=walk.config.browser,
        input=walk.config.input,
    )


def file_name(text: str) -> str:
    """Lower-case ASCII words joined by `_`: safe in a path, a shell and a Python name."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[a-z0-9]+", plain.lower()))


def _name(words: str, identity: str) -> str:
    return f"{words[:NAME_WORDS_CHARS].strip('_')}_{digest(identity, length=NAME_ID_DIGITS)}"


def _blocked_requests(walk: Walk, steps: list[Step]) -> list[BlockedRequest]:
    """What the walk held back, where the method and the route show a write and the steps do not need it.

    A socket, and an address to which reads may be posted too, are blocked only during a `held` step.
    """
    held = (one.what.split() for one in walk.coverage.held_back if one.kind == "request")
    sent = (OutgoingRequest(words[0], words[1]) for words in held if len(words) > 1 and words[0] != SOCKET)
    routes = {(one.method, _route(one.url)) for one in sent if not _may_read_too(one, walk)}
    routes -= {("GET", _route(state.url)) for state in walk.states}
    if any(step.wrote for step in steps):
        routes -= {(write.method, _route(write.url)) for write in walk.writes}
    return [BlockedRequest(method=method, route=route) for method, route in sorted(routes)]


def _may_read_too(request: OutgoingRequest, walk: Walk) -> bool:
    """A page's own address takes its server actions, whatever it is called."""
    if request.method != "POST":
        return False
    is_page = any(_route(state.url) == _route(request.url) for state in walk.states)
    is_ours = origin_of(request.url) == origin_of(walk.app_url)
    is_telling = any(is_id(one) or danger_in(one) for one in request.segments)
    return is_page or (is_ours and not is_telling)


def _route(url: str) -> str:
    return rough_route(url.partition("#")[0])
