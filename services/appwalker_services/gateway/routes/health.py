"""Probes, which need no token."""

from fastapi import APIRouter

from appwalker_services.gateway.access import Ops

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
async def is_alive() -> str:
    return "ok"


@router.get("/readyz")
def is_ready(ops: Ops) -> str:
    ops.client.ledger.redis.ping()
    ops.client.archive.store.get("tokens/none")
    return "ok"
