"""Who an HTTP request comes from. A route asks for a `Caller` and for `Ops`."""

import ipaddress
import time
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request
from fastapi.security import APIKeyHeader, HTTPBearer

from appwalker.storage.connection import NAMESPACE
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.refusals import Forbidden, NotSignedIn, TooMany
from appwalker_services.gateway.tokens import USER_RULE, Token, is_user_id
from appwalker_services.gateway.users import User

SESSION_COOKIE = "appwalker_session"
_READS = ("GET", "HEAD", "OPTIONS")
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")
_WINDOW_S = 60

# These two only describe the headers in the OpenAPI document.
_BEARER = HTTPBearer(scheme_name="Token", description="From `appwalker token create USER`.", auto_error=False)
_USER_ID = APIKeyHeader(name="X-User-Id", scheme_name="User", description="Its user.", auto_error=False)


async def operations_of(request: Request) -> Operations:
    ops: Operations = request.app.state.operations
    return ops


Ops = Annotated[Operations, Depends(operations_of)]


def identify(request: Request, ops: Operations, *, needs_user_header: bool = True) -> User:
    """By a token and a user header, or else by a signed-in browser's cookie. It counts for the rate."""
    if "authorization" in request.headers or SESSION_COOKIE not in request.cookies:
        token = _bearer_token(request, ops)
        user = _named_user(request, token, needs_user_header)
    else:
        session = ops.tokens.of_session(request.cookies[SESSION_COOKIE])
        if session is None:
            raise NotSignedIn("The session has ended: sign in again.")
        if request.method not in _READS:
            check_same_origin(request)
        token, user = session, User(session.user, session.admin)
    _count_request(ops, token.user)
    return user


def _caller(
    request: Request,
    ops: Ops,
    _token: Annotated[object, Depends(_BEARER)],
    _user: Annotated[object, Depends(_USER_ID)],
) -> User:
    return identify(request, ops)


Caller = Annotated[User, Depends(_caller)]
SIGNED_IN = Depends(_caller)
"""For a whole router. A request is identified once, however often it is asked for."""


async def base_url_of(request: Request, ops: Ops) -> str:
    return (ops.settings.public_url or str(request.base_url)).rstrip("/")


BaseUrl = Annotated[str, Depends(base_url_of)]


def check_same_origin(request: Request) -> None:
    """Against cross-site request forgery. SameSite is not enough: other ports of a host are the same site."""
    site = request.headers.get("sec-fetch-site")
    if site is None:  # browsers leave it out over plain http, except to loopback
        public_url = request.app.state.operations.settings.public_url or ""
        ours = {request.headers.get("host"), urlsplit(public_url).netloc} - {""}
        if request.headers.get("origin", "").partition("://")[2] in ours:
            return
    if site != "same-origin":
        raise Forbidden("A signed-in browser may write only from the dashboard's own pages.")


def is_from_loopback(request: Request) -> bool:
    """Only the socket's peer counts, and a proxy on this machine speaks for somebody else."""
    if request.client is None or any(name.startswith(_PROXY_HEADERS) for name in request.headers):
        return False
    try:
        return ipaddress.ip_address(request.client.host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


def _bearer_token(request: Request, ops: Operations) -> Token:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise NotSignedIn("Send `Authorization: Bearer TOKEN`; `appwalker token create USER` makes a token.")
    token = ops.tokens.find(secret.strip())
    if token is None:
        raise NotSignedIn("Authorization: the token is unknown or was revoked.")
    return token


def _named_user(request: Request, token: Token, needs_user_header: bool) -> User:
    header, name = "X-User-Id", request.headers.get("x-user-id", "").strip()
    if not name and (name := request.headers.get("x-user-email", "").strip()):
        header = "X-User-Email"
        if not is_from_loopback(request):
            raise NotSignedIn("X-User-Email counts only from loopback: send X-User-Id.")
        if token.user.lower() in (name.lower(), name.lower().partition("@")[0]):
            name = token.user
    if not name and needs_user_header:
        raise NotSignedIn("Send X-User-Id with the token's user.")
    if name in ("", token.user):
        return User(token.user, token.admin)
    if not token.admin:
        raise Forbidden(f"{header}: only an admin's token may name another user.")
    if not is_user_id(name):
        raise NotSignedIn(f"{header}: a user's name is {USER_RULE}")
    return User(name)


def _count_request(ops: Operations, user_id: str) -> None:
    """Counted in Redis, so that the limit holds across gateways."""
    limit = ops.settings.requests_per_minute
    window, elapsed_s = divmod(int(time.time()), _WINDOW_S)
    key = f"{NAMESPACE}rate:{window}:{user_id}"
    with ops.client.ledger.redis.pipeline() as batch:
        batch.incr(key)
        batch.expire(key, _WINDOW_S)
        count, _ = batch.execute()
    if count > limit:
        raise TooMany(f"The limit is {limit:,} requests a minute for each user.", _WINDOW_S - elapsed_s)
