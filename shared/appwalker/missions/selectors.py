"""Catches the selectors that no page can match. A browser would only say that they are not on the page."""

import re

from appwalker.missions.nodes import CardError

_LITERAL = re.compile(r"""\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
_OTHER_LANGUAGE = re.compile(
    r"^\(?\.?/|^[\w-]+=|:(?:has-text|text|text-is|contains|eq)\(|:visible|(?<!>)>>(?!>)"
)
_OPENERS = {")": "(", "]": "["}


def check_selector(selector: str, line: int) -> None:
    bare = _LITERAL.sub("x", selector)
    if _OTHER_LANGUAGE.search(re.sub(r"\[[^\[\]]*\]", "", bare)):
        problem = (
            "is not CSS. XPath and the additions of Playwright and jQuery are not read: use a label or `text`"
        )
    elif not _is_balanced(bare):
        problem = "is not CSS: a bracket or a quote lacks its partner"
    else:
        return
    raise CardError(line, f"the selector {selector[:60]!r} {problem}")


def _is_balanced(bare: str) -> bool:
    opened = []
    for mark in re.findall(r"""[][()"']""", bare):
        if mark not in _OPENERS:
            opened.append(mark)
        elif not opened or opened.pop() != _OPENERS[mark]:
            return False
    return not opened
