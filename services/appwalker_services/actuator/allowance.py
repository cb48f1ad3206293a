"""How many jobs may run at once: one more while cores are idle, one fewer while they, the app or the
memory are full.

A job that waits, for an answer, a timer or a spinner, leaves its core idle, so another takes it.
"""

import math
from collections.abc import Sequence
from statistics import median

from appwalker.runtime.cores import Load

FEWEST = 2
IDLE_TO_GROW = 0.35
IDLE_TO_STAY = 0.1
"""In cores."""
PYTHON_IS_FULL = 0.85
"""Its threads share one core, however many are idle."""
MEGABYTES_TO_GROW = 1000
MEGABYTES_TO_STAY = 1200
"""A heavy page's context takes 300, and keeps growing for a while."""
SHRINKS_EVERY_S = 1.0
_SLOWER_TIMES, _SLOWER_BY_S = 1.5, 0.2


class Allowance:
    def __init__(self, most: int) -> None:
        self._most = most
        self.jobs = self._fewest = min(FEWEST, most)
        self._idle = 0.0
        self._usual_s = 0.0
        """How long the app takes to answer the fewest jobs."""
        self._changed_at = -math.inf

    def adjust(self, now: float, busy: int, load: Load, answer_times: Sequence[float]) -> int:
        """`answer_times` are the app's latest. A server that takes requests one by one only gets slower."""
        self._idle = (self._idle + min(load.idle, 1)) / 2
        answer_s = median(answer_times) if answer_times else 0
        if self.jobs == self._fewest:
            self._usual_s = answer_s
        is_strained = answer_s > self._usual_s * _SLOWER_TIMES + _SLOWER_BY_S
        waited_s = now - self._changed_at
        if is_strained or load.megabytes > MEGABYTES_TO_STAY or self._idle < IDLE_TO_STAY:
            change = -(self.jobs > self._fewest and waited_s >= SHRINKS_EVERY_S)
        else:
            # What one more job does to the app shows only once it has been answered.
            has_room = self._idle >= IDLE_TO_GROW and load.own < PYTHON_IS_FULL and waited_s >= 2 * answer_s
            has_room = has_room and load.megabytes < MEGABYTES_TO_GROW
            change = int(has_room and self.jobs <= busy and self.jobs < self._most)
        if change:
            self.jobs, self._changed_at = self.jobs + change, now
            self._idle = 0  # what was idle before says nothing of this number
        return self.jobs
