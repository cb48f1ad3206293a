"""Pending checkpoints, and their verdicts."""

from fastapi import Response

from appwalker.api.checkpoints import CHECKPOINTS, NewVerdict
from appwalker_services.gateway.access import Caller, Ops
from appwalker_services.gateway.dashboard.rendering import go_to, link, render
from appwalker_services.gateway.dashboard.routing import Fields, checked, page_router

router = page_router()

_SHOWN = 20


@router.get("/checkpoints")
def show_checkpoints(user: Caller, ops: Ops, judged: str = "") -> Response:
    pending = ops.checkpoints.pending(user)
    last = ops.checkpoints.get(user, judged) if judged else None
    shown, total = pending[:_SHOWN], len(pending)
    return render("checkpoints", user, shown=shown, total=total, judged=last, api=CHECKPOINTS)


@router.get("/checkpoints/{checkpoint_id}")
def show_checkpoint(checkpoint_id: str, user: Caller, ops: Ops) -> Response:
    shown = [ops.checkpoints.get(user, checkpoint_id)]
    return render("checkpoints", user, shown=shown, total=None, judged=None, api=CHECKPOINTS)


@router.post("/checkpoints/{checkpoint_id}")
def judge_checkpoint(checkpoint_id: str, fields: Fields, user: Caller, ops: Ops) -> Response:
    ops.checkpoints.get(user, checkpoint_id)  # another's is not found, whatever the form holds
    ops.checkpoints.submit(user, checkpoint_id, checked(NewVerdict, fields))
    return go_to(link("checkpoints", judged=checkpoint_id))
