"""Files issues, and keeps a pull request's comment, through GitHub's REST API."""

import re
import time
from collections.abc import Iterator
from typing import Any

import httpx

from appwalker.errors import AppWalkerError
from appwalker.records.address_rule import is_loopback
from appwalker.releases.pins import folder_name
from appwalker.settings import Settings
from appwalker.text.formatting import duration
from appwalker.web.urls import origin_of

TIMEOUT_S = 30
PAGE_SIZE = 100
MOST_PAGES = 200
MOST_TRIES = 3
LONGEST_WAIT_S = 60
WRITE_PAUSE_S = 1.0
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
        self._next_write_at = 0.0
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
        return self._write("POST", "", payload)

    def keep_comment(self, pull_request: int, name: str, markdown: str) -> str:
        """Write the comment of that name on a pull request, or bring it up to date. Returns its URL."""
        mark = f"<!-- appwalker summary {folder_name(name)} -->"
        body = {"body": f"{mark}\n{markdown[:MAX_COMMENT_CHARS]}"}
        path = f"/{pull_request}/comments"
        if own := next((one for one in self._all(path) if _first_line(one) == mark), None):
            return self._write("PATCH", f"/comments/{int(own['id'])}", body)
        return self._write("POST", path, body)

    def _all(self, path: str, **query: str) -> Iterator[dict[str, Any]]:
        url: str | None = str(httpx.URL(self._url + path, params={**query, "per_page": PAGE_SIZE}))
        for _ in range(MOST_PAGES):
            if url is None:
                return
            answer, items = self._ask("GET", url, list)
            yield from items
            url = answer.links.get("next", {}).get("url")
            if url and origin_of(url) != origin_of(self._url):
                raise self._failure("its next page is at another host, which gets no token")

    def _write(self, method: str, path: str, body: dict[str, Any]) -> str:
        """Returns the URL of what was written."""
        time.sleep(max(self._next_write_at - time.monotonic(), 0))
        _, written = self._ask(method, self._url + path, dict, body)
        self._next_write_at = time.monotonic() + WRITE_PAUSE_S
        return str(written["html_url"])

    def _ask(self, method: str, url: str, shape: type, body: object = None) -> tuple[httpx.Response, Any]:
        try:
            answer = self._send(method, url, body)
            if answer.is_success and isinstance(content := answer.json(), shape):
                return answer, content
            cause = _CAUSES.get(answer.status_code, f"it answered {answer.status_code}")
            if wait_s := _wait_s(answer):
                cause = f"the token has met a rate limit, which ends in {duration(wait_s)}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = f"it could not be reached ({type(error).__name__})"
        except ValueError:
            cause = "its answer is not JSON"
        raise self._failure(cause)

    def _send(self, method: str, url: str, body: object) -> httpx.Response:
        """A repository that has moved redirects. httpx takes the token along only within one origin."""
        for tries_left in reversed(range(MOST_TRIES)):
            answer = httpx.request(
                method, url, headers=self._headers, json=body, timeout=TIMEOUT_S, follow_redirects=True
            )
            if not (tries_left and 0 < (wait_s := _wait_s(answer)) <= LONGEST_WAIT_S):
                break
            time.sleep(wait_s)
        return answer

    def _failure(self, cause: str) -> AppWalkerError:
        return AppWalkerError(f"Cannot write to {self._repo} on GitHub: {cause}.")


def _wait_s(answer: httpx.Response) -> float:
    """How long a rate limit asks to be left alone. 0 for any other answer."""
    after, reset = (answer.headers.get(name, "")[:12] for name in ("retry-after", "x-ratelimit-reset"))
    if answer.status_code not in (403, 429):
        return 0
    if after.isdecimal():
        return max(int(after), 1)
    is_spent = answer.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal()
    return max(int(reset) - time.time(), 1) if is_spent else 0


def _first_line(item: dict[str, Any]) -> str:
    """Only this line counts as a mark, since the rest quotes pages."""
    return str(item.get("body") or "").partition("\n")[0].strip()
