"""An OpenAI-compatible server on loopback that answers from a script.

    model = scripted_model(strategy=lambda asked: {"order": [2, 1]}, judge="no JSON", vision=Status(500))
    Settings(**model.settings), model.environment, model.asked("strategy")[0].json

A purpose's script is an answer, or a function from the `Asked` to one. An answer is a dict or a record (sent
as JSON), a string (sent as it is), a `Status`, a `Delay`, or a `Reply` for the whole HTTP response.
`in_turn` gives several in a row. A purpose with no script gets the `default`: the emptiest valid reply.
`model.script` may be changed while the server runs.
"""

import base64
import itertools
import json
import re
import threading
from dataclasses import dataclass, field

import pytest
from pydantic import BaseModel

from tests.support.sites import Reply, Site, as_json

NAME = "scripted"
KEY = "sk-scripted-4f9a1c7e2b8d"


@dataclass
class Status:
    code: int
    message: str = "The script says no"
    headers: dict = field(default_factory=dict)


@dataclass
class Delay:
    until: float | threading.Event
    """Seconds, or an event that the test sets."""
    then: object = None
    """Left out, the emptiest valid reply."""


@dataclass
class Asked:
    body: dict
    headers: object
    purpose: str

    @property
    def text(self):
        """All that the model reads."""
        return "\n".join(part["text"] for part in self._parts if part["type"] == "text")

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def data(self):
        """What stands inside the fence."""
        return re.search(r"<(data-\w+)>\n(.*)\n</\1>", self.text, re.DOTALL)[2]

    @property
    def json(self):
        return json.loads(self.data)

    @property
    def images(self):
        urls = [part["image_url"]["url"] for part in self._parts if part["type"] == "image_url"]
        return [base64.b64decode(url.partition(",")[2]) for url in urls]

    @property
    def schema(self):
        return json.loads(re.search(r"JSON schema:\n(.*)", self.text)[1])

    @property
    def _parts(self):
        contents = [message["content"] for message in self.body["messages"]]
        lists = [[{"type": "text", "text": one}] if isinstance(one, str) else one for one in contents]
        return [part for parts in lists for part in parts]


def emptiest(schema):
    """The least that fits a schema."""
    if "enum" in schema:
        return schema["enum"][0]
    if "anyOf" in schema:
        return None if {"type": "null"} in schema["anyOf"] else emptiest(schema["anyOf"][0])
    match schema.get("type"):
        case "object":
            return {name: emptiest(member) for name, member in schema.get("properties", {}).items()}
        case "array":
            return [emptiest(schema["items"]) for _ in range(schema.get("minItems", 0))]
        case "integer" | "number":
            return schema.get("minimum", 0)
    return {"string": "", "boolean": False}.get(schema.get("type"))


def valid(asked):
    return emptiest(asked.schema)


def in_turn(*answers):
    """Each answer once, and the last for ever."""
    turns = itertools.chain(answers, itertools.repeat(answers[-1]))
    return lambda asked: next(turns)


def completion(content, usage=(100, 20), finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    counts = {"usage": {"prompt_tokens": usage[0], "completion_tokens": usage[1]}} if usage else {}
    return as_json({"object": "chat.completion", "model": NAME, "choices": [choice], **counts})


class ScriptedModel:
    def __init__(self, default=valid, key=KEY, **script):
        self.script = {"check": valid, **script}
        self.default = default
        self.name = NAME
        self.key = key
        self.requests = []
        self._closed = threading.Event()
        self._purposes = {}
        self.site = Site(
            {"/v1/chat/completions": self._chat, "/v1/models": as_json({"data": [{"id": NAME}]})}
        )
        self.url = self.site.url + "/v1"

    @property
    def settings(self):
        """Arguments for `Settings`."""
        return {"model": self.name, "model_base_url": self.url} | (
            {"model_api_key": self.key} if self.key else {}
        )

    @property
    def environment(self):
        return {f"APPWALKER_{name.upper()}": value for name, value in self.settings.items()}

    def asked(self, purpose=None):
        """With no purpose, every request but those of `check_model`."""
        return [
            one for one in self.requests if (one.purpose == purpose if purpose else one.purpose != "check")
        ]

    def close(self):
        self._closed.set()
        self.site.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _chat(self, hit):
        asked = Asked(hit.json, hit.headers, "")
        # A request that has fallen back to plain JSON names no purpose, but has the same schema.
        schema = json.dumps(asked.schema)
        if name := asked.body.get("response_format", {}).get("json_schema", {}).get("name"):
            self._purposes[schema] = name
        asked.purpose = name or self._purposes.get(schema, "")
        self.requests.append(asked)
        if self.key and hit.headers.get("Authorization") != f"Bearer {self.key}":
            return self._reply(Status(401, f"Incorrect API key: {hit.headers.get('Authorization')}"), asked)
        if asked.body["model"] != self.name:
            return self._reply(Status(404, f"The model `{asked.body['model']}` does not exist"), asked)
        return self._reply(self.script.get(asked.purpose, self.default), asked)

    def _reply(self, answer, asked):
        match answer:
            case Reply():
                return answer
            case Status(code, message, headers):
                return Reply(json.dumps({"error": {"message": message}}), code, "application/json", headers)
            case Delay(threading.Event() as event, then):
                while not (event.wait(0.02) or self._closed.is_set()):
                    pass
                return self._reply(then, asked)
            case Delay(seconds, then):
                self._closed.wait(seconds)
                return self._reply(then, asked)
            case None:
                return self._reply(valid, asked)
            case BaseModel():
                return completion(answer.model_dump_json())
            case str():
                return completion(answer)
        return self._reply(answer(asked), asked) if callable(answer) else completion(json.dumps(answer))


@pytest.fixture
def scripted_model():
    """`scripted_model(**script)` serves until the test ends."""
    started = []

    def start(**script):
        started.append(ScriptedModel(**script))
        return started[-1]

    yield start
    for one in started:
        one.close()
