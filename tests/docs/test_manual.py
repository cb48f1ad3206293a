"""The manual's links and paths lead somewhere, and it names all that the product offers."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import appwalker
from tests.released import surface

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
FROM_THE_ROOT = re.compile(r"(shared|services|tests|benchmarks|scripts|helm|k8s|compose|docs|\.ci)/[\w./*-]*")
FROM_ANY_FOLDER = re.compile(r"\w[\w*]*(/[\w*]+)+\.(py|js|lua|toml)")

each_page = pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)


def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def tokens(page):
    return [token for block in blocks(page) for token in block.children or [block]]


def links(page):
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    """As GitHub makes them."""
    parsed = blocks(page)
    headings = (parsed[at + 1].content for at, block in enumerate(parsed) if block.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code(*pages):
    spans = (token for page in pages for token in tokens(page) if token.type in ("code_inline", "fence"))
    return "\n".join(span.content for span in spans)


def unnamed(names, *pages):
    assert names
    return set(names) - set(re.findall(r"[\w-]+", code(*pages)))


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def is_missing_path(word):
    pattern = word.replace("NAME", "*").rstrip("/")
    if FROM_THE_ROOT.fullmatch(word):
        return not any(ROOT.glob(pattern))
    if FROM_ANY_FOLDER.fullmatch(word):
        return not any(any((ROOT / folder).rglob(pattern)) for folder in ("shared", "services"))
    return False


@each_page
def test_links_and_anchors_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


@each_page
def test_source_paths_exist(page):
    assert [word for word in re.split(r"[\s='\"]+", code(page)) if is_missing_path(word)] == []


def test_a_broken_link_anchor_or_path_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# `A` title\n\n[a](#a-title) [b](#gone) ![c](gone.png) [d](https://example.com)")
    assert [link for link in links(page) if not resolves(page, link)] == ["#gone", "gone.png"]
    words = ["shared/appwalker/", "records/walk.py", "shared/gone/", "records/gone.py", "out/report.html"]
    assert list(filter(is_missing_path, words)) == ["shared/gone/", "records/gone.py"]


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES} - set(links(README)) == set()


def test_every_command_and_flag_is_named():
    commands = surface.commands()
    words = {word for name in commands for word in name.split()}
    flags = {use.split()[0] for one in commands.values() for use in one.get("has", ()) if use[:2] == "--"}
    assert unnamed(words, *PAGES) == set()
    assert unnamed(flags, *PAGES) == set()


def test_every_mcp_tool_is_named():
    assert unnamed({name.split()[0] for name in surface.mcp_tools()}, *PAGES) == set()


def test_the_python_page_names_every_export():
    assert unnamed(appwalker.__all__, ROOT / "docs/python.md") == set()
