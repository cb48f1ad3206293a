"""Probes, which need no token."""

from fastapi import APIRouter

from appwalker_services.gateway.access import TheOperations

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
async def is_alive() -> str:
    return "ok"


@router.get("/readyz")
def is_ready(operations: TheOperations) -> str:
    operations.client.ledger.redis.ping()
    operations.client.archive.store.get("tokens/none")
    return "ok"
