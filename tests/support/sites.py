"""Tiny sites, served on loopback, and a way to walk them with the real services."""

import base64
import contextlib
import hashlib
import json
import threading
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
import websocket

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob

SOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


@dataclass
class Reply:
    body: object = ""
    """Text, bytes, or an iterator of them for a stream."""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


@dataclass
class Hit:
    method: str
    path: str
    query: dict
    headers: object
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def cookies(self):
        return {name: item.value for name, item in SimpleCookie(self.headers.get("Cookie", "")).items()}


def page(body, title="Site"):
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><body>{body}</body>'


def redirect(location, **headers):
    return Reply(
        status=303, headers={"Location": location} | {k.replace("_", "-"): v for k, v in headers.items()}
    )


def as_json(value, status=200):
    return Reply(json.dumps(value), status, "application/json")


class Site:
    """Routes map a path, or a prefix that ends in `*`, to a page's body, a Reply or a function of the Hit."""

    def __init__(self, routes, host="127.0.0.1", sockets=None):
        self.routes = routes
        self.sockets = sockets or {}
        self.admits_socket = lambda headers: True
        """A handshake that it refuses is answered by the routes."""
        self.hits = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler_for(self))
        self._server.handle_error = lambda *_: None  # browsers hang up whenever they like
        self.url = f"http://{host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def asked(self, path, method=None):
        return [hit for hit in self.hits if hit.path == path and method in (None, hit.method)]

    def answer(self, hit):
        self.hits.append(hit)
        prefixes = (v for k, v in self.routes.items() if k.endswith("*") and hit.path.startswith(k[:-1]))
        found = self.routes.get(hit.path) or next(prefixes, Reply(page("<h1>Not found</h1>"), 404))
        found = found(hit) if callable(found) else found
        return Reply(page(found)) if isinstance(found, str) else found

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def _handler_for(site):
    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            url = urlsplit(self.path)
            is_socket = self.headers.get("Upgrade") == "websocket" and url.path in site.sockets
            if is_socket and site.admits_socket(self.headers):
                self.talk(url.path)
                return
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = site.answer(Hit(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body))
            self.send_response(reply.status)
            for name, value in {"Content-Type": reply.type, **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [reply.body] if isinstance(reply.body, str | bytes) else reply.body:
                self.wfile.write(chunk.encode() if isinstance(chunk, str) else chunk)

        def talk(self, path):
            """Each message is a hit with the method SOCKET, and its route returns or yields the answers."""
            proof = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + SOCKET_GUID).encode()).digest()
            self.wfile.write(b"HTTP/1.1 101 Switching\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
            self.wfile.write(b"Sec-WebSocket-Accept: " + base64.b64encode(proof) + b"\r\n\r\n")
            frames = websocket.frame_buffer(self.rfile.read, skip_utf8_validation=True)
            while self.rfile.peek(1) and (frame := frames.recv_frame()).opcode != websocket.ABNF.OPCODE_CLOSE:
                site.hits.append(hit := Hit("SOCKET", path, {}, self.headers, frame.data))
                answers = site.sockets[path](hit)
                if isinstance(answers, str | bytes):
                    self.say([answers])
                else:
                    threading.Thread(target=self.say, args=(answers,), daemon=True).start()

        def say(self, messages):
            with contextlib.suppress(OSError, ValueError):
                for message in messages:
                    self.wfile.write(websocket.ABNF(1, opcode=1, mask_value=0, data=message).format())

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = respond

        def log_message(self, *_):
            pass

    return Handler


@pytest.fixture
def site():
    """`site(routes)` serves them until the test ends. A string alone is the body of `/`."""
    started = []

    def start(routes, **options):
        started.append(Site({"/": routes} if isinstance(routes, str) else routes, **options))
        return started[-1]

    yield start
    for one in started:
        one.close()


@pytest.fixture
def samples_only(monkeypatch):
    """Walks end once they have their samples, and give no spare time to the rest."""
    for name in ("SMALL_WALK", "LEFT_OVER_ROUND"):
        monkeypatch.setattr(f"appwalker_services.frontier.planning.link_offers.{name}", 0)


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    """The five services on a real Redis, with two real browsers."""
    from appwalker.errors import AppWalkerError
    from appwalker.settings import Settings
    from appwalker_services.actuator.drivers.chromium.process import find_chromium
    from appwalker_services.cli.embedded import embedded
    from tests.support.requires import missing

    settings = Settings(home=tmp_path_factory.mktemp("home"), browsers=2)
    try:
        find_chromium(settings)
    except AppWalkerError as error:
        missing(str(error))
    with embedded(settings) as running:
        yield running


@pytest.fixture
def walk(client):
    """`walk(site, path="/", login=None, **config)` gives the finished Walk. Experiments run by name."""

    def run(site, path="/", login=None, **config):
        config = WalkConfig(**{"time_limit_s": 120, "fuzz": "valid", "experiments": ["none"], **config})
        return client.walk(WalkJob(app_url=site.url + path, app_name="site", config=config), login)

    return run
