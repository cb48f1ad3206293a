"""The files that tell a person what a walk found."""

from collections.abc import Callable, Sequence

from appwalker.records.scenario import Scenario
from appwalker.records.walk import Walk
from appwalker_services.emitter.report.content import content_of
from appwalker_services.emitter.report.markdown import markdown_of
from appwalker_services.emitter.report.mermaid import mermaid_of
from appwalker_services.emitter.report.page import page_of


def report_files(
    walk: Walk, scenarios: Sequence[Scenario], read: Callable[[str], bytes | None]
) -> dict[str, bytes]:
    """`report.html`, `report.md`, `graph.mmd` and the marked screenshots, by path below the walk's folder.

    `read` gives a file of that folder, or None, and is called from several threads.
    """
    content = content_of(walk, scenarios, read)
    texts = {
        "report.html": page_of(content),
        "report.md": markdown_of(content),
        "graph.mmd": mermaid_of(walk, content.screens),
    }
    return {name: text.encode(errors="replace") for name, text in texts.items()} | content.pictures.files
