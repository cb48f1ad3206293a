"""Live forms on paper, and source written for one test."""

from functools import cache
from pathlib import Path

from appwalker.records.surface import Control, FormField, Observation, Option
from appwalker.walkthrough.source import describe, join, read_source

APPS = Path(__file__).parent / "apps"


@cache
def app(name, path="/"):
    return read_source(APPS / name, url=f"http://localhost{path}")


def control(name, kind="text", label="", options=(), **more):
    listed = [Option(label=text, value=value, selected=not at) for at, (value, text) in enumerate(options)]
    field = FormField(kind=kind, name=name, options=listed, **more)
    selector = f"[name='{name}'][data-x='{label}{field.id}{field.placeholder}']"
    return Control(selector=selector, name=label or name, form="f", field=field)


def joined(analysis, *controls):
    controls = [control(item) if isinstance(item, str) else item for item in controls]
    return join(analysis, Observation(url="http://localhost/", controls=controls), "f")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def of_schema(folder, shape, rest=""):
    text = f'import {{ z }} from "zod";\nexport const schema = z.object({{ {shape} }}){rest};'
    return read_source(write(folder, {"schema.ts": text}))


def form_named(analysis, name):
    return next(form for form in analysis.forms if form.name == name)


def rules_of(form):
    return {field.name: "; ".join(map(describe, field.rules)) for field in form.fields}
