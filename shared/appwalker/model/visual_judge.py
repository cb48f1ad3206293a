"""What a model is asked about a screenshot, and the sightings that its answer becomes."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import Field

from appwalker.model import Model, Prompt
from appwalker.records.base import Record, Severity
from appwalker.records.finding import VISUAL_JUDGE, Sighting
from appwalker.records.traits import DefectKind, Traits
from appwalker.text.formatting import one_line

LABEL = "A model's judgement"


@dataclass(frozen=True)
class Meaning:
    words: str
    severity: Severity


MEANINGS: dict[DefectKind, Meaning] = {
    "overlap": Meaning("elements lie on top of each other", "minor"),
    "cut_off": Meaning("content is cut off by its box", "minor"),
    "unreadable": Meaning("text cannot be read against its background", "minor"),
    "misaligned": Meaning("an element is far out of place", "minor"),
    "broken_image": Meaning("an image or an icon is broken", "minor"),
    "placeholder_text": Meaning("raw code or filler text is shown", "minor"),
    "error_shown": Meaning("the app shows a failure of its own", "major"),
    "unstyled": Meaning("the layout has fallen apart", "major"),
    "blank": Meaning("the main area is blank", "major"),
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
    kind: DefectKind
    where: str = Field(default="", max_length=120)
    description: str = Field(default="", max_length=300)


class Appraisal(Record):
    defects: list[Defect] = Field(max_length=4)


def find_defects(model: Model, screenshot: bytes, *, fresh: bool = False) -> list[Defect]:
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
        traits=Traits(export="by_eye"),
    )


def _one_of_each(defects: Iterable[Defect]) -> list[Defect]:
    by_kind: dict[DefectKind, Defect] = {}
    for defect in defects:
        by_kind.setdefault(defect.kind, defect)
    return list(by_kind.values())
