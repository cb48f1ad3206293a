"""Reads, clears and restores what a browser context stores: cookies, web storage and IndexedDB."""

import contextlib

from appwalker.records.login import Cookie, SavedSession
from appwalker.web.urls import host_of
from appwalker_services.actuator.driver import PageChanged
from appwalker_services.actuator.drivers.chromium.context import CdpContext
from appwalker_services.actuator.drivers.chromium.frames import CdpFrames
from appwalker_services.actuator.drivers.web.calls import CALL_TIMEOUT_S, Json, result_of
from appwalker_services.actuator.drivers.web.storage import seed_for, stored_in

_STORES = "local_storage,indexeddb,cache_storage,service_workers,file_systems"


def saved_session(frames: CdpFrames) -> SavedSession:
    context = frames.context
    cookies = context.browser.root.call("Storage.getCookies", browserContextId=context.id)["cookies"]
    return SavedSession(cookies=[cookie_of(one) for one in cookies], origins=stored_in(frames))


def cookie_of(sent: Json) -> Cookie:
    return Cookie(
        name=sent["name"],
        value=sent["value"],
        domain=sent["domain"],
        path=sent["path"],
        expires=None if sent["session"] else sent["expires"],
        secure=sent["secure"],
        http_only=sent["httpOnly"],
        same_site=sent.get("sameSite"),
    )


def clear(context: CdpContext) -> None:
    session, origins = context.tabs[0].session, sorted(filter(None, context.origins))
    calls = [session.post("Storage.clearDataForOrigin", origin=one, storageTypes=_STORES) for one in origins]
    calls.append(context.browser.root.post("Storage.clearCookies", browserContextId=context.id))
    for call in calls:
        result_of(call, CALL_TIMEOUT_S)


def restore(context: CdpContext, saved: SavedSession, app_url: str) -> str | None:
    """Storage is filled as the next document starts. Returns the id of the script that does that."""
    root = context.browser.root
    calls = [
        root.post("Storage.setCookies", cookies=[_sent(cookie, app_url)], browserContextId=context.id)
        for cookie in saved.cookies
    ]
    for call in calls:
        with contextlib.suppress(PageChanged):  # one that the browser refuses must not cost the others
            result_of(call, CALL_TIMEOUT_S)
    if not (source := seed_for(saved)):
        return None
    added = context.tab.session.call("Page.addScriptToEvaluateOnNewDocument", source=source, worldName="seed")
    return str(added["identifier"])


def _sent(cookie: Cookie, app_url: str) -> Json:
    secure = cookie.secure or cookie.name.startswith(("__Secure-", "__Host-"))
    sent: Json = {"name": cookie.name, "value": cookie.value, "path": cookie.path, "secure": secure}
    sent["httpOnly"] = cookie.http_only
    if cookie.domain.startswith("."):
        sent["domain"] = cookie.domain
    else:
        host = cookie.domain or host_of(app_url)
        host = f"[{host}]" if ":" in host and "[" not in host else host
        sent["url"] = f"{'https' if secure else 'http'}://{host}{cookie.path}"
    if cookie.expires is not None:
        sent["expires"] = cookie.expires
    if cookie.same_site and (secure or cookie.same_site != "None"):
        sent["sameSite"] = cookie.same_site
    return sent
