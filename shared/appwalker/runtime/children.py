"""Child processes that cannot outlive their parent."""

import contextlib
import os
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

# A subshell reads a pipe that only the parent holds. However the parent ends, the read returns,
# and the subshell ends the program, removes the scratch folder and then kills the whole group.
_LIFELINE = """
scratch=$1; shift
exec 3<&0
"$@" </dev/null 3<&- &
child=$!
(read -r _ <&3; kill -9 "$child"; sleep 0.3; [ -z "$scratch" ] || rm -rf "$scratch"; kill -9 0) &
wait "$child"
"""


class Child:
    """A program in a process group of its own, which dies with this process, even on kill -9."""

    def __init__(
        self,
        argv: Sequence[str],
        *,
        log: Path | None = None,
        scratch: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self._scratch = scratch
        with (log or Path(os.devnull)).open("ab") as output:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _LIFELINE, "appwalker", str(scratch or ""), *argv],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                env=env,
                start_new_session=True,
            )

    @property
    def pid(self) -> int:
        """Also the id of the process group."""
        return self._process.pid

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    def stop(self, grace_s: float = 0) -> None:
        """With `grace_s`, its processes are first asked to end."""
        lifeline = self._process.stdin
        if lifeline is None or lifeline.closed:
            return
        if grace_s:
            self._ask_to_end(grace_s)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.wait()
        lifeline.close()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _ask_to_end(self, grace_s: float) -> None:
        import psutil

        with contextlib.suppress(ProcessLookupError, PermissionError, psutil.Error):
            family = psutil.Process(self.pid).children(recursive=True) if self.running else []
            os.killpg(self.pid, signal.SIGTERM)
            for process in psutil.wait_procs(family, grace_s)[1]:  # some have left the group
                process.kill()
