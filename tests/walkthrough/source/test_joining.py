from appwalker.walkthrough.source import describe
from tests.walkthrough.source.pages import app, control, joined


def test_fields_are_matched_by_name_id_label_and_placeholder():
    form = joined(
        app("react"), "account[user]", control("", id="phone"), control("", placeholder="Your age"), "extra"
    )

    assert form.source.name == "Handmade"
    assert [(field.name, field.matched_by) for field in form.fields] == [
        ("user", "name"),
        ("phone", "id"),
        ("age", "placeholder"),
        ("extra", ""),
    ]
    assert joined(app("nuxt"), control("", label="Title *")).fields[0].matched_by == "label"


def test_the_url_decides_between_forms_with_the_same_fields():
    assert joined(app("next", "/login"), "email", "password").source.name == "Login"
    assert joined(app("next", "/join"), "email", "password").source.name == "JoinForm"


def test_a_form_that_explains_little_of_the_page_lends_no_rule():
    form = joined(app("react"), "email", "subject", "body")

    assert form.source is None
    assert not any(field.rules for field in form.fields)


def test_each_row_of_a_list_gets_the_rows_rules():
    form = joined(app("react"), "guests.0.name", "guests[1].name")

    assert [(f.name, describe(f.rules[0])) for f in form.fields] == [
        ("guests.0.name", "at least 15 characters"),
        ("guests.1.name", "at least 15 characters"),
    ]
    assert "nights" in [field.name for field in form.elsewhere]


def test_the_page_adds_only_rules_that_the_source_lacks():
    form = joined(app("react"), control("reader", required=True, min_length=2))

    assert [(rule.kind, rule.place) for rule in form.fields[0].rules] == [
        ("required", "Newsletter.jsx:5"),
        ("max_length", "Newsletter.jsx:6"),
        ("min_length", "the page"),
    ]


def test_what_cannot_be_filled_is_left_out_and_names_are_unique():
    form = joined(app("plain"), control("csrf", "hidden"), control("id", readonly=True), "tag", "tag")

    assert [field.name for field in form.fields] == ["tag", "tag (2)"]
