"""Words that an app is read by belong in text/words, where a language can be added without touching code."""

import ast
import re
from fnmatch import fnmatch
from pathlib import Path

import pytest

from appwalker.text.words import subjects

ROOT = Path(__file__).parents[2]
FEWEST_WORDS = 3

# Patterns over `module:name`, where the name is that of a top-level constant, function or class.
NO_LANGUAGE = {
    "the syntax of an expectation": "missions/expectations:FORMS",
    "grammars that read a number, a date or a span of time": """forms/messages:* text/masking:* *:_SPAN
        *:_STEP *:_NOTHING_WRONG diagnostics/reading/days:day_in""",
    "the names of credentials in protocols, found by position in raw text": """secrets/*
        runtime/jobs:SECRET_WORD""",
    "JavaScript, its libraries, GraphQL, SQL and file endings": """walkthrough/source/* web/graphql:_START
        text/danger:_STATEMENT leash/requests:_ASSET leash/requests:_EXTENSION diagnostics/stacks:*
        web/statements:*""",
    "what an engine or a model's server says": """model/refusals:* model/replies:* model/schema:*
        diagnostics/symptoms:* diagnostics/checks/console_error:* diagnostics/checks/policy_violation:*
        gateway/mcp/* actuator/drivers/firefox/console:_NO_OBJECT""",
    "what frameworks, dev servers and languages print, and what libraries are called": """*:_DEV_SERVER
        diagnostics/leaks:_OBJECT diagnostics/leaks:_WORD diagnostics/leaks:_COMPARED *:_FORMATTING
        diagnostics/excuses/*:_*FAULT *:_CHATTER *:_ADVICE_CHANNELS diagnostics/folding:_RENDERER
        diagnostics/excuses/third_party_outage:* diagnostics/missing_scripts:*
        actuator/drivers/native/audit:_ODD""",
    "tags, roles, class names, file endings and a router's query keys": """*:_PASSIVE_* *:_GROUP_CLASS
        *:_IN_LIST *:_TEXT_FILE *:_PICTURE_FILE *:_FILE_OR_HOST *:_ROUTING_KEYS diagnostics/leaks:_is_key
        web/mistaken_hosts:_NO_HOST *:_STATIC_FILE *:_ARROW_CLASS *:_SHAPE_TAGS""",
    "the schemes of URLs": "web/urls:DEVICE_SYSTEMS web/addresses:_DEVICE_APP",
    "what App Walker pads a long value with": "diagnostics/excuses/own_input:_PADDING",
    "the keys and codes of an API's JSON": "forms/responses:*",
    "App Walker's own names": """*:__all__ *:_PLACEHOLDER runtime/metrics:* forms/edges:*
        actuator/page/sources:* emitter/exports/*""",
}

HTML_TERMS = """text search email url tel number password checkbox radio select combobox textarea richtext
code file submit button image reset hidden range color switch option link tab menuitem listbox textbox
searchbox slider spinbutton input label true false null none yes no on off http https"""
PLATFORM_TERMS = set(HTML_TERMS.split())
WORD = re.compile(r"[^\W\d_A-Z]{2,}(?:[ '][^\W\d_A-Z]+)*")
REGEX_SYNTAX = re.compile(r"\(\?[:=!]|\(\?<[=!]|\(\?\w+[:)]|\\\w[*+]?|[()^$?*]")


def modules():
    for root in (ROOT / "shared/appwalker", ROOT / "services/appwalker_services"):
        for path in sorted(root.rglob("*.py")):
            if "garden" not in path.relative_to(root).parts:
                yield path.relative_to(root).with_suffix("").as_posix(), ast.parse(path.read_text())


def own_terms(trees):
    """The code's own names for things: members of a `Literal`, fields of a class, and kinds of field."""
    terms = {meaning.removesuffix("_field") for meaning in subjects()["fields"]}
    terms |= {meaning for meanings in subjects().values() for meaning in meanings}
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.Subscript(ast.Name("Literal"), members):
                terms |= {one.value for one in ast.walk(members) if isinstance(one, ast.Constant)}
            case ast.AnnAssign(ast.Name(name)):
                terms.add(name)
    return terms


def is_word_list(node, terms):
    match node:
        case ast.Call(ast.Name("Phrases")):
            return True
        case ast.Constant(str(text)) if "|" in text:
            members = [part.strip() for part in REGEX_SYNTAX.sub("|", text).split("|")]
            terms = PLATFORM_TERMS
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "split")):
            members = text.replace(",", " ").split()
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            members = [item.value if isinstance(item, ast.Constant) else None for item in items]
            if not all(isinstance(member, str) for member in members):
                return False
        case _:
            return False
    return len({member for member in members if WORD.fullmatch(member)} - terms) >= FEWEST_WORDS


def lists_in(tree, terms):
    """The top-level names under which a module keeps lists of words."""
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                pass
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                pass
            case _:
                name = ""
        if any(is_word_list(node, terms) for node in ast.walk(statement)):
            yield name


@pytest.fixture(scope="module")
def trees():
    return dict(modules())


@pytest.fixture(scope="module")
def terms(trees):
    return PLATFORM_TERMS | own_terms(trees.values())


@pytest.fixture(scope="module")
def found(trees, terms):
    return [f"{module}:{name}" for module, tree in trees.items() for name in lists_in(tree, terms)]


def test_no_module_keeps_a_list_of_words_of_its_own(found):
    allowed = [pattern for patterns in NO_LANGUAGE.values() for pattern in patterns.split()]
    allowed.append("text/words/*")
    assert [name for name in found if not any(fnmatch(name, pattern) for pattern in allowed)] == []


@pytest.mark.parametrize(
    ("code", "is_list"),
    [
        (r'A = re.compile(r"\b(?:delete|erase|wipe)\b")', True),
        ('A = "löschen|supprimer|删除"', True),
        ('def a(label): return label in ("goodbye", "farewell", "see you")', True),
        ('A = set("goodbye farewell adieu".split())', True),
        ('A = Phrases("goodbye")', True),
        ('A = ("fill", "select", "check", "upload")', False),
        ('A = ("Route", "Screen", "Findings")', False),
        (r'A = re.compile(r"\d+|[a-f]{8}|-")', False),
    ],
)
def test_what_counts_as_a_list_of_words(terms, code, is_list):
    assert bool(list(lists_in(ast.parse(code), terms))) == is_list
