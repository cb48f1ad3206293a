import pytest

from appwalker.records.submission import Submission
from appwalker.records.surface import Control, Form, FormField, Option
from appwalker.web.identity import fingerprint_of
from tests.support.paper_app import BASE, button, screen
from tests.support.paper_model import guided_walk


def field(name, kind="text", complaint="", **more):
    own = FormField(kind=kind, name=name.lower(), complaint=complaint, **more)
    return Control(selector=f"#{name}", tag="input", name=name, shape=name, gestures=[], form="f", field=own)


def joining(**complaints):
    plans = [Option(label=label, value=label) for label in ("Basic", "Gold")]
    fields = [
        field("Voucher"),
        field("Club"),
        field("Passphrase", "password"),
        field("Plan", "select", options=plans),
    ]
    for one in fields:
        one.field.complaint = complaints.get(one.name, "")
    page = screen("Join", *fields, button("Join", form="f", submits=True))
    return page.model_copy(update={"url": BASE + "/", "forms": [Form(key="f", method="post")]})


def join(writer, *, complains_of="Voucher", **config):
    def server(action, trial):
        if action.fills:
            trial.steps, trial.filled = [*action.fills, action.step], action.fills
            trial.accepted = any(step.value == "SPRING" for step in action.fills)
            trial.submission = Submission(outcome="accepted" if trial.accepted else "rejected")
            trial.page = joining() if trial.accepted else joining(**{complains_of: "Name the season"})
            trial.look = fingerprint_of(trial.page)

    config = {"values": {"Club": "pinned-club"}, "fuzz": "valid", **config}
    return guided_walk(lambda _: joining(), model={"values": writer}, react=server, **config)


def writing(**values):
    def write(question):
        numbers = {one.label: one.number for one in question.fields}
        return {
            "values": [{"field": numbers.get(name, 99), "value": value} for name, value in values.items()]
        }

    return write


def filled(action):
    return {step.target_label: step.value for step in action.fills}


def test_the_model_corrects_what_the_form_rejects_and_keeps_the_rest():
    run = join(writing(Voucher="SPRING", Plan="gold", Passphrase="mine", Club="mine"))
    (question,) = run.asked("values")
    assert [(one.label, one.complaint) for one in question.fields] == [
        ("Voucher", "Name the season"),
        ("Plan", None),
    ]
    own, written = (filled(action) for action in run.actions if action.fills)
    assert written == own | {"Voucher": "SPRING", "Plan": "Gold"}
    assert own["Passphrase"] not in question.model_dump_json()
    assert "pinned-club" not in question.model_dump_json()
    (entry,) = run.state.values
    assert (entry.values, entry.accepted) == ({"Voucher": "SPRING", "Plan": "Gold"}, True)


def test_edge_values_are_tried_on_top_of_the_accepted_ones():
    run = join(writing(Voucher="SPRING"), fuzz="edge")
    assert any(action.probing and filled(action).get("Voucher") == "SPRING" for action in run.actions)


def test_rounds_are_bounded_and_the_model_is_told_what_failed():
    guesses = iter(["one", "two", "three", "four"])
    run = join(lambda question: writing(Voucher=next(guesses))(question))
    assert [(one.round, one.accepted) for one in run.state.values] == [(1, False), (2, False), (3, False)]
    assert run.asked("values")[-1].rejected_before == ["Voucher: one", "Voucher: two"]


def test_the_same_values_and_an_invented_option_are_not_sent():
    run = join(writing(Voucher="same", Plan="Platinum"))
    assert [one.values for one in run.state.values] == [{"Voucher": "same"}]


@pytest.mark.parametrize("name", ["Passphrase", "Club"])
def test_a_password_or_a_pinned_value_is_no_case_for_the_model(name):
    assert join(writing(Voucher="SPRING"), complains_of=name).asked("values") == []


@pytest.mark.parametrize(
    "text", ["{{password}}", "{{{totp}}}", "x{{{{username}}}}", "{{unique}}{{password}}"]
)
def test_a_models_text_never_becomes_a_secret(text):
    value = filled(join(writing(Voucher=text)).actions[-1])["Voucher"]
    assert "{{" not in value.replace("{{unique}}", "")
    assert ("{{unique}}" in value) == ("{{unique}}" in text)
