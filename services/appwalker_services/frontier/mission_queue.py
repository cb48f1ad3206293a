"""The walk's missions: sent once the app is reached, and each accounted for at the end."""

from collections.abc import Sequence

from appwalker.records.mission import MissionCard, MissionResult
from appwalker.runtime.messages import MissionEnded, RunMission


class MissionQueue:
    def __init__(self, cards: Sequence[MissionCard]) -> None:
        self._cards = {str(number): card for number, card in enumerate(cards)}
        self._results: dict[str, MissionResult] = {}
        self._sent = False

    def send(self) -> list[RunMission]:
        """Only the first call gives any."""
        due, self._sent = {} if self._sent else self._cards, True
        return [RunMission(name=name, card=card) for name, card in due.items()]

    def take(self, message: MissionEnded) -> bool:
        """Whether it is news."""
        is_news = message.name in self._cards and message.name not in self._results
        if is_news:
            self._results[message.name] = message.result
        return is_news

    def so_far(self) -> list[MissionResult]:
        return [self._results[name] for name in self._cards if name in self._results]

    def results(self) -> list[MissionResult]:
        reason = "The walk ended first." if self._sent else "The app's start page was not reached."
        return [
            self._results.get(name)
            or MissionResult(
                name=card.name, goal=card.goal, outcome="not_run", end="called_off", reason=reason
            )
            for name, card in self._cards.items()
        ]
