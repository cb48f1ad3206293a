"""The machines that have browsers."""

from fastapi import APIRouter

from appwalker.api.replies import TesterList
from appwalker_services.gateway.access import Caller, TheDesk

router = APIRouter(prefix="/api/tests/testers", tags=["Testers"])


@router.get("")
def list_testers(user: Caller, desk: TheDesk) -> TesterList:
    testers = desk.testers(user)
    return TesterList(testers=testers, count=len(testers))
