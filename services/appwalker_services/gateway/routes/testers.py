"""The machines that have browsers."""

from fastapi import APIRouter

from appwalker.api.replies import TesterList
from appwalker_services.gateway.access import Caller, TheOperations

router = APIRouter(prefix="/api/tests/testers", tags=["Testers"])


@router.get("")
def list_testers(user: Caller, operations: TheOperations) -> TesterList:
    testers = operations.testers(user)
    return TesterList(testers=testers, count=len(testers))
