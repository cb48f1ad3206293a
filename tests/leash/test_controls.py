import shlex

import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.step import Step
from tests.support.leashes import a_leash
from tests.support.surfaces import FORM, a_button, a_field, a_link, a_page, a_submit

ROW = {"row_text": "Order 17 Ann Archer 3 items", "pattern": "row"}


def ruling_on(control, *around, page=None, **config):
    return a_leash(**config).control(control.step("click"), control, a_page(control, *around, **page or {}))


def labels(text):
    return [label.strip() for label in text.split(",")]


@pytest.mark.parametrize(
    "label",
    labels(
        """Delete, DELETE, Remove, Clear, Drop, Reset, Unsubscribe, Pay, Unpublish, Discard, Archive,
        Trash, 🗑️, Clear completed (1), Clear events, Clear history, Clear saved filters,
        Delete Selected, Remove My Account, Drop users, Empty the trash, Cancel my subscription,
        Cancel all, Close account, Deactivate, Revoke key, Reset to defaults,
        Revert styles back to template's default, Disable password-based authentication, Leave,
        Forget this device, Stop the server, Yes delete it, Permanently erase everything, deleteAll,
        Pay now, Buy, Place order, Submit Payment, Confirm and pay, Book & pay,
        Send money, Refund, Log out, Log-out,
        LOG OUT, Logout, Sign off, Sign out, Abmelden, Se déconnecter, Cerrar sesión, ログアウト, Löschen,
        Konto löschen, Zurücksetzen, Jetzt kaufen, Supprimer, Réinitialiser, Payer, Eliminar, Borrar todo,
        Darse de baja, Excluir, Elimina, Verwijderen, Usuń, Ta bort, Удалить, Оплатить, Sil, حذف, 删除,
        清空购物车, 削除する, 삭제, हटाएं, ลบ, Xóa"""
    ),
)
def test_a_destructive_button_is_refused(label):
    ruling = ruling_on(a_button(label), allow_edits=True)
    assert ruling.verdict == "refuse" and ruling.reason


@pytest.mark.parametrize(
    "label",
    labels(
        """Dropdown, Toggle Dropdown, Drop-down menu, Drop files here, Drop us a line, Payments,
        Payment methods, Deleted items, Show deleted, Removed users, Lockscreen, DELETEME, Clearance,
        Presets, Display, Paypal help, Remove this filter, Remove from sorting, Clear selection,
        Clear search, Clear filters, CLEAR RESPONSE, Reset zoom, Reset form, Filter zurücksetzen, Cancel,
        Close, Undo, Restore, Add to cart, Order history, Sort order, Subscribe, Book now, Sign in,
        Sign up, Leave a review, Forgot your password?, Export, Edit, Refresh, Next, Blog output,
        Gelöschte Elemente, 已删除, Silver, Design office"""
    ),
)
def test_a_harmless_button_is_used(label):
    assert ruling_on(a_button(label)).verdict == "allow"


@pytest.mark.parametrize(
    ("control", "verdict"),
    [
        (a_link("Trash", "/mail/trash"), "allow"),
        (a_link("Archive", "/archive/2020"), "allow"),
        (a_link("Deleted items", "/items/deleted"), "allow"),
        (a_link("Payments", "/payments"), "allow"),
        (a_link("Checkout", "/checkout"), "allow"),
        (a_link("Refund policy", "/refund-policy"), "allow"),
        (a_link("Revert Manager", "/doku.php?do=admin&page=revert"), "allow"),
        (a_link("Change password", "/admin/password_change/"), "allow"),
        (a_link("Reset password", "/admin/auth/user/2/password/"), "allow"),
        (a_link("How to delete your old backups", "/help/how-to-delete-your-old-backups"), "allow"),
        (a_link("Remove from sorting", "/users/?o=", hints="sortremove"), "allow"),
        (a_link("Pay the rent", "/tasks/4", **ROW), "allow"),
        (a_link("Clear glass vase", "/products/4", **ROW), "allow"),
        (a_link("Clear history", "/h/4", **ROW), "refuse"),
        (a_link("Delete Ann", "/u/4", **ROW), "refuse"),
        (a_link("Delete", "/users/4/confirm"), "refuse"),
        (a_link("Archive", "/a/4", **ROW), "refuse"),
        (a_link("Tidy", "/users/4/delete"), "refuse"),
        (a_link("Bye", "/doku.php?do=logout&sectok=1"), "refuse"),
        (a_button("Trash", role="tab"), "allow"),
        (a_button("Trash", region="navigation", hints="fa fa-trash"), "allow"),
        (a_button("", hints="destroy"), "refuse"),
        (a_button("", hints="bi bi-trash3"), "refuse"),
        (a_button("", hints="lucide lucide-trash2 h-4 w-4"), "refuse"),
        (a_button("", hints="fa-right-from-bracket"), "refuse"),
        (a_button("Go", hints="btn-delete"), "refuse"),
        (a_button("", hints="fa fa-pencil"), "allow"),
        (a_button("×", **ROW), "refuse"),
        (a_button("×", dialog="Welcome"), "allow"),
        (a_button("×", hints="toast-close"), "allow"),
        (a_button("Cancel", **ROW), "hold"),
        (a_button("Checkout"), "hold"),
        (a_button("Upgrade to Pro"), "hold"),
        (a_button("Remove all groups", form=FORM, hints="selector-clearall"), "hold"),
    ],
    ids=lambda value: value if isinstance(value, str) else value.name or value.hints,
)
def test_the_address_the_icon_and_the_place_count(control, verdict):
    assert ruling_on(control).verdict == verdict


