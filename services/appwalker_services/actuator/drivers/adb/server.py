"""The adb server's own protocol. No adb program is run."""

import contextlib
import socket
import struct
from collections.abc import Iterator
from pathlib import Path

from appwalker_services.actuator.driver import DeviceTrouble

_ANSWERS_WITHIN_S = 60.0
_INSTALLS_WITHIN_S = 300.0
_MAX_OUTPUT_BYTES = 50_000_000
_EXIT = 3


class AdbServer:
    def __init__(self, address: str) -> None:
        host, _, port = address.rpartition(":")
        self.address = address
        self._endpoint = host.strip("[]"), int(port)

    def devices(self) -> dict[str, str]:
        """By serial, each one's state: `device` where it can be used."""
        with self._asking("host:devices") as stream:
            lines = _read(stream, int(_read(stream, 4), 16)).decode(errors="replace").splitlines()
        return {serial: state for serial, _, state in (line.partition("\t") for line in lines) if serial}

    def shell(self, serial: str, command: str) -> tuple[bytes, int]:
        """What it printed on both of its streams, and its exit status."""
        output = bytearray()
        with self._asking(f"host:transport:{serial}", f"shell,v2,raw:{command}") as stream:
            while len(output) <= _MAX_OUTPUT_BYTES:
                kind, size = struct.unpack("<BI", _read(stream, 5))
                data = _read(stream, min(size, _MAX_OUTPUT_BYTES))
                if kind == _EXIT:
                    return bytes(output), data[0]
                output += data
        raise DeviceTrouble(
            f"The device {serial} printed over {_MAX_OUTPUT_BYTES // 1_000_000} MB for one command."
        )

    def install(self, serial: str, apk: Path) -> str:
        """What the package manager says."""
        request = f"exec:cmd package install -r -t -S {apk.stat().st_size}"
        with self._asking(f"host:transport:{serial}", request) as stream, apk.open("rb") as file:
            stream.settimeout(_INSTALLS_WITHIN_S)
            stream.sendfile(file)
            with stream.makefile("rb") as answer:
                return answer.read(4096).decode(errors="replace").strip()

    @contextlib.contextmanager
    def _asking(self, *requests: str) -> Iterator[socket.socket]:
        try:
            stream = socket.create_connection(self._endpoint, _ANSWERS_WITHIN_S)
        except OSError:
            raise DeviceTrouble(
                f"No adb server answers at {self.address}. Run `adb start-server`, or give --appium-url."
            ) from None
        try:
            with stream:
                for request in map(str.encode, requests):
                    stream.sendall(b"%04x%b" % (len(request), request))
                    if _read(stream, 4) != b"OKAY":
                        said = _read(stream, int(_read(stream, 4), 16)).decode(errors="replace")
                        raise ConnectionError(said.partition("\n")[0][:200])
                yield stream
        except (OSError, ValueError) as error:
            raise DeviceTrouble(
                f"The device is gone ({error}). Check its cable, and that `adb devices` lists it."
            ) from None


def _read(stream: socket.socket, count: int) -> bytes:
    data = bytearray()
    while len(data) < count:
        if not (more := stream.recv(count - len(data))):
            raise ConnectionError("the connection to it ended")
        data += more
    return bytes(data)
