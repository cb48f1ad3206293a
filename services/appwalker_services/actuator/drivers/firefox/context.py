"""One of Firefox's user contexts: its tabs and frames, and everything that they report."""

import itertools
import json
import threading
from collections import Counter
from concurrent.futures import Future
from functools import partial

from appwalker.records.evidence import Effect, PageError, Source
from appwalker.records.walk import HeldBack
from appwalker.web.urls import origin_of
from appwalker_services.actuator import driver
from appwalker_services.actuator.drivers.firefox import console, network
from appwalker_services.actuator.drivers.firefox.bidi import bytes_in, headers_in
from appwalker_services.actuator.drivers.firefox.browser import FirefoxBrowser
from appwalker_services.actuator.drivers.firefox.tab import BidiTab
from appwalker_services.actuator.drivers.web.address_guard import AddressGuard
from appwalker_services.actuator.drivers.web.calls import CALL_TIMEOUT_S, Json
from appwalker_services.actuator.drivers.web.context import MAX_TABS, BrowserContext
from appwalker_services.actuator.drivers.web.interceptor import MAX_DIALOGS, PROMPT_ANSWER, RequestInterceptor
from appwalker_services.actuator.drivers.web.tab import NAVIGATION_TIMEOUT_S
from appwalker_services.actuator.drivers.web.traffic import AS_ON_LOAD, SENT_CHARS, PageExchange

_EFFECTS: dict[str, Effect] = {
    "input.fileDialogOpened": "file_chooser",
    "browsingContext.downloadWillBegin": "download",
    "browsingContext.userPromptOpened": "dialog",
}
_UNREAD = "Firefox does not show its body, so the leash cannot rule on it"
_UNGATED = "in Firefox the leash cannot see the messages of a worker's socket"
_ANNOUNCED_S = 0.5
"""A socket's handshake may overtake the page's word that it is its own."""


