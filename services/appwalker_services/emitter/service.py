"""The emitter as a service."""

from collections.abc import Sequence

from appwalker.records.job import WalkJob
from appwalker.records.walk import Walk
from appwalker.runtime.messages import Assemble, AwaitVerdicts, Message, Proven, Publish, Replayed
from appwalker.runtime.service import Machine, Service, Work
from appwalker.storage.archive import Archive
from appwalker.storage.connection import retrying
from appwalker_services.emitter.filing import filed
from appwalker_services.emitter.machine import Emitter
from appwalker_services.emitter.reviewing import review


class EmitterService(Service):
    name = "emitter"
    remembers = (Proven, Replayed, Assemble)

    def machine(self, job: WalkJob) -> Machine:
        return Emitter()

    def handle(self, message: Message, work: Work) -> Sequence[Message]:
        checkpoints = work.checkpoints
        if isinstance(message, AwaitVerdicts):
            assert checkpoints
            return [retrying(lambda: review(message, work, checkpoints), work.cancelled)]
        # Imported here because they load image and template libraries that only a walk's end needs.
        from appwalker.model.usage import with_usage
        from appwalker_services.emitter.exports import export_files
        from appwalker_services.emitter.report import report_files

        assert isinstance(message, Publish)
        ready = filed(message, Archive(work.store)) if work.store else message
        for scenario in ready.scenarios:
            for name, text in export_files(scenario).items():
                work.files.put(f"scenarios/{name}", text.encode(errors="replace"))
        walk, files = _for_ci(with_usage(ready.walk, work), work)
        for name, data in (files | report_files(walk, ready.scenarios, work.files.get)).items():
            work.files.put(name, data)
        # Last, so that whoever finds the walk finds its files too.
        work.files.publish(walk, ready.scenarios)
        if checkpoints and work.job.config.mining_verification == "polling":
            retrying(lambda: checkpoints.release(work.job.walk_id), work.cancelled)
        return []


def _for_ci(walk: Walk, work: Work) -> tuple[Walk, dict[str, bytes]]:
    """The walk with its diff, where it has a baseline, and the files that CI reads."""
    from appwalker.releases.diffing import compare
    from appwalker.releases.formats.outputs import ci_files, diff_files, stored_files
    from appwalker.releases.opening import attached

    baseline = attached(work.files)
    if baseline is None:
        return walk, ci_files(walk, None)
    assert work.store
    diff = compare(baseline, walk)
    report = diff_files(diff, walk, stored_files(work.store, baseline.walk_id), work.files.get)
    return walk.model_copy(update={"diff": diff}), ci_files(walk, diff) | report
