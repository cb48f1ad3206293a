"""`login`: a person logs in, through single sign-on for instance, and the login is saved."""

import os
import sys
import threading
from pathlib import Path

from appwalker.errors import AppWalkerError
from appwalker.secrets.saved_logins import MAX_BYTES, parse_session, save_session
from appwalker.settings import load_settings
from appwalker.text.files import read_text
from appwalker_services.cli.addresses import web_url
from appwalker_services.cli.interrupts import interruption
from appwalker_services.cli.jobs import check_browser
from appwalker_services.cli.reachability import check_reachable
from appwalker_services.cli.terminal import counted, note, say


def login(text: str, path: Path) -> int:
    try:
        url = web_url(text)
    except ValueError as error:
        raise AppWalkerError(str(error)) from None
    _check_target(path)
    # The window opens here, even where walks go to a fleet.
    settings = load_settings(headed=True).model_copy(update={"redis_url": None})
    check_browser(settings)
    check_reachable(url, settings, insecure=True)  # the person answers the browser's own warning

    from appwalker_services.actuator.platforms import capture_login

    note("Log in in the browser's window. Then close it, or press Enter here.")
    with interruption() as done:
        if sys.stdin.isatty():
            threading.Thread(target=_wait_for_enter, args=(done,), daemon=True).start()
        saved = capture_login(settings, url, done)
    stored = sum(len(origin.local) + len(origin.session) for origin in saved.origins)
    if not saved.cookies and not stored:
        raise AppWalkerError("the browser held no cookie and no stored value, so nothing was saved")
    save_session(path, saved)
    say(f"Saved {counted(len(saved.cookies), 'cookie')} and {counted(stored, 'stored value')} to {path}.")
    say(f"Walk with --session {path}. The file is as secret as a password: keep it out of version control.")
    return 0


def _check_target(path: Path) -> None:
    """Before the person goes to any trouble. An earlier login may be replaced, and nothing else."""
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise AppWalkerError(f"cannot write {path}: {path.parent} is not a writable folder")
    if path.exists() and not _is_storage_state(path):
        raise AppWalkerError(f"{path} exists and is no saved login; choose another --out")


def _is_storage_state(path: Path) -> bool:
    try:
        text = read_text(path, MAX_BYTES)
        parse_session(text)
    except (AppWalkerError, ValueError):
        return False
    return text.lstrip().startswith("{")


def _wait_for_enter(done: threading.Event) -> None:
    os.read(sys.stdin.fileno(), 1024)  # unbuffered, so that the thread holds no lock at exit
    done.set()
