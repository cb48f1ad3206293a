"""A two-page sign-up in real React, react-hook-form and zod, built from tests/walkthrough/signup.

Only the source shows what a member reference is like. Only the server knows how a nickname must end.
"""

import fcntl
import subprocess
from functools import cache
from pathlib import Path

from tests.support.requires import missing, program
from tests.support.sites import Reply, as_json

NODE_PROJECT = Path(__file__).parents[1] / "walkthrough"
SOURCE = NODE_PROJECT / "signup"
SERVER_MESSAGE = 'The nickname must end with "-crew"'

_ESBUILD = NODE_PROJECT / "node_modules/.bin/esbuild"
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Rowing club</title>
<style>body {{ font: 16px sans-serif; margin: 2rem }} div {{ margin: .8rem 0 }} label {{ display: block }}
[role=alert] {{ color: #b00020; margin: .2rem 0 }}</style>
<body data-unchecked="{unchecked}"><main id="root"></main><script src="/app.js"></script></body>"""


def signup_routes(unchecked="", members=None):
    """For `site(...)`; the form is at /signup, and what the server accepts is added to `members`.

    The rules of the field that `unchecked` names, such as "age", are in the source but not enforced.
    """

    def join(hit):
        if not str(hit.json.get("nickname")).endswith("-crew"):
            return as_json({"field": "nickname", "message": SERVER_MESSAGE}, 422)
        if members is not None:
            members.append(hit.json)
        return as_json({}, 201)

    return {
        "/signup*": Reply(_PAGE.format(unchecked=unchecked)),
        "/app.js": Reply(_bundle(), type="text/javascript"),
        "/favicon.ico": Reply(status=204),
        "/api/members": join,
    }


def node_project():
    """The folder whose node_modules hold React, zod and esbuild."""
    with (NODE_PROJECT / "package.json").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _ESBUILD.exists():
            command = [program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
            done = subprocess.run(command, cwd=NODE_PROJECT, capture_output=True, text=True)
            if done.returncode:
                missing(f"`npm ci` failed in {NODE_PROJECT}: {done.stderr}")
    return NODE_PROJECT


@cache
def _bundle():
    node_project()
    command = [_ESBUILD, "src/main.tsx", "--bundle", "--minify", "--log-level=error"]
    return subprocess.run(command, cwd=SOURCE, stdout=subprocess.PIPE, check=True).stdout
