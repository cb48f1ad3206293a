"""What an exported test can look for, to know that the app took a form."""

import re
from collections import Counter

from appwalker.text.masking import UNIQUE, mask
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.rows import lines_of

_LONGEST_LINE = 200
_WORD_MARK = "\ue000"


def literal(text: str) -> str:
    """A pattern that means the same in Python and in JavaScript."""
    return re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)


def line_pattern(line: str, unique: str) -> str:
    """For the whole line in another run, where its numbers and dates may differ."""
    parts = mask(line.replace(unique, _WORD_MARK)).split("#")
    return "^" + ".+".join(map(literal, parts)).replace(_WORD_MARK, UNIQUE) + "$"


def sign_of_taking(before: ReadPage, sent: ReadPage, *, by_record: bool = False) -> dict[str, str]:
    """The facts of `text_not_added`: the app's thanks, or else the record, or else any line that came.

    `by_record` puts the record first, for where the thanks for an earlier one may still be shown.
    """
    unique, good = sent.content.unique, sent.good_news(before)
    had = Counter(line_pattern(line, unique) for line in lines_of(before.text))
    lines = [line for line in lines_of(sent.text) if len(line) <= _LONGEST_LINE]
    # Thanks that are gone by now. Those still there may stand on several lines, which `good` has joined.
    lines += [line for line in lines_of(good) if line not in " ".join(lines)]
    has = Counter(line_pattern(line, unique) for line in lines)
    new = [one for one in lines if re.search(r"[^\W\d]{3}", mask(one)) or unique in one]
    new = [one for one in new if has[line_pattern(one, unique)] > had[line_pattern(one, unique)]]
    if not new:
        return {}
    line = min(new, key=lambda one: ((one in good) == by_record, unique not in one))
    is_first = line not in before.text and mask(line) == line
    return {"pattern": line_pattern(line, unique), "text": line if is_first else ""}
