"""A deterministic app of ten states, with three quick bugs and one form that creates a record.

The bugs are an uncaught exception on /tools, a failing API on /weather and a dead button on /seeds.
Nothing that it stores is shown, so every walk sees the same ten pages. `site.asked("/notes", "POST")`
lists the writes.
"""

from tests.support.sites import Reply, as_json, page, redirect

PATHS = ("/", "/shed", "/beds", "/diary", "/tools", "/pots", "/seeds", "/weather", "/notes", "/thanks")
BUG_PATHS = ("/tools", "/weather", "/seeds")

_NOTE_FORM = """<form method="post" action="/notes">
<label>Note <input name="note" required></label> <button id="add">Add note</button></form>"""


def _screen(title, body="", **links):
    anchors = " ".join(f'<a href="/{path}">{label}</a>' for path, label in links.items())
    return Reply(
        page(f"<main><h1>{title}</h1><p>All about the {title.lower()}.</p>{body}{anchors}</main>", title)
    )


def _notes(hit):
    if hit.method != "POST":
        return _screen("New note", _NOTE_FORM)
    if not hit.form.get("note", "").strip():
        return _screen("New note", f'<p role="alert">A note is required.</p>{_NOTE_FORM}')
    return redirect("/thanks")


def ten_states():
    """Routes for `Site`."""
    return {
        "/": _screen("Allotment", shed="Shed", beds="Beds", diary="Diary"),
        "/shed": _screen("Shed", tools="Tools", pots="Pots"),
        "/beds": _screen("Beds", seeds="Seeds", weather="Weather"),
        "/diary": _screen("Diary", notes="New note"),
        "/tools": _screen("Tools", '<button id="sharpen" onclick="window.shears.sharpen()">Sharpen</button>'),
        "/pots": _screen("Pots"),
        "/seeds": _screen("Seeds", '<button id="sow">Sow</button>'),
        "/weather": _screen("Weather", '<script>fetch("/api/rain")</script>'),
        "/notes": _notes,
        "/thanks": _screen("Saved note"),
        "/api/rain": as_json({"error": "no gauge"}, 500),
    }
