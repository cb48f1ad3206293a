import pytest

from appwalker.text.phrases import Phrases, plain


@pytest.mark.parametrize(
    ("entry", "found", "not_found"),
    [
        ("delete", "deleteRow", "undelete"),
        ("café", "Le CAFE", "cafeteria"),
        ("regist*", "Registration", "deregister"),
        ("*feld", "Pflichtfeld", "Felder"),
        ("*mail*", "useremails", "ma il"),
        ("^*name", "Username or mail", "Your name"),
        ("^new", "New order", "Brand new"),
        ("due$", "Payment due", "Due date"),
        ("empty ... cart", "Empty my shopping cart", "Empty a b c d cart"),
        ("删除", "立即删除订单", "删 除"),
    ],
)
def test_what_an_entry_matches(entry, found, not_found):
    phrases = Phrases(entry)
    assert phrases.search(plain(found))
    assert not phrases.search(plain(not_found))
