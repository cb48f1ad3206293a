"""A reference page lists values and templates bare. Data that leaks there has a label, or is news."""

from appwalker.records.audit import OddText
from appwalker.text.words import says
from appwalker_services.diagnostics.excuses import Case, drops
from appwalker_services.diagnostics.leaks import Leak


@drops(OddText, "leak")
def is_listed(odd: OddText, case: Case) -> bool:
    leak, audit = case.sighting.get(Leak), case.evidence.audit
    if not (leak and audit) or odd.live or odd.region:
        return False
    if odd.text.partition(leak.text)[0].rstrip().endswith(tuple(":$€£¥")):
        return False
    headings = " ".join(audit.headings[:2])
    if leak.kind == "template" and says("template_page", headings):
        return True
    is_bare = odd.tag in ("dt", "th") or leak.kind != "value" or odd.own != odd.text or not odd.label
    in_samples = any(other.in_code and leak.text in other.own for other in audit.odd_texts)
    return is_bare and (in_samples or says("reference_page", headings))
