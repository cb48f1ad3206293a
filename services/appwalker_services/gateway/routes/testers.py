"""The machines that have browsers."""

from fastapi import APIRouter

from appwalker.api.replies import TesterList
from appwalker_services.gateway.access import Caller, Ops

router = APIRouter(prefix="/api/tests/testers", tags=["Testers"])


@router.get("")
def list_testers(user: Caller, ops: Ops) -> TesterList:
    testers = ops.testers(user)
    return TesterList(testers=testers, count=len(testers))
