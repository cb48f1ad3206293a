"""Works out what a message over a socket would do, as far as it says so itself."""

import json
import re
from contextlib import suppress

from appwalker.text.phrases import plain
from appwalker.text.words import words
from appwalker.web.outgoing import OutgoingRequest

MAX_VERB_CHARS = 60

_ENGINE_PACKET = re.compile(r"[1-6](?:probe|0(?:/[\w/-]*,)?(?:\{.*\})?|1)?")
"""Engine.IO's and Socket.IO's own: close, ping, pong, upgrade, connect and disconnect."""
_FRAMING = re.compile(r"^[\d-]*(?:/[\w/-]*,)?\d*(?=[\[{])|\x1e$")


def is_framed(request: OutgoingRequest) -> bool:
    """Socket.IO sends the same messages by POST until its socket is open."""
    return request.is_message or any(key == "EIO" for key, _ in request.params)


def only_keeps_connected(request: OutgoingRequest) -> bool:
    body = request.body or ""
    if any(key == "EIO" for key, _ in request.params) and _ENGINE_PACKET.fullmatch(body):
        return True
    if body.strip("\x1e\n") in ("", '{"type":6}'):  # STOMP's heartbeat and SignalR's
        return request.is_message
    verbs = verbs_of(request)
    return any(
        words(meaning).is_all_of(verb) for meaning in ("keeps_alive", "joins_channel") for verb in verbs[:1]
    )


def unframed(request: OutgoingRequest) -> OutgoingRequest:
    """With a body that is plain JSON, if there is JSON in it. That of a GraphQL message is its operation."""
    body = _FRAMING.sub("", request.body or "")
    with suppress(ValueError, RecursionError, TypeError, KeyError):
        if "query" in (payload := json.loads(body)["payload"]):
            body = json.dumps(payload)
    return OutgoingRequest("POST", request.url, request.resource_type, body=body)


def verbs_of(request: OutgoingRequest) -> list[str]:
    """The words that name a message's kind, the outermost first."""
    body = _FRAMING.sub("", request.body or "")
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return [plain(body)] if len(body) <= MAX_VERB_CHARS and body.isprintable() else []
    items = message if isinstance(message, list) else [message]
    # Phoenix sends [join, ref, topic, event, payload], and Socket.IO [event, arguments].
    named = items[3:4] if len(items) == 5 and isinstance(items[4], dict) else items[:1]
    for item in (one for one in items if isinstance(one, dict)):
        named += [value for key, value in item.items() if _names_verb(key)]
    return [plain(name) for name in named if isinstance(name, str) and len(name) <= MAX_VERB_CHARS]


def _names_verb(key: str) -> bool:
    return words("socket_verb_key").is_all_of(key) or words("action_key").is_all_of(key)
