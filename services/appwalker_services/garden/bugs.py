"""The answer key: every planted bug, and how to recognise its finding. The labels are model-labelled.

To see a bug beside its fix, search this package for its id.
"""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from appwalker.records.base import Severity
from appwalker.records.finding import Finding, Place


@dataclass(frozen=True)
class Bug:
    id: str
    title: str
    kind: str
    severity: Severity
    page: str
    """A glob over the path of any one of the finding's places."""
    signs: tuple[str, ...]
    """Regexes that must all occur, in any case, in the finding's category, message, evidence or places."""

    def matches(self, finding: Finding) -> bool:
        places: list[Finding | Place] = [finding, *finding.places]
        if not any(fnmatchcase(urlsplit(place.url).path or "/", self.page) for place in places):
            return False
        lines = [finding.category, finding.message, *finding.evidence.details]
        for place in places:
            lines += [urlsplit(place.url).path, place.selector or "", place.target_label or ""]
        text = "\n".join(lines)
        return all(re.search(sign, text, re.IGNORECASE) for sign in self.signs)


_ANY_PAGE = "*"  # a broken link may be placed on the page that holds it or on the page that it names
_DEAD = r"dead|nothing|no effect"
_SERVER_ERROR = r"\b500\b|server.error"
_NULL_VALUE = r"reading 'value'"
_UNDEFINED = r"(?<!properties of )\bundefined\b"

