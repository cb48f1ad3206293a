"""A form with an empty list is tried again after a flow that made a record, which may be what it lists."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from appwalker.records.exploration import Trial
from appwalker.records.step import Step
from appwalker.text.phrases import plain
from appwalker_services.frontier.planning.nodes import Node, Offer, Priority

MAX_RETRIES = 3
_STEM_CHARS = 5


@dataclass(frozen=True)
class _Maker:
    path: list[Step]
    about: str


@dataclass
class _Waiting:
    node: Node
    offer: Offer
    needs: str
    tried: set[int] = field(default_factory=set)


class Prerequisites:
    def __init__(self) -> None:
        self._makers: list[_Maker] = []
        self._waiting: dict[str, _Waiting] = {}
        self._retries: dict[str, str] = {}
        """For the key of each retry, that of the first try."""

    def made(self, node: Node, trial: Trial, about: str) -> None:
        if first := self._retries.get(trial.key):
            self._waiting.pop(first, None)
        self._makers.append(_Maker([*node.path, *trial.steps], about))

    def lacks(self, node: Node, offer: Offer, needs: str) -> None:
        if offer.action.key not in self._retries:
            self._waiting.setdefault(offer.action.key, _Waiting(node, offer, needs))

    def due(self) -> Iterator[tuple[Node, Offer, str]]:
        """With the key of the first try. One maker is tried on a guess, and the others for their name."""
        for first, waiting in self._waiting.items():
            fresh = [index for index in range(len(self._makers)) if index not in waiting.tried]
            named = [index for index in fresh if _stems(waiting.needs) & _stems(self._makers[index].about)]
            for index in (named or ([] if waiting.tried else fresh))[: len(waiting.tried) < MAX_RETRIES]:
                waiting.tried.add(index)
                action = waiting.offer.action.model_copy(update={"key": f"{first}/after {index}"})
                self._retries[action.key] = first
                offer = replace(waiting.offer, action=action, priority=Priority.FLOW)
                yield _after(self._makers[index], waiting.node), offer, first


def _after(maker: _Maker, node: Node) -> Node:
    """The way to the form by the app's own links, so that what it keeps in memory lasts."""
    is_on_server = any(step.wrote for step in maker.path)
    way = node.short if is_on_server else node.path[1:]
    path = [*maker.path, *way]
    short = node.short if is_on_server else path
    return replace(node, path=path, short=short, stored=node.stored if is_on_server else path)


def _stems(text: str) -> set[str]:
    return {word[:_STEM_CHARS] for word in plain(text).split() if len(word) > 3}
