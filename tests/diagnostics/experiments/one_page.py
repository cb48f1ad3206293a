"""Runs an experiment on one page in a real browser, follow-ups included, with no walk and no proof."""

from appwalker.checks import Context, Inconclusive, Proposal, Step
from appwalker_services.actuator.jobs.page_content import note_content
from appwalker_services.actuator.session.after_action import Capture


class PageTrial:
    def __init__(self, browsing, experiment):
        self._surface, self._experiment = browsing.surface, experiment
        self._context = Context(self._surface.scope)
        self.sightings, self.doubts, self.runs = [], [], []

    def __repr__(self):
        return repr(
            ([one.message for one in self.sightings], self.doubts, [one.subject for one in self.runs])
        )

    def evidence_of(self, steps, *, sends_form=False):
        """As exploration has it."""
        self._surface.reset()
        pages = [self._do(steps[:end], Capture.TRIAL).page for end in range(1, len(steps) + 1)]
        evidence = self._acted.evidence
        evidence.page = pages[-1]
        if sends_form:
            note_content(self._surface, evidence)
            evidence.page_before = pages[0]
        return evidence

    def follow(self, evidence):
        proposals = list(self._experiment.propose(evidence, self._context))
        while proposals:
            proposal = proposals.pop(0)
            if proposal not in self.runs:
                self.runs.append(proposal)
                proposals += [one.model_copy(update={"path": proposal.path}) for one in self._run(proposal)]
        return self

    def _run(self, proposal):
        steps, run = list(proposal.path), []
        self._surface.reset()
        for end in range(1, len(steps) + 1):
            self._do(steps[:end], Capture.NONE)
        try:
            for step in proposal.steps:
                steps.append(step.model_copy(update={"experiment": "tried"}))
                acted = self._do(steps, Capture.NONE if step.unread else Capture.TRIAL)
                if acted.result != "done":
                    raise Inconclusive(acted.reason)
                run.append(acted.evidence)
                if not step.unread:
                    note_content(self._surface, acted.evidence)
            said = list(self._experiment.judge(run, self._context))
        except Inconclusive as doubt:
            self.doubts.append(str(doubt))
            return []
        self.sightings += [one for one in said if not isinstance(one, Proposal)]
        return [one for one in said if isinstance(one, Proposal)]

    def _do(self, steps, capture):
        self._acted = self._surface.act(steps[-1], capture)
        steps[-1] = self._acted.step
        self._acted.evidence.steps = [*self._surface.trail]
        return self._acted


def opening(url):
    return Step(action_type="open_url", value=url)
