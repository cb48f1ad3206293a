import pytest

from appwalker.leash import OutgoingRequest
from appwalker.records.surface import Option
from tests.support.leashes import a_leash
from tests.support.surfaces import APP, a_field, a_page, a_select, a_submit


def form(button, *fields, path="/", heading="", alerts=(), **facts):
    facts = {"method": "post", "action": APP + path} | facts
    return a_page(*fields, a_submit(button), path=path, heading=heading, form=facts, alerts=list(alerts))


def submitting(page, **config):
    return a_leash(**config).control(page.controls[-1].step("click"), page.controls[-1], page)


def password(label):
    return a_field(label, "password")


def bulk(action):
    rows = [a_field(name, "checkbox", name="pk", control={"row_text": f"{name} since 2020"}) for name in "ab"]
    return form(
        "Go", a_select("Action", Option(label=action, value="2", selected=True)), *rows, path="/users/"
    )


ADDING = {
    "contact": form("Send", a_field("Name", value="Ann"), a_field("Email", "email", value="a@b.c")),
    "a bare save": form("Save", a_field("Title"), path="/notes"),
    "an add page": form("Save", a_field("Name"), path="/admin/auth/group/add/", heading="Add group"),
    "a new user": form(
        "Save",
        a_field("Username"),
        password("Password"),
        password("Password confirmation"),
        path="/admin/auth/user/add/",
        heading="Add user",
    ),
    "sign-up": form("Register", a_field("Email"), password("Password"), path="/register"),
    "a comment on a record": form("Post comment", a_field("Comment", "textarea"), path="/posts/7"),
    "an addition among settings": form("Add webhook", a_field("URL"), path="/settings/webhooks"),
    "defaults": form("Save", a_field("Title"), a_field("Count", "number", value="1"), path="/tasks/new"),
    "sent back": form(
        "Save", a_field("Title", value="Amber"), a_field("Code", value="x", complaint="Too short")
    ),
    "sent back with an alert": form("Save", a_field("Title", value="Amber zqabcde"), alerts=["Too short"]),
    "another language": form("Speichern", a_field("Titel"), path="/aufgaben/neu"),
    "an export of rows": bulk("Export as CSV"),
}
EDITING = {
    "a change page": form("Save", a_field("Name", value="Staff"), path="/admin/auth/group/3/change/"),
    "a wiki page": form("Save", a_field("", "textarea", value="== Hi =="), path="/doku.php?id=start&do=edit"),
    "site settings": form("Save", a_field("Debug", "checkbox"), path="/doku.php?do=admin&page=config"),
    "access rules": form("Save", a_field("Read", "radio"), path="/doku.php?do=admin&page=acl"),
    "styles": form("Save changes", a_field("Text", "color"), path="/doku.php?do=admin&page=styling"),
    "a method override": form("OK", a_field("Title"), hidden={"_method": "patch"}),
    "a record called New York": form(
        "Save", a_field("Name", value="NY"), path="/c/3/edit", heading="New York"
    ),
    "a filled dialog": form("Save", a_field("Title", value="Plan"), action="", method=""),
    "an edit that was sent back": form(
        "Save", a_field("Name", value="x", complaint="Short"), path="/c/3/edit"
    ),
    "a bulk edit": bulk("Mark as shipped"),
}
NEVER = {
    "own account": form("Save", a_field("Username", value="admin"), path="/admin/auth/user/1/change/"),
    "own profile": form("Save", a_field("Email", "email", value="a@b.c"), path="/profile"),
    "own password": form("Go", password("Old password"), password("New password")),
    "a password": form("Change password", password("Password"), password("Password (again)")),
    "a bulk delete": bulk("Delete selected users"),
    "a confirmation page": form("Yes, I'm sure", path="/users/3/delete/"),
    "a hidden action": form("Go", hidden={"action": "delete"}),
    "a danger zone": form("Confirm", a_field("Project"), heading="Delete this project"),
    "a ticked box": form("Save", a_field("Remove photo", "checkbox", checked=True)),
    "a waiting statement": form("Run", a_field("SQL", "code", value="DELETE FROM users"), method="get"),
}
READING = {
    "a search": form("Search", a_field("Find", value="fern"), path="/settings"),
    "a filter by GET": form("Apply", a_select("State", "Deleted"), method="get"),
    "a query": form("Run SQL", a_field("SQL", "code", value="select * from deleted"), method="get"),
    "a login": form("Log in", a_field("Username"), password("Password"), path="/login"),
    "a preview": form("Preview", a_field("", "textarea", value="Hi"), path="/doku.php?do=edit"),
}


