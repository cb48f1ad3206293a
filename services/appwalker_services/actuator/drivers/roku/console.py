"""A Roku's debug console, on which a sideloaded channel's errors appear."""

import contextlib
import re
import socket

from appwalker.records.evidence import AppFault

_ERROR = re.compile(r"^(.*\(runtime error &h\w+\)) in (\S+\(\d+\))", re.MULTILINE)
_MAX_LINES = 30
_MAX_READ_BYTES = 1_000_000


class DebugConsole:
    """It is only read. It takes one client at a time, and begins with what it printed earlier."""

    def __init__(self, host: str, port: int) -> None:
        self._stream = socket.create_connection((host, port), 5)
        self._stream.settimeout(0.3)
        self._unread = ""
        self.faults()
        self._stream.setblocking(False)

    def faults(self) -> list[AppFault]:
        data = b""
        with contextlib.suppress(OSError):
            while len(data) < _MAX_READ_BYTES and (more := self._stream.recv(65536)):
                data += more
        text, _, self._unread = (self._unread + data.decode(errors="replace")).rpartition("\n")
        return faults_in(text)

    def close(self) -> None:
        self._stream.close()


def faults_in(text: str) -> list[AppFault]:
    """The variables that the debugger lists after the backtrace are left out: they may hold secrets."""
    faults = []
    for found in _ERROR.finditer(text):
        lines = text[found.start() :].partition("Local Variables")[0].splitlines()
        log = [line.rstrip() for line in lines if line.strip()][:_MAX_LINES]
        faults.append(AppFault(summary=found[1].strip(), place=found[2], log=log))
    return faults
