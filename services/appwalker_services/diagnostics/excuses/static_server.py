"""A server of static files cannot take the form of a mock-up."""

from appwalker.records.evidence import Request
from appwalker_services.diagnostics.excuses import Case, lowers
from appwalker_services.diagnostics.network import is_mock_up_post


@lowers(Request, "request", "missing_page", "failed_page")
def is_mock_up(request: Request, case: Case) -> bool:
    return is_mock_up_post(request)
