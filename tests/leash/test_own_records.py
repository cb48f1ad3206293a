"""How the leash tells the walk's own records from others."""

import json

import pytest

from appwalker.leash.own_records import OwnRecords
from appwalker.leash.places import place_of
from appwalker.leash.ruling import NO_LEAD, Lead, Ruling
from appwalker.web.outgoing import OutgoingRequest
from tests.support.leashes import a_leash
from tests.support.surfaces import APP, a_button, a_field, a_link, a_page, a_submit

TOKEN = "zqabcde"
NAME = f"Sample {TOKEN}"
OPAQUE = "3f2a9c0d-11be-4c55-9d0e-7a1b2c3d4e5f"


def having_typed(*values, own=None, **how):
    own = own or OwnRecords()
    own.made_up = TOKEN
    own.claim(values or [NAME], **how)
    return own


def request(line, body=None):
    method, path = line.split()
    return OutgoingRequest(method, APP + path, "fetch", body=body and json.dumps(body))


@pytest.mark.parametrize(
    ("text", "is_own"),
    [
        (f"{NAME} open Ann", True),
        (f"#14 · 2024-03-01 · SAMPLE {TOKEN.upper()}", True),
        (f"Ann Lee {NAME}", True),
        (f"Roof {NAME}", False),
        (f"Annex {NAME}", False),
        ("Sample zqolder", False),
        (f"Sample zqolder {NAME}", False),
        ("Sample izquierda", False),
    ],
)
def test_a_record_is_its_own_where_its_text_starts_with_what_was_typed(text, is_own):
    assert having_typed("Ann", "Lee", NAME).is_named_by(text) == is_own


def test_only_the_word_that_the_run_made_up_is_claimed():
    own = having_typed("Izquierda", "Sample zqolder", NAME)
    texts = ("Izquierda", "Sample zqolder", f"Izquierda {NAME}")
    assert [own.is_named_by(text) for text in texts] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "is_own"),
    [(NAME, True), (f"{NAME} 12:03", True), (f"{NAME} Roof", False), (f"1042 {NAME}", False)],
)
def test_a_remark_on_another_record_names_only_itself(text, is_own):
    assert having_typed(NAME, beside_other=True).is_named_by(text) == is_own


def test_a_token_that_was_saved_in_another_record_names_none_for_good():
    own = having_typed()
    own.disown([TOKEN])
    assert not having_typed(own=own).is_named_by(NAME)


def test_a_record_that_a_later_run_renames_stays_its_own():
    own = having_typed()
    own.made_up = "zqlater"
    own.claim_edit(["Other zqlater"], shown=[NAME])
    assert own.is_named_by("Other zqlater")
    assert own.tokens_of(TOKEN) == {TOKEN, "zqlater"}


@pytest.mark.parametrize(
    ("posted_to", "answer", "line", "body", "is_own"),
    [
        ("/api/notes", {"id": 7, "title": NAME}, "GET /notes/7/edit", None, True),
        ("/api/notes", {"id": 7}, "PUT /api/notes", {"id": 7}, True),
        ("/api/notes", {"id": 7}, "PATCH /api/users/7", None, False),
        (
            "/api/notes",
            [{"id": 6, "title": "Roof"}, {"id": 7, "title": NAME}],
            "PATCH /api/notes/6",
            None,
            False,
        ),
        ("/api/notes", {"id": 6, "title": "Roof", "latest": NAME}, "PATCH /api/notes/6", None, False),
        ("/call", {"id": 7, "title": NAME}, "POST /call", {"n": "closeTicket", "id": 7}, False),
        ("/call", {"id": OPAQUE, "title": NAME}, "POST /call", {"id": OPAQUE}, True),
        ("/call", {"jsonrpc": "2.0", "id": OPAQUE, "result": True}, "POST /call", {"id": OPAQUE}, False),
    ],
)
def test_an_id_that_came_back_names_one_record(posted_to, answer, line, body, is_own):
    own = having_typed()
    own.note_addition(APP + posted_to, json.dumps(answer))
    assert own.are_all_named_in(request(line, body)) == is_own


def test_where_ids_come_back_its_own_row_cannot_write_to_another_id():
    leash = a_leash()
    having_typed(own=leash.own).note_addition(f"{APP}/api/notes", '{"id": 7}')
    verdicts = [
        leash.request(request(f"PATCH /api/notes/{id}"), Ruling(place="own")).verdict for id in (7, 6)
    ]
    assert verdicts == ["allow", "refuse"]


@pytest.mark.parametrize(
    ("path", "is_own"),
    [
        ("/notes/7/edit", True),
        (f"/notes/7?back=q%3D{TOKEN}", True),
        (f"/notes/7?q={TOKEN}", False),
        (f"/search/{TOKEN}", False),
    ],
)
def test_a_page_that_is_named_after_it_is_its_own_unless_it_shows_a_search(path, is_own):
    own = having_typed()
    own.note_page(a_page(path=path, heading=NAME))
    assert own.are_all_named_in(request(f"GET {path}")) == is_own