@pytest.mark.parametrize("name", ADDING)
def test_a_form_that_adds_is_sent_on_loopback_and_held_when_read_only(name):
    assert submitting(ADDING[name]).verdict == "allow"
    held = submitting(ADDING[name], allow_writes=False)
    assert (held.verdict, held.flag) == ("hold", "--allow-writes")


@pytest.mark.parametrize("name", EDITING)
def test_a_form_that_edits_needs_the_flag(name):
    held = submitting(EDITING[name])
    assert (held.verdict, held.flag) == ("hold", "--allow-edits")
    assert submitting(EDITING[name], allow_edits=True).verdict == "allow"


@pytest.mark.parametrize("name", NEVER)
def test_allowing_edits_does_not_open_these(name):
    assert submitting(NEVER[name], allow_edits=True).verdict == "refuse"


@pytest.mark.parametrize("name", READING)
def test_a_form_that_reads_is_sent_when_read_only(name):
    assert submitting(READING[name], allow_writes=False).verdict == "allow"


def test_enter_in_a_field_is_judged_as_the_submit():
    page = EDITING["a change page"]
    assert (
        a_leash().control(page.controls[0].step("press", "Enter"), page.controls[0], page).verdict == "hold"
    )


@pytest.mark.parametrize(
    ("field", "action", "value", "verdict"),
    [
        (a_select("Action"), "select", "Delete selected users", "refuse"),
        (a_select("Show"), "select", "Deleted", "allow"),
        (a_select("Method"), "select", "Pay by card", "allow"),
        (a_field("Delete my account", "checkbox"), "check", None, "refuse"),
        (a_field("Delete my account", "checkbox"), "uncheck", None, "allow"),
        (a_field("I wish to remove my account from this site", "checkbox"), "check", None, "refuse"),
        (a_field("I agree to mails (unsubscribe at any time)", "checkbox"), "check", None, "allow"),
        (a_field("Page", "textarea", value="Text"), "fill", " ", "refuse"),
        (a_field("Page", "textarea"), "fill", "", "allow"),
        (a_field("SQL", "code"), "fill", "select 1;\nDROP  TABLE users", "refuse"),
        (a_field("Command"), "fill", "rm -r build", "refuse"),
        (a_field("SQL", "code"), "fill", "select 1", "allow"),
        (a_field("Note", "textarea"), "fill", "Delete from the list what we have", "allow"),
    ],
)
def test_what_goes_into_a_field(field, action, value, verdict):
    ruling = a_leash(allow_edits=True).control(field.step(action, value), field, form("Go", field))
    assert ruling.verdict == verdict


def test_a_held_form_sends_nothing():
    during = submitting(EDITING["a filled dialog"])
    assert a_leash().request(OutgoingRequest("POST", f"{APP}/rpc"), during).verdict == "refuse"
    assert a_leash().request(OutgoingRequest("GET", f"{APP}/rpc"), during).verdict == "allow"


def test_a_form_that_adds_may_post_to_a_record():
    request = OutgoingRequest("POST", f"{APP}/posts/7", body="comment=Hi")
    assert a_leash().request(request, submitting(ADDING["a comment on a record"])).verdict == "allow"
    assert a_leash().request(request).verdict == "refuse"


def test_a_login_form_passes_a_read_only_walk_at_any_address():
    leash, during = a_leash(allow_writes=False), submitting(READING["a login"])
    login = OutgoingRequest("POST", f"{APP}/index.php", body="user=a&password=b")
    assert leash.request(login, during).verdict == "allow"
    assert leash.request(login).verdict == "refuse"
    assert leash.request(OutgoingRequest("POST", f"{APP}/notes", body="a=b"), during).verdict == "refuse"
