"""Lays the screens out as a tree that grows to the right. All lengths are SVG pixels.

Only the link that first reached a screen is drawn, so a menu that links everything to everything adds no
line. Childless siblings share one frame and one line, so that a flat site is not one long column.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

from appwalker.views.screens import ShownScreen, Visit

NODE_WIDTH_PX = 220
NODE_HEIGHT_PX = 44
COLUMN_GAP_PX = 40
ROW_GAP_PX = 10
MARGIN_PX = 20
FRAME_PADDING_PX = 6
CORNER_PX = 8
DOT_PITCH_PX = 16
DOTS_PER_ROW = 12
MIN_FRAMED_SCREENS = 3
MIN_FRAMED_SCREENS_PAST_WIDTH = 8
WIDTH_COLUMNS = 4
"""How many columns fit in the page without scrolling."""


@dataclass(frozen=True)
class Dot:
    """One of a screen's states, measured from the node's corner."""

    visit: Visit
    x: int
    y: int


@dataclass(frozen=True)
class GraphNode:
    screen: ShownScreen
    x: int
    y: int
    width: int = NODE_WIDTH_PX

    @property
    def height(self) -> int:
        return _height(self.screen)

    @property
    def dots(self) -> list[Dot]:
        visits = self.screen.visits if len(self.screen.visits) > 1 else []
        cells = (divmod(index, DOTS_PER_ROW) for index in range(len(visits)))
        return [
            Dot(visit, x=DOT_PITCH_PX * (1 + column), y=NODE_HEIGHT_PX + 4 + DOT_PITCH_PX * row)
            for visit, (row, column) in zip(visits, cells, strict=True)
        ]


@dataclass(frozen=True)
class GraphFrame:
    x: int
    y: int
    width: int
    height: int


@dataclass
class GraphLayout:
    nodes: list[GraphNode] = field(default_factory=list)
    frames: list[GraphFrame] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    """SVG path data."""

    @property
    def width(self) -> int:
        return max((node.x + node.width for node in self.nodes), default=0) + MARGIN_PX

    @property
    def height(self) -> int:
        return max((node.y + node.height for node in self.nodes), default=0) + MARGIN_PX


def lay_out(screens: Sequence[ShownScreen]) -> GraphLayout:
    children: dict[int | None, list[ShownScreen]] = defaultdict(list)
    for screen in screens:
        children[screen.parent].append(screen)
    graph = GraphLayout()
    top = MARGIN_PX
    pending: list[tuple[list[ShownScreen], GraphNode | None]] = [
        ([root], None) for root in reversed(children[None])
    ]
    column_ends: dict[int, int] = defaultdict(int)
    while pending:
        group, parent = pending.pop()
        x = parent.x + NODE_WIDTH_PX + COLUMN_GAP_PX if parent else MARGIN_PX
        top = max([top, *(end for column, end in column_ends.items() if column >= x)])
        if len(group) > 1:
            frame = _place_framed(graph, group, x, top)
            column_ends[x] = frame.y + frame.height + ROW_GAP_PX
            left = frame.x
        else:
            node = GraphNode(group[0], x, top)
            graph.nodes.append(node)
            column_ends[x] = top + node.height + ROW_GAP_PX
            pending += [(part, node) for part in reversed(_groups(node, children))]
            left = x
        if parent:
            graph.lines.append(_elbow(parent, left, top + NODE_HEIGHT_PX // 2))
    return graph


def _height(screen: ShownScreen) -> int:
    rows = ceil(len(screen.visits) / DOTS_PER_ROW) if len(screen.visits) > 1 else 0
    return NODE_HEIGHT_PX + rows * DOT_PITCH_PX


def _groups(node: GraphNode, children: dict[int | None, list[ShownScreen]]) -> list[list[ShownScreen]]:
    """The screen's children, each alone, but for the childless ones where those are many."""
    own = children[node.screen.number]
    leaves = [child for child in own if not children[child.number]]
    fits = _columns_free(node.x) > 2
    if len(leaves) < (MIN_FRAMED_SCREENS if fits else MIN_FRAMED_SCREENS_PAST_WIDTH):
        return [[child] for child in own]
    return [leaves, *([child] for child in own if children[child.number])]


def _columns_free(x: int) -> int:
    return WIDTH_COLUMNS - x // (NODE_WIDTH_PX + COLUMN_GAP_PX)


def _place_framed(graph: GraphLayout, screens: list[ShownScreen], x: int, top: int) -> GraphFrame:
    columns = max(_columns_free(x), 2)
    pitch = NODE_WIDTH_PX + ROW_GAP_PX
    ends = [top] * columns
    for screen in screens:
        column = ends.index(min(ends))
        graph.nodes.append(GraphNode(screen, x + column * pitch, ends[column]))
        ends[column] += _height(screen) + ROW_GAP_PX
    padding = 2 * FRAME_PADDING_PX - ROW_GAP_PX
    frame = GraphFrame(
        x - FRAME_PADDING_PX, top - FRAME_PADDING_PX, columns * pitch + padding, max(ends) - top + padding
    )
    graph.frames.append(frame)
    return frame


def _elbow(parent: GraphNode, x: int, y: int) -> str:
    start_x, start_y = parent.x + parent.width, parent.y + NODE_HEIGHT_PX // 2
    if y == start_y:
        return f"M{start_x} {y}H{x}"
    trunk = start_x + COLUMN_GAP_PX // 2 - FRAME_PADDING_PX // 2
    return f"M{start_x} {start_y}H{trunk}V{y - CORNER_PX}q0 {CORNER_PX} {CORNER_PX} {CORNER_PX}H{x}"
