"""Chooses the screenshots that a report holds, and their sizes, so that it stays small and quick to write.

In order of their claim: one picture for each finding and the second for the worst ones, a thumbnail for each
screen, the other second pictures, and thumbnails of the other states. What finds no room is named.
"""

import base64
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from urllib.parse import quote

from appwalker.records.finding import Shot
from appwalker.records.walk import State
from appwalker.text.masking import digest
from appwalker.views.environment import ShownPicture
from appwalker.views.findings import Card
from appwalker.views.marking import Jpeg, redraw
from appwalker.views.screens import ShownScreen

LARGE_PIXELS = 1_400_000
SMALL_PIXELS = LARGE_PIXELS // 4
THUMBNAIL_PIXELS = LARGE_PIXELS // 16
LARGE_CARDS = 12
MAX_PICTURES = 530
MAX_INLINE_BYTES = 12_000_000
THREADS = 4


@dataclass(frozen=True)
class _Order:
    name: str
    shot: Shot
    max_pixels: int


class Pictures:
    def __init__(
        self,
        cards: Sequence[Card],
        screens: Sequence[ShownScreen],
        read: Callable[[str], bytes | None],
        more: Sequence[Shot] = (),
    ) -> None:
        self.files: dict[str, bytes] = {}
        """The marked screenshots, by path."""
        self._inline: dict[str, ShownPicture] = {}
        self._unreadable: set[str] = set()

        def draw(order: _Order) -> Jpeg | None:
            screenshot = read(order.shot.key)
            return redraw(screenshot, order.shot.mark, order.max_pixels) if screenshot else None

        wanted = [*(_Order(_name(shot), shot, SMALL_PIXELS) for shot in more), *_orders(cards, screens)]
        first: dict[str, _Order] = {}
        for order in wanted:
            first.setdefault(order.name, order)
        orders = list(first.values())[:MAX_PICTURES]
        with ThreadPoolExecutor(THREADS) as pool:
            drawn = dict(zip((order.name for order in orders), pool.map(draw, orders), strict=True))
        for order in orders:
            if (jpeg := drawn[order.name]) is None:
                self._unreadable.add(order.shot.key)
            elif order.shot.mark:
                self.files[order.name] = jpeg.data
        self._embed(drawn, Counter(drawn.get(order.name) for order in wanted))

    def of(self, shot: Shot) -> ShownPicture | None:
        return self._inline.get(_name(shot))

    def thumbnail(self, state: State) -> ShownPicture | None:
        return self._inline.get(f"thumbnail:{state.screenshot}")

    def path(self, shot: Shot) -> str | None:
        """A link to the best file that there is of this shot."""
        if shot.key in self._unreadable:
            return None
        name = _name(shot)
        return quote(name if name in self.files else shot.key.lstrip("/"), errors="replace")

    def file(self, key: str) -> str:
        return quote(key.lstrip("/"), errors="replace")

    @property
    def symbols(self) -> list[ShownPicture]:
        return list(dict.fromkeys(picture for picture in self._inline.values() if picture.symbol))

    def _embed(self, drawn: dict[str, Jpeg | None], uses: Counter[Jpeg | None]) -> None:
        embedded: dict[Jpeg, ShownPicture] = {}
        bytes_left = MAX_INLINE_BYTES
        for name, jpeg in drawn.items():
            if jpeg is None:
                continue
            if jpeg not in embedded:
                uri = "data:image/jpeg;base64," + base64.b64encode(jpeg.data).decode()
                if len(uri) > bytes_left:
                    continue
                bytes_left -= len(uri)
                symbol = f"picture-{len(embedded)}" if uses[jpeg] > 1 else None
                embedded[jpeg] = ShownPicture(uri, jpeg.width, jpeg.height, symbol)
            self._inline[name] = embedded[jpeg]


def _name(shot: Shot) -> str:
    return f"screenshots/marked-{digest(shot.key, shot.mark)}.jpg" if shot.mark else shot.key


def _orders(cards: Sequence[Card], screens: Sequence[ShownScreen]) -> Iterator[_Order]:
    """One for each place in the report where a picture could stand, the strongest claim first."""

    def orders(shots: list[Shot], max_pixels: int) -> list[_Order]:
        return [_Order(_name(shot), shot, max_pixels) for shot in shots]

    def thumbnails(states: list[State]) -> list[_Order]:
        keys = [state.screenshot for state in states if state.screenshot]
        return [_Order(f"thumbnail:{key}", Shot(key=key), THUMBNAIL_PIXELS) for key in keys]

    marked_first = [sorted((f.shot for f in card.figures), key=lambda shot: not shot.mark) for card in cards]
    worst, others = marked_first[:LARGE_CARDS], marked_first[LARGE_CARDS:]
    yield from orders([shot for shots in worst for shot in shots], LARGE_PIXELS)
    yield from orders([shot for shots in others for shot in shots[:1]], SMALL_PIXELS)
    yield from thumbnails([screen.visits[0].state for screen in screens])
    yield from orders([shot for shots in others for shot in shots[1:]], SMALL_PIXELS)
    yield from thumbnails([visit.state for screen in screens for visit in screen.visits[1:]])
