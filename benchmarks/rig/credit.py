"""Which of the garden's bugs a peer's trace shows in any form. The table is model-labelled.

The peer need not notice anything: being on the page, or using the control, earns the bug, since the
screenshot that it then takes may show it. A bug that needs a particular value is earned by any typed value.
"""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from appwalker_services.garden.bugs import BUGS

_ENTER = 13


@dataclass(frozen=True)
class Open:
    """It was on the page, or clicked a link to it."""

    page: str

    def __call__(self, before, entry):
        return fnmatchcase(entry.page, self.page) or _control(entry).get("href") == self.page


@dataclass(frozen=True)
class Use:
    """It clicked the control with this id, name or text."""

    page: str
    control: str

    def __call__(self, before, entry):
        names = _control(entry).values()
        return fnmatchcase(before.page, self.page) and self.control in names


@dataclass(frozen=True)
class Do:
    """It made an action of this kind anywhere on the page."""

    page: str
    action: str

    def __call__(self, before, entry):
        return before.page == self.page and entry.action == self.action


class Send(Use):
    """It clicked the form's button, or pressed Enter anywhere on its page."""

    def __call__(self, before, entry):
        pressed = before.page == self.page and entry.details.get("code") == _ENTER
        return pressed or super().__call__(before, entry)


def _filled(page, button):
    return Do(page, "TypeText"), Send(page, button)


def _hung(before, entry):
    """The click that hangs a page never reaches the trace."""
    return (entry.stuck and entry.page == "/planner") or Use("/planner", "arrange")(before, entry)


_SEEN_ON = {
    "/": ("hero-name", "story-placeholder"),
    "/contact": ("contact-csp",),
    "/frost-calendar": ("frost-link",),
    "/guides*": ("guides-shared",),
    "/guides/compost": ("compost-overlap",),
    "/guides/pruning": ("pruning-image",),
    "/lookbook": ("lookbook-blank",),
    "/offers": ("offers-load", "offer-template", "voucher-covered"),
    "/office": ("forecast-api",),
    "/office/activity": ("activity-trace",),
    "/office/greenhouse": ("sensor-socket",),
    "/office/payments": ("takings-graphql",),
    "/office/reports": ("reports-overflow",),
    "/office/year-end": ("year-end-page",),
    "/plants/*": ("care-translation",),
    "/trade": ("trade-loop",),
    "/visit": ("parking-script", "map-frame"),
    "/workshops": ("workshop-date", "workshop-clipped"),
}
_BEHIND = {
    "/finder": {"finish": "finder-api"},
    "/office": {"tile-calendar": "calendar-rejection", "Pin": "job-console"},
    "/office/greenhouse": {"water": "watering-silent"},
    "/office/orders": {"track": "tracking-late", "gift-note": "slip-deep", "oldest": "oldest-idle"},
    "/office/payments": {"tab-invoices": "invoices-spinner"},
    "/office/reports": {"by-week": "sum-week", "by-month": "sum-month"},
    "/planner": {"spacing": "spacing-bundle", "sunlight": "sunlight-worker"},
    "/plants": {"restock": "restock-click", "sort": "sort-unwired"},
    "/plants/*": {"wish": "wish-shadow", "size": "size-ripple"},
    "/visit": {"directions": "directions-popup", "holiday": "holiday-clock"},
}
EARNED_BY = {
    **{bug: (Open(page),) for page, bugs in _SEEN_ON.items() for bug in bugs},
    **{bug: (Use(page, name),) for page, bugs in _BEHIND.items() for name, bug in bugs.items()},
    "arrange-hang": (_hung,),
    "courier-leak": (Do("/office/orders", "DoubleClick"),),
    "basket-stored": (Use("/plants/*", "add"), Open("/basket")),
    "inbox-stored": (*_filled("/contact", "send"), Open("/office/inbox")),
    "supplier-leak": _filled("/office/suppliers", "add-supplier"),
    "compost-decimal": _filled("/guides/compost", "calculate"),
    "batch-zero": _filled("/office/stock", "add-batch"),
    "booking-apostrophe": _filled("/workshops", "book"),
    "contact-emoji": _filled("/contact", "send"),
    "guarantee-leap-day": _filled("/guides/pruning", "register"),
}
"""What must happen for each bug, in this order, with anything in between."""


def credited(entries):
    """The time at which each bug was earned."""
    earned = {}
    for bug in BUGS:
        steps = list(EARNED_BY[bug.id])
        for before, entry in zip(entries[:1] + entries, entries, strict=False):
            if steps[0](before, entry):
                del steps[0]
            if not steps or _is_named(bug, before, entry):
                earned[bug.id] = entry.at
                break
    return earned


def _is_named(bug, before, entry):
    """One of its signs is among the errors that the peer noted, on the bug's page or on leaving it."""
    is_there = fnmatchcase(entry.page, bug.page) or fnmatchcase(before.page, bug.page)
    return is_there and bool(re.search(bug.signs[0], entry.errors, re.IGNORECASE))


def _control(entry):
    return entry.details.get("fingerprint") or {}
