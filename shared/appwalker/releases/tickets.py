"""Payloads for trackers. Making them posts nothing."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

from appwalker.records.base import Record
from appwalker.records.finding import Finding
from appwalker.records.walk import Walk
from appwalker.releases.pins import folder_name
from appwalker.releases.ticket_text import (
    TicketSource,
    TicketText,
    as_jira_document,
    as_jira_wiki,
    as_markdown,
)
from appwalker.text.formatting import one_line
from appwalker.views.findings import Card, cards_of

Tracker = Literal["github", "jira", "jira_dc", "linear"]
Body = TypeVar("Body")

TITLE_UNITS = 250
_GITHUB_UNITS = 65_000
_JIRA_UNITS = 32_767
"""Linear's limit is unknown, so it gets this one too."""
_PRIORITIES = {"blocker": 1, "major": 2, "minor": 3, "info": 4}
_LINEAR_QUERY = "mutation($input: IssueCreateInput!) { issueCreate(input: $input) { issue { url } } }"


class Ticket(Record):
    finding_id: str
    tracker: Tracker
    payload: dict[str, Any]
    """The JSON body of the tracker's request to create an issue."""


class Filed(Record):
    finding_id: str
    url: str
    created: bool
    """False where the issue was there already."""


def tickets_for(
    walk: Walk,
    findings: Sequence[Finding],
    tracker: Tracker,
    project: str | None,
    source: TicketSource | None = None,
) -> list[Ticket]:
    """`project` is Jira's project key, or Linear's team id."""
    tickets, source = [], source or TicketSource()
    for card in cards_of(walk.model_copy(update={"findings": list(findings)}), []):
        if tracker == "github":
            payload = github_payload(walk, card, card.finding.finding_id, source)
        elif tracker == "linear":
            payload = _linear(TicketText.of(walk, card, source), project)
        else:
            payload = _jira(TicketText.of(walk, card, source), project, is_cloud=tracker == "jira")
        tickets.append(Ticket(finding_id=card.finding.finding_id, tracker=tracker, payload=payload))
    return tickets


def marker(app_name: str, finding_id: str) -> str:
    """The first line of an issue's body, by which its finding is known to be filed."""
    return f"<!-- appwalker {folder_name(app_name)} {_label(finding_id)} -->"


def github_payload(
    walk: Walk, card: Card, finding_id: str, source: TicketSource | None = None
) -> dict[str, Any]:
    words = _fitted(TicketText.of(walk, card, source or TicketSource()), as_markdown, _GITHUB_UNITS)
    body = f"{marker(walk.app_name, finding_id)}\n{words}"
    return {"title": _title(card), "body": body, "labels": _labels(card)}


def _linear(ticket: TicketText, team_id: str | None) -> dict[str, Any]:
    issue = {
        "teamId": team_id or "TEAM_ID",
        "title": _title(ticket.card),
        "description": _fitted(ticket, as_markdown, _JIRA_UNITS),
        "priority": _PRIORITIES[ticket.card.finding.severity],
    }
    return {"query": _LINEAR_QUERY, "variables": {"input": issue}}


def _jira(ticket: TicketText, project: str | None, *, is_cloud: bool) -> dict[str, Any]:
    write: Callable[[TicketText], object] = as_jira_document if is_cloud else as_jira_wiki
    fields = {
        "project": {"key": project or "PROJECT"},
        "issuetype": {"name": "Bug"},
        "summary": _title(ticket.card),
        "labels": _labels(ticket.card),
        "description": _fitted(ticket, write, _JIRA_UNITS),
    }
    return {"fields": fields}


def _fitted(ticket: TicketText, write: Callable[[TicketText], Body], most_units: int) -> Body:
    for body in map(write, ticket.shorter()):
        if len(json.dumps(body, ensure_ascii=False).encode("utf-16-le", "replace")) <= 2 * most_units:
            break
    return body


def _title(card: Card) -> str:
    """Trackers count UTF-16 units, and GitHub notifies whoever a title names."""
    finding = card.finding
    words = f"[{finding.severity}] {one_line(finding.message, 170)} on {one_line(finding.route_template, 60)}"
    title = re.sub(r"(?<!\w)@(?=\w)", "@\u200b", one_line(words))
    return title.encode("utf-16-le")[: TITLE_UNITS * 2].decode("utf-16-le", "ignore")


def _labels(card: Card) -> list[str]:
    return ["appwalker", card.finding.severity, _label(card.finding.check)]


def _label(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "_", name)[:50] or "other"
