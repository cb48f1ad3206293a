"""Files issues, and keeps a pull request's comment, through GitHub's REST API."""

import re
from collections.abc import Iterator
from typing import Any

import httpx

from appwalker.errors import AppWalkerError
from appwalker.records.address_rule import is_loopback
from appwalker.releases.pins import folder_name
from appwalker.settings import Settings
from appwalker.web.urls import origin_of

TIMEOUT_S = 30
PAGE_SIZE = 100
MOST_PAGES = 200
MAX_COMMENT_CHARS = 65_000
_CAUSES = {
    401: "it refused APPWALKER_GITHUB_TOKEN",
    403: "the token may not write issues there, or has met a rate limit",
    404: "there is no such repository or pull request, or the token cannot see it",
    410: "the repository has issues switched off",
    422: "it found the issue invalid",
    429: "the token has met a rate limit",
}


class GitHub:
    def __init__(self, settings: Settings, repo: str | None = None) -> None:
        repo = repo or settings.github_repo
        if not (repo and settings.github_token):
            raise AppWalkerError(
                "Writing to GitHub is off: set APPWALKER_GITHUB_REPO and APPWALKER_GITHUB_TOKEN."
            )
        if not re.fullmatch(r"[\w-]+/(?!\.+$)[\w.-]+", repo, re.ASCII):
            raise AppWalkerError(f"{repo[:100]!r} is not a GitHub repository; write it as OWNER/NAME.")
        api = settings.github_api_url.rstrip("/")
        if not (origin_of(api).startswith("https://") or is_loopback(api)):
            raise AppWalkerError(
                "APPWALKER_GITHUB_API_URL must be an https URL, since the token is sent there."
            )
        token = settings.github_token.get_secret_value().strip()
        if not (token.isascii() and token.isprintable()):
            raise AppWalkerError("APPWALKER_GITHUB_TOKEN must be ASCII, on one line.")
        self._repo = repo
        self._url = f"{api}/repos/{repo}/issues"
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
            "X-GitHub-Api-Version": "2022-11-28",
        }

    def issues_by_first_line(self) -> dict[str, str]:
        """The URLs of all issues, closed ones too. Labels cannot narrow this, since GitHub may drop them."""
        issues = (one for one in self._all("", state="all") if "pull_request" not in one)
        return {_first_line(issue): issue["html_url"] for issue in issues}

    def create(self, payload: dict[str, Any]) -> str:
        return str(self._call("POST", "", dict, json=payload)["html_url"])

    def keep_comment(self, pull_request: int, name: str, markdown: str) -> str:
        """Write the comment of that name on a pull request, or bring it up to date. Returns its URL."""
        mark = f"<!-- appwalker summary {folder_name(name)} -->"
        body = {"body": f"{mark}\n{markdown[:MAX_COMMENT_CHARS]}"}
        path = f"/{pull_request}/comments"
        if own := next((one for one in self._all(path) if _first_line(one) == mark), None):
            return str(self._call("PATCH", f"/comments/{int(own['id'])}", dict, json=body)["html_url"])
        return str(self._call("POST", path, dict, json=body)["html_url"])

    def _all(self, path: str, **query: str) -> Iterator[dict[str, Any]]:
        for page in range(1, MOST_PAGES + 1):
            items = self._call("GET", path, list, params={**query, "per_page": PAGE_SIZE, "page": page})
            yield from items
            if len(items) < PAGE_SIZE:
                return

    def _call(self, method: str, path: str, shape: type, **options: Any) -> Any:
        try:
            answer = httpx.request(
                method, self._url + path, headers=self._headers, timeout=TIMEOUT_S, **options
            )
            if answer.is_success and isinstance(body := answer.json(), shape):
                return body
            cause = _CAUSES.get(answer.status_code, f"it answered {answer.status_code}")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = f"it could not be reached ({type(error).__name__})"
        except ValueError:
            cause = "its answer is not JSON"
        raise AppWalkerError(f"Cannot write to {self._repo} on GitHub: {cause}.")


def _first_line(item: dict[str, Any]) -> str:
    """Only this line counts as a mark, since the rest quotes pages."""
    return str(item.get("body") or "").partition("\n")[0].strip()
