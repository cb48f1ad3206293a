import pytest

from appwalker.web.statements import statement_at


def at(source, url="http://localhost/orders"):
    """The statement at `^`."""
    *earlier, lead = source.partition("^")[0].split("\n")
    return statement_at(source.replace("^", ""), len(earlier), len(lead.encode("utf-16-le")) // 2, url)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "const order = {id: 1};\norder.lines.^length",
            'const order = {id: 22,\nname: "x"};\norder.lines.^length',
        ),
        ('show("Fern", [1, 2], true).^id', "show('It\\'s; a {moss}', [3], null).^id"),
        ("menu.^open()", 'var title = "😀😀😀😀😀😀😀😀"; // menu\'s\n/* ; */ b(); menu.^open()'),
        ("^chart1041.draw()", "^chart2977.draw()"),
    ],
)
def test_data_and_position_do_not_change_a_statement(one, other):
    assert at(one) == at(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("window.beds.^size", "window.pots.^size"),
        ("beds.^row1", "beds.^row2"),
        ("const el = $('#north')[0]\nel.^id", "const el = $('#south')[0]\nel.^id"),
        ("throw ^new Error('Step 1')", "throw ^new Error('Step 2')"),
        ("a(() => { ^fail() }); b(() => { fail() })", "a(() => { fail() }); b(() => { ^fail() })"),
    ],
)
def test_other_code_is_another_statement(one, other):
    assert at(one) != at(other)


def test_the_records_id_is_data():
    assert at("^chart1.draw()", "http://localhost/orders/1") == at(
        "^chart2.draw()", "http://localhost/orders/2"
    )


def test_a_place_outside_the_script_has_none():
    assert (statement_at("a()", 3, 0, ""), statement_at("a();", 0, 50, "")) == (None, None)
