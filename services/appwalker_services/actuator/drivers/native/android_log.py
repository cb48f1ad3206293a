"""Finds one app's crashes and hangs in Android's log, where those of every other process stand too."""

import re
from collections.abc import Iterable

from appwalker.records.evidence import AppFault

_LINE = re.compile(r"(\d+)\s+\d+ [VDIWEF] (\S+?)\s*: (.*)")
_MAX_LINES = 30


def faults_in(log: Iterable[str], package: str) -> list[AppFault]:
    """Of lines in the format `threadtime` or `epoch`."""
    entries = [found.groups() for line in log if (found := _LINE.search(line))]
    own, faults = rf"{re.escape(package)}(?::[\w.]+)?", []
    for at, (pid, tag, text) in enumerate(entries):
        block = [one[2].rstrip() for one in entries[at : at + 200] if one[:2] == (pid, tag)][:_MAX_LINES]
        if text.startswith("FATAL EXCEPTION") and re.match(rf"Process: {own}, PID", "".join(block[1:2])):
            places = (line.strip().removeprefix("at ") for line in block if line.strip().startswith("at "))
            summary = "".join(block[2:3])
            faults.append(AppFault(summary=summary, place=next(places, ""), log=block))
        elif re.search(rf">>> {own} <<<", text):
            signal = next(
                (line.partition(",")[0] for line in block if line.startswith("signal ")), "a fatal signal"
            )
            faults.append(AppFault(summary=signal, log=block))
        elif tag == "ActivityManager" and re.match(rf"ANR in {own}(?:\s|$)", text):
            reason = next((line for line in block if line.startswith("Reason:")), text)
            faults.append(AppFault(summary=reason, is_hang=True, log=block))
    return faults
