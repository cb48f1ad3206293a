"""AdminLTE on a server that notes when each page is first opened, so that every tool is counted alike."""

import contextlib
import functools
import re
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin, urlsplit

from tests.support.real_apps import adminlte_folder

START = "/index.html"


@functools.cache
def routes():
    """The pages on disk that links lead to from the start."""
    folder, found, waiting = adminlte_folder(), set(), [START]
    while waiting:
        path = waiting.pop()
        if path not in found and (page := folder / path.lstrip("/")).is_file():
            found.add(path)
            waiting += [
                urljoin(path, href) for href in re.findall(r'href="([^":]+\.html)"', page.read_text())
            ]
    return found


@contextlib.contextmanager
def served():
    """Gives the start URL, and the `time.time()` at which a tab or a frame first asked for each route."""
    opened, known = {}, routes()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            path = urlsplit(self.path).path
            if path in known and self.headers.get("Sec-Fetch-Dest") in ("document", "iframe"):
                opened.setdefault(path, time.time())
            with contextlib.suppress(OSError):  # browsers hang up whenever they like
                super().do_GET()

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), functools.partial(Handler, directory=adminlte_folder())) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{START}", opened
        finally:
            server.shutdown()
