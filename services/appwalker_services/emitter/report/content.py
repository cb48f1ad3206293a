"""What a report says, whichever format it is written in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC
from functools import partial
from typing import Literal
from urllib.parse import quote

from appwalker.records.ai_state import AiState
from appwalker.records.base import SEVERITIES
from appwalker.records.finding import Shot
from appwalker.records.scenario import Scenario
from appwalker.records.walk import EndReason, Walk
from appwalker.releases.formats import wording
from appwalker.storage.results import scenario_paths
from appwalker.text.formatting import counted, duration, listed, titled
from appwalker.views import outcome, reach
from appwalker.views.findings import Card, cards_of, walked_on
from appwalker.views.guidance import usage_line
from appwalker.views.screens import ShownScreen, screens_of
from appwalker.views.tables import experiments_line
from appwalker.web.urls import is_device_url
from appwalker_services.emitter.report.carried import Carried
from appwalker_services.emitter.report.pictures import Pictures

_LIMIT_FLAGS: dict[EndReason | None, str] = {
    "max_states": "--max-states",
    "max_depth": "--max-depth",
    "max_actions": "--max-actions",
    "time_limit": "--time-limit",
}


@dataclass(frozen=True)
class Fact:
    name: str
    words: str
    section: str | None = None
    """The section that has the details."""


@dataclass(frozen=True)
class Share:
    name: str
    part: int
    whole: int

    @property
    def percent(self) -> int:
        """Rounded down, so that only all of it is 100."""
        return 100 * self.part // self.whole


@dataclass(frozen=True)
class Content:
    walk: Walk
    scenarios: Sequence[Scenario]
    cards: list[Card]
    numbers: dict[str, int]
    """The cards' numbers, by finding id."""
    screens: list[ShownScreen]
    pictures: Pictures
    carried: Carried

    @property
    def ai_state(self) -> AiState | None:
        return AiState.of(self.walk)

    @property
    def headline(self) -> str:
        return outcome.headline(self.walk)

    @property
    def tone(self) -> Literal["blocker", "major", "doubt", "clean"]:
        counting = (card.finding for card in self.cards if not card.finding.dismissed)
        # A judgement that fails no gate is a doubt, whatever its severity.
        may_fail = partial(outcome.may_fail, config=self.walk.config)
        severities = [one.severity if may_fail(one) else "minor" for one in counting]
        worst = min(severities, key=SEVERITIES.index, default=None)
        outcomes = {mission.outcome for mission in self.walk.missions}
        if self.walk.status == "error" or worst == "blocker":
            return "blocker"
        if worst == "major" or "failed" in outcomes:
            return "major"
        if "not_run" in outcomes or outcome.exit_status(self.walk) or reach.remarks(self.walk):
            return "doubt"
        return "doubt" if worst == "minor" or outcome.reservations(self.walk) else "clean"

    @property
    def started(self) -> str:
        return f"{self.walk.started_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"

    @property
    def took(self) -> str:
        started, finished = self.walk.started_at, self.walk.finished_at
        return f", took {duration(finished.timestamp() - started.timestamp())}" if finished else ""

    @property
    def when(self) -> str:
        return self.started + self.took

    @property
    def screen_groups(self) -> dict[str, list[ShownScreen]]:
        """Those with findings, the worst first, and the rest."""
        faulty = [screen for screen in self.screens if screen.findings]
        groups = {
            "With findings": sorted(faulty, key=lambda screen: self.numbers[screen.findings[0].finding_id]),
            "With no finding": [screen for screen in self.screens if not screen.findings],
        }
        return {title: screens for title, screens in groups.items() if screens}

    @property
    def facts(self) -> list[Fact]:
        walk, held = self.walk, len(self.walk.coverage.held_back)
        ending, flag = outcome.ending(walk), _LIMIT_FLAGS.get(walk.end_reason)
        explored = (len(self.screens), "screen"), (len(walk.states), "state"), (walk.totals.actions, "action")
        gate = f"--fail-on {walk.config.fail_on}"
        gate += f" --min-coverage {walk.config.min_coverage:g}" * bool(walk.config.min_coverage)
        done = sum(flow.outcome == "done" for flow in walk.flows)
        return [
            *([Fact("Walked on", walked_on(walk))] if walked_on(walk) else []),
            Fact("Ended", ending[0].upper() + ending[1:] + (f"; raise {flag} to go on" if flag else "")),
            Fact("Explored", listed([counted(*pair) for pair in explored]), "graph" if walk.states else None),
            *([Fact("Flows", f"{done:,} of {len(walk.flows):,} done", "flows")] if walk.flows else []),
            *([Fact("Experiments", experiments_line(walk), "experiments")] if walk.experiments else []),
            Fact("Writes", self.writing, "writes"),
            Fact("Held back", counted(held, "action") if held else "Nothing", "held-back"),
            Fact("Login", "Logged in" if walk.logged_in else "Not logged in"),
            *self._model_facts,
            *([Fact("Against the baseline", wording.headline(walk.diff).rstrip("."))] if walk.diff else []),
            Fact("Exit status", f"{outcome.exit_status(walk)}, with {gate}"),
        ]

    @property
    def _model_facts(self) -> list[Fact]:
        if not (state := self.ai_state):
            return []
        is_cut = state.usage.given_up or state.usage.budget_spent
        words = usage_line(state.usage) + "; then the walk went on mechanically" * is_cut
        return [Fact("Model", words, "model")]

    @property
    def writing(self) -> str:
        if sent := sum(write.count for write in self.walk.writes):
            return f"Sent {counted(sent, 'request')} that may have changed data"
        if is_device_url(self.walk.app_url):
            return "Not known: a device's requests cannot be seen"
        return "Allowed, but none was made" if self.walk.may_write else "None: the walk was read-only"

    @property
    def shares(self) -> list[Share]:
        coverage, controls = self.walk.coverage, reach.ControlsTried.of(self.walk)
        run = sum(script.functions_run for script in coverage.scripts)
        shares = [
            Share("Controls tried, repeats aside", controls.tried, controls.seen),
            Share("Routes visited", sum(route.visited for route in coverage.routes), len(coverage.routes)),
            Share("JavaScript functions run", run, sum(script.functions for script in coverage.scripts)),
        ]
        return [share for share in shares if share.whole]

    @property
    def omissions(self) -> list[str]:
        coverage = self.walk.coverage
        lines = [f"{clause[0].upper()}{clause[1:]}." for clause in outcome.reservations(self.walk)]
        if counts := [f"{n:,} {titled(fate).lower()}" for fate, n in coverage.controls.items() if n]:
            lines.append(f"Controls by their fate: {listed(counts)}.")
        if dropped := coverage.dropped_candidates:
            lines.append(f"Dropped {counted(dropped, 'candidate')} that no replay showed again.")
        if ignored := coverage.ignored_findings:
            lines.append(f"Ignore rules silenced {counted(ignored, 'finding')}.")
        if excused := [f"{n:,} by {rule}" for rule, n in coverage.excused.items()]:
            lines.append(f"Sightings that a rule dropped or lowered to info: {listed(excused)}.")
        if not self.screens:
            lines.append("No page was explored.")
        return lines + coverage.notes

    @staticmethod
    def files_of(scenario: Scenario) -> dict[str, str]:
        """Links to the scenario's files, by the name of their format: its JSON, and then its tests."""
        return scenario_paths(quote(scenario.name, safe="", errors="replace"), scenario.app_url)


def content_of(walk: Walk, scenarios: Sequence[Scenario], read: Callable[[str], bytes | None]) -> Content:
    cards, screens = cards_of(walk, scenarios), screens_of(walk)
    numbers = {card.finding.finding_id: card.number for card in cards}
    ranked = sorted(scenarios, key=lambda scenario: numbers.get(scenario.finding_id or "", 0))
    last_pages = [Shot(key=mission.screenshot) for mission in walk.missions if mission.screenshot]
    pictures, carried = Pictures(cards, screens, read, last_pages), Carried(walk, cards, ranked, read)
    return Content(walk, ranked, cards, numbers, screens, pictures, carried)
