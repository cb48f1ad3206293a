"""How often each check is right about an app, going by the verdicts."""

from collections import Counter
from collections.abc import Iterable

from appwalker.records.history import History, Precision, Tracked

LEAST_PRECISION = 0.3
LEAST_VERDICTS = 10


def precisions(history: History) -> list[Precision]:
    checks = {one.finding.check for one in history.findings} | set(history.switched_off)
    return [precision_of(history, check) for check in sorted(checks)]


def precision_of(history: History, check: str) -> Precision:
    judged = [one for one in history.findings if one.verdict and one.finding.check == check]
    real, false = _counts(judged)
    reason = "by hand" if check in history.switched_off else _why_off(history, check, judged)
    return Precision(
        check=check,
        real=real,
        false=false,
        duplicates=len(judged) - real - false,
        precision=real / (real + false) if real + false else None,
        enabled=not reason,
        reason=reason,
    )


def _why_off(history: History, check: str, judged: list[Tracked]) -> str:
    """A check that was switched on again starts afresh, or the same verdicts would switch it off at once."""
    since = history.switched_on_at.get(check)
    real, false = _counts(one for one in judged if not since or (one.judged_at and one.judged_at > since))
    if real + false >= LEAST_VERDICTS and real / (real + false) < LEAST_PRECISION:
        return f"{real} of {real + false} judged findings were real"
    return ""


def _counts(judged: Iterable[Tracked]) -> tuple[int, int]:
    """A duplicate is a true sighting and a needless report, so it counts for neither side."""
    verdicts = Counter(one.verdict for one in judged)
    return verdicts["real"], verdicts["not_a_bug"] + verdicts["agent_mistake"]
