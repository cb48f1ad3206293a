"""What is new since the last digest."""

import re
from collections.abc import Mapping

from appwalker.errors import AppWalkerError
from appwalker.records.base import SEVERITIES, Record
from appwalker.records.finding import Finding
from appwalker.records.history import History
from appwalker.releases.formats.wording import finding_line
from appwalker.releases.precision import precisions
from appwalker.text.formatting import counted, one_line
from appwalker.text.markdown import bullets, code, text
from appwalker.web.urls import is_web_url

MOST_LISTED = 30
TIMEOUT_S = 15
_CHAT_CHARS = 3500
_DISCORD = re.compile(r"/api/(v\d+/)?webhooks/\d+/[\w-]+/?(\?|$)")
_DISCORD_CHARS = 1900
_CHAT_LOOKALIKES = str.maketrans({"<": "‹", ">": "›", "@": "＠", "`": "'", "[": "(", "]": ")"})


class AppNews(Record):
    app_name: str
    findings: list[Finding]
    """Those that appeared or came back, and are neither fixed nor dismissed."""
    checks_off: list[str] = []


class Digest(Record):
    apps: list[AppNews]
    markdown: str
    sent: bool = False


def digest_of(histories: Mapping[str, History]) -> Digest:
    apps = [news for name, history in histories.items() if (news := _news(name, history)).findings]
    blocks = ["# App Walker digest", *(["Nothing is new since the last digest."] * (not apps))]
    for app in apps:
        blocks.append(f"## {text(app.app_name, 100)}: {counted(len(app.findings), 'new finding')}")
        lines = [f"{finding_line(one)} {code(one.finding_id)}" for one in app.findings[:MOST_LISTED]]
        lines += [f"and {len(app.findings) - MOST_LISTED} more"] * (len(app.findings) > MOST_LISTED)
        lines += [f"The check {code(one)} is switched off." for one in app.checks_off]
        blocks.append(bullets(lines))
    return Digest(apps=apps, markdown="\n\n".join(blocks) + "\n")


def post(digest: Digest, url: str) -> None:
    """No error names the URL, which is a secret."""
    import httpx

    if not is_web_url(url):
        raise AppWalkerError("The webhook must be an http or https URL.")
    body: dict[str, object] = {"text": _chat_text(digest), **digest.model_dump(mode="json", exclude={"sent"})}
    if _DISCORD.search(url):
        body = {"content": _chat_text(digest)[:_DISCORD_CHARS], "allowed_mentions": {"parse": []}}
    try:
        status = httpx.post(url, json=body, timeout=TIMEOUT_S).status_code
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise AppWalkerError(f"The webhook could not be reached ({type(error).__name__}).") from None
    if not 200 <= status < 300:
        raise AppWalkerError(f"The webhook answered {status}, so these findings stay new.")


def _news(app_name: str, history: History) -> AppNews:
    off = [row.check for row in precisions(history) if not row.enabled]
    findings = [
        one.onto(one.finding).model_copy(
            update={"finding_id": one.finding_id, "regression": one.standing == "back"}
        )
        for one in history.findings
        if not one.announced and one.standing in ("open", "back") and one.finding.check not in off
    ]
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    return AppNews(app_name=app_name, findings=findings, checks_off=off)


def _chat_text(digest: Digest) -> str:
    """Chat services each have a markup of their own, so what could mention or link becomes a lookalike."""
    lines = []
    for app in digest.apps:
        lines.append(f"{app.app_name}: {counted(len(app.findings), 'new finding')}")
        lines += [
            f"• {one.severity}{' (regression)' * one.regression}: {one.message[:160]} on {one.route_template}"
            for one in app.findings[:10]
        ]
    return "\n".join(map(one_line, lines)).translate(_CHAT_LOOKALIKES)[:_CHAT_CHARS]
