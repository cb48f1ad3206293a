"""An app with four forms that lose what they save, its fixed twin, and healthy pages that look like them."""

import html
import time
from collections import defaultdict

from tests.support.sites import as_json, redirect

LOSING = ("optimistic", "dropped-note", "nameless", "settings")

_SCRIPT = """<script>
const [form] = document.forms, out = document.querySelector("#out"), list = document.querySelector("#list");
const api = "/api" + location.pathname;
const post = (data) => fetch(api, {method: "POST", body: JSON.stringify(data)});
const row = (text) => Object.assign(document.createElement("li"), {textContent: text});
const all = async () => (await fetch(api)).json();
const load = async () => list.replaceChildren(...(await all()).map((one) => row(one.title)));
form.onsubmit = async (event) => {
  event.preventDefault();
  const data = Object.fromEntries(new FormData(form));
  %s
};
%s
</script>"""
_TITLE = '<label>Title <input name="title" required></label>'
_ADDS = "await post(data); list.prepend(row(data.title)); form.reset();"
_TABLE = """const add = (one) => { const line = document.querySelector("tbody").insertRow();
  for (const text of [one.title, one.note]) line.insertCell().textContent = text;
  line.insertCell().innerHTML = "<a href='/'>Open</a>"; };
all().then((records) => records.forEach(add));"""


def screen(heading, on_submit, on_load="", *, button="Add", fields=_TITLE, more='<ul id="list"></ul>'):
    form = f"<form>{fields}<button>{button}</button></form>"
    return f'<main><h1>{heading}</h1>{form}<p id="out"></p>{more}</main>' + _SCRIPT % (on_submit, on_load)


def _hub(routes):
    pages = [path for path in routes if path.count("/") == 1]
    menu = " ".join(f'<a href="{one}">{one[1:]}</a>' for one in pages)
    return routes | {"/": f"<nav>{menu}</nav><h1>Notebook</h1>"}


def _api(stored, keep=lambda path, data: data, show=lambda path, records: records):
    def answer(hit):
        if hit.method == "GET":
            return as_json(show(hit.path, stored[hit.path]))
        if (kept := keep(hit.path, hit.json)) is not None:
            stored[hit.path].append(kept)
        return as_json({}, 201)

    return answer


def notebook(*, fixed):
    stored = defaultdict(list, {"/api/settings": [{"name": "Corner shop", "motto": "Always open"}]})

    def keep(path, data):
        lost = {"/api/dropped-note": {"note": ""}, "/api/nameless": {"title": "Untitled"}}
        lost["/api/settings"] = {"motto": "Always open"}
        return data if fixed else None if path == "/api/optimistic" else data | lost[path]

    def settings(hit):
        now = stored["/api/settings"][-1]
        fields = "".join(
            f'<label>{label} <input name="{name}" value="{html.escape(now[name])}"></label>'
            for name, label in (("name", "Shop name"), ("motto", "Motto"))
        )
        return screen(
            "Settings", "await post(data); out.textContent = 'Saved';", button="Save", fields=fields
        )

    return _hub(
        {
            "/optimistic": screen("Ideas", "list.append(row(data.title)); post(data);", "load()"),
            "/nameless": screen("Books", _ADDS + "out.textContent = 'Saved';", "load()", button="Save"),
            "/dropped-note": screen(
                "Visits",
                "await post(data); add(data); form.reset(); out.textContent = 'Saved';",
                _TABLE,
                fields=_TITLE + '<label>Note <textarea name="note"></textarea></label>',
                more="<table><thead><tr><th>Title<th>Note<th></thead><tbody></tbody></table>",
            ),
            "/settings": settings,
            "/api/*": _api(stored, keep),
        }
    )


def look_alikes():
    stored, flashes = defaultdict(list), []

    def show(path, records):
        if path == "/api/slow":
            time.sleep(2)
        return [{"title": "Aardvark"}, {"title": "Abacus"}] if path == "/api/paged" else records

    def posting(heading, after=""):
        return f'<h1>{heading}</h1>{after}<form method="post">{_TITLE}<button>Save</button></form>'

    def flash(hit):
        if hit.method == "POST":
            flashes.append(hit.form["title"])
            return redirect("/flash")
        shown = f'<ul class="messages"><li class="success">{flashes.pop()}</li></ul>' if flashes else ""
        return posting("Flash", shown)

    echo = "await post(data); out.textContent = data.title;"
    in_list = "await post(data); list.replaceChildren(row(data.title));"
    tabs = """<button type="button" role="tab" aria-selected="true" id="a">About</button>
        <button type="button" role="tab" id="b">Mine</button><ul id="list" hidden></ul>"""
    to_tab = "list.hidden = false; a.ariaSelected = 'false'; b.ariaSelected = 'true';"
    profile = '<label>Nickname <input name="title" value="Ann"></label>'
    return _hub(
        {
            "/search": screen("Search", in_list, button="Search"),
            "/calculator": screen("Letter count", in_list, button="Calculate"),
            "/preview": screen("Poster", in_list, button="Preview"),
            "/echo": screen("Echo", echo, button="Save", more="<p>One</p><p>Two</p>"),
            "/toast": screen("Toast", "await post(data); list.append(row('Added ' + data.title));"),
            "/bare-toast": screen("Bare toast", in_list, more='<ul id="list" class="toasts"></ul>'),
            "/thanks": screen(
                "Write to us",
                in_list + "form.remove(); document.querySelector('h1').textContent = 'Your request';",
                button="Send",
            ),
            "/flash": flash,
            "/posted": lambda hit: posting("Posted", f"<ul><li>{hit.form.get('title', '')}</li></ul>"),
            "/wizard": screen("Wizard", in_list + "out.textContent = 'Step 2: your plan';", button="Save"),
            "/paged": screen("Paged", _ADDS, "load()", more='<ul id="list"></ul><a href="/">Next</a>'),
            "/tab": screen("Tabs", _ADDS + to_tab, "load()", more=tabs),
            "/dialog": screen(
                "Dialog",
                _ADDS + "list.parentElement.showModal();",
                "load()",
                more='<dialog><ul id="list"></ul></dialog>',
            ),
            "/late": screen("Late", _ADDS, "setTimeout(load, 2500)"),
            "/slow": screen("Slow", _ADDS, "load()"),
            "/sign-up": screen(
                "Join us",
                in_list,
                button="Sign up",
                fields=_TITLE + '<label>Password <input type="password" autocomplete="new-password"></label>',
            ),
            "/keeps-typing": screen("Tip", "await post(data); out.textContent = 'Saved';", button="Save"),
            "/local": screen(
                "Local",
                _ADDS + "localStorage.title = data.title;",
                "if (localStorage.title) list.append(row(localStorage.title))",
            ),
            "/memory": screen("Memory", "list.append(row(data.title));"),
            "/preferences": screen(
                "Preferences", "out.textContent = 'Saved';", button="Save", fields=profile
            ),
            "/config": screen(
                "Mail settings",
                "await post(data); out.textContent = 'Saved';",
                button="Save",
                fields='<label>Service token <input name="title"></label>',
            ),
            "/api/*": _api(stored, show=show),
        }
    )
