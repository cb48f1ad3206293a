"""Pages whose controls talk to their server by each transport, and a server that notes what arrives."""

from tests.support.sites import Reply, as_json

SCRIPT = """<p id=out role=status></p><script>
const said = () => (out.textContent = `Answer ${performance.now()}`);
const failed = () => (out.textContent = "Offline");
const post = (url, body, headers) =>
  fetch(url, {method: "POST", headers, body: JSON.stringify(body)}).then(said, failed);
const rpc = (name, more) => post("/rpc", {n: name, ...more});
let live; const connect = () => new Promise((open) => {
  live = new WebSocket(`ws://${location.host}/live`); live.onmessage = said; live.onopen = open });
const push = (name) => live.send(JSON.stringify({n: name}));
const bytes = (name) => live.send(new TextEncoder().encode(`\\x08\\x01${name}`));
</script>"""
ICON = "<svg width=16 height=16><circle cx=8 cy=8 r=6 /></svg>"


def rows(controls):
    return "".join(
        ["<ul>", *(f"<li><span>{name}</span> {controls}</li>" for name in ("Boiler", "Roof")), "</ul>"]
    )


def talking_site(site, pages, **routes):
    """Each page is at `/name/`. Any other address is answered, and noted among the hits."""
    shown = {f"/{name}/": f"{SCRIPT}<main><h1>Page {name}</h1>{body}</main>" for name, body in pages.items()}

    def other(hit):
        return as_json({}) if hit.method != "GET" else Reply("<h1>Done</h1>")

    served = {
        path: (lambda hit, body=body: body if hit.method == "GET" else other(hit))
        for path, body in shown.items()
    }
    return site({**served, **routes, "/*": other}, sockets={"/live": lambda hit: b"ok"})


def arrived(app, mark):
    """What reached the server with this mark in its address, headers or body."""
    texts = (
        f"{hit.method} {hit.path} {hit.query} {hit.headers.get('Next-Action')} {hit.body!r}"
        for hit in app.hits
    )
    return sorted({text for text in texts if mark in text})
