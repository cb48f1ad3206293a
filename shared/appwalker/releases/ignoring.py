"""The user's rules for findings that they do not want to see."""

import re
from collections.abc import Iterable

from appwalker.records.config import IgnoreRule
from appwalker.records.finding import Candidate
from appwalker.web.urls import matches


def is_ignored(rules: Iterable[IgnoreRule], candidate: Candidate) -> bool:
    return any(_silences(rule, candidate) for rule in rules)


def _silences(rule: IgnoreRule, candidate: Candidate) -> bool:
    sighting = candidate.sighting
    tests = []
    if rule.category:
        tests.append(rule.category.lower() in (sighting.category, sighting.check))
    if rule.url:
        tests.append(matches(rule.url, candidate.url))
    if rule.message:
        tests.append(_fits(rule.message, sighting.message, whole=False))
    if rule.selector:
        tests.append(any(_fits(rule.selector, one) for one in (sighting.selector, candidate.selector)))
    if rule.label:
        tests.append(_fits(rule.label, candidate.target_label))
    # A rule that names nothing is a slip, and must not hide every bug.
    return bool(tests) and all(tests)


def _fits(pattern: str, text: str | None, *, whole: bool = True) -> bool:
    if text is None:
        return False
    if pattern.startswith("re:"):
        return re.search(pattern[3:], text) is not None
    wanted, text = pattern.strip().casefold(), text.strip().casefold()
    return wanted == text if whole else wanted in text
