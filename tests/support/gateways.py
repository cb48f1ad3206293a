"""A real gateway on loopback, and callers with tokens."""

import contextlib
import threading
import time

import httpx

from appwalker_services.gateway.app import create_app
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.server import Server, listen


class Gateway:
    def __init__(self, operations, app, url, stack):
        self.operations, self.app, self.url, self._stack = operations, app, url, stack

    def caller(self, user, admin=False):
        """An httpx client that sends a new token of this user's."""
        token = self.operations.tokens.create(user, admin=admin)
        return self.stranger(headers={"Authorization": f"Bearer {token}", "X-User-Id": user})

    def stranger(self, **options):
        client = httpx.Client(base_url=self.url, timeout=120, trust_env=False, verify=False, **options)
        return self._stack.enter_context(client)


@contextlib.contextmanager
def serving(client, settings):
    with listen("127.0.0.1", 0) as listener, contextlib.ExitStack() as stack:
        port = listener.getsockname()[1]
        operations = Operations(client, settings)
        operations.admission.forbid_port(port)
        app = create_app(operations)
        server = Server(app)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started:
            assert thread.is_alive(), "the gateway did not start"
            time.sleep(0.01)
        try:
            yield Gateway(operations, app, f"http://127.0.0.1:{port}", stack)
        finally:
            stack.close()
            app.state.closing.set()
            server.should_exit = True
            thread.join()
