"""Forms that take what they should not, or refuse what they should take."""

from appwalker_services.garden.bugs import Bug
from appwalker_services.garden.web import Router

routes = Router()
routes.page("/club/validation", "notice.html", title="Validation", text="The club meets on Tuesdays.")

BUGS: tuple[Bug, ...] = ()
