"""Works out what a request would do on the server, from its method and the verbs in it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from appwalker.text.danger import Danger, danger_in, danger_run, is_about_view
from appwalker.text.phrases import Phrases, plain
from appwalker.text.words import says, words
from appwalker.web.outgoing import OutgoingRequest
from appwalker.web.urls import is_id

Kind = Literal["read", "login", "refresh", "create", "post_to_record", "edit", "password", "harm"]
"""`post_to_record` is an edit on the strength of its address alone."""

MAX_VERB_SEGMENT_WORDS = 3
"""A longer segment of a GET's path is an article's slug."""

_ASSET_TYPES = frozenset({"script", "stylesheet", "image", "font", "media", "manifest", "texttrack"})
_ASSET = re.compile(
    r"\.(?:[cm]?js|[jt]sx?|vue|css|map|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|wasm|md|pdf)$"
)
_EXTENSION = re.compile(r"\.(?:php|aspx?|ashx|jsp|do|action|cgi|html?|json|xml)$", re.IGNORECASE)
_OFF = frozenset({"0", "false", "off", "no", "null", "none"})
_SCRIPT_KEYS = frozenset({"sql", "query", "statement", "command", "cmd", "script"})
_GONE = frozenset({"deleted", "removed", "trashed", "trash", "cancelled", "canceled"})

_ACTION_KEYS = Phrases(
    """action, action2, bulk action, form action, do, op, operation, cmd, command, task, act, method,
    intent, mode, fn, func, function, verb, handler, route, submit, commit"""
)
_RUN_TOGETHER = re.compile(r"(delete|remove|destroy)(?!d\b|r\b|rs\b|ed\b|er\b|ers\b|me\b)[a-z]{3,}")
_HARMFUL_WRITES = Phrases(
    """^cancel, cancel$, ^refund, refund$, ^transfer$, ^charge$, ^checkout$, ^purchase$, ^withdraw$,
    ^trash, trash$, ^empty, empty$, ^drop, drop$, ^ban$, ban$, ^block$, ^suspend, ^void, ^kill, ^rm$,
    disable$, ^leave$, pay$"""
)
_CHANGES_ON_SIGHT = Phrases(
    "^toggle, toggle$, ^archive$, ^unarchive, ^approve, ^reject, ^publish$, ^activate, ^enable"
)
_EDIT_VERBS = Phrases(
    """^update, update$, ^edit, edit$, ^change, change$, ^modify, ^patch, ^rename, rename$, ^set, ^toggle,
    toggle$, ^archive, archive$, ^unarchive, ^approve, approve$, ^reject, ^publish, ^activate, ^enable,
    ^mark, ^move, ^reorder, ^assign, ^unassign, ^restore, ^merge, ^replace, ^upsert, ^promote, ^demote,
    ^reopen, ^resolve, ^lock, ^unlock"""
)
_EDITS_OF_RECORD = Phrases(
    """status, state, save, complete, completed, done, undone, finish, close, open, accept, decline, deny,
    confirm, ship, fulfil*, paid, pause, resume, stop, hide, unhide, read, unread, pin, unpin, role,
    roles, owner, assignee, priority, name, title, price, quantity, qty, stock, restock, adjust,
    increment, decrement, position, visibility, active"""
)
_TAKES_AN_ID = Phrases(
    """add, create, new, copy, clone, duplicate, cart, basket, wishlist, like, vote, upvote, rate, follow,
    reply, comment, export, download, preview, render, view, track, search, get, fetch, load, check,
    validate, refresh, run, step, steps, page, wizard, signup, register, onboarding, checkout, api"""
)
_SIGN_UP = Phrases("register, registration, signup, sign up, join, add, create, new, invite, users$")
_OLD_PASSWORD = re.compile(r"\b(?:old|current|existing) ?(?:pass|pw)|\bpassword (?:old|current)")
_NEW_PASSWORD = re.compile(r"\bnew ?(?:pass|pw)|\bpassword new")
_PASSWORD = re.compile(r"\b(?:pass(?:word|wd)?|pwd?)\d?\b")
_LOGIN = Phrases("auth, authenticate, j security check, token auth, verify otp, verify totp, verify mfa")
_ABOUT_LOGINS = Phrases("setting*, config*, polic*, method*, provider*, rule*, message*, page, history, ^add")
_LOGIN_AREA = Phrases("auth, oauth, oauth2, oidc, sso, jwt, login, signin, sign in, session, token, 2fa, mfa")
_LOGIN_STEP = Phrases(
    "callback, credentials, verify, otp, totp, 2fa, mfa, challenge, check, csrf, session, local"
)
_REFRESH = Phrases(
    "refresh token, token refresh, refresh access token, refresh session, renew token, renew session"
)


@dataclass(frozen=True, slots=True)
class Intent:
    kind: Kind
    danger: Danger | None = None


def intent_of(request: OutgoingRequest) -> Intent:
    method = request.effective_method
    if request.method.upper() in ("HEAD", "OPTIONS") or (method == "GET" and _is_asset(request)):
        return Intent("read")
    if method == "DELETE":
        return Intent("harm", Danger("destroy", "DELETE"))
    if request.operations:
        return _of_graphql(request)
    scripts = (value for key, value in request.params if key.lower() in _SCRIPT_KEYS)
    if danger := next(filter(None, map(danger_run, scripts)), None):
        return Intent("harm", danger)
    path = [_EXTENSION.sub("", segment) for segment in request.segments]
    actions = _actions(request)
    return _of_get(path, actions) if method == "GET" else _of_write(request, path, actions)


def sends_password(request: OutgoingRequest) -> bool:
    return any(value and (key == "p" or _PASSWORD.search(plain(key))) for key, value in request.params)


def changes_own_login(request: OutgoingRequest, username: str | None) -> bool:
    """Whether an edit goes to the account of the walk itself, and touches what its login rests on."""
    if not username:
        return False
    params = [(key, value.casefold()) for key, value in request.params]
    names_self = any(says("login_name", key) and value == username.casefold() for key, value in params)
    is_own = any(
        segment.casefold() in ("me", "account", "profile", username.casefold())
        for segment in request.segments[-2:]
    )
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
        if _ACTION_KEYS.is_all_of(plain(name)):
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
        if has_object and _CHANGES_ON_SIGHT.search(phrase):
            return Intent("edit")
        if danger := _danger_of(phrase, about, sure=has_object):
            return Intent("harm", danger)
        if phrase in ("cancel", "empty") and has_object and any(map(is_id, path)):
            return Intent("harm", Danger("destroy", phrase))
    toggles = len(path) > 1 and path[-2].lower() == "toggle" and is_id(path[-1])
    return Intent("edit" if toggles else "read")


@lru_cache(maxsize=8192)
def _danger_of(phrase: str, about: str, *, sure: bool) -> Danger | None:
    """`sure`: the words stand where a verb is expected, so that `trash` is no place."""
    if match := _RUN_TOGETHER.fullmatch(phrase):
        return Danger("destroy", match[1])
    danger = danger_in(phrase, "command" if sure else "place")
    if danger is None or danger.word in ("archive", "order"):
        return None
    if says("clear", danger.word) and (is_about_view(about) or says("password", about)):
        return None
    # Where a verb is not expected, `buy-tickets` and `clear-blue-water` are pages.
    is_slug = phrase != danger.word and (
        danger.harm == "pay" or (says("clear", phrase) and phrase.count(" ") > 1)
    )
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
    edits = request.effective_method != "POST" or any(map(_EDIT_VERBS.search, verbs))
    if (edits or any(map(is_id, path[-2:]))) and (word := _marked_gone(request)):
        return Intent("harm", Danger("destroy", word))
    if verbs == ["unlock"] and not any(map(is_id, path)) and sends_password(request):
        return Intent("login")
    if _changes_password(request, about, edits=edits or any(map(is_id, path[-1:]))):
        return Intent("password")
    if request.effective_method != "POST":
        return Intent("edit")
    if kind := _login_kind(request, path, verbs):
        return Intent(kind)
    if any(says("preview", action) for action in actions):
        return Intent("create")
    if edits:
        # A form's other buttons post to the address of its page as well.
        is_page = plain(path[-1] if path else "") in ("edit", "change")
        return Intent("post_to_record" if is_page else "edit")
    return Intent(_kind_by_address(request, path, verbs))


def _marked_gone(request: OutgoingRequest) -> str:
    """An edit that deletes softly: `deleted=true` or `status=cancelled`."""
    for key, value in request.params:
        name, value = plain(key).removeprefix("is ").removesuffix(" at"), value.lower()
        if name in _GONE and value not in ("", *_OFF):
            return name
        if name in ("status", "state") and value in _GONE:
            return value
    return ""


def _first_harm(verbs: list[str], about: str) -> Danger | None:
    for verb in map(words("lookalike").strip_from, verbs):
        if danger := _danger_of(verb, about, sure=True):
            return danger
        if word := _HARMFUL_WRITES.find(verb):
            return Danger("pay" if word in ("checkout", "charge", "pay") else "destroy", word)
    return None


def _kind_by_address(request: OutgoingRequest, path: list[str], verbs: list[str]) -> Kind:
    has_id = any(map(is_id, path)) or any(
        key == "id" and value not in ("", *_OFF) for key, value in request.params
    )
    last, before = plain(path[-1]) if path else "", plain(path[-2]) if len(path) > 1 else ""
    if has_id and any(map(_EDITS_OF_RECORD.is_all_of, verbs)):
        return "edit"
    if path and is_id(path[-1]):
        is_argument = _TAKES_AN_ID.search(before) or _TAKES_AN_ID.starts(last)
        return "create" if is_argument or not before else "post_to_record"
    is_setting = says("settings", last) or (says("settings", before) and not _TAKES_AN_ID.search(last))
    return "post_to_record" if is_setting or last == "me" else "create"


def _changes_password(request: OutgoingRequest, about: str, *, edits: bool) -> bool:
    keys = " | ".join(plain(key) for key, value in request.params if value)
    if _OLD_PASSWORD.search(keys):
        return True
    phrase = plain(about)
    if says("password", phrase) and not says("login", phrase):
        is_named_change = says("edit", phrase) or "set" in phrase.split()
        sends_one = _PASSWORD.search(keys) and (words("password").strip_from(phrase) != phrase)
        is_check = re.search(r"strength|check|validate|verify|confirm", phrase)
        return bool(is_named_change or (sends_one and not is_check))
    if _NEW_PASSWORD.search(keys):
        return edits or not _SIGN_UP.search(phrase)
    return edits and _PASSWORD.search(keys) is not None


def _login_kind(request: OutgoingRequest, path: list[str], verbs: list[str]) -> Kind | None:
    keys = {plain(key) for key, _ in request.params}
    area = plain(" ".join(path[:-1]))
    in_login_area = bool(_LOGIN_AREA.search(area))
    if "grant type" in keys or "refresh token" in keys or any(map(_REFRESH.search, verbs)):
        return "refresh"
    if any(map(is_id, path[-2:])):
        return None
    for verb in verbs:
        if verb in ("refresh", "renew", "token") and (
            in_login_area or re.fullmatch(r"(api ?)?(v\d+)?", area)
        ):
            return "refresh"
        if _LOGIN.is_all_of(verb) or _names_login(verb):
            return "login"
        if in_login_area and _LOGIN_STEP.is_all_of(verb):
            return "login"
        if verb in ("session", "sessions", "tokens") and any(map(_PASSWORD.search, keys)):
            return "login"
    return None


def _names_login(verb: str) -> bool:
    """A login passes even a read-only walk, so `login-settings` and `/doors/unlock` must not count."""
    is_named = words("login").starts(verb) or verb.endswith(" login")
    return is_named and not _ABOUT_LOGINS.search(verb) and not _EDIT_VERBS.search(verb)


def _of_graphql(request: OutgoingRequest) -> Intent:
    mutations = [operation for operation in request.operations if operation.mutates]
    if not mutations:
        return Intent("read")
    verbs = [plain(name) for operation in mutations for name in operation.fields or (operation.name,)]
    verbs = [verb.removesuffix(" mutation") for verb in verbs if verb != "typename"]
    about = " ".join(verbs)
    if danger := _first_harm(verbs, about):
        return Intent("harm", danger)
    edits = any(map(_EDIT_VERBS.search, verbs))
    if _changes_password(request, about, edits=edits):
        return Intent("password")
    if verbs and all(_login_kind(request, [], [verb]) for verb in verbs):
        return Intent("login")
    return Intent("edit" if edits else "create")
