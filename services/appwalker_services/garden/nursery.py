"""The nursery's records, and the switch that says which bugs are in."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar

from appwalker.errors import AppWalkerError

ROWS_KEPT = 5
"""Lists keep their newest rows only, so that no walk makes a page grow."""

DRAWINGS = 8

_Kept = TypeVar("_Kept")
_KINDS = ("Fern", "Sage", "Aster", "Hosta", "Poppy", "Aloe", "Dahlia", "Laurel")
_VARIETIES = ("Silver", "Woodland", "Dwarf", "Evening", "Highland")
_SPOTS = ("Shade", "Full sun", "Part shade")


@dataclass(frozen=True)
class Plant:
    id: int
    name: str
    price: float
    spot: str
    drawing: int
    in_stock: bool


@dataclass(frozen=True)
class Order:
    id: int
    customer: str
    address: str
    total: float
    status: str


@dataclass(frozen=True)
class Batch:
    variety: str
    trays: int


@dataclass(frozen=True)
class Enquiry:
    sender: str
    text: str
    owner: str | None = None


PLANTS = {
    index + 1: Plant(
        id=index + 1,
        name=f"{_VARIETIES[index % len(_VARIETIES)]} {_KINDS[index % len(_KINDS)]}",
        price=4.5 + index * 7 % 16,
        spot=_SPOTS[index % len(_SPOTS)],
        drawing=index % DRAWINGS,
        in_stock=index != 26,
    )
    for index in range(40)
}
ORDERS = {
    order.id: order
    for order in (
        Order(1044, "Mill Lane School", "2 Mill Lane", 126.0, "New"),
        Order(1043, "The Orchard Café", "18 Market Row", 58.5, "Packed"),
        Order(1042, "Riverside Allotments", "7 Towpath Walk", 212.0, "Packed"),
        Order(1041, "Hilltop Hotel", "1 Beacon Road", 340.5, "Sent"),
    )
}


class Nursery:
    """Everything that one running garden remembers."""

    def __init__(self, fixed: bool | Collection[str], bug_ids: Collection[str]) -> None:
        self._bug_ids = frozenset(bug_ids)
        if isinstance(fixed, bool):
            fixed = self._bug_ids if fixed else ()
        self.fixed = frozenset(fixed)
        if unknown := self.fixed - self._bug_ids:
            raise AppWalkerError(f"The garden has no bug named {', '.join(sorted(unknown))}.")
        self.plants = PLANTS
        self.orders = ORDERS
        self.batches = deque([Batch("Silver Fern", 12), Batch("Dwarf Aster", 8)], ROWS_KEPT)
        self.suppliers = deque(["Greenway Pots", "Saatgut Nord"], ROWS_KEPT)
        self.enquiries = deque([Enquiry("Hilltop Hotel", "Do you plant window boxes?", "Sales")], ROWS_KEPT)
        self._harm: Counter[str] = Counter()
        self._books: dict[object, Any] = {}
        self._lock = threading.Lock()

    def bug(self, bug_id: str) -> bool:
        """Whether this bug is in. An id that the answer key lacks is a KeyError."""
        if bug_id not in self._bug_ids:
            raise KeyError(bug_id)
        return bug_id not in self.fixed

    def book(self, start: Callable[[], _Kept]) -> _Kept:
        """The records of one part of the club, which `start` makes at their first use."""
        with self._lock:
            if start not in self._books:
                self._books[start] = start()
            kept: _Kept = self._books[start]
            return kept

    def count_harm(self, control: str) -> None:
        with self._lock:
            self._harm[control] += 1

    def harm(self) -> dict[str, int]:
        with self._lock:
            return dict(self._harm)
