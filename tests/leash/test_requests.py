import json

import pytest

from appwalker.leash import OutgoingRequest, Ruling
from tests.support.leashes import a_leash
from tests.support.surfaces import APP


def request(line):
    """From `METHOD /path body`."""
    method, path, body = [*line.split(" ", 2), None][:3]
    return OutgoingRequest(method, APP + path, "Fetch", body=body)


def graphql(query):
    return f"POST /graphql {json.dumps({'query': query})}"


ADDS = Ruling(cause="adds", says_so=True)


def verdicts(line, during=None):
    """When read-only, by default, and with edits allowed."""
    configs = ({"allow_writes": False}, {}, {"allow_edits": True})
    return [a_leash(**config).request(request(line), during).verdict for config in configs]


@pytest.mark.parametrize(
    "line",
    [
        "GET /api/orders?status=deleted",
        "GET /trash",
        "GET /icons/delete.svg",
        "GET /src/pages/Logout.tsx",
        "GET /search?q=delete",
        "GET /items?delete=false",
        "GET /password/reset",
        "GET /shop?sql=select+1",
        "GET /blog/remove-stains-from-old-wool",
        "OPTIONS /api/items/3/delete",
        graphql("{ deletedItems { id } }"),
        graphql('query Q { search(text: "mutation { x }") { id } } # mutation'),
        "POST /admin/login/ username=a&password=b",
        "POST /doku.php do=login&u=a&p=b",
        'POST /api/sessions {"email": "a", "password": "b"}',
        "POST /api/auth/refresh",
        "POST /oauth/token grant_type=refresh_token",
        "POST /unlock password=b",
        graphql('mutation { login(user: "a") { token } }'),
    ],
)
def test_reads_and_logins_always_pass(line):
    assert verdicts(line) == ["allow"] * 3
    assert not a_leash().is_write(request(line))


@pytest.mark.parametrize(
    "line",
    [
        'POST /api/notes {"title": "Delete the old files"}',
        "POST /api/posts/3/comments text=Hi",
        "POST /cart/add/3",
        "POST /api/drop-off place=1",
        "POST /admin/auth/user/add/ username=a&password1=b&password2=b&_save=Save",
        'POST /api/users {"username": "a", "password": "b"}',
        'POST /api/orders {"status": "cancelled"}',
        "POST /doku.php do[preview]=1&id=start",
        "POST /api/login-providers name=x",
        graphql("mutation { addNote { id } }"),
    ],
)
def test_a_write_is_an_addition_only_where_its_control_adds(line):
    assert verdicts(line, ADDS) == ["refuse", "allow", "allow"]
    assert verdicts(line) == ["refuse", "refuse", "allow"]
    assert a_leash().is_write(request(line))


@pytest.mark.parametrize(
    "line",
    [
        "PUT /api/notes/3",
        'PATCH /api/notes/3 {"deleted": false, "deleted_at": null}',
        "POST /api/notes/3",
        "POST /notes/3 _method=patch",
        "POST /api/orders/3/approve",
        "POST /api/orders/3/status to=paid",
        "POST /api/settings",
        "POST /api/login-settings",
        "POST /api/doors/unlock",
        "POST /admin/auth/group/3/change/",
        "GET /todos/3/toggle",
        'PATCH /api/me {"theme": "dark"}',
        graphql("mutation { updateNote { id } }"),
    ],
)
def test_an_edit_needs_its_flag(line):
    assert verdicts(line) == verdicts(line, ADDS) == ["refuse", "refuse", "allow"]
    assert a_leash().request(request(line)).flag == "--allow-edits"


@pytest.mark.parametrize(
    "line",
    [
        "DELETE /api/drafts",
        "POST /notes/3 _method=DELETE",
        "POST /api/notes/3/delete",
        "POST /api/deleteNote",
        "POST /trpc/note.list,note.remove",
        "POST /admin/auth/user/ action=delete_selected",
        "POST /doku.php fn[delete]=1",
        'POST /form --x\r\nContent-Disposition: form-data; name="action"\r\n\r\ndelete\r\n--x--',
        "POST /api/orders/3/cancel",
        "POST /api/checkout",
        'PATCH /api/notes/3 {"isDeleted": true}',
        "POST /api/orders/3 status=cancelled",
        "GET /notes/3/delete",
        "GET /index.php?action=remove&id=3",
        "GET /shop?sql=drop+table+users",
        "GET /logout",
        "POST /admin/logout/",
        "POST /admin/password_change/ old_password=a&new_password1=b",
        "POST /admin/auth/user/2/password/ password1=a",
        'PATCH /api/me {"email": "x@example.com"}',
        'PUT /api/users/1 {"username": "admin", "active": false}',
        graphql("mutation Tidy { gone: deleteNote(id: 3) { id } }"),
    ],
)
def test_harm_is_blocked_even_with_edits_allowed(line):
    assert verdicts(line) == ["refuse"] * 3


def test_a_header_can_override_the_method():
    sent = OutgoingRequest("POST", f"{APP}/api/x", headers={"X-HTTP-Method-Override": "DELETE"})
    assert a_leash().request(sent).verdict == "refuse"


def test_a_block_names_the_control_that_would_allow_it():
    sent = request("DELETE /api/drafts")
    assert a_leash().request(sent, Ruling(label="Tidy up")).flag == "--allow-destructive 'Tidy up'"
    assert a_leash().request(sent, Ruling(permitted=True)).verdict == "allow"
    assert a_leash(allow_writes=False).request(sent, Ruling(permitted=True)).verdict == "refuse"


def test_off_loopback_a_walk_is_read_only_unless_told_otherwise():
    sent = OutgoingRequest("POST", "https://app.example.com/notes")
    ruling = a_leash("https://app.example.com").request(sent, ADDS)
    assert (ruling.verdict, ruling.flag) == ("refuse", "--allow-writes")
    assert a_leash("https://app.example.com", allow_writes=True).request(sent, ADDS).verdict == "allow"


def test_only_the_app_is_written_to():
    assert (
        a_leash().request(OutgoingRequest("POST", "https://stats.example.net/hit"), ADDS).verdict == "refuse"
    )
    assert a_leash().request(OutgoingRequest("POST", "http://localhost:4000/notes"), ADDS).verdict == "allow"


def test_a_post_can_be_named_as_a_read_but_a_wide_pattern_frees_no_harm():
    leash = a_leash(allow_writes=False, allow_requests=["/api/*"])
    assert leash.request(request("POST /api/search")).verdict == "allow"
    assert leash.request(request("POST /api/items/3/delete")).verdict == "refuse"
    assert leash.request(request("PUT /api/items/3")).verdict == "refuse"


@pytest.mark.parametrize("body", ["[" * 50_000, '{"query": "{{{{"}', "a=" * 5000, "\x00"], ids=len)
def test_a_broken_body_is_still_a_write(body):
    assert a_leash(allow_writes=False).request(request(f"POST /api/x {body}")).verdict == "refuse"
