"""A page that has actions to try, and the ways back to it."""

from dataclasses import dataclass, field
from enum import Enum
from urllib.parse import urldefrag

from appwalker.records.exploration import Action, Trial
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.web.outgoing import address_ends_in
from appwalker_services.frontier.graph.states import LiveState


@dataclass(eq=False)
class Node:
    """Several may share a state: the second page of a list is no new state, but has new links."""

    url: str = ""
    fingerprint: str = ""
    depth: int = -1
    state: LiveState | None = None
    path: list[Step] = field(default_factory=list)
    short: list[Step] = field(default_factory=list)
    stored: list[Step] = field(default_factory=list)
    """The start of `short`, up to the last step that changed the browser's storage."""
    is_new_screen: bool = True

    def child(self, trial: Trial, url: str, *, stored: bool) -> "Node":
        """`stored`: one of the trial's steps changed the browser's storage."""
        short = [*self.short, *trial.steps]
        prefix = short if trial.stored else self.stored
        if stored and not trial.stored:
            prefix = short[:-1]
        elif not stored and url.startswith("http") and _address(url) != _address(self.url) and self.path:
            short = [*prefix, Step(action_type="open_url", value=url)]
        path = [*self.path, *trial.steps]
        return Node(url.removesuffix("#"), trial.look, self.depth + 1, None, path, short, prefix)


class Priority(float, Enum):
    """How many levels later than a page's links its other actions come.

    Links go first so that a walk which is cut short has seen the most pages, and so that a write is
    followed by a visit to all of them.
    """

    LINK = 0
    MENU = 0.5
    """A menu's own buttons mostly open the way to more pages."""
    SAMPLE = 1.5
    """A link to one more page of a template, or to a known page with another query."""
    CONTROL = 2
    FLOW = 2.25
    """A form that may make a record, or the control that opens one. It has a lane of its own."""
    LESSER_FLOW = 2.5
    """In the same lane, after those: other forms, other buttons of a form, and the likeliest edge values."""
    REPEATED_LINK = 4
    ADDED = 5
    """What a model adds. It comes late, so as to change little of what the rules find."""
    VARIATION = 100

    @property
    def explores(self) -> bool:
        return self < Priority.CONTROL

    @property
    def is_flow(self) -> bool:
        return self in (Priority.FLOW, Priority.LESSER_FLOW)


@dataclass(eq=False)
class Offer:
    """An action that the frontier means to try."""

    action: Action
    priority: Priority
    covers: list[str] = field(default_factory=list)
    """The keys of the controls whose coverage it decides, besides its own."""
    among_records: bool = False
    form: Observation | None = None
    """Set where other values are to be tried once these have gone through."""
    sends_form: bool = False
    """With ordinary values, and by the form's own button. What comes of it is listed as a flow."""
    is_whole_choice: bool = False
    """Another option of a form that is only made of choices, such as an export's format."""
    proposed: bool = False
    """A model chose it, or made it."""
    seen_as: str = ""
    """A model's name for a control that has none."""
    is_for_record: bool = False
    """Its page is there to add a record, or it says that it opens such a form."""

    @property
    def leads_to_form(self) -> bool:
        return bool(self.action.href) and address_ends_in("create", self.action.href or "")


def _address(url: str) -> str:
    return url if urldefrag(url).fragment else urldefrag(url).url
