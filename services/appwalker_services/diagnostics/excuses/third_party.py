"""It is a third party's own failure. Another loopback port or a sibling subdomain is the app."""

from appwalker.records.audit import BrokenImage
from appwalker.records.evidence import ConsoleLine, PageError, Request
from appwalker_services.diagnostics.excuses import Case, lowers
from appwalker_services.diagnostics.network import is_foreign_request, picture_source


@lowers(Request, "request", "missing_page", "failed_page")
def of_request(request: Request, case: Case) -> bool:
    return is_foreign_request(request, case.context)


@lowers(PageError)
@lowers(ConsoleLine, "log")
def of_script(error: PageError | ConsoleLine, case: Case) -> bool:
    """None of the app's code took part."""
    is_foreign, urls = case.context.is_foreign, [frame.url for frame in error.stack if frame.url]
    return is_foreign(error.document_url) or (bool(urls) and all(map(is_foreign, urls)))


@lowers(ConsoleLine, "policy")
@lowers(Request, "policy")
def of_policy(refused: ConsoleLine | Request, case: Case) -> bool:
    script = refused.url if isinstance(refused, ConsoleLine) else ""
    return any(map(case.context.is_foreign, (refused.document_url, script)))


@lowers(BrokenImage)
def of_picture(image: BrokenImage, case: Case) -> bool:
    return case.context.is_foreign(picture_source(image.src, case.sighting.get(Request), case.context))
