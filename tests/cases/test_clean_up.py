"""Whole walks of an app that keeps notes."""

from tests.support.note_pages import Notes
from tests.support.walks import alarms


def test_the_walk_lists_what_it_left_behind(walk, site):
    notes = Notes()
    walked = walk(site(notes.routes), "/spa?shape=row&by=rest", experiments="none")

    assert notes.added
    assert sorted(note["title"] for note in notes.added) == [one.name for one in walked.left_behind]
    assert {(one.confirmed, one.count) for one in walked.left_behind} == {(True, 1)}
    assert notes.others_are_untouched


def test_a_clean_up_leaves_the_app_as_it_was(walk, site):
    notes = Notes()
    app = site(notes.routes)
    walked = walk(app, "/notes/", clean_up=True, experiments="none")

    assert (walked.status, alarms(walked), walked.left_behind, notes.added) == ("completed", [], [], [])
    assert walked.cleaned_up == sum(bool(hit.form["title"]) for hit in app.asked("/notes/add/", "POST")) > 0
    assert notes.others_are_untouched
