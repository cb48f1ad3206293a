"""Rules of the source's layout that import-linter cannot hold."""

import ast
import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = [path for root in ("shared", "services") for path in sorted((ROOT / root).rglob("*.py"))]
CDP_METHOD = re.compile(
    r"\"(Browser|DOM|Debugger|Emulation|Fetch|Input|Network|Page|Runtime|Storage|Target)\.[a-z]"
)


def test_no_two_public_classes_share_a_name():
    homes = defaultdict(list)
    for path in MODULES:
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(path.relative_to(ROOT).as_posix())

    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_only_the_chromium_driver_and_exported_tests_speak_cdp():
    speaking = {path.parent.name for path in MODULES if CDP_METHOD.search(path.read_text(encoding="utf-8"))}

    assert speaking == {"chromium", "library"}
