"""A switch, a checkbox or a favourite button that one press has changed goes back at the next."""

from collections.abc import Iterator, Sequence

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import UNIQUE_TOKEN, mask
from appwalker.text.words import says
from appwalker.web.descriptions import description_of
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.list_view import contradiction, require_sound, subject_at
from appwalker_services.diagnostics.reading.stages import unread

MAX_TOGGLES = 2
"""Of one page, each of another make."""


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    page = evidence.page
    if page is None or page.dialog or evidence.errors:
        return
    kinds: dict[str, Control] = {}
    for control in (one for one in page.controls if _is_toggle(one, page)):
        kinds.setdefault(control.shape, control)
    # A checkbox may take its row away, and with it the controls after it.
    toggles = sorted(kinds.values(), key=lambda one: one.role == "checkbox")[:MAX_TOGGLES]
    if toggles:
        # A button of one make and name is the same code on every page. Switches only look alike.
        is_shared = all(one.region or one.role == "button" for one in toggles)
        subject = (
            " ".join(mask(one.name) or one.shape for one in toggles)
            if is_shared
            else subject_at(evidence.url)
        )
        steps = [step for one in toggles for step in _twice(one, evidence.url)]
        yield Proposal(subject=subject, path=evidence.steps, steps=steps)


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting | Proposal]:
    for first, second in zip(run[::2], run[1::2], strict=True):
        if not _is_stuck(first, second):
            continue
        assert first.control
        name = f'"{brief(first.control.name, 60)}"' if first.control.name else description_of(first.control)
        if len(run) > 2:
            yield Proposal(subject=name, path=[], steps=[action_of(first), action_of(second)])
            continue
        yield contradiction(
            f"Toggle sticks: a second press of {name} does not undo the first",
            cause=first.control.name or first.control.shape,
            expected="It is as it was before: it is a toggle, and the first press changed it.",
            actual="It stays as the first press left it, and the page says nothing against the second.",
            export="control_changes",
        )


def _is_toggle(control: Control, page: Observation) -> bool:
    if (
        control.disabled
        or control.obscured
        or control.frames
        or control.href
        or "click" not in control.gestures
    ):
        return False
    if UNIQUE_TOKEN.search(control.row_text) or says("picks_rows", control.name):
        return False
    if control.role == "checkbox":  # one that is only sent with its form has no script to go wrong
        is_sent = any(one.submits and one.form == control.form for one in page.controls)
        return not is_sent and not control.region and not (control.tag == "input" and not control.name)
    return control.role == "switch" or (
        control.role == "button" and says("marks_a_favourite", control.name) and not control.region
    )


def _twice(control: Control, url: str) -> list[Step]:
    """A button's label may change with its state."""
    first = control.step("click").model_copy(update={"page_url": url})
    nameless = {"target_label": None, "target_description": "the same control"}
    return [*unread([first]), first.model_copy(update=nameless if control.role == "button" else {})]


def _state_of(control: Control) -> tuple[bool, str]:
    return control.selected, mask(control.name) if control.role == "button" else ""


def _is_stuck(first: Evidence, second: Evidence) -> bool:
    require_sound(second)
    before, between = first.control, second.control
    assert before and between and second.page
    if first.held or first.errors or second.page.dialog or "dialog" in second.effects:
        raise Inconclusive("a press was held back, failed, or asked a question")
    if _state_of(before) == _state_of(between):
        return False
    place = between.alternatives[-1:] or [between.selector]
    after = next((one for one in second.page.controls if place[0] in (one.selector, *one.alternatives)), None)
    if after is None or after.disabled or len({_row_of(one) for one in (before, between, after)}) > 1:
        return False
    promises = between.role != "button" or says("unmarks", between.name) or between.name == before.name
    is_explained = any(
        says(meaning, text) for text in second.appeared for meaning in ("objection", "failure", "denial")
    )
    return _state_of(after) == _state_of(between) and promises and not is_explained


def _row_of(control: Control) -> tuple[str, str]:
    """Rows may change places when one is ticked."""
    return control.role, " ".join(mask(control.row_text.replace(control.name, "")).split()[:2])
