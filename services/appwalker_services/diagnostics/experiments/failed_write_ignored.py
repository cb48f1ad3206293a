"""A write that fails is not passed off as done: the page says so, and keeps what was typed."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step
from appwalker.records.evidence import Request
from appwalker.text.masking import UNIQUE, UNIQUE_TOKEN
from appwalker.text.words import says
from appwalker.views.steps import UNIQUE_IN_WORDS
from appwalker.web.injected_failures import tells_of_failure
from appwalker_services.diagnostics.actions import action_of, arrived, brief, label_of
from appwalker_services.diagnostics.reading import failed_call
from appwalker_services.diagnostics.reading.failed_call import (
    FailedCall,
    again,
    failing,
    lines_said,
    own_calls,
)

TRAITS = failed_call.TRAITS
STEPWISE = True
EVERY_ACTION = True

_PROMISES = ("create", "save", "edit", "changes", "destroy", "remove")
_ONLY_ASKS = ("search", "asks", "preview", "onward", "next_step")
_LONGEST_CLAIM = 160
_MIN_TYPED_CHARS = 4
_EXPECTED = "The page says that {} did not work, and keeps what was typed, since the server never got it."


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    """For a write that the server took, or that the leash held."""
    action, writes = action_of(evidence), [one for one in own_calls(evidence, context) if one[1].is_write]
    if not writes or evidence.probing or len(evidence.steps) < 2 or not _asks_for_a_write(evidence):
        return
    endpoint, call = writes[0]
    if not _would_work(call, evidence):
        return
    typed = [*takewhile(lambda step: step.is_input and not step.wrote, evidence.steps[-2:0:-1])][::-1]
    path = evidence.steps[: -1 - len(typed)]
    filling = [again(step, unread=step is not typed[-1]) for step in typed]
    send = again(action)
    first = [failing("500", endpoint, unread=bool(filling)), *filling, send]
    steps = [*first, failing("offline", endpoint), send]
    yield Proposal(subject=endpoint, path=path, steps=[_on_page(step, steps) for step in steps])


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting | Proposal]:
    """A page that has met the 500 well still has its form, so the same run sends that again offline."""
    before = next(one for one in run if not action_of(one).unread)
    if run[-1] is before:
        return
    write = FailedCall(run, [before])
    if write.is_second_failure:
        is_told_anew = any(map(tells_of_failure, write.evidence.appeared))
        if not is_told_anew or write.spinner or _lost_text(write):
            yield write.offline_alone()
        return
    _rule_out_another_way(write)
    yield from _faults(write)


def _asks_for_a_write(evidence: Evidence) -> bool:
    """A form was sent or a button says that it changes something. A login has reasons to say little."""
    action, control = action_of(evidence), evidence.control
    label = action.target_label or ""
    if not control or action.action_type not in ("click", "press") or action.frames or action.opens_popup:
        return False
    if any(says(meaning, label) for meaning in (*_ONLY_ASKS, "login", "logout")):
        return False
    is_sent = evidence.submission in ("accepted", "unconfirmed", "held")
    return is_sent or (not control.field and any(says(meaning, label) for meaning in _PROMISES))


def _would_work(call: Request, evidence: Evidence) -> bool:
    if call.held:
        return True
    is_refused = evidence.submission in ("rejected", "broke") or '"errors"' in (call.body or "")
    return 200 <= (call.status or 0) < 300 and not (is_refused or evidence.errors)


def _on_page(step: Step, steps: Sequence[Step]) -> Step:
    return step if step.page_url else step.model_copy(update={"page_url": steps[1].page_url})


def _rule_out_another_way(write: FailedCall) -> None:
    evidence = write.evidence
    if any(call.injected for one in write.run[:-1] for call in one.requests):
        raise Inconclusive("the page sent the request before its form was sent")
    if action_of(evidence).wrote or any(one.held and one.is_call for one in evidence.requests):
        raise Inconclusive("the page sent another write as well")
    if not write.is_told and len(write.calls) > 1:
        raise Inconclusive("the page tries again by itself")
    if not write.is_told and "storage" in evidence.effects:
        raise Inconclusive("the page may keep the change in the browser, to send it later")


def _faults(write: FailedCall) -> Iterator[Sighting]:
    label, lost = label_of(write.evidence), _lost_text(write)
    expected = _EXPECTED.format(label)
    facts = {"text": lost.value or ""} if lost else {}
    loss = f' What was typed in "{brief(lost.target_label or "", 60)}" is gone.' if lost else ""
    if write.is_told:
        if (spinner := write.spinner) and spinner.in_button:
            actual = f"It says so, but the button shows that it is still waiting.{loss}"
            yield write.sighting("minor", f"{label} never stops waiting", expected, actual, **facts)
        elif lost:
            actual = f"It says so, but empties the form.{loss}"
            yield write.sighting("minor", f"{label} loses what was typed", expected, actual, **facts)
    elif any(says("not_yet", line) for line in write.news):
        raise Inconclusive("the page shows the change as not yet saved")
    elif write.is_blank:
        yield write.sighting("minor", f"the page goes blank after {label}", expected, "The page is blank.")
    elif write.spinner:
        actual = f"It says nothing, and shows that it is still waiting.{loss}"
        yield write.sighting("minor", f"{label} never stops waiting", expected, actual, **facts)
    elif success := _success_shown(write):
        yield write.sighting("major", f"{label} still shows success", expected, success)
    elif not write.news or (arrived(write.evidence) and not _notices(write)):
        moved = "It goes on to load a page, and says" if arrived(write.evidence) else "It says"
        actual = f"{moved} nothing of the failure.{loss}"
        yield write.sighting("minor", f"{label} says nothing of it", expected, actual, **facts)


def _success_shown(write: FailedCall) -> str:
    evidence, control = write.evidence, write.evidence.control
    assert evidence.content and evidence.page
    # A page that the app has gone on to has words of its own, such as a column "Created".
    headings = {one.text for one in evidence.page.headings if says("closing", one.text)}
    lines = (
        [one for one in write.news if one in headings] + _notices(write) if arrived(evidence) else write.news
    )
    claims = (one for one in lines if len(one) <= _LONGEST_CLAIM and says("good", one))
    if claim := next((one for one in claims if not says("doubt", one)), ""):
        return f'It says "{brief(UNIQUE_TOKEN.sub(UNIQUE_IN_WORDS, claim))}", though nothing was saved.'
    unique = evidence.content.unique
    if unique in (evidence.text or "") and unique not in (write.before.text or ""):
        return "It shows what was typed as if that were saved, and says nothing of the failure."
    deletes = control and any(says(meaning, control.name) for meaning in ("destroy", "remove"))
    if control and deletes and control.record and not arrived(evidence):
        gone = set(lines_said(write.before)) - set(lines_said(evidence)) - {control.name}
        if any(line in control.record for line in gone):
            return (
                "It takes the record off the page as if that were deleted, and says nothing of the failure."
            )
    return ""


def _notices(write: FailedCall) -> list[str]:
    assert write.evidence.content
    return [one for one in write.news if one in (*write.evidence.content.notices, *write.evidence.complaints)]


def _lost_text(write: FailedCall) -> Step | None:
    """A fill whose field is still there without it. A dialog that has closed may have kept its values."""
    before, after = write.before.content, write.evidence.content
    assert before and after
    shown = " ".join([write.evidence.text or "", *after.values.values()])
    for step in map(action_of, write.run):
        value, field = (step.value or "").replace(UNIQUE, after.unique), step.selector or ""
        was_held = step.action_type == "fill" and before.values.get(field) == value
        if was_held and len(value) >= _MIN_TYPED_CHARS and field in after.values and value not in shown:
            return step
    return None
