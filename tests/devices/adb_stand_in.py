"""An adb server with the shed on its device. Every seventh dump fails, exits with 0, and leaves the file."""

import contextlib
import shlex
import socketserver
import struct
import threading
import time
from itertools import groupby

from tests.devices import trees
from tests.devices.shed import APP

KEYS = {19: "up", 20: "down", 21: "left", 22: "right", 23: "select", 4: "back", 66: "enter"}


class AdbStandIn(contextlib.AbstractContextManager):
    def __init__(self, shed):
        self.shed = shed
        self.devices = {"shed-1": "device"}
        self.is_locked = False
        self.pulled_after_inputs = None
        self.commands = []
        self._files = {}
        self._dumps = 0
        self._log = [
            f"{time.time() - 60:.3f} {one}" for one in trees.android_log(("crash", APP, "Old.crash"))
        ]
        self._server = socketserver.ThreadingTCPServer(
            ("127.0.0.1", 0), lambda stream, *_: self._serve(stream)
        )
        self._server.daemon_threads = True
        self.address = f"127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _serve(self, stream):
        if self.pulled_after_inputs and self.shed.inputs >= self.pulled_after_inputs:
            self.devices = {}
        with stream.makefile("rb") as reader:
            request = reader.read(int(reader.read(4), 16)).decode()
            if request == "host:devices":
                stream.sendall(
                    b"OKAY" + _sized("".join(f"{name}\t{state}\n" for name, state in self.devices.items()))
                )
                return
            if self.devices.get(serial := request.removeprefix("host:transport:")) != "device":
                stream.sendall(b"FAIL" + _sized(f"device '{serial}' not found"))
                return
            stream.sendall(b"OKAY")
            service, _, line = reader.read(int(reader.read(4), 16)).decode().partition(":")
            stream.sendall(b"OKAY")
            if service == "exec":
                self.shed.is_installed = reader.read(int(line.split()[-1])).startswith(b"PK")
                stream.sendall(
                    b"Success\n" if self.shed.is_installed else b"Failure [INSTALL_PARSE_FAILED_NOT_APK]\n"
                )
                return
        with self.shed.lock:
            output = b"".join(
                one if isinstance(one, bytes) else (one or "").encode() for one in self._run_line(line)
            )
        stream.sendall(struct.pack("<BI", 1, len(output)) + output + struct.pack("<BIB", 3, 1, 0))

    def _run_line(self, line):
        self.commands.append(line)
        lexer = shlex.shlex(line, posix=True, punctuation_chars=";")
        lexer.whitespace_split, lexer.commenters = True, ""
        for is_separator, words in groupby(lexer, ";".__eq__):
            if not is_separator:
                yield self._run(*words)

    def _run(self, *words):
        shed = self.shed
        match words:
            case ("rm", "-f", path):
                self._files.pop(path, None)
            case ("cat", path):
                return self._files.get(path, f"cat: {path}: No such file or directory\n")
            case ("uiautomator", "dump", path):
                self._dumps += 1
                if self._dumps % 7 == 0:
                    return "ERROR: could not get idle state.\n"
                self._files[path] = trees.android_tree(shed)
                return f"UI hierchary dumped to: {path}\n"
            case ("input", *rest):
                self._input(*rest)
            case ("dumpsys", "window"):
                return f"  mDreamingLockscreen={str(self.is_locked).lower()}\n"
            case ("dumpsys", "input_method"):
                return f"  mInputShown={str(shed.shows_keyboard).lower()}\n"
            case ("dumpsys", "activity", "activities"):
                activity = f"{trees.android_package(shed)}/.MainActivity"
                return f"  topResumedActivity=ActivityRecord{{1f2e u0 {activity} t7}}\n"
            case ("logcat", "-d", *_, "-T", since):
                while shed.faults:
                    self._log += [f"{time.time():.3f} {one}" for one in trees.android_log(shed.faults.pop(0))]
                lines = [one for one in self._log if float(one.split()[0]) >= float(since)]
                return "\n".join(["--------- beginning of crash", *lines])
            case ("screencap", "-p"):
                return trees.picture(shed)
            case ("date", "+%s"):
                return f"{time.time():.0f}\n"
            case ("pm", "list", "features"):
                return "feature:android.software.leanback\n" * shed.has_remote
            case ("pm", "path", package):
                return "package:/data/app/base.apk\n" * (package == APP and shed.is_installed)
            case ("cmd", "package", "resolve-activity", "--brief", "-c", category, _):
                is_own = ("LEANBACK" in category) == shed.has_remote
                return f"priority=0\n{APP}/.MainActivity\n" if is_own else "No activity found\n"
            case ("pm", "clear", package) if package == APP:
                shed.clear()
                return "Success\n"
            case ("am", "start", *_):
                shed.launch()
            case ("am", "force-stop", package) if package == APP:
                shed.stop()
            case _:
                shed.harm.append(f"the shell ran {words}")
        return ""

    def _input(self, kind, *rest):
        if kind == "tap":
            self.shed.tap(*map(int, rest))
        elif kind == "text":
            (text,) = rest
            self.shed.type(text.replace("%s", " "))
        for code in map(int, rest if kind == "keyevent" else ()):
            if code == 67:
                self.shed.type("\b")
            elif code in KEYS:
                self.shed.press(KEYS[code])


def _sized(text):
    return b"%04x%b" % (len(text), text.encode())
