"""The gardening club: the wing whose bugs throw no error. Each part is walked from `/club/PART`."""

from appwalker_services.garden.club import collections, faults, records, validation
from appwalker_services.garden.web import Router

PARTS = {"records": records, "validation": validation, "collections": collections, "faults": faults}
CLUB_BUGS = tuple(bug for part in PARTS.values() for bug in part.BUGS)
ALLOWED_LABELS = ("Log out",)
"""What a walk of the club may press, beside all that `--disposable` allows."""

routes = Router(*(part.routes for part in PARTS.values()))
