"""What a model is asked about a screenshot, and the sightings that its answer becomes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from appwalker.model import Model, Prompt
from appwalker.records.base import Record, Severity
from appwalker.records.finding import VISUAL_JUDGE, Sighting
from appwalker.text.formatting import one_line

LABEL = "A model's judgement"

Kind = Literal[
    "overlap", "cut_off", "unreadable", "misaligned", "broken_image", "placeholder_text", "error_shown",
    "unstyled", "blank",
]  # fmt: skip


@dataclass(frozen=True)
class Meaning:
    words: str
    severity: Severity
    measured_by: tuple[str, ...] = ()
    """Checks that report the same. Where one of them does, the model's word adds nothing."""


_FAILURES = ("error_page", "server_error", "failed_request", "uncaught_exception", "unhandled_rejection")
MEANINGS: dict[Kind, Meaning] = {
    "overlap": Meaning("elements lie on top of each other", "minor", ("overlapping_text", "covered_control")),
    "cut_off": Meaning("content is cut off by its box", "minor", ("clipped_text", "sideways_overflow")),
    "unreadable": Meaning("text cannot be read against its background", "minor"),
    "misaligned": Meaning(
        "an element is far out of place", "minor", ("overlapping_text", "sideways_overflow")
    ),
    "broken_image": Meaning("an image or an icon is broken", "minor", ("broken_image",)),
    "placeholder_text": Meaning("raw code or filler text is shown", "minor", ("leaked_value",)),
    "error_shown": Meaning(
        "the app shows a failure of its own", "major", (*_FAILURES, "graphql_error", "broken_link")
    ),
    "unstyled": Meaning("the layout has fallen apart", "major", ("failed_request", "policy_violation")),
    "blank": Meaning("the main area is blank", "major", (*_FAILURES, "blank_screen", "endless_spinner")),
}

_INSTRUCTIONS = "\n".join(
    [
        "You look at a screenshot of a web page for visual defects that any user would call a bug.",
        "Most pages have none: then `defects` is empty. A plain design, an empty list, a dialog, a menu or a "
        "banner over the page, a form's complaint, and what goes on past the screenshot's edge are none.",
        "The kinds are:",
        *(f"- {kind}: {meaning.words}" for kind, meaning in MEANINGS.items()),
    ]
)


class Defect(Record):
    kind: Kind
    where: str = Field(default="", max_length=120)
    description: str = Field(default="", max_length=300)


class Appraisal(Record):
    defects: list[Defect] = Field(max_length=4)


def appraise(model: Model, screenshot: bytes, *, fresh: bool = False) -> list[Defect]:
    """One for each kind. A proof asks the very same, and so says nothing of what is expected."""
    prompt = Prompt("judge", _INSTRUCTIONS, "The screenshot is attached.", [screenshot])
    return _one_of_each(model.ask(Appraisal, prompt, fresh=fresh).defects)


def sighting_of(defect: Defect) -> Sighting:
    """Its cause is its kind and its route, since no model words a thing the same way twice."""
    meaning, said = MEANINGS[defect.kind], one_line(defect.description)
    return Sighting(
        check=VISUAL_JUDGE,
        category=VISUAL_JUDGE,
        severity=meaning.severity,
        message=f"{LABEL}: {meaning.words}" + (f' ("{one_line(said, 140)}")' if said else ""),
        cause=defect.kind,
        per_route=True,
        about="page",
        details=[
            "A model saw this in a screenshot. Nothing measured it.",
            *(
                f"{name}: {text}"
                for name, text in (("Where", one_line(defect.where)), ("What", said))
                if text
            ),
        ],
        by_model=True,
    )


def _one_of_each(defects: Iterable[Defect]) -> list[Defect]:
    by_kind: dict[Kind, Defect] = {}
    for defect in defects:
        by_kind.setdefault(defect.kind, defect)
    return list(by_kind.values())