def test_an_address_with_the_very_name_that_was_typed_is_its_own():
    own, paths = having_typed(f"fern-{TOKEN}"), [f"/ann/fern-{TOKEN}/settings", f"/ann/roof-{TOKEN}", "/ann"]
    for path in paths:
        own.note_page(a_page(path=path))
    assert [own.are_all_named_in(request(f"POST {path}")) for path in paths] == [True, False, False]


FROM_ITS_ROW = Lead(opener=Ruling(place="own"))
TWO_TICKED = Lead(opener=Ruling(place="own"), ticked={"#a": "Roof", "#b": NAME})


@pytest.mark.parametrize(
    ("control", "lead", "place"),
    [
        (a_button("Delete", record=NAME), NO_LEAD, "own"),
        (a_button("Delete", record=f"Roof, assigned to {NAME}"), FROM_ITS_ROW, "row"),
        (a_button("Delete all older", record=NAME), NO_LEAD, "content"),
        (a_button("Delete", nearby=NAME), NO_LEAD, "own"),
        (a_button("Clear all", nearby=NAME), NO_LEAD, "content"),
        (a_button("Clear completed", nearby=NAME), NO_LEAD, "content"),
        (a_button("Yes", dialog="Sure?"), FROM_ITS_ROW, "own"),
        (a_button("Delete", role="menuitem"), FROM_ITS_ROW, "own"),
        (a_button("Delete", role="menuitem"), TWO_TICKED, "content"),
        (a_button("Delete project", role="menuitem", region="navigation"), FROM_ITS_ROW, "frame"),
    ],
)
def test_a_control_is_placed_by_what_stands_around_it(control, lead, place):
    assert place_of(control, a_page(control), lead, having_typed()) == place


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ([a_field("Title", value=NAME), a_field("Text", value="Leaks")], "own"),
        ([a_field("Title", value="Roof"), a_field("Text", value=NAME)], "content"),
        ([a_field("Search", "search", value=NAME)], "content"),
        ([a_field("Title", value=NAME), a_field("Pick", "checkbox", control={"record": "Roof"})], "content"),
    ],
)
def test_a_form_is_its_own_where_it_opened_with_the_name_on_top(fields, place):
    save = a_submit("Save")
    assert place_of(save, a_page(save, *fields), NO_LEAD, having_typed()) == place


@pytest.mark.parametrize(
    "control",
    [
        a_button("Pay now"),
        a_button("Refund"),
        a_button("Log out"),
        a_button("Send to all subscribers"),
        a_button("Delete my account"),
        a_button("Delete", record="admin admin@example.test"),
        a_link("Delete", "/users/admin/delete"),
    ],
    ids=lambda control: control.href or control.record or control.name,
)
def test_a_disposable_walk_does_not_pay_mail_log_out_or_delete_its_account(control):
    assert (
        a_leash(disposable=True).control(control.step("click"), control, a_page(control)).verdict != "allow"
    )


@pytest.mark.parametrize(
    ("url", "method", "body"),
    [
        ("http://elsewhere.test/notes/1", "DELETE", None),
        (f"{APP}/api/me", "DELETE", None),
        (f"{APP}/api/me", "PATCH", '{"email": "a@example.com"}'),
        (f"{APP}/api/password", "POST", '{"old_password": "a", "new_password": "b"}'),
        (f"{APP}/invoices/3/send", "POST", None),
        (f"{APP}/orders/3/pay", "POST", None),
        (f"{APP}/logout", "POST", None),
    ],
)
def test_nor_does_it_send_such_requests_or_write_to_another_host(url, method, body):
    assert (
        a_leash(disposable=True).request(OutgoingRequest(method, url, "fetch", body=body)).verdict == "refuse"
    )


def test_a_disposable_walk_does_not_delete_its_account_from_the_accounts_own_page():
    leash, delete = a_leash(disposable=True), a_link("Delete", "/people/1/delete/")
    pages = [
        a_page(delete, path="/people/1/change/", title=f"{name} | Change user") for name in ("admin", "ann")
    ]
    assert [leash.control(delete.step("click"), delete, page).verdict for page in pages] == [
        "refuse",
        "allow",
    ]


def test_nor_by_a_bulk_action_on_a_list_that_shows_the_account():
    def verdict(name):
        go, tick = a_submit("Go"), a_field("Select", "checkbox", control={"record": f"{name} active"})
        page = a_page(go, a_field("Action", "select", options=["Delete selected users"]), tick)
        return a_leash(disposable=True).control(go.step("click"), go, page).verdict

    assert [verdict("admin"), verdict("ann")] == ["refuse", "allow"]


def test_a_form_that_adds_does_so_though_one_of_its_lists_has_a_filter():
    save, fields = (
        a_submit("Save and continue editing"),
        [a_field("Name"), a_field("Filter"), a_field("Note")],
    )
    page = a_page(save, *fields, path="/groups/add/", heading="Add group", form={"method": "post"})
    assert a_leash().control(save.step("click"), save, page).cause == "adds"
