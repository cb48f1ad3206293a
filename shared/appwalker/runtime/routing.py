"""Gives a job that needs more than Chromium to a tester that can drive it."""

from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from appwalker.errors import AppWalkerError
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.runtime.roster import Member
from appwalker.web.urls import device_in, is_device_url


def routed(job: WalkJob, login: Login | None, testers: Callable[[], Sequence[Member]] | None) -> WalkJob:
    """With no `testers`, this process is the only one, and says itself what it lacks."""
    if is_device_url(job.app_url):
        job = job.model_copy(update={"config": job.config.model_copy(update={"workers": 1})})
    elif job.config.browser == "chromium":
        return job
    if testers is None:
        return job
    present = sorted(
        (one for one in testers() if job.vm_name in (None, one.vm_name)), key=lambda one: one.busy
    )
    if not is_device_url(job.app_url):
        able = [one for one in present if job.config.browser in one.drives]
        if not able:
            raise AppWalkerError(
                f"browser: no tester has {job.config.browser}. Install it on one, and restart that."
            )
        return job.model_copy(update={"vm_name": able[0].vm_name})
    if present and login and login.appium_url and not device_in(job.app_url):
        # Always the same one, so that walks of one device take turns.
        return job.model_copy(update={"vm_name": min(one.vm_name for one in present)})
    return _to_device(job, present)


def _to_device(job: WalkJob, testers: Sequence[Member]) -> WalkJob:
    system, wanted = urlsplit(job.app_url).scheme, device_in(job.app_url) or job.config.device
    named = ((name.partition(":"), one.vm_name) for one in testers for name in one.drives)
    devices = {device: tester for (own, _, device), tester in named if own == system}
    if wanted is None and len(devices) > 1:
        raise AppWalkerError(f"device: there are several; name one of {', '.join(sorted(devices)[:20])}.")
    if (device := wanted or next(iter(devices), "ID")) not in devices:
        raise AppWalkerError(f"device: no tester has it. Start one with APPWALKER_DEVICES={system}:{device}.")
    config = job.config.model_copy(update={"device": device})
    return job.model_copy(update={"vm_name": devices[device], "config": config})
