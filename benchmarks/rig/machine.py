"""What the figures were taken on."""

import os
import platform
import re
import subprocess
from pathlib import Path

import psutil

from appwalker.settings import Settings
from appwalker_services.actuator.drivers.chromium.process import find_chromium


def described():
    browser = find_chromium(Settings())
    said = subprocess.run([browser, "--version"], capture_output=True, text=True, check=True).stdout
    chromium = f"Chromium {re.search(r'[0-9]+', said)[0]}" + "'s headless shell" * (
        "headless" in browser.name
    )
    return (
        f"{os.cpu_count()} cores of {_processor()} and {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"with {platform.system()}, Python {'.'.join(platform.python_version_tuple()[:2])} and {chromium}"
    )


def other_cores():
    """How many cores are at work now, before a benchmark starts anything."""
    return psutil.cpu_percent(1) / 100 * os.cpu_count()


def _processor():
    info = Path("/proc/cpuinfo")
    found = info.exists() and re.search(r"model name\s*: (.+)", info.read_text())
    return found[1].strip() if found else platform.machine()
