"""What a ticket says, in each tracker's markup. It carries what another machine needs to see the bug."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import quote

from appwalker.records.job import LOCAL_OWNER
from appwalker.records.scenario import NAME_ID_DIGITS
from appwalker.records.walk import Walk
from appwalker.releases.rechecks import scenario_of
from appwalker.releases.review import exports_of
from appwalker.storage.archive.archive import WalkFiles
from appwalker.storage.stores.documents import to_json
from appwalker.text.formatting import one_line, printable
from appwalker.text.markdown import bullets, code, fenced, text
from appwalker.text.masking import digest
from appwalker.views.findings import CONTRAST_CHARS, Card, contrast_table, replay_command, walked_on
from appwalker.views.reviews import review_line
from appwalker.web.urls import is_device_url

MOST_STEPS = 25
STEP_CHARS = 160
MOST_PLACES = 5
EVIDENCE_CHARS = 3000
NOTE_CHARS = 600
"""With these, a body without its files stays under Jira's 32,767 characters, the least of the limits."""
_EXPORT = "appwalker export bug.json    # writes its tests"


@dataclass(frozen=True)
class TicketSource:
    """Where a walk's files are."""

    files: WalkFiles | None = None
    base_url: str | None = None
    """The gateway's."""

    @cached_property
    def paths(self) -> list[str]:
        return self.files.list() if self.files else []


@dataclass(frozen=True)
class TicketText:
    walk: Walk
    card: Card
    scenario: str = ""
    test: str = ""
    links: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, walk: Walk, card: Card, source: TicketSource) -> "TicketText":
        finding = card.finding
        path = exports_of(finding, source.paths).get("pytest")
        test = (source.files and path and source.files.get(path)) or b""
        own = {"name": f"bug_{digest(finding.finding_id, length=NAME_ID_DIGITS)}", "title": card.title}
        scenario = scenario_of(walk, finding).model_copy(update=own | {"owner": LOCAL_OWNER, "walk_id": None})
        written = to_json(scenario, in_short=True).decode()
        links = {}
        if source.base_url:
            page = f"{source.base_url}/walks/{quote(walk.walk_id)}"
            if card.figures:
                links["The picture"] = f"{page}/picture?file={quote(card.figures[-1].shot.key)}"
            links["The finding"] = f"{page}/findings?finding={quote(finding.finding_id)}"
        return cls(walk, card, written * (not finding.by_model), test.decode(errors="replace"), links)

    def shorter(self) -> Iterator["TicketText"]:
        """Itself, then with less and less."""
        yield from (self, replace(self, test=""), replace(self, test="", scenario=""))

    @property
    def facts(self) -> list[str]:
        walk, finding = self.walk, self.card.finding
        facts = [
            f"App: {walk.app_name}" + (f" ({place})" if (place := walked_on(walk)) else ""),
            f"Walk {walk.walk_id}, finding {finding.finding_id}",
            self.card.proof,
        ]
        facts += ["It had been fixed, and came back."] * (finding.regression or finding.standing == "back")
        if self.card.figures and not self.links:
            facts.append(f"The picture is {self.card.figures[-1].shot.key} in the walk's folder.")
        return [*(one_line(fact, 200) for fact in facts), *filter(None, [review_line(finding, NOTE_CHARS)])]

    @property
    def steps(self) -> list[str]:
        steps = [one_line(step, STEP_CHARS) for step in self.card.steps]
        if len(steps) <= MOST_STEPS:
            return steps
        return [steps[0], f"({len(steps) - MOST_STEPS} steps are left out here)", *steps[1 - MOST_STEPS :]]

    @property
    def places(self) -> list[str]:
        places = self.card.places[:MOST_PLACES]
        return [one_line(f"{place.url} {place.selector or ''}", 200) or "-" for place in places]

    @property
    def blocks(self) -> list[tuple[str, str, str]]:
        """The parts that are shown as code: heading, language and text."""
        login = "\n# Add --username and --password, or --session." * self.card.needs_login
        replay = f"{replay_command(self.walk.app_url, 'bug.json')}    # fails while the bug is there"
        runner = "pytest and Appium's client" if is_device_url(self.walk.app_url) else "pytest-playwright"
        commands = f"# Save the scenario below as bug.json.\n{replay}\n{_EXPORT}{login}"
        at_home = f"# Where the walk is stored:\n{one_line(self.card.commands[0].line)}"
        blocks = [
            ("Evidence", "text", self.card.evidence[:EVIDENCE_CHARS].strip()),
            ("Replay it", "sh", commands if self.scenario else at_home),
            ("Scenario", "json", self.scenario),
            (f"Test, for {runner}", "python", self.test),
        ]
        return [(heading, language, printable(words)) for heading, language, words in blocks if words]


def as_markdown(ticket: TicketText) -> str:
    finding = ticket.card.finding
    links = (f"[{name}](<{url}>)" for name, url in ticket.links.items())
    blocks = [text(finding.message), bullets([*(text(one, 2 * NOTE_CHARS) for one in ticket.facts), *links])]
    blocks += filter(None, [contrast_table(finding)])
    if steps := ticket.steps:
        blocks += ["### Steps", "\n".join(f"{number}. {text(step)}" for number, step in enumerate(steps, 1))]
    blocks += ["### Where", bullets(map(code, ticket.places))]
    for heading, language, words in ticket.blocks:
        blocks += [f"### {heading}", fenced(words, language)]
    return "\n\n".join(blocks) + "\n"


def as_jira_document(ticket: TicketText) -> dict[str, Any]:
    """In the Atlassian Document Format."""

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

    finding = ticket.card.finding
    content = [node("paragraph", one_line(finding.message, 600)), items("bulletList", ticket.facts)]
    for name, url in ticket.links.items():
        link = {"type": "text", "text": name, "marks": [{"type": "link", "attrs": {"href": url}}]}
        content.append({"type": "paragraph", "content": [link]})
    if both := dict(finding.contrast):
        content.append(
            {"type": "table", "content": [row("tableHeader", both), row("tableCell", both.values())]}
        )
    if steps := ticket.steps:
        content += [node("heading", "Steps", level=3), items("orderedList", steps)]
    content += [node("heading", "Where", level=3), items("bulletList", ticket.places)]
    for heading, _, words in ticket.blocks:
        content += [node("heading", heading, level=3), node("codeBlock", words)]
    return {"version": 1, "type": "doc", "content": content}


def as_jira_wiki(ticket: TicketText) -> str:
    """Jira Data Center reads wiki markup, in which only a `noformat` block keeps text as it is."""

    def verbatim(words: str) -> str:
        return "{noformat}\n" + re.sub(r"(?i)\{(?=noformat)", "{\u200b", words) + "\n{noformat}"

    finding = ticket.card.finding
    contrast = (f"{name}: {one_line(words, CONTRAST_CHARS)}" for name, words in finding.contrast)
    parts = [verbatim("\n".join([one_line(finding.message, 600), *contrast, *ticket.facts]))]
    parts += [f"[{name}|{url}]" for name, url in ticket.links.items()]
    sections = {
        "Steps": "\n".join(f"{number}. {step}" for number, step in enumerate(ticket.steps, 1)),
        "Where": "\n".join(ticket.places),
        **{heading: words for heading, _, words in ticket.blocks},
    }
    return "\n\n".join([*parts, *(f"h3. {name}\n{verbatim(one)}" for name, one in sections.items() if one)])
