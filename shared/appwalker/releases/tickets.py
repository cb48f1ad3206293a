"""Payloads for trackers. Making them posts nothing."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from appwalker.records.base import Record
from appwalker.records.finding import Finding
from appwalker.records.walk import Walk
from appwalker.releases.pins import folder_name
from appwalker.text.formatting import one_line
from appwalker.text.markdown import bullets, code, fenced, text
from appwalker.views.findings import CONTRAST_CHARS, Card, cards_of, contrast_table

Tracker = Literal["github", "jira", "linear"]

TITLE_UNITS = 250
MOST_STEPS = 25
STEP_CHARS = 160
MOST_PLACES = 5
EVIDENCE_CHARS = 3000
"""With these, a body stays under Jira's 32,767 characters, the least of the trackers' limits."""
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
    walk: Walk, findings: Sequence[Finding], tracker: Tracker, project: str | None
) -> list[Ticket]:
    """`project` is Jira's project key, or Linear's team id."""
    tickets = []
    for card in cards_of(walk.model_copy(update={"findings": list(findings)}), []):
        if tracker == "github":
            payload = github_payload(walk, card, card.finding.finding_id)
        elif tracker == "jira":
            payload = _jira(walk, card, project or "PROJECT")
        else:
            payload = _linear(walk, card, project)
        tickets.append(Ticket(finding_id=card.finding.finding_id, tracker=tracker, payload=payload))
    return tickets


def marker(app_name: str, finding_id: str) -> str:
    """The first line of an issue's body, by which its finding is known to be filed."""
    return f"<!-- appwalker {folder_name(app_name)} {_label(finding_id)} -->"


def github_payload(walk: Walk, card: Card, finding_id: str) -> dict[str, Any]:
    body = f"{marker(walk.app_name, finding_id)}\n{_markdown(walk, card)}"
    return {"title": _title(card), "body": body, "labels": _labels(card)}


def _linear(walk: Walk, card: Card, team_id: str | None) -> dict[str, Any]:
    issue = {
        "teamId": team_id or "TEAM_ID",
        "title": _title(card),
        "description": _markdown(walk, card),
        "priority": _PRIORITIES[card.finding.severity],
    }
    return {"query": _LINEAR_QUERY, "variables": {"input": issue}}


def _jira(walk: Walk, card: Card, project: str) -> dict[str, Any]:
    def node(kind: str, words: str, **attrs: object) -> dict[str, Any]:
        content = [{"type": "text", "text": words or "-"}]
        return {"type": kind, "content": content} | ({"attrs": attrs} if attrs else {})

    def items(kind: str, lines: list[str]) -> dict[str, Any]:
        listed = [{"type": "listItem", "content": [node("paragraph", line)]} for line in lines]
        return {"type": kind, "content": listed}

    def row(kind: str, cells: Iterable[str]) -> dict[str, Any]:
        filled = [
            {"type": kind, "content": [node("paragraph", one_line(one, CONTRAST_CHARS))]} for one in cells
        ]
        return {"type": "tableRow", "content": filled}

    message = one_line(card.finding.message, 600)
    content = [node("paragraph", message), items("bulletList", _facts(walk, card))]
    if both := dict(card.finding.contrast):
        content.append(
            {"type": "table", "content": [row("tableHeader", both), row("tableCell", both.values())]}
        )
    if steps := _steps(card):
        content += [node("heading", "Steps", level=3), items("orderedList", steps)]
    content += [node("heading", "Where", level=3), items("bulletList", _places(card))]
    if evidence := _evidence(card):
        content += [node("heading", "Evidence", level=3), node("codeBlock", evidence)]
    content += [node("heading", "Replay it", level=3), node("codeBlock", one_line(card.commands[0].line))]
    fields = {
        "project": {"key": project},
        "issuetype": {"name": "Bug"},
        "summary": _title(card),
        "labels": _labels(card),
        "description": {"version": 1, "type": "doc", "content": content},
    }
    return {"fields": fields}


def _markdown(walk: Walk, card: Card) -> str:
    blocks = [text(card.finding.message), bullets(map(text, _facts(walk, card)))]
    blocks += filter(None, [contrast_table(card.finding)])
    if steps := _steps(card):
        blocks += ["### Steps", "\n".join(f"{number}. {text(step)}" for number, step in enumerate(steps, 1))]
    blocks += ["### Where", bullets(map(code, _places(card)))]
    if evidence := _evidence(card):
        blocks += ["### Evidence", fenced(evidence)]
    return "\n\n".join([*blocks, "### Replay it", fenced(one_line(card.commands[0].line), "sh")]) + "\n"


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


def _facts(walk: Walk, card: Card) -> list[str]:
    finding = card.finding
    facts = [f"App: {walk.app_name}", f"Walk {walk.walk_id}, finding {finding.finding_id}", card.proof]
    facts += ["It had been fixed, and came back."] * finding.regression
    return [one_line(fact, 200) for fact in facts]


def _steps(card: Card) -> list[str]:
    steps = [one_line(step, STEP_CHARS) for step in card.finding.steps]
    if len(steps) <= MOST_STEPS:
        return steps
    return [steps[0], f"({len(steps) - MOST_STEPS} steps are left out here)", *steps[1 - MOST_STEPS :]]


def _places(card: Card) -> list[str]:
    return [
        one_line(f"{place.url} {place.selector or ''}", 200) or "-" for place in card.places[:MOST_PLACES]
    ]


def _evidence(card: Card) -> str:
    return card.evidence[:EVIDENCE_CHARS].strip()
