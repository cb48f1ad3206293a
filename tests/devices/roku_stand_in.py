"""A Roku with the shed as its sideloaded channel: ECP, the debug console and the installer. No discovery."""

import contextlib
import hashlib
import socket
import threading
from urllib.parse import unquote
from urllib.request import parse_http_list, parse_keqv_list

from tests.devices import trees
from tests.devices.shed import APP
from tests.support.sites import Reply, Site

PASSWORD = "shed-dev-4821"
_NO_TREE = "<app-ui><status>FAILED</status><error>No active app</error></app-ui>"
_IN_FRONT = {
    "app": '<app id="dev">Shed</app>',
    "browser": '<app id="12">Web</app>',
    "home": "<app>Roku</app>",
}


class RokuStandIn(contextlib.AbstractContextManager):
    def __init__(self, shed):
        self.shed = shed
        self.is_limited = False
        self._trees = 0
        self._ecp, self._installer = Site({"/*": self._answer}), Site({"/*": self._answer_as_installer})
        self._console, self._listener = None, socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=self._take_consoles, daemon=True).start()
        self.address = self._ecp.url.partition("://")[2]
        self.url = f"roku://{self.address}/dev"
        self.settings = {
            "roku_password": PASSWORD,
            "roku_console_port": self._listener.getsockname()[1],
            "roku_installer_port": int(self._installer.url.rpartition(":")[2]),
        }

    def __exit__(self, *_):
        for part in filter(None, (self._ecp, self._installer, self._listener, self._console)):
            part.close()

    def _take_consoles(self):
        """A new client is first told what was printed before."""
        with contextlib.suppress(OSError):
            while True:
                self._console, _ = self._listener.accept()
                self._console.sendall(trees.roku_trace(("crash", APP, "Old.crash")).encode())

    def _answer(self, hit):
        shed, (_, command, argument) = self.shed, hit.path.split("/", 2)
        if self.is_limited and argument != "device-info":
            return Reply("ECP command not allowed in Limited mode.", status=403)
        with shed.lock:
            if command == "query":
                return Reply(self._query(argument), type="text/xml")
            if command == "keypress":
                self._press(argument)
            elif argument == "dev":
                {"launch": shed.launch, "exit-app": shed.stop}[command]()
        return Reply("")

    def _query(self, name):
        if name == "app-ui":
            self._trees += 1
            return trees.roku_tree(self.shed) if self.shed.front == "app" and self._trees % 11 else _NO_TREE
        return {
            "apps": f"<apps>{_IN_FRONT['app'] * self.shed.is_installed}{_IN_FRONT['browser']}</apps>",
            "active-app": f"<active-app>{_IN_FRONT[self.shed.front]}</active-app>",
            "device-info": "<device-info><model-name>Shed Stick</model-name></device-info>",
        }[name]

    def _press(self, key):
        if key.startswith("Lit_") or key == "Backspace":
            self.shed.type("\b" if key == "Backspace" else unquote(key[4:]))
        else:
            self.shed.press(key.lower())
        while self.shed.faults:
            if (fault := self.shed.faults.pop())[1] == APP and self._console:
                self._console.sendall(trees.roku_trace(fault).encode())

    def _answer_as_installer(self, hit):
        if not _knows_password(hit):
            return Reply(
                "", status=401, headers={"WWW-Authenticate": 'Digest qop="auth", realm="rokudev", nonce="17"'}
            )
        with self.shed.lock:
            if hit.path == "/pkgs/dev.png":
                return Reply(trees.picture(self.shed), type="image/png")
            if b"\r\nDelete\r\n" in hit.body:
                self.shed.clear()
                self.shed.is_installed = False
            elif b"\r\nInstall\r\n" in hit.body:
                if b"\r\n\r\nPK" not in hit.body:
                    return Reply("Install Failure: No manifest. Invalid package.")
                self.shed.is_installed = True
                self.shed.launch()
                return Reply("Install Success.")
        return Reply('<img src="pkgs/dev.png?time=1">')


def _knows_password(hit):
    def md5(*parts):
        return hashlib.md5(":".join(parts).encode()).hexdigest()

    if not (header := hit.headers.get("Authorization")):
        return False
    given = parse_keqv_list(parse_http_list(header.removeprefix("Digest ")))
    middle = (given[name] for name in ("nonce", "nc", "cnonce", "qop"))
    return given["response"] == md5(
        md5("rokudev", "rokudev", PASSWORD), *middle, md5(hit.method, given["uri"])
    )
