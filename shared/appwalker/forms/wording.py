"""What a button's label or a line of text means."""

import re

from appwalker.text.words import says

_STEP = re.compile(
    r"\b(?:step|page|part|schritt|étape|paso|passo|stap|шаг) (\d+) ?(?:of|/|von|sur|de|di|van|из) ?\d", re.I
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")
_NOTHING_WRONG = re.compile(r"\b(?:no|0|without) (?:\w+ )?(?:errors?|problems?)\b", re.IGNORECASE)


def is_onward(label: str) -> bool:
    return says("onward", label) or says("next_step", label)


def is_good_news(line: str) -> bool:
    """ "Thanks! We will write if we need more" is, and "Thanks, but that name is taken" is not."""
    if is_denial(line):
        return False
    first, *rest = _SENTENCE_END.split(line)
    if any(says("sequel", one) and not (says("doubt", one) or is_failure(line)) for one in (first, *rest)):
        return True
    clause = first.partition(" and ")[0]
    is_sure = any(says("good", part) and not says("doubt", part) for part in (first, clause))
    return is_sure and not (says("objection", first) or is_failure(first))


def is_denial(line: str) -> bool:
    """ "If you could not find our mail, ..." denies nothing."""
    stated = (one for one in _SENTENCE_END.split(line) if not (one.endswith("?") or says("supposing", one)))
    return any(says("denial", sentence) for sentence in stated)


def is_failure(line: str) -> bool:
    return says("failure", _NOTHING_WRONG.sub("", line))


def is_bad_news(line: str) -> bool:
    return not is_good_news(line) and (is_denial(line) or is_failure(line) or says("objection", line))


def counts_steps(text: str) -> bool:
    """Such as "Step 2 of 3"."""
    return any(int(found[1]) > 1 for found in _STEP.finditer(text))
