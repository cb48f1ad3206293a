import pytest

from appwalker.records.surface import Control, FormField
from appwalker.web.descriptions import description_of, icon_of


def control(**fields):
    return Control(**{"selector": "div > button:nth-of-type(2)", "role": "button", **fields})


@pytest.mark.parametrize(
    ("hints", "icon"),
    [
        ("p-2 rounded lucide lucide-download w-4 h-4", "download"),
        ("btn btn-icon fa-solid fa-lg fa-file-pdf", "file pdf"),
        ("bi bi-trash3-fill", "trash"),
        ("MuiIconButton-root MuiSvgIcon-root MuiSvgIcon-fontSizeMedium MoreVertIcon", "more vert"),
        ("icon-button icon-sm /sprite.svg#icon-share", "share"),
        ("arrow-left.svg", "arrow left"),
        ("action-icon anticon anticon-setting", "setting"),
        ("px-2 pl-3 hover:bg-icon-muted text-sm #main", ""),
        ("x" * 188 + " lucide-down", ""),
    ],
)
def test_an_icon_is_named_by_its_set_or_its_file(hints, icon):
    assert icon_of(control(hints=hints)) == icon


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        (
            {"hints": "fa fa-download", "record": "Q3 report 2 MB", "section": "Q3 report"},
            'the button with a download icon in "Q3 report"',
        ),
        ({"hints": "bi-upload", "nearby": "Logo"}, 'the button with an upload icon beside "Logo"'),
        ({"hints": "bi-gear", "region": "complementary"}, "the button with a gear icon in the sidebar"),
        ({"dialog": "Share"}, 'the unnamed button in the dialog "Share"'),
        ({"row_text": "Fern zqabcde"}, 'the unnamed button in "Fern …"'),
        ({"nearby": "Key k_9fQ2xLw07bTz4Hn8Rc1d"}, 'the unnamed button beside "Key …"'),
        ({"role": "link", "href": "http://shop.test/cart/7"}, "the link to /cart/{id}"),
        ({"role": "textbox", "field": FormField(kind="text", name="city")}, 'the "city" field'),
        ({"role": "", "section": "Stock"}, 'the unnamed control under "Stock"'),
        ({"name": "Open", "record": "Budget"}, '"Open" in "Budget"'),
    ],
)
def test_a_control_is_described_without_its_selector(fields, said):
    assert description_of(control(**fields)) == said
