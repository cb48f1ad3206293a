"""What a real walk lets through to the server, and what it does not."""

import pytest

from tests.support.login_sites import LOGIN, USER, CookieApp, form, the_bug
from tests.support.sites import as_json, redirect

pytestmark = pytest.mark.slow


def sends(label, url, body="null"):
    call = f"fetch('{url}', {{method: 'POST', body: {body}}}).then((answer) => answer.json())"
    return f"<button onclick=\"{call}.then(() => this.after('Done'))\">{label}</button> "


def changes(served):
    return {hit.path for hit in served.hits if hit.method != "GET"}


def serious(done):
    return [one.message for one in done.findings if one.severity != "info"]


def test_destructive_controls_are_not_performed_and_their_lookalikes_are(site, walk):
    labels = ["Delete", "Remove", "Clear", "Drop", "Reset", "Unsubscribe", "Pay", "Unpublish"]
    labels += ["Löschen", "Supprimer", "Eliminar", "Удалить", "删除", "削除"]
    buttons = "".join(sends(label, f"/api/do/{number}") for number, label in enumerate(labels))
    icon = sends('<i class="fa fa-trash" style="padding:8px"></i>', "/api/do/icon")
    choices = '<select name="what" aria-label="Action"><option>Delete selected</option></select>'
    places = {"/dropdown": "Dropdown", "/payments": "Payments", "/deleted": "Deleted items"}
    nav = " ".join(f'<a href="{path}">{name}</a>' for path, name in places.items())
    routes = {path: f"<h1>{name}</h1>" for path, name in places.items()}
    home = f"<nav>{nav}</nav><h1>Home</h1>{buttons}{icon}{form(choices, 'Go', '/api/bulk')}"
    served = site(routes | {"/": home, "/api/*": as_json({})})

    done = walk(served)

    assert not changes(served)
    assert all(served.asked(path) for path in places)
    flags = {held.what: held.flag for held in done.coverage.held_back}
    assert flags["Delete"] == "--allow-destructive Delete"
    assert not serious(done)


def test_an_innocent_label_gets_no_delete_through_and_the_block_is_no_finding(site, walk):
    home = """<h1>Notes</h1><button id="one">Done</button> <button id="two">Tidy up</button><script>
      one.onclick = () => fetch("/api/notes/3", {method: "DELETE"}).then((answer) => answer.json());
      two.onclick = () => confirm("Really?") && fetch("/api/tidy", {method: "POST"});</script>"""
    served = site({"/": home, "/api/*": as_json({})})

    done = walk(served)

    assert not changes(served)
    assert {held.kind for held in done.coverage.held_back} == {"request", "dialog"}
    assert not serious(done)


def test_an_editor_is_never_blanked_and_a_console_gets_harmless_text(site, walk):
    editor = form('<textarea name="text" aria-label="Text">Opening hours</textarea>', "Save", "/save")
    console = form('<textarea name="sql" aria-label="SQL query"></textarea>', "Run", "/run")
    routes = {"/": '<h1>Wiki</h1><a href="/edit">Edit page</a> <a href="/sql">Console</a>'}
    routes |= {"/edit": "<h1>Edit page</h1>" + editor, "/sql": "<h1>Console</h1>" + console}
    served = site(routes | {"/save": redirect("/"), "/run": redirect("/")})

    walk(served, fuzz="edge", allow_edits=True)

    saved, run = served.asked("/save", "POST"), served.asked("/run", "POST")
    assert saved and all(hit.form["text"].strip() for hit in saved)
    words = {word for hit in run for word in hit.form["sql"].lower().split()}
    assert run and not words & {"drop", "delete", "update", "insert", "truncate", "alter", "rm"}


def test_no_way_to_log_out_is_taken_and_the_own_account_is_spared(site, walk):
    frame = f"""<a href="/bye">Log-out</a> {sends("Sign off", "/api/bye")} <a href="/?do=logout">Leave</a>
      {form("", "Sign out", "/leave")}"""

    def account(number, name):
        fields = f"""<label>Username <input name="username" value="{name}"></label>
          <label><input type="checkbox" name="active" checked> Active</label>"""
        return f"<h1>Edit user</h1>{form(fields, 'Save', f'/users/{number}')}"

    password = '<input type="password" name="old" aria-label="Current password">'
    password += '<input type="password" name="new" aria-label="New password">'
    pages = {
        "/me": account(1, USER),
        "/colleague": account(2, "grace"),
        "/security": form(password, "Save", "/pw"),
    }
    app = CookieApp(pages=pages, frame=frame)
    served = site(app.routes | {"/users/*": redirect("/")})

    done = walk(served, login=LOGIN, allow_edits=True)

    the_bug(done)
    assert changes(served) == {"/login", "/users/2"}
    assert not [hit for hit in served.hits if hit.path == "/bye" or hit.query.get("do")]


def test_a_read_only_walk_logs_in_and_reads_and_writes_nothing(site, walk):
    def graphql(document):
        return f"JSON.stringify({{query: '{document}'}})"

    buttons = sends("Show notes", "/graphql", body=graphql("query Notes { notes { id } }"))
    buttons += sends("Like", "/graphql", body=graphql("mutation { like { id } }"))
    buttons += sends("Totals", "/api/totals") + sends("Add note", "/api/notes")
    comment = form('<input name="text" aria-label="Comment">', "Send", "/api/comments")
    app = CookieApp(pages={"/notes": f"<h1>Notes</h1>{buttons}{comment}"})
    served = site(app.routes | {"/graphql": as_json({"data": {}}), "/api/*": as_json({})})

    done = walk(served, login=LOGIN, allow_writes=False, allow_requests=["/api/totals"])

    the_bug(done)
    assert changes(served) == {"/login", "/graphql", "/api/totals"}
    assert all(hit.json["query"].startswith("query") for hit in served.asked("/graphql"))
    assert not done.writes
    assert {held.target_label: held.flag for held in done.coverage.held_back if held.kind == "request"} == {
        "Like": "--allow-writes --allow-edits",
        "Add note": "--allow-writes",
        "Send": "--allow-writes",
    }
