"""What the first releases knew of a check by its name, for records that do not carry it. Never add to it."""

import re

from appwalker.records.traits import Traits
from appwalker.text.masking import signature_of

_TRAITS = {
    "blank_screen": Traits(role="stuck", rank=2, export="content_shown", breaks_page=True),
    "broken_image": Traits(export="image_loads"),
    "broken_link": Traits(role="missing_page", export="page_loads", is_error=True, breaks_page=True),
    "clipped_text": Traits(role="layout", export="text_fits"),
    "console_error": Traits(role="log", export="no_error_logged", is_error=True),
    "covered_control": Traits(export="control_reachable", blocks_step=True),
    "crash": Traits(rank=6, export="page_responds", is_error=True, blocks_step=True, breaks_page=True),
    "dead_control": Traits(role="no_effect", export="control_responds", is_absence=True),
    "endless_spinner": Traits(role="stuck", rank=1, export="loading_ends"),
    "error_page": Traits(role="error_text", rank=3, export="text_absent", is_error=True, breaks_page=True),
    "failed_request": Traits(role="request", export="request_succeeds", is_error=True),
    "graphql_error": Traits(role="request", export="graphql_succeeds", is_error=True),
    "hang": Traits(
        rank=5, export="page_responds", is_error=True, blocks_step=True, breaks_page=True, needs_debugger=True
    ),
    "leaked_value": Traits(role="leak", export="text_absent"),
    "missing_assertion": Traits(export="feedback_shown", is_absence=True),
    "overlapping_text": Traits(role="layout", export="texts_apart"),
    "policy_violation": Traits(role="policy", export="policy_holds"),
    "server_error": Traits(
        role="failed_page", rank=4, export="server_answers", is_error=True, breaks_page=True
    ),
    "sideways_overflow": Traits(role="layout", export="page_fits"),
    "socket_error": Traits(role="request", export="socket_opens", is_error=True),
    "uncaught_exception": Traits(role="exception", export="no_error_thrown", is_error=True),
    "unhandled_rejection": Traits(role="rejection", export="no_error_thrown", is_error=True),
    "visual_judge": Traits(export="by_eye"),
}
CHECKS = frozenset(_TRAITS)
_SOURCE_SITE = re.compile(r" \([^()\s]+:\d+\)$")
_STATUS = re.compile(r"(?<![\w/=:.-])[45]\d\d\b")


def traits(check: str, category: str) -> Traits:
    """A user's check counted as an error where it shared an error's category."""
    return _TRAITS.get(check) or Traits(is_error=category in _TRAITS and _TRAITS[category].is_error)


def signature(category: str, message: str) -> str:
    own = _SOURCE_SITE.sub("", message.partition("; then: ")[0])
    return signature_of(own, of_script=category == "console_error")


def facts(category: str, message: str) -> dict[str, str]:
    """Of a finding that has only its words, as an outside explorer's does."""
    status = _STATUS.search(message) if category == "failed_request" else None
    return {"status": status[0]} if status else {}