class UserContext(BrowserContext[BidiTab]):
    def __init__(self, browser: FirefoxBrowser, options: driver.DriverOptions) -> None:
        super().__init__(options, RequestInterceptor(options))
        self.browser = browser
        self.connection = browser.connection
        self._tab_of: dict[str, BidiTab] = {}
        """By frame, a top one included."""
        self._numbers = itertools.count()
        self._thrown = console.ThrownErrors()
        self._gated_sockets = Counter[str]()
        """The addresses of those that a page is opening. Any other is a worker's, which has no gate."""
        wanted: Json = {"acceptInsecureCerts": self.config.insecure}
        if rule := options.job.address_rule:
            self.interceptor.guard = guard = AddressGuard(rule, self.interceptor.note_refusal)
            proxy = f"127.0.0.1:{guard.open_proxy(lambda: browser.is_lost)}"
            wanted["proxy"] = {"proxyType": "manual", "socksProxy": proxy, "socksVersion": 5}
        self.id = browser.new_context(self, **wanted)
        self._emulate()
        # In a window of its own, since a tab behind another draws no frames.
        self.connection.call("browsingContext.create", type="window", userContext=self.id)
        if not self.wait_until(lambda: bool(self.tabs), CALL_TIMEOUT_S):
            raise driver.PageHung("Firefox opened no tab.")

    @property
    def is_asking_for_page(self) -> bool:
        return any(one.request.is_page and not one.finished for one in self.traffic.recent)

    def events(self, *, keep: bool) -> driver.Events:
        with self.changed:
            if not keep:
                self._thrown.forget()
            return super().events(keep=keep)

    def close_tab(self, tab: BidiTab) -> None:
        super().close_tab(tab)
        self.connection.post("browsingContext.close", context=tab.id)

    def dispose(self) -> None:
        self.spoiled = True
        self.browser.dispose(self.id)
        if self.interceptor.guard:
            self.interceptor.guard.close()

    def take(self, method: str, params: Json, frame_id: str) -> None:
        module, _, event = method.partition(".")
        with self.changed:
            if event == "contextCreated":
                self._take_frame(frame_id, params["parent"])
            tab = self._tab_of.get(frame_id)
            if effect := _EFFECTS.get(method):
                self.effects.add(effect)
            if module == "network":
                self._take_traffic(event, params, tab)
            elif event == "entryAdded":
                self._take_entry(params, *self._place(frame_id))
            elif event == "message":
                self._take_message(params, frame_id)
            elif event == "realmCreated" and tab and "sandbox" not in params:
                tab.frame_origins[frame_id] = params["origin"]
                self.origins.add(origin_of(params["origin"]))
            elif module == "browsingContext" and tab:
                self._take_page(event, params, tab)
            self.changed.notify_all()

    def _emulate(self) -> None:
        viewport, call = self.config.viewport, partial(self.connection.call, userContexts=[self.id])
        call("browsingContext.setViewport", viewport={"width": viewport.width, "height": viewport.height})
        if viewport.user_agent:
            call("emulation.setUserAgentOverride", userAgent=viewport.user_agent)
        if self.config.locale:
            call("emulation.setLocaleOverride", locale=self.config.locale)

    def _place(self, frame_id: str) -> tuple[Source, str]:
        """What the frame is, and the address of its page."""
        tab = self._tab_of.get(frame_id)
        if tab is None:
            return "worker", self.tab.url if self.tabs else ""
        url = tab.left_url or tab.url if tab.url == "about:blank" else tab.url
        return "frame" if frame_id != tab.id else "page" if tab is self.tabs[0] else "popup", url

    def _take_frame(self, frame_id: str, parent: str | None) -> None:
        if parent in self._tab_of:
            self._tab_of[frame_id] = self._tab_of[parent]
        elif parent is None:
            self._tab_of[frame_id] = tab = BidiTab(self.connection, frame_id)
            self.add_tab(tab)
            if len(self.tabs) > MAX_TABS:
                self.close_tab(tab)

    def _take_page(self, event: str, params: Json, tab: BidiTab) -> None:
        frame_id, documents = params["context"], tab.documents
        if event == "userPromptOpened":
            self._answer_dialog(params, tab)
        elif event == "downloadWillBegin":
            self.download = params["suggestedFilename"], params["url"]
            for exchange in self.traffic.recent:
                exchange.request.download |= exchange.loader_id == params["navigation"]
        elif event == "navigationStarted" and not params["url"].startswith(
            ("http", "about:", "blob:", "data:")
        ):
            self.effects.add("external")
        elif event == "contextDestroyed":
            tab.closed |= frame_id == tab.id
            tab.frame_origins.pop(frame_id, None)
            del self._tab_of[frame_id]
            self.traffic.abandon([frame_id])
        if frame_id == tab.id:
            tab.take(event, params)
        if tab.documents != documents:
            self._leave_document(tab)

    def _leave_document(self, tab: BidiTab) -> None:
        inner = [id for id, own in self._tab_of.items() if own is tab and id != tab.id]
        self.traffic.abandon([tab.id, *inner], but_loader=tab.loader_id)
        for id in inner:
            tab.frame_origins.pop(id, None)

    def _answer_dialog(self, params: Json, tab: BidiTab) -> None:
        """A script that asks without end is left waiting, and so is given up."""
        accept = self.interceptor.accepts_dialog(params["type"], params["message"], tab.url)
        if params["handler"] == "ignore" and len(self.interceptor.dialogs) <= MAX_DIALOGS:
            text = (
                {"userText": params.get("defaultValue") or PROMPT_ANSWER}
                if params["type"] == "prompt"
                else {}
            )
            self.connection.post("browsingContext.handleUserPrompt", context=tab.id, accept=accept, **text)

    def _take_entry(self, entry: Json, source: Source, url: str) -> None:
        if entry["type"] == "console":
            if line := console.line_of(entry, source, url):
                self.add_line(line)
        elif entry["level"] == "error":
            self._add_error(self._thrown.take_entry(console.error_of(entry, source, url)))

    def _add_error(self, error: PageError | None) -> None:
        if error and len(self.errors) < driver.MAX_LINES:
            self.errors["", next(self._numbers)] = error

    def _take_message(self, params: Json, frame_id: str) -> None:
        payload, (source, url) = params["data"]["value"], self._place(frame_id)
        if params["channel"] == "socket":
            answer = self.interceptor.answer_to_message(payload, page_url=url)
            target = {"realm": params["source"]["realm"]}
            self.connection.post("script.evaluate", expression=answer, target=target, awaitPromise=False)
        elif (fault := json.loads(payload))["kind"] in ("exception", "rejection"):
            self._add_error(self._thrown.take_fault(fault))
        elif fault["kind"] == "gated":
            self._gated_sockets[fault["what"].replace("ws", "http", 1)] += 1
        else:
            self.add_line(console.line_of_fault(fault, source, url))

    def _take_traffic(self, event: str, params: Json, tab: BidiTab | None) -> None:
        id = params["request"]["request"]
        exchange = self.traffic.find(id)
        if event == "beforeRequestSent":
            self._take_request(params, exchange, tab)
        elif event == "authRequired":
            self.connection.post("network.continueWithAuth", request=id, action="cancel")
        elif exchange and event == "fetchError":
            network.note_failure(exchange.request, params["errorText"])
            self._end(exchange, tab)
        elif exchange:
            answer = params["response"]
            headers, status = headers_in(answer["headers"]), answer["status"]
            if status in network.REDIRECTS and "location" in map(str.lower, headers):
                return
            self.traffic.note_answer(exchange, status, answer["mimeType"].partition(";")[0], headers)
            if exchange.request.is_page:
                self.statuses[exchange.loader_id] = status
            if event == "responseCompleted":
                exchange.size = answer["content"]["size"]
                self._end(exchange, tab)

    def _end(self, exchange: PageExchange, tab: BidiTab | None) -> None:
        request = exchange.request
        self.traffic.end(exchange)
        if not (tab and request.is_page) or tab.loader_id == exchange.loader_id:
            return
        if request.error and request.failure != "called_off":
            tab.commit([request.url, *request.redirects][-1], exchange.loader_id, shows_error=True)
            tab.parsing = tab.loading = False
        elif (request.error or request.status in (204, 205)) and not self.is_asking_for_page:
            tab.end_navigation()

    def _take_request(self, params: Json, exchange: PageExchange | None, tab: BidiTab | None) -> None:
        sent, frame_id = params["request"], params["context"] or ""
        is_page = tab is not None and frame_id == tab.id and sent["destination"] == "document"
        is_own = sent["method"] == "GET" and sent["url"].endswith(AS_ON_LOAD)
        if exchange and params["redirectCount"]:
            exchange.request.redirects.append(sent["url"].partition("#")[0])
        elif not (exchange or is_own) and sent["url"].startswith("http"):
            exchange = network.exchange_of(params, *self._place(frame_id), is_page=is_page)
            self.traffic.begin(exchange, headers_in(sent["headers"]))
        if tab and is_page and params["isBlocked"]:
            tab.expect_navigation(NAVIGATION_TIMEOUT_S)
        if params["isBlocked"] and sent["bodySize"]:
            body = self.connection.post("network.getData", dataType="request", request=sent["request"])
            body.add_done_callback(partial(self._rule, params, is_page))
        elif (
            params["isBlocked"]
            and network.kind_of(params) == "websocket"
            and not self._gated_sockets[sent["url"]]
        ):
            threading.Timer(_ANNOUNCED_S, self._rule, (params, False, None)).start()
        elif params["isBlocked"]:
            self._rule(params, is_page, None)

    def _rule(self, params: Json, is_page: bool, asked: Future[Json] | None) -> None:
        id, guard = params["request"]["request"], self.interceptor.guard
        if guard and guard.postpones(params["request"]["url"], partial(self._rule, params, is_page, asked)):
            return
        is_unread = asked is not None and asked.exception() is not None
        body = bytes_in(asked.result()["bytes"]).decode(errors="replace") if asked and not is_unread else None
        sent, (_, page_url) = network.outgoing(params, body), self._place(params["context"] or "")
        with self.changed:
            if exchange := self.traffic.find(id):
                exchange.sent_body = (body or "")[:SENT_CHARS]
            is_ungated = sent.kind == "websocket" and not self._gated_sockets[sent.url]
            self._gated_sockets -= Counter([sent.url] if sent.kind == "websocket" else [])
            if is_unread or is_ungated:
                what, reason = f"{sent.method} {sent.url}"[:500], _UNGATED if is_ungated else _UNREAD
                held = HeldBack(kind="request", what=what, url=page_url, reason=reason)
                decision = driver.RequestDecision(held, writes=True)
                self.interceptor.intercepted.append((id, driver.Intercepted(sent.method, sent.url, decision)))
            else:
                decision = self.interceptor.decide(id, sent, is_page=is_page, page_url=page_url)
        network.obey(self.connection, self.interceptor, id, sent, decision)
