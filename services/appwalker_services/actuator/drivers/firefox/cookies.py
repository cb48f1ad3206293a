"""Reads and sets a user context's cookies."""

import contextlib

from appwalker.records.login import Cookie
from appwalker.web.urls import host_of
from appwalker_services.actuator.driver import PageChanged
from appwalker_services.actuator.drivers.firefox.bidi import bytes_in, text_value
from appwalker_services.actuator.drivers.firefox.context import UserContext
from appwalker_services.actuator.drivers.web.calls import Json


def cookies_of(context: UserContext) -> list[Cookie]:
    found = context.connection.call("storage.getCookies", partition=_partition(context))["cookies"]
    return [
        Cookie(
            name=one["name"],
            value=bytes_in(one["value"]).decode(errors="replace"),
            domain=one["domain"],
            path=one["path"],
            expires=one.get("expiry"),
            secure=one["secure"],
            http_only=one["httpOnly"],
            same_site=None if one["sameSite"] == "default" else one["sameSite"].title(),
        )
        for one in found
    ]


def replace_cookies(context: UserContext, cookies: list[Cookie], app_url: str) -> None:
    context.connection.call("storage.deleteCookies", partition=_partition(context))
    for cookie in cookies:
        with contextlib.suppress(PageChanged):  # one that the browser refuses must not cost the others
            context.connection.call(
                "storage.setCookie", cookie=_sent(cookie, app_url), partition=_partition(context)
            )


def _partition(context: UserContext) -> Json:
    return {"type": "storageKey", "userContext": context.id}


def _sent(cookie: Cookie, app_url: str) -> Json:
    secure = cookie.secure or cookie.name.startswith(("__Secure-", "__Host-"))
    sent: Json = {"name": cookie.name, "value": text_value(cookie.value), "path": cookie.path}
    sent |= {"domain": cookie.domain or host_of(app_url), "secure": secure, "httpOnly": cookie.http_only}
    if cookie.expires is not None:
        sent["expiry"] = int(cookie.expires)
    if cookie.same_site and (secure or cookie.same_site != "None"):
        sent["sameSite"] = cookie.same_site.lower()
    return sent
