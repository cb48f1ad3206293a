"""Tests values against a field's `pattern`, and makes values that match it. The pattern is the page's."""

import math
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import Any

MATCH_TIMEOUT_S = 0.25
"""Real pages have patterns that backtrack without end on a long text."""
MAX_UNROLLED = 20_000
"""The regex package writes out every repeat that must occur, and `a{999999999}` would fill the memory."""
MAX_DRAWS = 3000
_EXTRA_REPEATS = (3, 1, 6, 0, 10, 2, 16, 4) * 4

_FOR_GENERATING = (
    (r"\(\?<?[=!](?:\\.|\[(?:\\.|[^\]\\])*\]|[^()\\\[])*\)", ""),  # lookarounds: the test checks them
    (r"\(\?<(?=\w)", "(?P<"),
    (r"(\[[^\]]*?)\\p\{N\w*\}", r"\g<1>0-9"),
    (r"\\p\{N\w*\}", "[0-9]"),
    (r"\\p\{\w+\}(?=[^\[]*\])", "a-z"),
    (r"\\p\{Lu\}", "[A-Z]"),
    (r"\\p\{\w+\}", "[a-z]"),
)


@lru_cache(maxsize=4096)
def fits_pattern(pattern: str, value: str) -> bool:
    import regex

    if _unrolled_size(pattern) > MAX_UNROLLED:
        return False
    try:
        return regex.fullmatch(pattern, value, timeout=MATCH_TIMEOUT_S) is not None
    except TimeoutError:
        return False
    except (regex.error, RecursionError, OverflowError):
        return True  # A browser ignores a pattern that it cannot compile.


def matches_of(pattern: str, seed: str) -> Iterator[str]:
    """A few dozen texts of various lengths that are likely to match."""
    from rstr.xeger import Xeger

    for old, new in _FOR_GENERATING:
        pattern = re.sub(old, new, pattern)
    for attempt, extra in enumerate(_EXTRA_REPEATS):
        try:
            with warnings.catch_warnings(action="ignore"):
                text = Xeger(_Modest(f"{seed} {attempt}", extra)).xeger(pattern)
        except (re.error, LookupError, ValueError, OverflowError, RecursionError):
            return
        yield text


def _unrolled_size(pattern: str) -> int:
    """An upper bound, which takes every repeated group to hold the others."""
    groups = (int(count or 1) + 1 for count in re.findall(r"\)\s*(?:\{(\d+)|\+)", pattern))
    return math.prod(groups) * max(map(int, re.findall(r"(?<!\))\{([1-9]\d*)", pattern)), default=1)


class _Modest(Random):
    """Keeps repeats short, prefers letters and digits, and gives up on a pattern that asks for too much."""

    def __init__(self, seed: str, extra: int) -> None:
        super().__init__(seed)
        self._extra = extra
        self._draws = 0

    def randint(self, a: int, b: int) -> int:
        count = max(a, min(b, a + self._extra))
        self._draws += count + 1
        if self._draws > MAX_DRAWS:
            raise OverflowError
        return count

    def choice(self, seq: Any) -> Any:
        options: Sequence[Any] = seq
        if all(isinstance(option, str) for option in seq):
            # rstr draws from sets, whose order differs between processes.
            options = sorted(filter(str.isalnum, seq)) or ([" "] if " " in seq else sorted(seq))
        return super().choice(options)
