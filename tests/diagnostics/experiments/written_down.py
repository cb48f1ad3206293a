"""Evidence of a small app with one form and one list, written down for the experiments on records."""

from appwalker.checks import Context, Step
from appwalker.records.audit import Audit
from appwalker.records.config import WalkConfig
from appwalker.records.evidence import Evidence, OwnRow, PageContent
from appwalker.records.surface import Control, Form, FormField, Heading, Observation
from appwalker.web.scope import Scope
from tests.diagnostics.evidence import APP, PAGE, call

WORD, TYPED = "zqfresh", "Amber {{unique}}"
VALUE = f"Amber {WORD}"
OPEN = Step(action_type="open_url", value=PAGE)
WRITE = call(method="POST", status=201, is_write=True)
_OUTLINE = ("dialog", "scrolls", "collections", "alerts")


def context(**config):
    return Context(Scope([APP]), WalkConfig(**config))


def field(name="Title", value="", kind="text", **more):
    return Control(
        selector=f"#{name}", name=name, form="form", field=FormField(kind=kind, value=value, **more)
    )


def button(name, **more):
    selector = "#" + name.replace(" ", "-")
    return Control(
        **{"selector": selector, "name": name, "role": "button", "form": "form", "submits": True} | more
    )


def row(*cells, **more):
    return OwnRow(**{"path": "ul > li:nth-of-type(3)", "cells": cells, "others": [["Old"]]} | more)


def shown(step=OPEN, control=None, controls=(), lines=(), heading="Notes", **more):
    """The page after a step."""
    outline = {name: more.pop(name) for name in _OUTLINE if name in more}
    content = {name: more.pop(name) for name in ("values", "notices", "own_rows") if name in more}
    headings, url = [Heading(level=1, text=heading)], more.get("url", PAGE)
    forms = [Form(key="form")] if any(one.form for one in controls) else []
    return Evidence(
        **{"steps": [OPEN, step], "control": control, "url": PAGE, "audit": Audit(), **more},
        page=Observation(url=url, headings=headings, forms=forms, controls=controls, **outline),
        text="\n".join([heading, *lines]),
        content=PageContent(unique=WORD, **content),
    )


def listing(*cells, others=(("Old",),), **more):
    """What a page has whose list shows the record."""
    lines = ["\t".join(one) for one in (*others, cells)]
    return {"lines": lines, "own_rows": [row(*cells, others=others, **more)] if cells else []}


def view(*steps, **page):
    return shown(**page).model_copy(update={"steps": list(steps)})


def sent(typed, send, before=None, *, wrote=True, path=(OPEN,), **after):
    """As exploration tells of a form. `typed` are pairs of a field and its value."""
    fields = [control for control, _ in typed]
    before = {"controls": [*fields, send]} | (before or {})
    steps = [control.step("fill", value) for control, value in typed if value] + [send.step("click")]
    steps = [step.model_copy(update={"page_url": before.get("url", PAGE)}) for step in steps]
    steps[-1].wrote = wrote
    usual = {"steps": [*path, *steps], "requests": [WRITE] * wrote, "page_before": shown(**before).page}
    return shown(control=send, **{"controls": before["controls"]} | usual | after)


def carried_out(proposal, explored, **pages):
    """The run of a proposal. `pages` has what each tag's step leaves, or else exploration has."""
    controls = {one.selector: one for one in (explored.page_before or explored.page).controls}
    fills = (step for step in proposal.steps if step.action_type == "fill")
    values = {step.selector: step.value.replace("{{unique}}", WORD) for step in fills}
    usual = {"filled": explored.model_copy(update={"page": explored.page_before}), "sent": explored}
    run, done = [], list(proposal.path)
    for step in proposal.steps:
        done = [*done, step]
        known = usual | explored.record_views | {tag: shown(**page) for tag, page in pages.items()}
        tags = [tag for tag in step.tags if tag in pages] or [tag for tag in step.tags if tag in known]
        if step.unread:
            page = Evidence(steps=[])
        elif tags == ["filled"] and "filled" not in pages:
            page = shown(lines=["Old"], values=values).model_copy(update={"page": explored.page_before})
        else:
            page = known[tags[-1] if tags else "last"]
        run.append(page.model_copy(update={"steps": done, "control": controls.get(step.selector)}))
    return run


def actions(proposal):
    return [(step.action_type, step.value) for step in proposal.steps]
