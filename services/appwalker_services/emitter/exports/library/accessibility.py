# Never imported, like helpers.py. accessibility.ts has the same helper.
import pytest
from playwright.sync_api import Page


def breaches_of(page: Page, rule: str) -> list[str]:
    """The elements that break a rule of axe-core seriously."""
    try:
        from axe_playwright_python.sync_playwright import Axe
    except ImportError:
        pytest.fail("This test needs axe-core: pip install axe-playwright-python")
    violations = Axe().run(page, options={"runOnly": [rule]}).response["violations"]
    nodes = (node for one in violations for node in one["nodes"])
    return [f"{rule}: {node['target']}" for node in nodes if node["impact"] in ("serious", "critical")]
