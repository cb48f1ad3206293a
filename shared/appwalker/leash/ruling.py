"""The leash's answer."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

Cause = Literal["reads", "opens", "types", "adds", "unknown", "changes"]
"""What a step is known to be for. What the page sends after it is ruled on by that.

reads: a page load, a menu, a tab, a search, a filter, a sort or a pager.
opens: a link or a card, which reads once the page has moved to another address.
types: it fills in a form that adds or logs in.
adds: it sends a form that was empty, or its label says that it adds.
changes: its label or its form says that it changes a record.
"""
Place = Literal["own", "own_page", "row", "frame", "content"]
"""Where a control stands.

own: in the row, form or dialog of a record that this walk made.
own_page: elsewhere on such a record's page, so each request has to show that it is about the record.
row: in the row of another record.
frame: in what pages share.
"""


@dataclass(frozen=True, slots=True)
class Ruling:
    verdict: Literal["allow", "hold", "refuse"] = "allow"
    """`hold`: do the input, but block every write that follows from it."""
    reason: str = ""
    flag: str = ""
    """What would allow it, quoted for a shell. Empty where nothing would."""
    permitted: bool = False
    """The user named this control in `--allow-destructive`, so its dialog and requests pass."""
    writes: bool = False
    """The control looks as if it changes data."""
    label: str = ""
    """The control's label, by which its dialog or request could be allowed."""
    spares_records: bool = False
    """Its form plainly adds, searches or previews, even if it posts to the address of a record."""
    logs_in: bool = False
    """It submits a login form, so the request that carries the password passes at any address."""
    cause: Cause = "unknown"
    lends: Cause = "unknown"
    """The cause of choosing from the list or menu that it opens."""
    says_so: bool = False
    """The page's own words give its cause, and not only that its form was empty or filled."""
    must_carry: bool = False
    """It only stands near the form's fields, so a request is the form's only if it holds what was typed."""
    place: Place = "content"
    destroys: bool = False
    """It is destructive, and is used only because the record seems to be the walk's own."""
    mails: bool = False
    """Its label says that it sends something."""
    recipients: tuple[str, ...] = ()
    """The addresses in the form that it adds, where the walk has made up each."""
    href: str = ""
    """Of a link."""


ALLOW = Ruling()
READS = Ruling(cause="reads")


@dataclass(frozen=True, slots=True)
class Lead:
    """What was done in the document before a step."""

    opener: Ruling = ALLOW
    """On the last step outside of dialogs and menus, which has opened any that is shown."""
    last: Ruling = ALLOW
    typed: Mapping[str, str] = field(default_factory=dict)
    ticked: Mapping[str, str] = field(default_factory=dict)
    """By selector, the texts that were typed and the labels of what was ticked or chosen."""
    goes_on: bool = False
    """The last form that was sent adds, and has only led to its next page."""

    def typed_in(self, selectors: Collection[str]) -> list[str]:
        """In these fields, and on the earlier pages of their form."""
        return [value for selector, value in self.typed.items() if self.goes_on or selector in selectors]

    def ticked_in(self, selectors: Collection[str]) -> list[str]:
        return [value for selector, value in self.ticked.items() if self.goes_on or selector in selectors]


NO_LEAD = Lead()
