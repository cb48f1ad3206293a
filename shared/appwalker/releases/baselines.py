"""Makes a baseline of a walk, and a file of a baseline."""

import json
import re
from pathlib import Path

from appwalker.errors import AppWalkerError
from appwalker.records.base import FORMAT_VERSION
from appwalker.records.baseline import Baseline
from appwalker.records.diff import Screen
from appwalker.records.finding import Finding, FindingEvidence
from appwalker.records.walk import Walk
from appwalker.secrets.urls import hidden_baseline
from appwalker.storage.stores.documents import read_document, to_json
from appwalker.text.files import read_text
from appwalker.text.formatting import one_line
from appwalker.text.masking import mask
from appwalker.views.screens import screens_of
from appwalker.web.urls import app_name_of, is_device_url, origin_of

MAX_FILE_BYTES = 200_000_000
MAX_PLACES = 5
_NOT_IN_A_FILE = {
    "walk_id": True,
    "set_at": True,
    "config": {"workers", "fail_on", "min_coverage"},
    "findings": {"__all__": {"check", "seen_count", "regression", "scenario_id"}},
    "screens": {"__all__": {"screenshot"}},
    "scenarios": {"__all__": {"walk_id"}},
}


def outline(walk: Walk) -> Baseline:
    """All that a comparison needs of a walk."""
    if walk.status == "running":
        raise AppWalkerError(f"Walk {walk.walk_id} is still running: wait for it, or stop it.")
    return Baseline(
        app_name=walk.app_name,
        walk_id=walk.walk_id,
        app_url=walk.app_url,
        status=walk.status,
        end_reason=walk.end_reason,
        config=walk.config,
        may_write=walk.may_write,
        logged_in=walk.logged_in,
        login_unproven=walk.login_unproven,
        got_in_by=walk.got_in_by,
        controls_tried=walk.coverage.controls.get("tried", 0),
        checks=walk.checks,
        findings=[brief(finding) for finding in walk.findings],
        screens=outline_screens(walk),
    )


def baseline_of(walk: Walk) -> Baseline:
    """Like `outline`, but it refuses a walk that would make every later finding look new."""
    if walk.status == "error":
        cause = one_line(walk.error or "it failed").rstrip(".")
        raise AppWalkerError(f"Walk {walk.walk_id} failed, so it cannot be a baseline: {cause}.")
    return hidden_baseline(outline(walk))


def brief(finding: Finding) -> Finding:
    """Enough to know it again and to replay it."""
    places = {(place.route_template, place.target_label): place for place in reversed(finding.places)}
    places.pop((finding.route_template, finding.target_label), None)
    kept = [places[key].model_copy(update={"state_id": None}) for key in sorted(places, key=str)[:MAX_PLACES]]
    left_out = {"evidence": FindingEvidence(), "steps": [], "state_id": None, "verdict_note": ""}
    return finding.model_copy(update={**left_out, "places": kept, "standing": "open"})


def given_name(app_name: str, app_url: str) -> str:
    """The app's name, unless it only repeats the host and port, which differ between deployments."""
    if app_name != app_name_of(app_url):
        return app_name
    # An app often has one id on Android and on iOS.
    return f"{app_url.partition(':')[0]} app" if is_device_url(app_url) else ""


def check_same_app(baseline: Baseline, app_name: str, app_url: str) -> None:
    theirs, ours = given_name(baseline.app_name, baseline.app_url), given_name(app_name, app_url)
    if theirs and ours and theirs != ours:
        raise AppWalkerError(f"The baseline is of another app: it is for {theirs!r}, not for {ours!r}.")


def file_text(baseline: Baseline) -> str:
    """The same text for two walks that found the same, wherever and whenever they ran."""
    baseline = hidden_baseline(baseline)
    stable = baseline.model_copy(
        update={
            "app_name": given_name(baseline.app_name, baseline.app_url),
            "findings": sorted(baseline.findings, key=lambda one: (one.route_template, one.cause_key)),
            "screens": sorted(baseline.screens, key=lambda one: (one.route_template, one.screen_id)),
        }
    )
    fields = Baseline.model_validate_json(to_json(stable)).model_dump(
        mode="json",
        exclude_defaults=True,
        exclude=_NOT_IN_A_FILE,  # type: ignore[arg-type]
    )
    lines = []
    for name, value in ({"format_version": FORMAT_VERSION} | fields).items():
        if value and isinstance(value, list):  # one finding or screen a line, for a readable git diff
            lines.append(f'  "{name}": [\n' + ",\n".join(f"    {_json(item)}" for item in value) + "\n  ]")
        else:
            lines.append(f'  "{name}": {_json(value)}')
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    address = origin_of(baseline.app_url).partition("://")[2]
    origin = rf"\b(?:https?|wss?)://{re.escape(address)}(?:/|(?![\w.:@-]))"
    return re.sub(origin, "/", text) if address else text


def read_file(path: Path) -> Baseline | Walk:
    """A baseline file, a `walk.json`, or the folder that holds one."""
    file = path / "walk.json" if path.is_dir() else path
    if not file.is_file():
        problem = f"The folder {path} holds no walk.json." if path.is_dir() else f"There is no file {path}."
        raise AppWalkerError(problem)
    data = read_text(file, MAX_FILE_BYTES).encode()
    try:
        is_walk = "started_at" in json.loads(data)
    except (ValueError, TypeError, RecursionError):
        is_walk = False
    return read_document(Walk, data, str(file)) if is_walk else read_document(Baseline, data, str(file))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def outline_screens(walk: Walk) -> list[Screen]:
    screens = screens_of(walk)
    outlines = []
    for screen in screens:
        states = [visit.state for visit in screen.visits]
        parent = None if screen.parent is None else screens[screen.parent].visits[0].state.screen_id
        outlines.append(
            Screen(
                screen_id=states[0].screen_id,
                route_template=screen.route,
                name=screen.name,
                title=mask(states[0].title),
                dialog=states[0].dialog,
                parent_id=parent,
                state_ids=sorted(state.state_id for state in states),
                controls=states[0].controls,
                screenshot=states[0].screenshot,
            )
        )
    return outlines
