"""Which of a walk's files are for its user. The others are working files, such as the app's source maps."""

from appwalker.web.urls import is_device_url

WALK_FILES = ("walk.json", "report.html", "report.md", "graph.mmd")
CI_FILES = ("summary.md", "junit.xml", "findings.sarif", "diff.json", "diff.md", "diff.html")
WALK_FOLDERS = ("screenshots", "scenarios", "traces")
SCENARIO_FILES = {
    "JSON": "{}.json",
    "pytest": "test_{}.py",
    "Playwright": "{}.spec.ts",
    "Maestro": "{}.maestro.yaml",
    "tvloop": "{}.tvloop",
}
_FORMATS_OF_DEVICES = {
    "android": ["JSON", "pytest", "Maestro"],
    "ios": ["JSON", "pytest", "Maestro"],
    "tvos": ["JSON", "pytest"],
    "roku": ["JSON", "tvloop"],
}


def is_result(path: str) -> bool:
    return path.partition("/")[0] in (*WALK_FILES, *CI_FILES, *WALK_FOLDERS)


def scenario_paths(name: str, app_url: str = "") -> dict[str, str]:
    """A scenario's files, by the name of their format."""
    formats = ["JSON", "pytest", "Playwright", "Maestro"]
    if is_device_url(app_url):
        formats = _FORMATS_OF_DEVICES[app_url.partition(":")[0]]
    return {one: f"scenarios/{SCENARIO_FILES[one].format(name)}" for one in formats}
