"""`graph.mmd`: the state graph, within the limits at which Mermaid refuses to draw by default."""

import re
from collections.abc import Iterator, Sequence

from appwalker.records.walk import Walk
from appwalker.text.formatting import counted, one_line
from appwalker.views.screens import ShownScreen, Visit, worst_of

MAX_EDGES = 499
MAX_TEXT_CHARS = 48_000
"""Mermaid's limit is 50,000 UTF-16 units. The rest is room for the first and last lines."""
MAX_CROSS_EDGES = 100
"""More than this hides the tree."""
LABEL_CHARS = 56

# `direction TB` is a statement wherever it stands in a line, even between quotes.
_UNSAFE = re.compile(r"[^\w /,?=-]|_|^-|(?<=direction) |[\U00010000-\U0010ffff]")
_CLASSES = (
    "  classDef blocker fill:#fde7e7,stroke:#c01c28,color:#1a1d23",
    "  classDef major fill:#fdecdc,stroke:#b4490b,color:#1a1d23",
    "  classDef minor fill:#fbf3d0,stroke:#806400,color:#1a1d23",
    "  classDef info fill:#e6eefb,stroke:#35609f,color:#1a1d23",
)


def mermaid_of(walk: Walk, screens: Sequence[ShownScreen]) -> str:
    visits = [(visit, screen) for screen in screens for visit in screen.visits]
    visits.sort(key=lambda pair: pair[0].number)
    lines: list[str] = []
    names: dict[str | None, str] = {}
    drawn: set[tuple[str, str]] = set()
    chars_left = MAX_TEXT_CHARS
    for visit, screen in visits:
        name, parent = f"s{visit.number}", names.get(visit.state.parent_state_id)
        edges = [_edge(parent, "-->", visit.reached_by, name)] if parent else []
        own = [_node(name, visit, screen), *edges]
        chars_left -= sum(len(line) + 1 for line in own)
        if chars_left < 0 or len(drawn) >= MAX_EDGES:
            break
        lines += own
        names[visit.state.state_id] = name
        drawn |= {(parent, name)} if parent else set()

    cross = list(_cross_edges(walk, names, drawn))
    kept = 0
    for line in cross[: min(MAX_CROSS_EDGES, MAX_EDGES - len(drawn))]:
        chars_left -= len(line) + 1
        if chars_left < 0:
            break
        lines.append(line)
        kept += 1

    states_left, links_left = len(visits) - len(names), len(cross) - kept
    if states_left or links_left:
        left_out = f"{counted(states_left, 'state')} and {counted(links_left, 'cross link')}"
        lines.append(f'  note["Not drawn: {left_out}. walk.json has them all."]')
    if not visits:
        lines.append('  note["No state was reached"]')
    return "\n".join(["flowchart LR", *lines, *_CLASSES]) + "\n"


def _node(name: str, visit: Visit, screen: ShownScreen) -> str:
    worst = worst_of(screen.findings) if len(screen.visits) == 1 else visit.worst
    label = "<br/>".join(_label(part) for part in dict.fromkeys((screen.name, screen.route)))
    return f'  {name}["{label}"]' + (f":::{worst}" if worst else "")


def _edge(source: str, arrow: str, label: str, target: str) -> str:
    caption = f'|"{_label(label)}"|' if label.strip() else ""
    return f"  {source} {arrow}{caption} {target}"


def _cross_edges(walk: Walk, names: dict[str | None, str], drawn: set[tuple[str, str]]) -> Iterator[str]:
    """Links besides the tree's, those to rarely linked states first: a menu's say the least."""
    sources: dict[str, dict[str, str]] = {}
    for transition in walk.transitions:
        source, target = names.get(transition.from_state_id), names.get(transition.to_state_id)
        if source and target and source != target and (source, target) not in drawn:
            sources.setdefault(target, {}).setdefault(source, transition.target_label or "")
    for target, labels in sorted(sources.items(), key=lambda pair: len(pair[1])):
        for source, label in labels.items():
            yield _edge(source, "-.->", label, target)


def _label(text: str) -> str:
    """All that Mermaid, Markdown or HTML could act on becomes a character code."""
    line = one_line(text, LABEL_CHARS)
    while len(escaped := _UNSAFE.sub(lambda match: f"#{ord(match[0])};", line)) > LABEL_CHARS:
        line = one_line(line, len(line) * 3 // 4)
    return escaped or "#32;"
