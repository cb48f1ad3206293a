"""Screenshots."""

from appwalker.records.base import Box
from appwalker.records.finding import Shot
from appwalker.runtime.service import Work
from appwalker.storage.volatile_regions import with_volatile_regions
from appwalker.text.masking import digest
from appwalker_services.actuator.driver import Driver
from appwalker_services.actuator.session.job_log import JobLog


class Camera:
    def __init__(self, work: Work, job_log: JobLog) -> None:
        self._work = work
        self._job_log = job_log

    def of_fingerprint(self, driver: Driver, fingerprint: str) -> str | None:
        """Each is photographed once in a walk, by whichever browser sees it first."""
        key = f"screenshots/{fingerprint}.jpg"
        if not self._work.board.first(key) and self._work.attempt == 1:
            return key
        with self._job_log.phase("screenshot"):
            if not (jpeg := driver.screenshot()):
                return None
            jpeg = with_volatile_regions(jpeg, driver.volatile_regions())
        self._work.files.put(key, jpeg)
        return key

    def shot(self, driver: Driver, mark: Box | None = None) -> Shot | None:
        with self._job_log.phase("screenshot"):
            if not (jpeg := driver.screenshot()):
                return None
        key = f"screenshots/shot-{digest(jpeg.hex())}.jpg"
        self._work.files.put(key, jpeg)
        return Shot(key=key, mark=mark)
