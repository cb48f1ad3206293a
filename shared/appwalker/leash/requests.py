"""Works out what a request would do on the server, from its method and the verbs in it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from appwalker.leash import sockets
from appwalker.text.danger import Danger, danger_in, danger_run, is_about_view
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker.web.outgoing import OutgoingRequest
from appwalker.web.urls import is_id

Kind = Literal[
    "read",
    "query",
    "login",
    "refresh",
    "post",
    "names_record",
    "post_to_record",
    "mutation",
    "edit",
    "password",
    "harm",
]
"""`query` is a POST that says that it only asks, and `post` one that does not say what it does.
`names_record` is a `post` with a record's id in it, and `post_to_record` one to that record's own address."""

MAX_VERB_SEGMENT_WORDS = 3
"""A longer segment of a GET's path is an article's slug."""

_ASSET_TYPES = frozenset({"script", "stylesheet", "image", "font", "media", "manifest", "texttrack"})
_ASSET = re.compile(
    r"\.(?:[cm]?js|[jt]sx?|vue|css|map|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|wasm|md|pdf)$"
)
_EXTENSION = re.compile(r"\.(?:php|aspx?|ashx|jsp|do|action|cgi|html?|json|xml)$", re.IGNORECASE)
_OFF = frozenset({"0", "false", "off", "no", "null", "none"})


@dataclass(frozen=True, slots=True)
class Intent:
    kind: Kind
    danger: Danger | None = None
    mails: bool = False


def intent_of(request: OutgoingRequest) -> Intent:
    method = request.effective_method
    if method != "GET" and sockets.is_framed(request):
        return _of_message(request)
    if request.method.upper() in ("HEAD", "OPTIONS") or (method == "GET" and _is_asset(request)):
        return Intent("read")
    if method == "DELETE":
        return Intent("harm", Danger("destroy", "DELETE"))
    if request.operations:
        return _of_graphql(request)
    scripts = (value for key, value in request.params if words("script_key").is_all_of(key.lower()))
    if danger := next(filter(None, map(danger_run, scripts)), None):
        return Intent("harm", danger)
    path = [_EXTENSION.sub("", segment) for segment in request.segments]
    actions = _actions(request)
    return _of_get(path, actions) if method == "GET" else _of_write(request, path, actions)


def sends_password(request: OutgoingRequest) -> bool:
    return any(value and (key == "p" or _names_password(key)) for key, value in request.params)


def changes_own_login(request: OutgoingRequest, username: str | None) -> bool:
    """Whether an edit goes to the account of the walk itself, and touches what its login rests on."""
    if not username:
        return False
    params = [(key, value.casefold()) for key, value in request.params]
    names_self = any(says("login_name", key) and value == username.casefold() for key, value in params)
    ends = [segment.casefold() for segment in request.segments[-2:]]
    is_own = username.casefold() in ends or any(map(words("own_record").is_all_of, ends))
    return (names_self or is_own) and any(says("login_detail", key) for key, _ in params)


def _is_asset(request: OutgoingRequest) -> bool:
    name = request.segments[-1].lower() if request.segments else ""
    is_template = name.endswith(".html") and request.kind in ("xhr", "fetch")
    return request.kind in _ASSET_TYPES or is_template or bool(_ASSET.search(name))


def _actions(request: OutgoingRequest) -> list[str]:
    """The verbs among the parameters: `action=delete`, `do[delete]`, `delete=3` and `?logout`."""
    actions = []
    for key, value in request.params:
        name, _, inner = key.partition("[")
        if words("action_key").is_all_of(plain(name)):
            actions.append(plain(inner) or plain(value))
        elif value.lower() not in _OFF and (verb := _verb_as_key(key)) and (value or " " not in verb):
            actions.append(verb)
    return actions


@lru_cache(maxsize=4096)
def _verb_as_key(key: str) -> str:
    phrase = plain(re.split(r"[\[.$]|\d-", key.removesuffix("[]"))[-1])
    is_verb = any(words(meaning).starts(phrase) for meaning in ("destroy", "remove", "logout"))
    return phrase if is_verb and phrase.count(" ") <= 1 else ""


def _of_get(path: list[str], actions: list[str]) -> Intent:
    verbs = [(action, True) for action in actions]
    for index, segment in enumerate(path):
        if (phrase := plain(segment)).count(" ") < MAX_VERB_SEGMENT_WORDS:
            verbs.append((phrase, index > 0 and is_id(path[index - 1])))
    about = " ".join([*path[-2:], *actions])
    for phrase, has_object in verbs:
        if has_object and says("edits_by_get", phrase):
            return Intent("edit")
        if danger := _danger_of(phrase, about, sure=has_object):
            return Intent("harm", danger)
        if words("destroys_by_get").is_all_of(phrase) and has_object and any(map(is_id, path)):
            return Intent("harm", Danger("destroy", phrase))
    toggles = len(path) > 1 and path[-2].lower() == "toggle" and is_id(path[-1])
    return Intent("edit" if toggles else "read")


@lru_cache(maxsize=8192)
def _danger_of(phrase: str, about: str, *, sure: bool) -> Danger | None:
    """`sure`: the words stand where a verb is expected, so that `trash` is no place."""
    for verb in words("run_on_verb").entries:
        if re.fullmatch(rf"{verb}(?!ers$)[a-z]{{3,}}", phrase):
            return Danger("destroy", verb)
    danger = danger_in(phrase, "command" if sure else "place")
    if danger is None or words("harmless_in_path").is_all_of(danger.word):
        return None
    if says("clear", danger.word) and (is_about_view(about) or says("password", about)):
        return None
    # Where a verb is not expected, `buy-tickets` and `clear-blue-water` are pages.
    may_be_page = danger.harm == "pay" or (says("clear", phrase) and phrase.count(" ") > 1)
    is_slug = phrase != danger.word and may_be_page
    return None if is_slug and not sure else danger


def _of_write(request: OutgoingRequest, path: list[str], actions: list[str]) -> Intent:
    named = [segment for segment in path if not is_id(segment)]
    # tRPC joins a batch's procedures with commas, and each to its router with a dot.
    procedures = [call.rpartition(".")[2] for call in named[-1].split(",")] if named else []
    verbs = [plain(verb) for verb in (*procedures, *actions)]
    about = " ".join([*path[-3:], *actions])
    earlier = (_danger_of(plain(segment), about, sure=False) for segment in named)
    if danger := _first_harm(verbs, about) or next(filter(None, earlier), None):
        return Intent("harm", danger)
    if words("rpc_endpoint").is_all_of(plain(" ".join(path[-2:]))):
        return Intent("post")
    edits = request.effective_method != "POST" or any(map(_is_edit, verbs))
    mails = any(words("mail").starts(verb) for verb in verbs)
    if (edits or any(map(is_id, path[-2:]))) and (word := _marked_gone(request)):
        return Intent("harm", Danger("destroy", word))
    if verbs == ["unlock"] and not any(map(is_id, path)) and sends_password(request):
        return Intent("login")
    if _changes_password(request, about, edits=edits or any(map(is_id, path[-1:]))):
        return Intent("password")
    if request.effective_method != "POST":
        return Intent("edit", mails=mails)
    if kind := _login_kind(request, path, verbs):
        return Intent(kind)
    if any(says("preview", action) for action in actions):
        return Intent("post")
    if edits:
        # A form's other buttons post to the address of its page as well.
        is_page = words("edit_page").is_all_of(plain(path[-1] if path else ""))
        return Intent("post_to_record" if is_page else "edit", mails=mails)
    if verbs and words("keeps_alive").is_all_of(verbs[-1]) and not any(map(is_id, path)):
        return Intent("read")
    if not mails and any(map(_is_query, verbs)) and not any(says("mutation_name", verb) for verb in verbs):
        return Intent("query")
    return Intent(_kind_by_address(request, path, verbs), mails=mails)


def _of_message(message: OutgoingRequest) -> Intent:
    """Its own words count only where they say that it does harm: the step that caused it decides."""
    if sockets.only_keeps_connected(message):
        return Intent("read")
    request, verbs = sockets.unframed(message), sockets.verbs_of(message)
    if request.operations:
        return _of_graphql(request)
    if danger := _first_harm([verb for verb in verbs if says("destroy", verb)], " ".join(verbs)):
        return Intent("harm", danger)
    if verbs and _login_kind(request, [], verbs) and sends_password(request):
        return Intent("login")
    if _changes_password(request, " ".join(verbs), edits=False):
        return Intent("password")
    mails = any(words("mail").starts(verb) and " " in verb for verb in verbs)
    acts = any(
        words("acts_by_get").starts(verb) and not says("setter_verb", verb)
        for verb in filter(_is_edit, verbs)
    )
    return Intent("edit" if acts else "post", mails=mails)


def _is_edit(verb: str) -> bool:
    return says("edit_verb", verb) and not (
        is_about_view(verb) or words("view_state").is_all_of(verb.partition(" ")[2])
    )


def _is_query(verb: str) -> bool:
    return says("query_verb", verb) and not says("query_that_writes", verb)


def _marked_gone(request: OutgoingRequest) -> str:
    """An edit that deletes softly: `deleted=true` or `status=cancelled`."""
    for key, value in request.params:
        name, value = plain(key).removeprefix("is ").removesuffix(" at"), value.lower()
        if words("gone").is_all_of(name) and value not in ("", *_OFF):
            return name
        if words("status_key").is_all_of(name) and words("gone").is_all_of(value):
            return value
    return ""


def _first_harm(verbs: list[str], about: str) -> Danger | None:
    for verb in map(words("lookalike").strip_from, verbs):
        if danger := _danger_of(verb, about, sure=True):
            return danger
        if word := words("harmful_verb").find(verb):
            return Danger("pay" if says("paying_verb", word) else "destroy", word)
    return None


def _kind_by_address(request: OutgoingRequest, path: list[str], verbs: list[str]) -> Kind:
    is_call = any(key == "jsonrpc" for key, _ in request.params)  # which has an id of its own
    sends_id = sum(key == "id" and value not in ("", *_OFF) for key, value in request.params) > is_call
    has_id = sends_id or any(map(is_id, path))
    last, before = plain(path[-1]) if path else "", plain(path[-2]) if len(path) > 1 else ""
    if has_id and any(map(words("record_part").is_all_of, verbs)):
        return "edit"
    if path and is_id(path[-1]):
        is_argument = says("takes_an_id", before) or words("takes_an_id").starts(last)
        return "names_record" if is_argument or not before else "post_to_record"
    is_setting = says("settings", last) or (says("settings", before) and not says("takes_an_id", last))
    if is_setting or last == "me":
        return "post_to_record"
    is_collection = last.endswith("s") and not last.endswith(("ss", "us"))
    return "names_record" if has_id and not (is_collection or says("create", last)) else "post"


def _changes_password(request: OutgoingRequest, about: str, *, edits: bool) -> bool:
    keys = [key for key, value in request.params if value]
    if any(says("old_password_key", key) for key in keys):
        return True
    sends_one = any(map(_names_password, keys))
    if says("password", about) and not says("login", about):
        is_named_change = says("edit", about) or "set" in plain(about).split()
        return is_named_change or (sends_one and not says("checks_password", about))
    if any(says("new_password_key", key) for key in keys):
        return edits or not says("sign_up_path", about)
    return edits and sends_one


def _names_password(key: str) -> bool:
    """Also with a digit after it, as in `password2`."""
    return says("password_key", re.sub(r"\d\b", "", plain(key)))


def _login_kind(request: OutgoingRequest, path: list[str], verbs: list[str]) -> Kind | None:
    keys = {plain(key) for key, _ in request.params}
    area = plain(" ".join(path[:-1]))
    in_login_area = says("login_area", area)
    at_root = re.fullmatch(r"(api ?)?(v\d+)?", area)
    if "grant type" in keys or "refresh token" in keys or any(says("renews_token", verb) for verb in verbs):
        return "refresh"
    if any(map(is_id, path[-2:])):
        return None
    for verb in verbs:
        if words("renewal_step").is_all_of(verb) and (in_login_area or at_root):
            return "refresh"
        if words("login_path").is_all_of(verb) or _names_login(verb):
            return "login"
        if in_login_area and words("login_step").is_all_of(verb):
            return "login"
        if words("session_path").is_all_of(verb) and any(map(_names_password, keys)):
            return "login"
    return None


def _names_login(verb: str) -> bool:
    """A login passes even a read-only walk, so `login-settings` and `/doors/unlock` must not count."""
    is_named = words("login").starts(verb) or verb.endswith(" login")
    return is_named and not says("about_logins", verb) and not says("edit_verb", verb)


def _of_graphql(request: OutgoingRequest) -> Intent:
    mutations = [operation for operation in request.operations if operation.mutates]
    if not mutations:
        return Intent("read")
    verbs = [plain(name) for operation in mutations for name in operation.fields or (operation.name,)]
    verbs = [verb.removesuffix(" mutation") for verb in verbs if verb != "typename"]
    about = " ".join(verbs)
    if danger := _first_harm(verbs, about):
        return Intent("harm", danger)
    edits = any(says("edit_verb", verb) for verb in verbs)
    if _changes_password(request, about, edits=edits):
        return Intent("password")
    if verbs and all(_login_kind(request, [], [verb]) for verb in verbs):
        return Intent("login")
    mails = any(words("mail").starts(verb) for verb in verbs)
    return Intent("edit" if edits else "mutation", mails=mails)
