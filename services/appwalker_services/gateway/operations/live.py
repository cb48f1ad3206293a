"""A running walk, as far as the ledger shows it."""

from collections import Counter
from collections.abc import Mapping

from appwalker.records.base import SEVERITIES
from appwalker.records.finding import Finding
from appwalker.records.walk import Coverage, SeverityCounts, Totals, Walk
from appwalker.runtime.ledger import Ledger
from appwalker.runtime.messages import Proven

_WHOLE_JOURNAL = 2**31


def so_far(walk: Walk, ledger: Ledger) -> Walk:
    """With the frontier's latest graph, and the findings that have been proven."""
    snapshot = ledger.snapshot(walk.walk_id)
    findings = _proven(walk.walk_id, ledger)
    for finding in findings:
        known = snapshot.state_ids.get(finding.state_id or "")
        at_its_url = [state.state_id for state in snapshot.states if state.url == finding.url]
        finding.state_id = known if known in at_its_url or not at_its_url else at_its_url[0]
    entry = ledger.entry(walk.walk_id)
    update = {
        "states": snapshot.states,
        "transitions": snapshot.transitions,
        "findings": findings,
        "coverage": Coverage(untried=snapshot.untried, notes=[*walk.coverage.notes, *snapshot.notes]),
        "missions": snapshot.missions,
        "ai_state": snapshot.ai_state,
        "totals": totals_of(entry.counters if entry else {}),
    }
    return recounted(walk.model_copy(update=update))


def totals_of(counters: Mapping[str, int]) -> Totals:
    return Totals.model_validate({**counters, "findings_by_severity": counters})


def recounted(walk: Walk) -> Walk:
    findings = sorted(walk.findings, key=lambda finding: SEVERITIES.index(finding.severity))
    counts = {
        "states": len(walk.states),
        "transitions": len(walk.transitions),
        "findings_by_severity": SeverityCounts(**Counter[str](finding.severity for finding in findings)),
    }
    return walk.model_copy(update={"findings": findings, "totals": walk.totals.model_copy(update=counts)})


def _proven(walk_id: str, ledger: Ledger) -> list[Finding]:
    ids = (one for one in ledger.journal(walk_id, "emitter", 0, _WHOLE_JOURNAL) if one.startswith("proven:"))
    messages = (ledger.message(walk_id, item_id) for item_id in ids)
    return [message.finding for message in messages if isinstance(message, Proven)]