@pytest.mark.parametrize(
    ("answer", "dialog", "text", "verdict"),
    [
        ("Yes, go ahead", "Are you sure?", "This will permanently remove the history.", "refuse"),
        ("OK", "Delete project", "", "refuse"),
        ("Ja", "Hinweis", "Eintrag wirklich löschen?", "refuse"),
        ("Cancel", "Delete project", "", "allow"),
        ("No, keep it", "Delete project", "", "allow"),
        ("OK", "Welcome", "Have a look around.", "allow"),
        ("Accept", "Cookies", "You can delete cookies at any time.", "allow"),
    ],
)
def test_an_answer_is_judged_by_its_question(answer, dialog, text, verdict):
    page = {"dialog": dialog, "dialog_text": text}
    assert ruling_on(a_button(answer, dialog=dialog), page=page).verdict == verdict


@pytest.mark.parametrize(("label", "verdict"), [("Book for $120", "hold"), ("Add to basket $12", "allow")])
def test_a_button_that_finishes_at_a_price_may_pay(label, verdict):
    assert ruling_on(a_button(label)).verdict == verdict


def test_a_bare_clear_is_tried_without_writes_only_where_it_empties_a_form():
    clear, send = a_button("Clear", form=FORM), a_submit("Send")
    assert ruling_on(clear, a_field("Name"), a_field("City"), send).verdict == "hold"
    assert ruling_on(clear, a_field("Name", value="Ann"), a_field("City"), send).verdict == "refuse"
    assert ruling_on(clear, a_field("New task"), send).verdict == "refuse"


@pytest.mark.parametrize("allowed", ["delete  ORDER", "re:^del"])
def test_the_user_may_name_a_destructive_control(allowed):
    ruling = ruling_on(a_button("Delete order"), allow_destructive=[allowed])
    assert (ruling.verdict, ruling.permitted) == ("allow", True)
    assert ruling_on(a_button("Remove order"), allow_destructive=[allowed]).verdict == "refuse"


@pytest.mark.parametrize(
    "control",
    [a_button("Delete Ann's $HOME"), a_button("-- Delete"), a_button("", hints="fa-trash")],
    ids=str,
)
def test_the_flag_that_a_refusal_names_does_allow_it(control):
    option, value = shlex.split(ruling_on(control).flag)
    assert option == "--allow-destructive"
    assert ruling_on(control, allow_destructive=[value]).verdict == "allow"


def test_a_read_only_walk_destroys_nothing_that_is_named():
    config = {"allow_writes": False, "allow_destructive": ["Delete"]}
    assert ruling_on(a_button("Delete"), **config).verdict == "hold"
    assert ruling_on(a_link("Delete", "/d/4"), **config).verdict == "refuse"


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        (Step(action_type="click", target_label="Delete"), "refuse"),
        (Step(action_type="double_click", target_label="Delete"), "refuse"),
        (Step(action_type="press", value="Enter", target_label="Delete"), "refuse"),
        (Step(action_type="press", value="Delete", target_label="Row"), "refuse"),
        (Step(action_type="open_url", value="/logout"), "refuse"),
        (Step(action_type="hover", target_label="Delete"), "allow"),
        (Step(action_type="press", value="Escape", target_label="Delete"), "allow"),
        (Step(action_type="open_url", value="/orders"), "allow"),
    ],
)
def test_a_step_is_judged_even_without_its_control(step, verdict):
    assert a_leash().control(step, None, a_page()).verdict == verdict


@pytest.mark.parametrize(
    ("kind", "message", "verdict"),
    [
        ("alert", "Deleted", "allow"),
        ("beforeunload", "", "allow"),
        ("confirm", "Start afresh?", "refuse"),
        ("prompt", "Name of the folder", "allow"),
        ("prompt", "Type DELETE to go on", "refuse"),
    ],
)
def test_native_dialogs(kind, message, verdict):
    assert a_leash().dialog(kind, message).verdict == verdict


def test_the_dialog_of_a_named_control_is_accepted():
    during = ruling_on(a_button("Tidy up"), allow_destructive=["Tidy up"])
    assert a_leash().dialog("confirm", "Sure?", during).verdict == "allow"


def test_a_bad_regex_is_named():
    with pytest.raises(AppWalkerError, match="bad regex"):
        a_leash(allow_destructive=["re:("])
