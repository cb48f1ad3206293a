"""An app that keeps notes, as server-rendered pages and as a script's page in several shapes."""

from html import escape

from tests.support.sites import Reply, as_json, page, redirect

NAMES = ("Boiler", "Roof", "Izquierda", "Sample zqolder")
"""The notes that are there at the start. The last is an earlier walk's."""
PAGE_ROWS = 3

_SCRIPT = """<script>
const call = (method, url, body) => fetch(url, {method, body: JSON.stringify(body)}).then(draw, () => {});
const store = (method, id, change) => REST ? call(method, `/api/notes${id ? `/${id}` : ""}`, change)
  : call("POST", "/rpc", {m: method.length, k: id, ...change});
const patch = (id, change) => store("PATCH", id, change), drop = (id) => store("DELETE", id);
const field = (id) => `<input id=name aria-label=Title value="${notes.find((one) => one.id == id).title}">
  <button id=save onclick="patch(${id}, {title: this.previousElementSibling.value})">Save</button>`;
const ask = (html) => { box.innerHTML = `<h2>Note</h2>${html}`; box.showModal() };
const sure = (id) => ask(`<p>Delete it for good?</p><button onclick="box.close()">Cancel</button>
  <button onclick="drop(${id})">Yes</button>`);
const offer = (id) => (popup.innerHTML = `<div role=menu><button role=menuitem onclick="sure(${id})">Delete</button></div>`);
let notes;
async function draw() {
  notes = await (await fetch("/api/notes")).json();
  list.innerHTML = notes.map(({id, title, remark}) => `ROW`).join("");
  popup.innerHTML = ""; box.close();
}
draw();
</script>"""
_PAGE = """<title>Notes</title><main><h1>Notes</h1>
<form onsubmit="event.preventDefault(); store('POST', 0, {title: fresh.value}); fresh.value = ''">
<label>Title <input id=fresh required></label><button>Add note</button></form>
<div id=list></div>BESIDE</main><div id=popup></div><dialog id=box aria-label=Note></dialog>"""
_TICK = """<button class=tick onclick="patch(${id}, {done: true})">Valmis</button>"""
_DELETE = """<button class=delete onclick="confirm('Delete it?') && drop(${id})">Delete</button>"""
_REMARK = """<form onsubmit="event.preventDefault(); call('POST', '/remarks', {k: ${id}, remark: this.firstChild.value})"
  ><input class=remark aria-label=Tag><button class=add>Add tag</button></form>"""
ROWS = {
    "row": "<li><span>${title}</span> " + _TICK + _DELETE + "</li>",
    "cards": "<div><div><p>${title}</p></div><div>" + _TICK + "</div><div>" + _DELETE + "</div></div>",
    "inline": """<li><span>${title}</span> <button class=edit onclick="this.parentNode.innerHTML = field(${id})">Edit</button>"""
    + _DELETE
    + "</li>",
    "dialog": """<li><span>${title}</span> <button class=edit onclick="ask(field(${id}))">Edit</button>
        <button class=delete onclick="sure(${id})">Delete</button></li>""",
    "menu": """<li><span>${title}</span> <button aria-label="More actions" onclick="offer(${id})">⋮</button></li>""",
    "hover": """<li class=shy><span>${title}</span> """
    + _TICK
    + """<button class=cross onclick="drop(${id})">×</button></li>""",
    "author": "<li><span>${title}</span> <a href=/notes/1/edit/>Ann</a></li>",
    "stubborn": """<li><span>${title}</span> <button onclick="call('POST', '/rpc', {m: 0})">Delete</button></li>""",
    "tag first": "<li><b>${remark ?? ''}</b> <span>${title}</span> " + _REMARK + _TICK + _DELETE + "</li>",
    "tag last": "<li><span>${title}</span> <b>${remark ?? ''}</b> " + _REMARK + _TICK + _DELETE + "</li>",
    "bulk": "<li><input type=checkbox value=${id} aria-label=Select> <span>${title}</span></li>",
    "only the last": "${id == notes.at(-1).id ? `<span>${title}</span>` : ''}",
}
_BESIDE = {
    "hover": "<style>.cross { display: none } .shy:hover .cross { display: inline }</style>",
    "bulk": """<button id=all onclick="list.querySelectorAll(':checked').forEach((one) => drop(one.value))">Delete selected</button>""",
}
_CLEAR_ALL = """<div><span id=list></span><button id=all onclick="call('POST', '/rpc', {m: 9})">Clear all</button></div>"""


