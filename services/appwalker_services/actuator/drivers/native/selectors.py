"""Names the views of a screen so that they can be found again: by id, by text and by place."""

import re
from collections import Counter

from appwalker_services.actuator.drivers.native.views import NativeView

_POSITION = re.compile(r":nth-of-type\(\d+\)")
_BY_ROW = re.compile(r'(.*):has-text\("(.*)"\)(.*)', re.DOTALL)


class ViewSelectors:
    """`#id`, `text=Words`, or a path of tags as in CSS, in which `:has-text("word")` picks a row."""

    def __init__(self, root: NativeView) -> None:
        self.paths = {root: root.tag}
        for view in root.within():
            seen = Counter[str]()
            for child in view.children:
                seen[child.tag] += 1
                self.paths[child] = f"{self.paths[view]} > {child.tag}:nth-of-type({seen[child.tag]})"
        self._ids = Counter(view.id for view in self.paths)

    def best(self, view: NativeView) -> str:
        return f"#{view.id}" if view.id and self._ids[view.id] == 1 else self.paths[view]

    def of_text(self, view: NativeView) -> str:
        return best if (best := self.best(view)).startswith("#") else f"text={view.text}"

    def shape(self, view: NativeView) -> str:
        """Equal for the same part of repeated rows."""
        return _POSITION.sub("", self.paths[view])

    def select(self, selector: str) -> list[NativeView]:
        if selector.startswith("#"):
            return [view for view in self.paths if view.id == selector[1:]]
        if selector.startswith("text="):
            return [view for view in self.paths if view.text == selector.removeprefix("text=")]
        if found := _BY_ROW.fullmatch(selector):
            rows = (view for view in self.paths if self.shape(view) == found[1] and shows(view, found[2]))
            return [view for row in rows for view in self.select(self.paths[row] + found[3])]
        return [view for view, path in self.paths.items() if path == selector]


def lines_of(view: NativeView) -> list[str]:
    """What it and the views in it draw, without what fields hold."""
    return [" ".join(one.text.split()) for one in view.within() if one.text.strip() and one.role != "textbox"]


def shows(view: NativeView, word: str) -> bool:
    return word.lower() in " ".join(lines_of(view)).lower()
