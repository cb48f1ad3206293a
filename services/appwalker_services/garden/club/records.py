"""Records that are not kept as they were written."""

from appwalker_services.garden.bugs import Bug
from appwalker_services.garden.web import Router

routes = Router()
routes.page("/club/records", "notice.html", title="Records", text="The club meets on Tuesdays.")

BUGS: tuple[Bug, ...] = ()
