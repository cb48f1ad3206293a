"""Pages that meet a failed request badly."""

from appwalker_services.garden.bugs import Bug
from appwalker_services.garden.web import Router

routes = Router()
routes.page("/club/faults", "notice.html", title="Faults", text="The club meets on Tuesdays.")

BUGS: tuple[Bug, ...] = ()
