"""Sums up what the browsers wrote, held back and ran."""

from collections import Counter, defaultdict

from appwalker.records.base import WayIn
from appwalker.records.exploration import Fatal, Tally
from appwalker.records.step import Step
from appwalker.records.walk import HeldBack, ScriptCoverage, Write
from appwalker.text.masking import mask
from appwalker.web.urls import origin_of, rough_route
from appwalker_services.frontier.left_behind import LeftBehind

MAX_NOTES = 100


class Tallies:
    def __init__(self) -> None:
        self.fatal: Fatal | None = None
        self.logged_in = self.used_login = False
        self.got_in_by: WayIn | None = None
        self.entry_note = ""
        self.login_steps: list[Step] = []
        self.seconds: dict[str, float] = defaultdict(float)
        self.testers = Counter[str]()
        self.left_behind = LeftBehind()
        self._notes: set[str] = set()
        self._writes: dict[tuple[str, str, str, int], Write] = {}
        self._held: dict[tuple[str, str, str], HeldBack] = {}
        self._known: dict[str, set[int]] = defaultdict(set)
        self._run: dict[str, set[int]] = defaultdict(set)

    def add(self, tally: Tally) -> None:
        self.fatal = self.fatal or tally.fatal
        self.logged_in = self.logged_in or tally.logged_in
        self.used_login = self.used_login or tally.used_login
        self.got_in_by = self.got_in_by or tally.got_in_by
        self.entry_note = self.entry_note or tally.entry_note
        self.login_steps = self.login_steps or tally.login_steps
        self.left_behind.add(tally)
        self._notes.update(tally.notes)
        for phase, seconds in tally.seconds_by_phase.items():
            self.seconds[phase] += seconds
        for write in tally.writes:
            key = (write.url, write.method, mask(write.target_label or ""), write.status or 0)
            known = self._writes.setdefault(key, write.model_copy(update={"count": 0}))
            known.count += write.count
            known.maybe_repeated = known.maybe_repeated or write.maybe_repeated
        for held in tally.held:
            self._held.setdefault((held.kind, _subject(held), held.reason), held)
        for script in tally.functions:
            self._known[script.url].update(script.known, script.run)
            self._run[script.url].update(script.run)

    def writes(self) -> list[Write]:
        return [self._writes[key] for key in sorted(self._writes)]

    def held(self) -> list[HeldBack]:
        return [self._held[key] for key in sorted(self._held)]

    def notes(self) -> list[str]:
        notes = sorted(self._notes)
        more = [f"{len(notes) - MAX_NOTES} more notes were left out."] if len(notes) > MAX_NOTES else []
        return notes[:MAX_NOTES] + more

    def scripts(self) -> list[ScriptCoverage]:
        return [
            ScriptCoverage(url=url, functions=len(known), functions_run=len(self._run[url]))
            for url, known in sorted(self._known.items())
        ]


def _subject(held: HeldBack) -> str:
    if held.kind != "request":
        return f"{rough_route(held.url)} {mask(held.what)}"
    method, _, url = held.what.partition(" ")
    return f"{method} {origin_of(url)}{rough_route(url)} {mask(held.target_label or '')}"
