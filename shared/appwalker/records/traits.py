"""What a check declares about its sightings, so that no other code needs to know it by name."""

from typing import Any, Literal

from pydantic import ConfigDict, model_serializer

from appwalker.records.base import Record

Role = Literal[
    "request", "policy", "exception", "rejection", "log", "error_text", "stuck", "leak", "layout",
    "missing_page", "failed_page", "no_effect",
]  # fmt: skip
"""What kind of trouble it is, causes before their consequences. Folding and excuses go by this."""

Export = Literal[
    "no_error_thrown", "no_error_logged", "request_succeeds", "graphql_succeeds", "socket_opens",
    "policy_holds", "page_loads", "server_answers", "page_responds", "control_responds", "control_reachable",
    "feedback_shown", "content_shown", "loading_ends", "text_absent", "image_loads", "texts_apart",
    "text_fits", "page_fits", "text_shown", "no_such_error", "by_eye",
    "value_held", "form_filled", "one_element", "rows_stay",
    "rows_shown", "rows_ordered", "count_agrees", "text_changes", "control_changes", "file_holds",
    "text_not_added", "asks_first", "failure_told", "rule_holds", "page_at_top",
    "focus_kept", "focus_leaves",
]  # fmt: skip
"""What an exported test asserts. A sighting's `selector` and `facts` are the arguments."""

DefectKind = Literal[
    "overlap", "cut_off", "unreadable", "misaligned", "broken_image", "placeholder_text", "error_shown",
    "unstyled", "blank",
]  # fmt: skip


class Traits(Record):
    model_config = ConfigDict(frozen=True)

    role: Role | None = None
    rank: int = 0
    """Within a severity, reports list a higher rank first: what stops a user outright."""
    export: Export | None = None
    is_error: bool = False
    """`assert_no_error` and a mission's `no_error` fail on it."""
    is_absence: bool = False
    """It says that nothing happened, as a healthy control does once its preparation is cut from the path."""
    blocks_step: bool = False
    """The step that shows it cannot be carried out."""
    breaks_page: bool = False
    """No other bug can be called fixed on a page that has it."""
    needs_debugger: bool = False
    measures: tuple[DefectKind, ...] = ()
    """Where it is sighted, the visual judge's word for these adds nothing."""

    @model_serializer
    def _without_defaults(self) -> dict[str, Any]:
        return {name: value for name, value in self if value != Traits.model_fields[name].default}
