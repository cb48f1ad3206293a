"""Tells GraphQL queries from mutations, without the schema."""

import re
from dataclasses import dataclass

from appwalker.text.phrases import plain
from appwalker.text.words import says

_IGNORED = re.compile(r'""".*?(?:"""|\Z)|"(?:[^"\\\n]|\\.)*"?|#[^\n]*', re.DOTALL)
_START = re.compile(r"\s*(?:\{\s*[A-Za-z_.]|(?:query|mutation|subscription|fragment)\b[^{]*\{)")
_TOKEN = re.compile(r"[@$]?\w+|[{}():]")


@dataclass(frozen=True, slots=True)
class Operation:
    name: str
    mutates: bool
    fields: tuple[str, ...] = ()
    """The fields at its root, which name what a mutation does."""


def operations_in(payload: object, *, at_endpoint: bool) -> list[Operation]:
    """The operations of one request or of a batch; none if any part is not GraphQL."""
    parts = payload if isinstance(payload, list) else [payload]
    found = [_operations_of(part, at_endpoint) for part in parts]
    return [operation for part in found for operation in part] if all(found) else []


def _operations_of(payload: object, at_endpoint: bool) -> list[Operation]:
    if not isinstance(payload, dict):
        return []
    name = str(payload.get("operationName") or "")
    if isinstance(document := payload.get("query"), str) and document:
        operations = _parse(document)
        return [operation for operation in operations if name and operation.name == name] or operations
    has_id = at_endpoint and not payload.keys().isdisjoint(("id", "documentId", "doc_id", "queryId"))
    if has_id or "persistedQuery" in str(payload.get("extensions")):
        # Only the name is sent. Without one, nothing shows that it merely reads.
        mutates = not name or (says("mutation_name", name) and not plain(name).endswith(" query"))
        return [Operation(name, mutates)]
    return []


def _parse(document: str) -> list[Operation]:
    document = _IGNORED.sub(" ", document)
    if not _START.match(document):
        return []
    definitions = _definitions(_TOKEN.findall(document))
    fragments = {head[1]: fields for head, fields in definitions if head[0] == "fragment" and len(head) > 1}
    return [
        Operation(
            name=head[1] if len(head) > 1 else "",
            mutates=head[0] == "mutation",
            fields=tuple(name for field in fields for name in fragments.get(field, [field])),
        )
        for head, fields in definitions
        if head[0] != "fragment"
    ]


def _definitions(tokens: list[str]) -> list[tuple[list[str], list[str]]]:
    """For each definition, the words before its braces and the names directly inside them."""
    definitions = []
    head: list[str] = []
    fields: list[str] = []
    braces = parentheses = 0
    for token in tokens:
        if token in "()":
            parentheses += 1 if token == "(" else -1
        elif parentheses or token[0] in "@$":
            continue
        elif token in "{}":
            braces += 1 if token == "{" else -1
            if braces == 0:
                definitions.append((head or ["query"], fields))
                head, fields = [], []
        elif braces == 0:
            head.append(token)
        elif braces == 1 and token == ":":  # the name before it was an alias
            del fields[-1:]
        elif braces == 1:
            fields.append(token)
    return definitions
