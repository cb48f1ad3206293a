"""A small app whose bugs can be fixed one by one, built walks to compare, and a stand-in for GitHub."""

import itertools
import re
from datetime import timedelta
from urllib.parse import urlencode

from appwalker.records.step import Expectation, Step
from appwalker.records.walk import Coverage
from tests.support.records import APP, STARTED, a_finding, a_state, a_walk
from tests.support.sites import Reply, as_json, page

_serial = itertools.count()


def kiosk(*bugs, build=0, extra=""):
    """Routes for `Site`. The bugs are pour, grind, stock, tip and order. Each `build` has another bundle."""

    def handler(name, variable):
        work = f"{variable}.{name}.start()" if name in bugs else f'said.textContent = "Did {name}"'
        return f'document.querySelector("#{name}")?.addEventListener("click", () => {{ {work} }});'

    variable = "abc"[build]
    bundle = (
        "\n" * build + f"const {variable} = {{}};" + handler("pour", variable) + handler("grind", variable)
    )
    script = f"/app.{build}f3a9c41.js"

    def screen(title, body):
        return Reply(
            page(f'<main><h1>{title}</h1>{body}<p id="said"></p></main><script src="{script}"></script>')
        )

    tip = "" if "tip" in bugs else """onclick="said.textContent = 'Thank you'" """
    order = """onclick="fetch('/api/orders', {method: 'POST'}).catch(() => ({}))
        .then(answer => said.textContent = answer.ok ? 'Sent' : 'Could not send it')" """
    clock = '<p id="now"></p><script>now.textContent = new Date().toISOString()</script>'
    return {
        "/": screen("Kiosk", f'<a href="/bar">Bar</a> <a href="/till">Till</a>{clock}{extra}'),
        "/bar": screen("Bar", '<button id="pour">Pour</button><p>or</p><button id="grind">Grind</button>'),
        "/till": screen(
            "Till",
            f'<button id="tip" {tip}>Tip</button><p>or</p><button id="order" {order}>Add order</button>'
            '<script>fetch("/api/stock")</script>',
        ),
        "/api/stock": as_json({}, 500 if "stock" in bugs else 200),
        "/api/orders": as_json({}, 500 if "order" in bugs else 201),
        script: Reply(bundle, type="text/javascript"),
    }


def names(findings):
    """The kiosk's bugs that these findings are."""
    words = (f"{one.target_label} {one.message}".lower() for one in findings)
    return sorted(re.search("pour|grind|stock|tip|order", text)[0] for text in words)


def bug(number, severity="major", check="dead_control", **fields):
    label = f"Button {chr(ord('A') + number)}"
    fields = {"message": f'"{label}" does nothing', "target_label": label, "category": check} | fields
    expect = Expectation(check=check, category=check, cause=str(number), message=fields["message"])
    path = [Step(action_type="open_url", value=f"{APP}/page-0")]
    return a_finding(number, severity, expect=expect, path=path, **fields)


def walk_with(*findings, screens=4, tried=20, **fields):
    number = next(_serial)
    defaults = {
        "walk_id": f"walk-{number:04}",
        "finished_at": STARTED + timedelta(minutes=number),
        "states": [a_state(one) for one in range(screens)],
        "coverage": Coverage(controls={"tried": tried}),
    }
    return a_walk(findings=list(findings), **defaults | fields)


class GitHubStandIn:
    """The routes of issues and their comments, as GitHub's REST docs describe them."""

    def __init__(self):
        self.issues, self.comments, self.status = [], [], None
        self.refusals = []
        """For the next writes, a reply in place of each, or None to take it."""

    def __call__(self, hit):
        if hit.headers.get("Authorization") != "Bearer s3cret":
            return as_json({"message": "Bad credentials"}, 401)
        if self.status:
            return as_json({"message": "No"}, self.status)
        if hit.method == "POST" and self.refusals and (refusal := self.refusals.pop(0)):
            return refusal
        if "/acme/old-name/" in hit.path:
            moved = f"/repos/acme/shop/issues?{urlencode(hit.query)}"
            return Reply(status=301 if hit.method == "GET" else 307, headers={"Location": moved})
        rest = hit.path.removeprefix("/repos/acme/shop/issues")
        if edited := re.fullmatch(r"/comments/(\d+)", rest):
            self.comments[int(edited[1])].update(hit.json)
            return as_json(self.comments[int(edited[1])])
        if not re.fullmatch(r"(/\d+/comments)?", rest):
            return as_json({"message": "Not Found"}, 404)
        items = self.comments if rest else self.issues
        if hit.method == "GET":
            size, state = min(int(hit.query.get("per_page", 30)), 100), hit.query.get("state", "open")
            if int(hit.query.get("page", 1)) > 1:
                return as_json({"message": "Pagination with the page parameter is not supported"}, 422)
            start = int(hit.query.get("after", 0))
            rest = [one for one in items if state in ("all", one.get("state", "open"))][start:]
            reply = as_json(rest[:size])
            following = (
                f"http://{hit.headers['Host']}{hit.path}?{urlencode(hit.query | {'after': start + size})}"
            )
            reply.headers = {"Link": f'<{following}>; rel="next"'} if rest[size:] else {}
            return reply
        if len(hit.json.get("title", "")) > 256 or len(hit.json["body"]) > 65_536:
            return as_json({"message": "Validation Failed"}, 422)
        items.append(hit.json | {"id": len(items), "html_url": f"https://github.test/{len(items)}"})
        return as_json(items[-1], 201)
