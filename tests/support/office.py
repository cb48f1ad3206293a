"""An app with five bugs, and what may stand at its address when they are checked again."""

from tests.support.login_sites import PASSWORD_FIELD, USER_FIELD, form
from tests.support.sites import Reply, page, redirect

MENU = '<nav><a href="/">Desk</a> <a href="/invoices">Invoices</a> <a href="/team">Team</a></nav>'
NOISE = '<script>console.error("the font cache is cold")</script>'
WORKS = "this.after('Sent to the printer')"
LOGIN_PAGE = page("<h1>Welcome back</h1>" + form(USER_FIELD + PASSWORD_FIELD), "Office")
NOTICE = page("<h1>Down for maintenance</h1>", "Office")


def framed(content):
    return Reply(page(f"{MENU}<main>{content}</main>", "Office"))


def office(*, fixed=False, heading="Invoices", on_print=None):
    """Print is dead, /team throws as it loads, /ledger answers 500, /plans is missing, and /invoices logs."""
    handler = f'onclick="{on_print or WORKS}"' if fixed else ""
    team = "" if fixed else "<script>loadTeam()</script>"
    links = '<a href="/ledger">Ledger</a> <p>and <a href="/plans">Plans</a></p>'
    routes = {
        "/": framed(f"<h1>Desk</h1>{links}"),
        "/invoices": framed(f"<h1>{heading}</h1><button {handler}>Print</button>{NOISE}"),
        "/team": framed(f"<h1>Team</h1><p>Ada and Ben</p>{team}"),
        "/ledger": Reply(page("<h1>Internal Server Error</h1>", "500"), 500),
    }
    if fixed:
        routes["/ledger"] = Reply(page("<h1>All entries</h1><p>None yet.</p>", "Books"))
        routes["/plans"] = framed("<h1>Plans</h1><p>Three of them.</p>")
    return routes


def bakery():
    """It has the office's addresses, and a working button of the same name."""
    menu = '<nav><a href="/">Bread</a> <a href="/cakes">Cakes</a> <a href="/hours">Hours</a></nav>'
    links = '<a href="/ledger">Ledger</a> <p>and <a href="/plans">Plans</a></p>'
    content = f'<main><h1>Fresh today</h1><button onclick="{WORKS}">Print</button>{links}</main>'
    return {"/*": Reply(page(menu + content, "Bakery"))}


STAND_INS = {
    "login by redirect": {"/login": Reply(LOGIN_PAGE), "/*": redirect("/login")},
    "login in place": {"/*": Reply(LOGIN_PAGE)},
    "maintenance": {"/*": Reply(NOTICE)},
    "maintenance with 503": {"/*": Reply(NOTICE, 503)},
    "a notice in a language that no list has": {"/*": framed("<h1>Huoltokatko</h1><p>Palaamme pian.</p>")},
    "another app": bakery(),
}
