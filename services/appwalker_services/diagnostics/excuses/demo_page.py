"""A page shows what an error looks like, as those of an admin theme do."""

import re

from appwalker.records.audit import Audit
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker.web.urls import local_part
from appwalker_services.diagnostics.actions import arrived
from appwalker_services.diagnostics.causes import in_row
from appwalker_services.diagnostics.excuses import Case, drops


@drops(Audit, "error_text", "missing_page")
def is_exhibit(audit: Audit, case: Case) -> bool:
    """The page says so, or two of the link's label, its address and the page name the same error page."""
    evidence, control = case.evidence, case.evidence.control
    lines = (re.sub(r"\S+[.@]\w\S*", "", line) for line in audit.text[:600].splitlines())
    if any(says("exhibit", line) and says("exhibited", line) and not says("denial", line) for line in lines):
        return True
    # Being sent to `/error` is a failure. Following a link that names it is not.
    link = control if arrived(evidence) else None
    label = link.name if link and not in_row(link) and not link.name.isdigit() else ""
    url = (link.href or "") if link else evidence.url
    *folders, file = local_part(url).partition("?")[0].rstrip("/").split("/")
    # A bare number is a record's id, unless its folder holds error pages.
    address = f"{''.join(folders[-1:])} {file}" if file.partition(".")[0].isdigit() else file
    names = [name for name in (label, address) if _names_error_page(name)]
    own = " ".join([evidence.title, *audit.headings[:3], audit.text[:200]])
    if codes := re.findall(r"\d{3}", " ".join(names)):
        return len(names) == 2 or codes[0] in own
    return len(names) + says("error_page_name", own) >= 2


def _names_error_page(name: str) -> bool:
    name = plain(re.sub(r"(?<=\D)(?=\d)|\.\w+$", " ", name))
    rest = words("error_page_name").strip_from(name)
    return rest != name and not words("beside_error_page").strip_from(rest)
