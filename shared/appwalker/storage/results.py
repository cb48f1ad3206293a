"""Which of a walk's files are for its user. The others are working files, such as the app's source maps."""

WALK_FILES = ("walk.json", "report.html", "report.md", "graph.mmd")
CI_FILES = ("summary.md", "junit.xml", "findings.sarif", "diff.json", "diff.md", "diff.html")
WALK_FOLDERS = ("screenshots", "scenarios", "traces")


def is_result(path: str) -> bool:
    return path.partition("/")[0] in (*WALK_FILES, *CI_FILES, *WALK_FOLDERS)


def scenario_paths(name: str) -> dict[str, str]:
    """A scenario's files, by the name of their format."""
    return {
        "JSON": f"scenarios/{name}.json",
        "pytest": f"scenarios/test_{name}.py",
        "Playwright": f"scenarios/{name}.spec.ts",
        "Maestro": f"scenarios/{name}.maestro.yaml",
    }
