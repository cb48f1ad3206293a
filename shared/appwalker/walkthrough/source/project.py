"""The folder's files as modules, each parsed when it is first needed."""

import re
from collections import deque
from functools import partial
from pathlib import PurePosixPath

from appwalker.walkthrough.source.files.folder import Folder
from appwalker.walkthrough.source.files.imports import Imports
from appwalker.walkthrough.source.files.syntax import Grammar, SourcePosition, SourceText
from appwalker.walkthrough.source.markup.components import Component, script_of
from appwalker.walkthrough.source.markup.tags import MarkupFile
from appwalker.walkthrough.source.script.interpreter import Interpreter
from appwalker.walkthrough.source.script.modules import Module
from appwalker.walkthrough.source.script.symbols import Namespace, Native, Value

_DIALECTS = {".vue": "vue", ".svelte": "svelte", ".html": "html", ".htm": "html"}
_MENTION = re.compile(r"""(?:\bfrom|\bimport|\brequire|\bsrc=)\s{0,9}\(?\s{0,9}["']([^"'\n]{1,200})["']""")
_TAG = re.compile(r"<([A-Za-z][\w-]*)")


class Project:
    def __init__(self, folder: Folder, interpreter: Interpreter) -> None:
        self.folder, self._interpreter = folder, interpreter
        self.notes: list[str] = []
        self.components: dict[str, Native] = {}
        self.unread_scripts: dict[str, list[str]] = {}
        """By page, the file names of scripts that it loads and that are not at hand."""
        self._imports = Imports(folder)
        self._modules: dict[str, Module | None] = {}
        components = (name for name in reversed(folder.sources) if name.endswith(".vue"))
        self._registered = {spelling: name for name in components for spelling in _tag_names(name)}

    def module(self, name: str) -> Module | None:
        if name not in self._modules:
            text = self.folder.read(name)
            self._modules[name] = None if text is None else self._parsed(name, text)
        return self._modules[name]

    def imported_by(self, name: str) -> list[str]:
        """Found without parsing, so it may hold too many."""
        text = self.folder.read(name) or ""
        found = [self._find(specifier, name) for specifier in _MENTION.findall(text)]
        if name.endswith(".vue"):
            custom = (tag for tag in _TAG.findall(text) if not tag.isalpha() or not tag.islower())
            found += [self._registered.get(tag.replace("-", "").lower()) for tag in custom]
        if name.endswith("+page.svelte"):
            stem = name.removesuffix("svelte")
            loaders = (stem + ending for ending in ("server.ts", "server.js", "ts", "js"))
            found += [loader for loader in loaders if loader in self.folder.sources]
        return list(dict.fromkeys(filter(None, found)))

    def distances(self, entry: str) -> dict[str, int]:
        distances, waiting = {entry: 0}, deque([entry])
        while waiting:
            name = waiting.popleft()
            for other in self.imported_by(name):
                if other not in distances:
                    distances[other] = distances[name] + 1
                    waiting.append(other)
        return distances

    def _find(self, specifier: str, importer: str) -> str | None:
        if _dialect(importer) == "html":
            if re.match(r"\w+:|//", specifier) or not re.search(r"\.[mc]?[jt]sx?(?:\?|$)", specifier):
                return None
            specifier = specifier if specifier.startswith((".", "/")) else f"./{specifier}"
        return self._imports.find(specifier, importer)

    def _parsed(self, name: str, text: str) -> Module:
        importer = partial(self._namespace, name)
        if not (dialect := _dialect(name)):
            grammar: Grammar = "typescript" if name.lower().endswith((".ts", ".mts", ".cts")) else "tsx"
            code = SourceText(text, grammar, SourcePosition(name, 1))
            return Module(self._interpreter, self._checked(code), importer)
        document = MarkupFile(text, name, dialect)
        self._checked(document.code)
        module = Module(self._interpreter, self._checked(script_of(document)), importer)
        linked = partial(self._linked, name, [script.attribute("src") for script in document.scripts])
        component = Component(self._interpreter, document, text, module, linked, self._component_named)
        self.components[name] = Native(component.instance, PurePosixPath(name).stem)
        return module

    def _checked(self, code: SourceText) -> SourceText:
        node = code.root
        while node.has_error and not node.is_error and (inner := [c for c in node.children if c.has_error]):
            node = inner[0]
        if code.root.has_error:
            file, line = code.place(node)
            self.notes.append(
                f"{file}:{line} has syntax that was not understood, so rules near it may be missing"
            )
        return code

    def _namespace(self, importer: str, specifier: str) -> Namespace | None:
        name = self._imports.find(specifier, importer)
        if not name or not (module := self.module(name)):
            return None
        component = self.components.get(name)
        return Namespace(lambda key: component if component and key == "default" else module.export(key))

    def _linked(self, page: str, sources: list[str]) -> list[Module]:
        names = {source: self._find(source, page) for source in sources if source}
        modules = {source: self.module(name) if name else None for source, name in names.items()}
        self.unread_scripts[page] = [_last_name(source) for source, module in modules.items() if not module]
        return list(filter(None, modules.values()))

    def _component_named(self, tag: str) -> Value | None:
        name = self._registered.get(tag.lower()) if tag[:1].isupper() else None
        return self.components.get(name) if name and self.module(name) else None


def _last_name(address: str) -> str:
    """Without the query and the login, which may hold a key."""
    return re.split("[/@]", re.split("[?#]", address)[0].rstrip("/"))[-1][:80]


def _dialect(name: str) -> str:
    return _DIALECTS.get(PurePosixPath(name).suffix.lower(), "")


def _tag_names(name: str) -> list[str]:
    """Nuxt offers components/auth/Form.vue as `<AuthForm>`, with no import."""
    _, is_component, path = f"/{name}".removesuffix(".vue").rpartition("/components/")
    spellings = (path, path.rpartition("/")[2]) if is_component else ()
    return [re.sub(r"[^a-z\d]", "", spelling.lower()) for spelling in spellings]
