from types import SimpleNamespace

import pytest

from appwalker.records.job import WalkJob
from appwalker_services.actuator import pool
from appwalker_services.actuator.driver import Window
from appwalker_services.actuator.drivers.chromium.driver import ChromiumPlatform
from appwalker_services.actuator.pool import Pool


class Process:
    is_lost = is_closed = False

    def close(self):
        self.is_closed = True


def test_slots_share_browsers_which_start_when_they_are_needed():
    started = []
    slots = Pool(6, 2, lambda: started.append(Process()) or started[-1])
    with slots.slot("w") as first:
        assert [first.platform()] == started
        with slots.slot("w") as second, slots.slot("w") as third:
            assert [second.platform(), third.platform()] == started[::-1]


@pytest.mark.parametrize("has_failed", [True, False], ids=["failed", "worn"])
def test_a_browser_that_is_replaced_outlives_its_other_jobs(monkeypatch, has_failed):
    monkeypatch.setattr(pool, "JOBS_PER_BROWSER", 400 if has_failed else 2)
    slots = Pool(2, 1, Process)
    with slots.slot("w") as long:
        old = long.platform()
        with slots.slot("w") as short:
            assert short.platform() is old
            short.end(has_failed=has_failed)
        with slots.slot("w") as later:
            new = later.platform()
        assert (long.platform(), old.is_closed) == (old, False)
    assert (old.is_closed, new.is_closed) == (True, False)


@pytest.mark.parametrize(
    ("is_heavy", "documents", "is_closed"), [(True, 16, True), (True, 15, False), (False, 100, False)]
)
def test_a_worn_context_is_closed_after_its_job_while_memory_is_short(is_heavy, documents, is_closed):
    driver, platform = Process(), Process()
    driver.windows, driver.is_fit = [Window("tab", "about:blank", None, documents, True)], True
    platform.open, platform.capabilities = lambda options: driver, ChromiumPlatform.capabilities
    slots = Pool(1, 1, lambda: platform)
    with slots.slot("w") as slot:
        cache, _, _ = slot.begin(SimpleNamespace(job=WalkJob(app_url="http://127.0.0.1:1/"), login=None))
        cache.warm_driver(slot.platform())
        slots.is_heavy = is_heavy
        assert not driver.is_closed
    assert driver.is_closed == is_closed
