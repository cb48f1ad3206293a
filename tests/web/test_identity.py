import pytest

from appwalker.text.masking import mask
from appwalker.web.identity import fingerprint_of, same_screen
from appwalker.web.urls import rough_route
from tests.support.paper_app import button, row_link, screen


def test_row_counts_and_clocks_do_not_change_a_look():
    few = screen("3 orders at 10:41", row_link("/orders/1"))
    many = screen("48 orders at 10:42", *(row_link(f"/orders/{n}") for n in range(48)))

    assert fingerprint_of(few) == fingerprint_of(many)


def test_another_control_changes_the_look_and_not_the_face():
    one, other = (
        fingerprint_of(screen("Home", button("a"))),
        fingerprint_of(screen("Home", button("a"), button("b"))),
    )

    assert one != other
    assert same_screen(one, other)
    assert not same_screen(one, fingerprint_of(screen("Away", button("a"))))


@pytest.mark.parametrize(
    ("path", "route"),
    [
        ("/users/42/edit", "/users/{id}/edit"),
        ("/f/3f2b8c1e-9d4a-4c6b-8e2f-1a2b3c4d5e6f", "/f/{id}"),
        ("/rows/TGluZToxMA==", "/rows/{id}"),
        ("/Rows/WzFd/Edit", "/Rows/{id}/Edit"),
        ("/invoices/INV-1042.pdf", "/invoices/{id}.pdf"),
        ("/app#/mail/7?tab=1", "/app#/mail/{id}"),
        ("/api/v2/oauth2", "/api/v2/oauth2"),
    ],
)
def test_ids_are_known_on_their_face(path, route):
    assert rough_route("http://app.test" + path) == route


def test_masking_drops_what_changes_between_loads():
    assert mask("GET http://localhost:81/a/7 at 3 March 2025") == mask(
        "GET https://x.test/a/19 at 9 May 2026"
    )
