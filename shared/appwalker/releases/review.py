"""A finding with all that a person needs to judge it."""

from collections.abc import Callable
from io import BytesIO

from appwalker.records.base import Record
from appwalker.records.finding import Finding, Shot
from appwalker.records.history import TrackedFinding
from appwalker.records.scenario import NAME_ID_DIGITS
from appwalker.records.step import Step
from appwalker.records.walk import State, Walk
from appwalker.storage.results import SCENARIO_FILES
from appwalker.text.masking import digest
from appwalker.views.steps import in_words

SHEET_COLUMNS = 4
MOST_FRAMES = 24
_CELL_PX = (400, 300)
_GAP_PX = 12


class Frame(Record):
    caption: str
    shot: Shot | None
    """Its key is a path below the walk's folder."""


class Stop(Record):
    state: State
    reached_by: str = ""


class Review(TrackedFinding):
    """`finding` is whole here, as `last_walk_id` has it. Where that walk was pruned, the lists are empty."""

    replay_status: str
    """Like `reproduced 2/2`, `flaky 1/2` or `crash log`."""
    contact_sheet: list[Frame] = []
    """The page on which each step was done, then the outcome."""
    trajectory: list[Stop] = []
    """The states by which the walk first got there."""
    exports: dict[str, str] = {}
    """Paths below the walk's folder, by format. Only blockers and majors have them."""


def replay_status(finding: Finding) -> str:
    proof = finding.reproduction
    return "crash log" if proof.status == "crash_log" else f"{proof.status} {proof.hits}/{proof.runs}"


def frames_of(walk: Walk, finding: Finding) -> list[Frame]:
    """Made of the pictures that the walk and the proof took anyway, so it costs no browser time."""
    worded = zip(in_words(finding.path), finding.path, strict=True)
    frames = [Frame(caption=line, shot=_page_of(walk, step)) for line, step in worded]
    if frames and finding.path[-1].action_type != "open_url":
        frames[-1].shot = finding.evidence.before or frames[-1].shot
    return [*frames, Frame(caption=finding.message, shot=finding.evidence.after)]


def trajectory_of(walk: Walk, finding: Finding) -> list[Stop]:
    states: dict[str | None, State] = {state.state_id: state for state in walk.states}
    labels = {(one.from_state_id, one.to_state_id): one.target_label for one in reversed(walk.transitions)}
    stops: list[Stop] = []
    at = finding.state_id
    while state := states.pop(at, None):
        at = state.parent_state_id
        stops.insert(0, Stop(state=state, reached_by=labels.get((at or "", state.state_id)) or ""))
    return stops


def exports_of(finding: Finding, paths: list[str]) -> dict[str, str]:
    """`paths` are the walk's files. A scenario's name ends in the start of a hash of its finding's id."""
    stem = "_" + digest(finding.finding_id, length=NAME_ID_DIGITS)
    endings = {name: file.partition("{}")[2] for name, file in SCENARIO_FILES.items()}
    return {name: path for name, ending in endings.items() for path in paths if path.endswith(stem + ending)}


def sheet_of(frames: list[Frame], read: Callable[[str], bytes | None]) -> bytes:
    """The frames as one JPEG, numbered like the steps. Of a long path it shows the end."""
    from PIL import Image, ImageDraw

    from appwalker.views.marking import redraw

    numbered = list(enumerate(frames, 1))[-MOST_FRAMES:]
    width, height = _CELL_PX[0] + _GAP_PX, _CELL_PX[1] + _GAP_PX
    columns = min(SHEET_COLUMNS, len(numbered))
    rows = -(-len(numbered) // columns)
    sheet = Image.new("RGB", (columns * width + _GAP_PX, rows * height + _GAP_PX), (228, 231, 236))
    pen = ImageDraw.Draw(sheet)
    for position, (number, frame) in enumerate(numbered):
        x, y = _GAP_PX + position % columns * width, _GAP_PX + position // columns * height
        data = read(frame.shot.key) if frame.shot else None
        if data and frame.shot and (jpeg := redraw(data, frame.shot.mark, 4 * width * height)):
            picture = Image.open(BytesIO(jpeg.data))
            picture.thumbnail((_CELL_PX[0], _CELL_PX[1] - 24))
            sheet.paste(picture, (x, y + 24))
        pen.text((x, y), "Outcome" if number == len(frames) else f"Step {number}", fill="black", font_size=16)
    encoded = BytesIO()
    sheet.save(encoded, "JPEG", quality=75)
    return encoded.getvalue()


def _page_of(walk: Walk, step: Step) -> Shot | None:
    url = step.value if step.action_type == "open_url" else step.page_url
    alike = (one for one in walk.transitions if step.selector and one.selector == step.selector)
    offering = {one.from_state_id for one in alike}
    states = [one for one in walk.states if one.screenshot and (one.url == url or one.state_id in offering)]
    best = max(states, key=lambda one: (one.url == url, one.state_id in offering), default=None)
    return Shot(key=best.screenshot) if best and best.screenshot else None
