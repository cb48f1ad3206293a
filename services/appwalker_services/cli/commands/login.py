"""Log in by hand in a browser, and save the login for --session."""

import os
import sys
import threading
from pathlib import Path
from typing import Annotated

from appwalker.errors import AppWalkerError
from appwalker.text.files import read_text
from appwalker.web.addresses import web_url
from appwalker_services.cli.interrupts import interruption
from appwalker_services.cli.parameters import argument, flag
from appwalker_services.cli.terminal import counted, note, say

_Url = Annotated[str, argument("URL", "The app, or its login page.")]
_Out = Annotated[Path, flag("--out FILE", "Where the login goes.", "login_out")]


def command(url: _Url, out: _Out = Path("appwalker-session.json")) -> None:
    from appwalker.secrets.saved_logins import save_session
    from appwalker.settings import load_settings
    from appwalker_services.actuator.platforms import capture_login
    from appwalker_services.cli import jobs, reachability

    try:
        url = web_url(url)
    except ValueError as error:
        raise AppWalkerError(str(error)) from None
    # Before the person goes to any trouble. An earlier login may be replaced, and nothing else.
    if not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise AppWalkerError(f"cannot write {out}: {out.parent} is not a writable folder")
    if out.exists() and not _is_storage_state(out):
        raise AppWalkerError(f"{out} exists and is no saved login; choose another --out")
    # The window opens here, even where walks go to a fleet.
    settings = load_settings(headed=True).model_copy(update={"redis_url": None})
    jobs.check_browser(settings)
    reachability.check_reachable(url, settings, insecure=True)  # the person answers the browser's warning

    note("Log in in the browser's window. Then close it, or press Enter here.")
    with interruption() as done:
        if sys.stdin.isatty():
            threading.Thread(target=_wait_for_enter, args=(done,), daemon=True).start()
        saved = capture_login(settings, url, done)
    stored = sum(origin.size for origin in saved.origins)
    if not saved.cookies and not stored:
        raise AppWalkerError("the browser held no cookie and no stored value, so nothing was saved")
    save_session(out, saved)
    say(f"Saved {counted(len(saved.cookies), 'cookie')} and {counted(stored, 'stored value')} to {out}.")
    say(f"Walk with --session {out}. The file is as secret as a password: keep it out of version control.")


def _is_storage_state(path: Path) -> bool:
    from appwalker.secrets.saved_logins import MAX_BYTES, parse_session

    try:
        text = read_text(path, MAX_BYTES)
        parse_session(text)
    except (AppWalkerError, ValueError):
        return False
    return text.lstrip().startswith("{")


def _wait_for_enter(done: threading.Event) -> None:
    os.read(sys.stdin.fileno(), 1024)  # unbuffered, so that the thread holds no lock at exit
    done.set()