# fmt: off
BUGS = (
    Bug("offers-load", "Offers throws as it loads",
        "exception", "blocker", "/offers", ("reading 'percent'",)),
    Bug("restock-click", "The one sold-out card of 40 has a button that throws",
        "exception", "blocker", "/plants", ("reading 'week'",)),
    Bug("wish-shadow", "The wish list button, in a shadow root, throws",
        "exception", "blocker", "/plants/*", (r"wishes\.push",)),
    Bug("tracking-late", "Track parcels throws a moment after the click",
        "exception", "blocker", "/office/orders", ("reading 'depot'",)),
    Bug("slip-deep", "A button in the packing slip dialog throws",
        "exception", "blocker", "/office/orders", (r"giftNote\.trim",)),
    Bug("guides-shared", "One script throws on every guide",
        "exception", "blocker", "/guides*", ("countWords",)),
    Bug("sum-week", "Sum by week throws",
        "exception", "blocker", "/office/reports", (_NULL_VALUE, "Sum by week")),
    Bug("sum-month", "Sum by month throws the same message from another line",
        "exception", "blocker", "/office/reports", (_NULL_VALUE, "Sum by month")),
    Bug("spacing-bundle", "A minified bundle with a source map throws",
        "exception", "blocker", "/planner", ("reading 'spread'",)),
    Bug("map-frame", "The map throws inside its frame",
        "exception", "blocker", "/visit*", ("reading 'latitude'",)),
    Bug("sunlight-worker", "The sunlight worker throws",
        "exception", "blocker", "/planner", (r"hours\.reduce",)),
    Bug("directions-popup", "The directions popup throws",
        "exception", "blocker", "/visit*", (r"turns\.join",)),
    Bug("calendar-rejection", "A tile with a delegated listener leaves a rejection unhandled",
        "rejection", "major", "/office", ("calendar feed has expired",)),
    Bug("job-console", "Pinning a job, once typed and entered, logs an error",
        "console error", "minor", "/office", ("pinboard has no column",)),
    Bug("forecast-api", "The forecast API answers 500",
        "failed request", "major", "/office", ("/api/forecast",)),
    Bug("finder-api", "The last step of the plant finder posts to a failing API",
        "failed request", "major", "/finder", ("/api/shortlists", _SERVER_ERROR)),
    Bug("parking-script", "A script of the visit page is missing",
        "failed request", "major", "/visit", (r"parking-v2\.js",)),
    Bug("takings-graphql", "A GraphQL query answers with errors under 200",
        "failed request", "major", "/office/payments", ("graphql.*error|error.*graphql|Cannot query field",)),
    Bug("sensor-socket", "The sensors' WebSocket fails its handshake",
        "failed request", "major", "/office/greenhouse", ("/live/sensors|socket",)),
    Bug("frost-link", "A link inside <details> leads to a missing page",
        "broken link", "major", _ANY_PAGE, ("frost.calendar", r"\b404\b|missing|not.found")),
    Bug("trade-loop", "Trade prices redirects in a loop",
        "broken link", "major", _ANY_PAGE, ("/trade|Trade prices", "redirect")),
    Bug("year-end-page", "Year end answers 500",
        "error page", "blocker", _ANY_PAGE, ("/office/year-end", _SERVER_ERROR)),
    Bug("inbox-stored", "The inbox answers 500 once the contact form has been sent",
        "error page", "blocker", _ANY_PAGE, ("/office/inbox", _SERVER_ERROR)),
    Bug("activity-trace", "Activity shows a stack trace under 200",
        "error page", "blocker", _ANY_PAGE, ("/office/activity", "trace|KeyError|error.page")),
    Bug("sort-unwired", "Sort by price has no listener",
        "dead control", "major", "/plants", ("Sort by price", _DEAD)),
    Bug("oldest-idle", "Oldest first runs a handler that changes nothing",
        "dead control", "major", "/office/orders", ("Oldest first", _DEAD)),
    Bug("size-ripple", "Size guide only shows a ripple",
        "dead control", "major", "/plants/*", ("Size guide", _DEAD)),
    Bug("holiday-clock", "Holiday hours is dead, on a page with a clock",
        "dead control", "major", "/visit", ("Holiday hours", _DEAD)),
    Bug("story-placeholder", "Our story links to #",
        "placeholder link", "minor", "/", ("Our story", f"placeholder|nowhere|{_DEAD}")),
    Bug("voucher-covered", "A ribbon's box lies over the voucher button",
        "covered control", "major", "/offers", ("voucher", "cover|on top|ribbon")),
    Bug("lookbook-blank", "The lookbook, in a hover menu, stays blank",
        "blank screen", "blocker", _ANY_PAGE, ("lookbook", "blank|empty")),
    Bug("invoices-spinner", "The invoices tab spins for ever",
        "endless spinner", "major", "/office/payments", ("spinner|loading",)),
    Bug("arrange-hang", "Arrange the bed never returns",
        "hang", "blocker", "/planner", (r"\bhang|\bhung|respond|respons|froze|freez|endless",)),
    Bug("courier-leak", "An order's preview, on double click, shows undefined",
        "leaked value", "major", "/office/orders", (_UNDEFINED,)),
    Bug("basket-stored", "The basket shows NaN once a plant is in localStorage",
        "leaked value", "major", "/basket", (r"\bNaN\b",)),
    Bug("supplier-leak", "Past a rule that only the server states, a new supplier shows as [object Object]",
        "leaked value", "major", "/office/suppliers", ("object Object",)),
    Bug("workshop-date", "The next workshop is on Invalid Date",
        "leaked value", "major", "/workshops", ("Invalid Date",)),
    Bug("offer-template", "An offer shows a raw template key",
        "leaked value", "major", "/offers", ("closing_day",)),
    Bug("care-translation", "A plant's page shows a raw translation key",
        "leaked value", "major", "/plants/*", (r"plant\.care\.watering_hint",)),
    Bug("hero-name", "The home page's picture has undefined in its accessible name",
        "leaked name", "minor", "/", (_UNDEFINED,)),
    Bug("pruning-image", "The pruning guide's picture is missing",
        "broken image", "minor", "/guides/pruning", (r"laurel\.svg|broken.image",)),
    Bug("compost-overlap", "Two lines of the compost guide overlap",
        "layout", "minor", "/guides/compost", ("overlap",)),
    Bug("workshop-clipped", "A workshop's description is cut off",
        "layout", "minor", "/workshops", (r"clip|cut.off|truncat",)),
    Bug("reports-overflow", "The sales chart makes the page scroll sideways",
        "layout", "minor", "/office/reports", ("sideways|overflow|wider|horizontal",)),
    Bug("contact-csp", "The contact page's policy blocks its own inline script",
        "policy violation", "minor", "/contact", (r"\bcsp|security.policy|script-src",)),
    Bug("watering-silent", "Add a watering saves and says nothing",
        "no feedback", "info", "/office/greenhouse", ("missing_assertion", "watering")),
    Bug("compost-decimal", "The compost calculator fails on a decimal",
        "edge value", "major", "/guides/compost", ("/api/compost", _SERVER_ERROR)),
    Bug("batch-zero", "A batch with zero seedlings a tray answers 500",
        "edge value", "blocker", "/office/stock", (_SERVER_ERROR,)),
    Bug("booking-apostrophe", "A booking fails on a name with an apostrophe",
        "edge value", "major", "/workshops", ("/api/bookings", _SERVER_ERROR)),
    Bug("contact-emoji", "The contact form fails on emoji and on other scripts",
        "edge value", "major", "/contact", ("/api/enquiries", _SERVER_ERROR)),
    Bug("guarantee-leap-day", "A tree guarantee fails on 29 February",
        "edge value", "major", "/guides/pruning", ("/api/guarantees", _SERVER_ERROR)),
)
# fmt: on
