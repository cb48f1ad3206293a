"""A page that talks to its server as one framework does, and a site that serves many of them."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tests.support.sites import Reply, as_json, redirect

SOCKETS = ("/live/websocket", "/socket.io/", "/graphql", "/hub", "/_blazor", "/stream", "/cable", "/sockjs")
CLIENTS = """<p id=out role=status></p><script>
const $ = (selector) => document.querySelector(selector);
const said = () => { out.textContent = `✓ ${performance.now()}` }, failed = () => { out.textContent = "…" };
const on = (type, selector, handle) => document.addEventListener(type, (event) => {
  const element = event.target.closest(selector); if (element) handle(element, event) });
const submitted = (handle) => on("submit", "form", (form, event) => {
  event.preventDefault(); handle(Object.fromEntries(new FormData(form)), form) });
const json = (method, url, body, headers) => fetch(url,
  {method, headers: {"Content-Type": "application/json", ...headers}, body: JSON.stringify(body)});
const api = (...request) => json(...request).then(said, failed);
const ajax = (method, url, fields, headers = {}) => { const xhr = new XMLHttpRequest(); xhr.open(method, url);
  for (const name in headers) xhr.setRequestHeader(name, headers[name]);
  xhr.onload = said; xhr.onerror = failed; xhr.send(new URLSearchParams(fields)) };
const action = (id, ...values) => fetch(location.pathname,
  {method: "POST", headers: {"Next-Action": id, Accept: "text/x-component"}, body: JSON.stringify(values)}).then(said, failed);
const proto = (text) => new Uint8Array([0, 0, 0, 0, text.length + 4, 8, 7, 18, text.length, ...new TextEncoder().encode(text)]);
const grpc = (url, text) => fetch(url,
  {method: "POST", headers: {"Content-Type": "application/grpc-web+proto"}, body: proto(text)}).then(said, failed);
const socket = (path, ...hello) => { const live = new WebSocket(`ws://${location.host}${path}`);
  live.onopen = () => hello.forEach((message) => live.send(message)); live.onmessage = said; return live };
const liveView = () => { let ref = 4; const live = socket("/live/websocket?vsn=2.0.0", '["4","4","lv:phx-F1","phx_join",{}]');
  return (type, event, value) => live.send(JSON.stringify(["4", `${++ref}`, "lv:phx-F1", "event", {type, event, value}])) };
const livewire = (updates, ...calls) => api("POST", "/livewire/update",
  {_token: "k3Jd", components: [{snapshot: '{"memo":{"id":"Zx81"}}', updates, calls}]}, {"X-Livewire": ""});
const debounce = (run, ms) => { let timer; return (...values) => { clearTimeout(timer); timer = setTimeout(run, ms, ...values) } };
function __doPostBack(target, argument) { const form = document.forms[0];
  form.__EVENTTARGET.value = target; form.__EVENTARGUMENT.value = argument; form.submit() }
</script>"""
ICON = '<svg width=18 height=18 fill=none stroke=black><path d="M2 4h14M4 4l1 12h8l1-12"/></svg>'


@dataclass
class Shape:
    """`MARK` stands in the message that matters, and `ID` for a row's number."""

    name: str
    path: str
    heading: str
    body: str
    lang: str = "en"
    files: dict = field(default_factory=dict)
    """Scripts and frames, by their names beside the page."""

    def mark(self, kind):
        """One run of letters, so that no word in it is a hint to the walk."""
        return kind + re.sub("[^A-Z]", "", self.name.upper()) + "Z"

    def routes(self, kind):
        head = f"<!doctype html><html lang={self.lang}><meta charset=utf-8><title>{self.heading}</title><body>{CLIENTS}"
        routes = {self.path: Reply(f"{head}<h1>{self.heading}</h1>{self.body}")}
        for name, text in self.files.items():
            beside = f"{self.path.rpartition('/')[0]}/{name}"
            routes[beside] = (
                Reply(text, type="text/javascript") if name.endswith(".js") else Reply(head + text)
            )
        for reply in routes.values():
            reply.body = reply.body.replace("MARK", self.mark(kind))
        return routes

    def holds(self, url):
        return urlsplit(url).path.split("/")[1] == self.path.split("/")[1]

    def offers(self, label):
        return bool(label and re.search(rf"[>='\"]{re.escape(label)} ?[<>']", self.body))


def _each(template, names):
    return "".join(
        re.sub(r"\bID\b", str(number), template).replace("NAME", name)
        for number, name in enumerate(names, 17)
    )


def items(controls, *names):
    return f"<ul>{_each(f'<li><span>NAME</span> {controls}</li>', names)}</ul>"


def table(controls, *names, head="#"):
    rows = _each(f"<tr><td>ID<td>NAME<td>{controls}", names)
    return f"<table><thead><tr><th>{head}<th><th><tbody>{rows}</table>"


def cards(controls, *names):
    card = f'<div class="p-4 rounded border"><div class="font-bold">NAME</div><div class=flex>{controls}</div></div>'
    return f"<div class=grid>{_each(card, names)}</div>"


def web_form(body):
    state = "<input type=hidden name=__EVENTTARGET><input type=hidden name=__EVENTARGUMENT><input type=hidden name=__VIEWSTATE value=/wEPDwUKMTY1>"
    return f"<form method=post id=aspnetForm>{state}{body}</form>"


def serve(site, **kinds):
    """Serves the shapes of each kind. A form that is sent leads back to its page."""
    pages = {
        path: reply
        for kind, shapes in kinds.items()
        for shape in shapes
        for path, reply in shape.routes(kind).items()
    }

    def answer(hit):
        if hit.method == "GET" and hit.path in pages:
            return pages[hit.path]
        if hit.headers.get("Sec-Fetch-Mode") != "navigate":
            return as_json({})
        return pages.get(hit.path) or redirect(hit.headers.get("Referer", next(iter(pages))))

    return site({"/*": answer}, sockets=dict.fromkeys(SOCKETS, lambda hit: b"{}"))
