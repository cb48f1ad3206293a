"""Which Python names a release defines, and which of them it offers, read from its source.

Only the recording of a release uses this. The tests take the names from the record.
"""

import ast
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

ROOTS = ("appwalker", "appwalker_services")
WHOLLY_OFFERED = re.compile(r"appwalker\.(client|api|records|errors|settings)(\.|$)")
CHECK_CONTEXT = ("appwalker_services.diagnostics.context", "Context")
DOCS = Path(__file__).parents[2] / "docs"


def defined():
    """Each module of `appwalker`, with the public names that it defines."""
    return {module: public(module) for module in sources() if module.partition(".")[0] == "appwalker"}


def offered():
    """Each as `module:name`."""
    waiting = [CHECK_CONTEXT, *in_manual()]
    for module in sources():
        waiting += [(module, name) for name in public(module) if WHOLLY_OFFERED.match(module)]
        if listed := definitions(module).get("__all__"):
            waiting += [(module, name) for name in ast.literal_eval(listed.value)]
    found = set()
    while waiting:
        if (one := waiting.pop()) not in found:
            found.add(one)
            waiting += types_of(*one)
    return sorted(f"{module}:{name}" for module, name in found if not name.startswith("_"))


def in_manual():
    text = "\n".join(path.read_text() for path in [DOCS.parent / "README.md", *DOCS.glob("*.md")])
    for module, names in re.findall(r"^from (appwalker[\w.]*) import (.+)", text, re.M):
        yield from ((module, name.strip()) for name in names.split(","))
    yield from re.findall(r"\b(appwalker[a-z_.]*)\.([A-Z]\w+)", text)


@cache
def sources():
    found = {}
    for root in ROOTS:
        folder = Path(find_spec(root).origin).parent
        for path in sorted(folder.rglob("*.py")):
            module = ".".join(path.relative_to(folder.parent).with_suffix("").parts)
            found[module.removesuffix(".__init__")] = ast.parse(path.read_bytes())
    return found


@cache
def definitions(module):
    found = {}
    for node in sources()[module].body:
        match node:
            case ast.Assign(value=ast.Call(func=ast.Name("TypeVar" | "ParamSpec"))):
                pass
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                found[name] = node
            case ast.AnnAssign(ast.Name(name)):
                found[name] = node
            case ast.Assign(targets):
                names = (one for target in targets for one in ast.walk(target) if isinstance(one, ast.Name))
                found |= {one.id: node for one in names if isinstance(one.ctx, ast.Store)}
    return found


def public(module):
    return sorted(name for name in definitions(module) if not name.startswith("_"))


@cache
def imports(module):
    nodes = (node for node in ast.walk(sources()[module]) if isinstance(node, ast.ImportFrom))
    return {one.asname or one.name: (node.module, one.name) for node in nodes for one in node.names}


def origin(module, name):
    """Where the project defines a name that this module knows. None for another project's."""
    if module not in sources():
        return None
    if name in definitions(module):
        return module, name
    return origin(*imports(module)[name]) if name in imports(module) else None


def types_of(module, name):
    """The project's types in a name's signatures."""
    if not (home := origin(module, name)):
        return []
    module, name = home
    named = (one for node in annotations(definitions(module)[name]) for one in mentioned(module, node))
    return [one for one in named if one and is_type(one[1])]


def is_type(name):
    return name.lstrip("_")[:1].isupper() and not name.isupper()


def annotations(node):
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            arguments = (one.annotation for one in ast.walk(node.args) if isinstance(one, ast.arg))
            yield from filter(None, [*arguments, node.returns])
        case ast.ClassDef():
            yield from node.bases
            for member in node.body:
                name = member.target.id if isinstance(member, ast.AnnAssign) else getattr(member, "name", "")
                if not name.startswith("_") or name.endswith("__"):
                    yield from annotations(member)
        case ast.AnnAssign():
            yield node.annotation
        case ast.Assign([ast.Name(name)]) if is_type(name):
            yield node.value


def mentioned(module, node):
    match node:
        case ast.Name(name):
            yield origin(module, name)
        case ast.Attribute(ast.Name(owner), name) if owner in imports(module):
            yield origin(".".join(imports(module)[owner]), name)
        case ast.Constant(str(text)):
            yield from mentioned(module, ast.parse(text, mode="eval"))
        case ast.Call() | ast.Subscript(ast.Name("Literal")):
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from mentioned(module, child)
