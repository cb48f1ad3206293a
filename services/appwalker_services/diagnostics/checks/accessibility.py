"""A screen breaks a serious or critical rule of axe-core. It runs only with `--accessibility`."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.text.formatting import counted
from appwalker_services.diagnostics.actions import brief, healthy_audit

TRAITS = Traits(export="rule_holds")


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if healthy_audit(evidence) is None or context.is_foreign(evidence.url):
        return
    for one in evidence.violations or ():
        _, *reasons = [line.strip() for line in one.summary.splitlines() if line.strip()] or [""]
        why = f" At the first: {brief(reasons[0], 300).rstrip('.')}." if reasons else ""
        yield Sighting(
            severity="minor",
            message=f"Accessibility: {one.help} ({one.rule})",
            cause=one.rule,
            about="page",
            selector=next(iter(one.selectors), None),
            expected=f"{one.help}. axe-core rates a breach of this rule as {one.impact}.",
            actual=f"The screen breaks it in {counted(one.count, 'element')}.{why}",
            details=[*(f"At {selector}" for selector in one.selectors), one.summary, one.help_url],
            facts={"rule": one.rule},
        )
