from appwalker.forms import Filler
from appwalker.forms.completion import FormCompletion
from appwalker.records.config import WalkConfig
from appwalker.records.surface import Form
from tests.support.surfaces import a_button, a_field, a_page, a_submit


def moves(page, button, *, was_refused=False):
    completion, made = FormCompletion(Filler(WalkConfig()), button.step("click"), []), []
    while steps := completion.next_move(page, was_refused=was_refused):
        made += [step.target_label for step in steps]
    return made


def row(parent, *labels, **facts):
    return [a_button(label, parent=parent, pattern="chips", **facts) for label in labels]


def test_a_disabled_button_gets_a_choice_from_each_group_before_a_second_from_any():
    book = a_submit("Book", disabled=True)
    days, slots = row("days", "Mon", "Tue", "Wed"), row("slots", "9:00", "10:00", "11:00")

    assert moves(a_page(*days, *slots, book), book) == ["Tue", "10:00", "Wed", "11:00"]


def test_nothing_is_chosen_that_destroys_leaves_is_taken_or_stands_after_the_button():
    book = a_submit("Book", disabled=True)
    before = [*row("tools", "Delete", "Cancel", "Back"), *row("seats", "A1", "A2", disabled=True)]

    assert moves(a_page(*before, book, *row("below", "Red", "Blue")), book) == []


def test_a_form_that_looks_complete_is_left_as_it_is_until_it_is_refused():
    save = a_submit("Save", dialog="Note")
    page = a_page(*row("tags", "Red", "Green", "Blue", dialog="Note"), save, dialog="Note")

    assert (moves(page, save), moves(page, save, was_refused=True)) == ([], ["Green"])


def test_a_refused_form_gets_an_entry_from_its_part():
    part = {"form": "#guest", "dialog": "Party"}
    name, add = a_field("Guest name", control=part), a_button("Add guest", submits=True, **part)
    create = a_submit("Create party", dialog="Party")
    page = a_page(name, add, create, dialog="Party")
    page.forms.append(Form(key="#guest"))

    assert moves(page, create, was_refused=True) == ["Guest name", "Add guest"]
