"""The Chromium that App Walker would find, with none of App Walker's tuning."""

import contextlib
import os
import shlex
import tempfile
from pathlib import Path

from appwalker.runtime.children import Child
from appwalker.settings import Settings
from appwalker_services.actuator.drivers.chromium.process import find_chromium
from benchmarks.rig.walker import chromium_args
from tests.support.servers import until


@contextlib.contextmanager
def chromium(url="about:blank"):
    """Gives the address of its debugging port."""
    settings, profile = Settings(), Path(tempfile.mkdtemp(prefix="aw-bench-"))
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--remote-debugging-port=0"]
    flags += [f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
    flags += shlex.split(chromium_args())
    child = Child([str(find_chromium(settings)), *flags, url], scratch=profile)
    try:
        port_file = profile / "DevToolsActivePort"
        yield f"http://127.0.0.1:{until(lambda: port_file.exists() and port_file.read_text().split())[0]}"
    finally:
        child.stop()
