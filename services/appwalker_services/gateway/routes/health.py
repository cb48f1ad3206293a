"""Probes, which need no token."""

from fastapi import APIRouter

from appwalker_services.gateway.access import TheDesk

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
async def is_alive() -> str:
    return "ok"


@router.get("/readyz")
def is_ready(desk: TheDesk) -> str:
    desk.client.ledger.redis.ping()
    desk.client.archive.store.get("tokens/none")
    return "ok"
