"""Findings in the order and the words in which they are shown."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from appwalker.records.base import SEVERITIES
from appwalker.records.finding import Finding, Place, Shot
from appwalker.records.scenario import Scenario
from appwalker.records.walk import Walk
from appwalker.text.formatting import one_line, printable
from appwalker.text.markdown import table, text
from appwalker.web.urls import is_device_url

_SYSTEM_NAMES = {"android": "Android", "ios": "iOS", "tvos": "tvOS", "roku": "Roku"}
TITLE_CHARS = 240
EVIDENCE_CHARS = 4000
CONTRAST_CHARS = 600


@dataclass(frozen=True)
class Command:
    purpose: str
    line: str


@dataclass(frozen=True)
class Figure:
    caption: str
    shot: Shot


@dataclass(frozen=True)
class Card:
    number: int
    """From 1, the worst first."""
    finding: Finding
    scenario: Scenario | None
    commands: list[Command]
    needs_login: bool

    @property
    def title(self) -> str:
        return one_line(self.finding.message, TITLE_CHARS)

    @property
    def kind(self) -> str:
        """The check that found it, which says more than its category."""
        return self.finding.check

    @property
    def steps(self) -> list[str]:
        is_guest = any(step.as_guest for step in self.finding.path)
        return ["Log in"] * bool(
            self.needs_login and self.finding.steps and not is_guest
        ) + self.finding.steps

    @property
    def figures(self) -> list[Figure]:
        before, after = self.finding.evidence.before, self.finding.evidence.after
        if self.finding.path and self.finding.path[-1].action_type == "open_url":
            # The path was cut short, so the earlier picture shows no step of it.
            shown = [Figure("The page", after)] if after else []
            return shown + ([Figure("How the walk got there", before)] if before and before != after else [])
        if before and after and before != after:
            return [Figure("Before the last step", before), Figure("After it", after)]
        if after:
            return [Figure("After the last step", after)]
        return [Figure("Before the last step", before)] if before else []

    @property
    def places(self) -> list[Place]:
        finding = self.finding
        own = Place(url=finding.url, selector=finding.selector, target_label=finding.target_label)
        places = finding.places or [own]
        return list({(place.url, place.selector, place.target_label): place for place in places}.values())

    @property
    def evidence(self) -> str:
        """The details, after the whole message where the title had to cut it."""
        message = self.finding.message
        lines = ([message] if len(message) > TITLE_CHARS else []) + self.finding.evidence.details
        if source := self.finding.source:
            lines.insert(0, f"Source: {source.words}")
        if printed := self.finding.evidence.server_output:
            lines += ["The server printed:", *(f"  {line}" for line in printed)]
        whole = "\n".join(lines)
        rest = "\n… (the rest is in walk.json)" if len(whole) > EVIDENCE_CHARS else ""
        return printable(whole[:EVIDENCE_CHARS]) + rest

    @property
    def proof(self) -> str:
        proof = self.finding.reproduction
        start = "from a new start of the app" if is_device_url(self.finding.url) else "in a clean browser"
        replays = f"{proof.hits} of {proof.runs} replays {start}"
        if self.finding.by_model:
            return f"A model's judgement, which no check confirms. The model said so again in {replays}."
        if self.finding.rests_on_reading:
            return f"Seen in {replays}. That it is wrong rests on the caller's reading of the spec."
        if proof.status == "reproduced":
            return f"Reproduced in {replays}."
        if proof.status == "flaky":
            return f"Flaky: seen in {replays}, so it is ranked one lower."
        if proof.status == "reported":
            return "Reported by an outside explorer, and not replayed."
        return "The crash log is the evidence." + (f" Seen in {replays}." if proof.runs else "")


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """By severity, and within it first what stops a user outright."""
    return sorted(
        findings, key=lambda one: (SEVERITIES.index(one.severity), -one.bug.traits.rank, one.category)
    )


def cards_of(walk: Walk, scenarios: Sequence[Scenario]) -> list[Card]:
    by_id = {scenario.scenario_id: scenario for scenario in scenarios}
    by_finding = {scenario.finding_id: scenario for scenario in scenarios}
    cards = []
    for number, finding in enumerate(ranked(walk.findings), start=1):
        named = finding.scenario_id
        scenario = by_id.get(named) if named else by_finding.get(finding.finding_id)
        cards.append(Card(number, finding, scenario, _commands(walk, finding, scenario), walk.had_login))
    return cards


def contrast_table(finding: Finding) -> str:
    """Expected beside actual, in Markdown. Empty where neither is known."""
    both = dict(finding.contrast)
    return table(list(both), [[text(words, CONTRAST_CHARS) for words in both.values()]]) if both else ""


def by_category(cards: Iterable[Card]) -> dict[str, list[Card]]:
    groups = defaultdict(list)
    for card in cards:
        groups[card.finding.category].append(card)
    return dict(groups)


def replay_command(app_url: str, *target: str) -> str:
    return shlex.join(["appwalker", "replay", *target, *["--allow-writes"] * is_device_url(app_url)])


def walked_on(walk: Walk) -> str:
    """Empty for Chromium."""
    config = walk.config
    if not is_device_url(walk.app_url):
        return "Firefox" * (config.browser == "firefox")
    system = _SYSTEM_NAMES[walk.app_url.partition(":")[0]]
    steered = any(step.presses is not None for one in walk.findings for step in one.path)
    return ", ".join(
        filter(None, [system, config.device, "by remote control" * (steered or config.input == "dpad")])
    )


def _commands(walk: Walk, finding: Finding, scenario: Scenario | None) -> list[Command]:
    def command(purpose: str, *arguments: str) -> Command:
        return Command(purpose, shlex.join(["appwalker", *arguments]))

    if finding.by_model and not scenario:
        return [command("Have a model look again", "walk", walk.app_url, "--mode", "hybrid")]
    scenario_id = finding.scenario_id or (scenario.scenario_id if scenario else "")
    target = [scenario_id] if scenario_id else [finding.finding_id, "--walk", walk.walk_id]
    commands = [Command("Replay it", replay_command(walk.app_url, *target))]
    if scenario:
        file = f"scenarios/{scenario.name}.json"
        commands.append(Command("Or from this folder", replay_command(walk.app_url, file)))
    return [*commands, command("Get its tests", "export", walk.walk_id, finding.finding_id)]
