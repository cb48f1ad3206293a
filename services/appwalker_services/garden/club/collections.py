"""Lists that sort, search, filter, page or count wrongly."""

from appwalker_services.garden.bugs import Bug
from appwalker_services.garden.web import Router

routes = Router()
routes.page("/club/collections", "notice.html", title="Collections", text="The club meets on Tuesdays.")

BUGS: tuple[Bug, ...] = ()