class Notes:
    """`routes` are for `site`. `kept` has each note by its id."""

    def __init__(self):
        self.kept = {id: {"id": id, "title": name} for id, name in enumerate(NAMES, 1)}
        self._last_id = len(NAMES)
        self.routes = {"/api/notes*": self._rest, "/rpc": self._rpc, "/remarks": self._remark}
        self.routes |= {"/spa": _spa, "/notes/*": self._rendered, "/favicon.ico": Reply()}

    @property
    def added(self):
        return [note for id, note in self.kept.items() if id > len(NAMES)]

    @property
    def others_are_untouched(self):
        """But for a remark."""
        now = [{k: v for k, v in note.items() if k != "remark"} for note in self.kept.values()]
        return now[: len(NAMES)] == list(Notes().kept.values())

    def _write(self, method, id, change):
        if method == "POST":
            id = self._last_id = self._last_id + 1
            self.kept[id] = {"id": id}
        if method == "DELETE":
            return self.kept.pop(id)
        self.kept[id] |= change
        return self.kept[id]

    def _rest(self, hit):
        if hit.method == "GET":
            return as_json(list(self.kept.values()))
        id = int(hit.path.removeprefix("/api/notes").strip("/") or 0)
        note = self._write(hit.method, id, hit.json if hit.body else {})
        return as_json(note, 201 if hit.method == "POST" else 200)

    def _rpc(self, hit):
        """Neither the call nor its answer says what it is about."""
        change = hit.json
        if (code := change.pop("m")) == 9:
            self.kept.clear()
        elif code:
            self._write({4: "POST", 5: "PATCH", 6: "DELETE"}[code], change.pop("k"), change)
        return as_json({})

    def _remark(self, hit):
        self.kept[hit.json["k"]]["remark"] = hit.json["remark"]
        return as_json({})

    def _rendered(self, hit):
        _, _, id, view, *_ = f"{hit.path}/".split("/")
        if not id:
            return self._list(hit.query)
        if id == "add":
            return self._form(hit, 0, "Add note")
        if not (note := self.kept.get(int(id))):
            return Reply(page("<h1>Not found</h1>"), 404)
        title = escape(note["title"])
        if view == "edit":
            return self._form(hit, int(id), f"{title} | Change note")
        if hit.method == "POST":
            self._write(
                *(("DELETE", int(id), {}) if view == "delete" else ("PATCH", int(id), {"done": True}))
            )
            return redirect("/notes/")
        if view == "delete":
            return f"""<h1>Are you sure?</h1><p>Do you want to delete the note {title}?</p>
                <form method=post><input type=submit value="Yes, I'm sure"> <a href="/notes/">No</a></form>"""
        finish = f"<form method=post action='/notes/{id}/finish/'><button>Valmis</button></form>"
        return Reply(
            page(f"<main><h1>{title}</h1><a href='/notes/{id}/edit/'>Edit</a>{finish}</main>", title)
        )

    def _list(self, query):
        found = [note for note in self.kept.values() if query.get("q", "") in note["title"]]
        number = int(query.get("page", 1))
        shown = found[(number - 1) * PAGE_ROWS : number * PAGE_ROWS]
        rows = "".join(
            f"<tr><td><a href=/notes/{one['id']}/>{escape(one['title'])}</a><td>open" for one in shown
        )
        more = f"<a href=?page={number + 1}>Next</a>" * (len(found) > number * PAGE_ROWS)
        search = "<form role=search><input type=search name=q aria-label=Search></form>"
        finder = search if self.is_searched else f"<p class=pager>{more}</p>"
        return f"<main><h1>Notes</h1><a href=/notes/add/>Add note</a><table>{rows}</table>{finder}</main>"

    is_searched = False
    """The list has a search box in place of its pager."""

    def _form(self, hit, id, heading):
        title, complaint = hit.form.get("title", self.kept.get(id, {}).get("title", "")), ""
        if hit.method == "POST" and title.strip() and "&" not in title:
            id = self._write("PATCH" if id else "POST", id, {"title": title})["id"]
            return redirect(f"/notes/{id}/edit/" if "stay" in hit.form else "/notes/")
        if hit.method == "POST":
            complaint = "<ul class=errorlist><li>Enter a valid title.</ul>"
        body = f"""<main><h1>{"Change note" if id else heading}</h1><form method=post>{complaint}
            <label>Title <input id=name name=title value="{escape(title)}"></label><input type=submit value=Save>
            <input type=submit name=stay value="Save and continue editing"></form>
            {f"<a href=/notes/{id}/delete/>Delete</a>" * bool(id)}</main>"""
        return Reply(page(body, heading))


def _spa(hit):
    """`?shape=row&by=rest`, or `by=rpc`."""
    shape = hit.query["shape"]
    script = _SCRIPT.replace("ROW", ROWS[shape]).replace("REST", str(hit.query.get("by") == "rest").lower())
    body = _PAGE.replace("<div id=list></div>", _CLEAR_ALL) if shape == "only the last" else _PAGE
    return body.replace("BESIDE", _BESIDE.get(shape, "")) + script
