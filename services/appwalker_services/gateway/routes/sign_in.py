"""How a browser gets its cookie: by a token, or by a link that works once."""

import re
import secrets
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from appwalker.storage.connection import NAMESPACE
from appwalker_services.gateway.access import SESSION_COOKIE, Ops, check_same_origin
from appwalker_services.gateway.dashboard.rendering import render
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.tokens import SESSION_LIFE, Token

router = APIRouter(include_in_schema=False)

_LINK_LIFE_S = 3600
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


def sign_in_path(ops: Operations, token: Token) -> str:
    """It stays in the browser's history, so it holds a code that is spent on first use, not the token."""
    code = secrets.token_urlsafe(24)
    ops.client.ledger.redis.set(_code_key(code), token.token_id, ex=_LINK_LIFE_S)
    return f"/sign-in?code={code}"


@router.get("/sign-in")
def show_sign_in(
    request: Request, ops: Ops, code: str = "", wanted: Annotated[str, Query(alias="next")] = "/"
) -> Response:
    if not code:
        return render("sign_in", None, wanted=wanted, problem="")
    token_id = ops.client.ledger.redis.getdel(_code_key(code))
    if isinstance(token_id, bytes) and (token := ops.tokens.get(token_id.decode())):
        return _signed_in(request, ops, token, wanted)
    return render("sign_in", None, wanted=wanted, problem="That link has been used or is too old.")


@router.post("/sign-in")
async def sign_in(request: Request, ops: Ops) -> Response:
    if "origin" in request.headers:  # another site must not sign a visitor in to an account of its own
        check_same_origin(request)
    form = dict(parse_qsl((await request.body()).decode(errors="replace")))
    wanted = form.get("next", "/")
    if token := await run_in_threadpool(ops.tokens.find, form.get("token", "").strip()):
        return await run_in_threadpool(_signed_in, request, ops, token, wanted)
    return render("sign_in", None, 401, wanted=wanted, problem="That token is unknown or was revoked.")


@router.post("/sign-out")
def sign_out(request: Request, ops: Ops) -> Response:
    check_same_origin(request)
    ops.tokens.close_session(request.cookies.get(SESSION_COOKIE, ""))
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(SESSION_COOKIE)
    return response


def _signed_in(request: Request, ops: Operations, token: Token, wanted: str) -> Response:
    response = RedirectResponse(wanted if _OWN_PATH.fullmatch(wanted) else "/", 303)
    response.set_cookie(
        SESSION_COOKIE,
        ops.tokens.open_session(token),
        max_age=int(SESSION_LIFE.total_seconds()),
        httponly=True,
        secure=request.headers.get("origin", ops.settings.public_url or "").startswith("https:"),
    )
    return response


def _code_key(code: str) -> str:
    return f"{NAMESPACE}sign-in:{code[:64]}"
