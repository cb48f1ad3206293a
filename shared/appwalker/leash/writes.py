"""Rules on a request or a socket message: a write passes only where it is known to do no harm."""

from appwalker.leash.links import address_acts, names_record_and_more
from appwalker.leash.mail import addresses_in
from appwalker.leash.own_records import OwnRecords
from appwalker.leash.permissions import (
    EDITS,
    MAILS,
    OWN_ACCOUNT,
    PASSWORD,
    READ_ONLY,
    UNKNOWN_WRITE,
    Permissions,
    destroys_only_data,
)
from appwalker.leash.requests import Intent, changes_own_login, intent_of, sends_password
from appwalker.leash.ruling import ALLOW, Place, Ruling
from appwalker.records.job import WalkJob
from appwalker.web.outgoing import OutgoingRequest
from appwalker.web.scope import Scope
from appwalker.web.urls import is_id, matches

_SILENT = ("post", "names_record", "post_to_record")
"""Requests that do not say what they do."""


class WriteRules:
    def __init__(self, job: WalkJob, permissions: Permissions, own: OwnRecords) -> None:
        self._named_reads = job.config.allow_requests
        self._scope = Scope.of(job)
        self._may = permissions
        self._own = own

    def rule(self, request: OutgoingRequest, during: Ruling) -> Ruling:
        intent = self.intent(request, during)
        if intent.kind in ("read", "refresh"):
            return ALLOW
        only_reads = _only_reads(request, intent, during)
        if not self._scope.is_app(request.url):
            is_listening = only_reads and request.is_message
            return ALLOW if is_listening else _refused("it writes to a host outside the app")
        if only_reads or intent.kind == "login":
            return ALLOW
        if during.logs_in and intent.kind == "post" and sends_password(request):
            return ALLOW
        if intent.kind == "password":
            return _refused(PASSWORD)
        is_own = self._is_own(request, during)
        if not during.permitted and (refusal := self._harm(request, intent, during, is_own=is_own)):
            return refusal
        if during.verdict != "allow" and not (is_own and during.reason == EDITS):
            return _refused(during.reason, during.flag)
        adds = _adds(intent, during)
        if not adds and changes_own_login(request, self._may.username):
            return _refused(OWN_ACCOUNT)
        if not (adds or is_own or during.permitted or self._may.may_edit):
            is_known = intent.kind == "edit" or during.cause == "changes"
            return _refused(EDITS if is_known else UNKNOWN_WRITE, self._may.flags(edits=True))
        if not self._may.may_write:
            return _refused(READ_ONLY, self._may.flags())
        place: Place = "own" if is_own else "content"
        return Ruling(
            permitted=during.permitted, writes=True, cause="adds" if adds else "changes", place=place
        )

    def intent(self, request: OutgoingRequest, during: Ruling) -> Intent:
        intent = intent_of(request)
        if intent.kind == "read" and _acts_by_get(request, during):
            intent = Intent("edit", mails=address_acts(request, only_mail=True))
        if (
            intent.kind == "read"
            or request.operations
            or request.effective_method in ("DELETE", "PUT", "PATCH")
        ):
            return intent
        # A wide pattern such as /api/* does not make a read of /api/items/3/delete.
        word = intent.danger.word if intent.danger else "password" if intent.kind == "password" else ""
        named = any(
            word in pattern.lower() and matches(pattern, request.url) for pattern in self._named_reads
        )
        return Intent("read") if named else intent

    def _is_own(self, request: OutgoingRequest, during: Ruling) -> bool:
        if during.place == "own":
            return not self._own.is_known_as_other(request)
        return during.place in ("own_page", "content") and self._own.are_all_named_in(request)

    def _harm(
        self, request: OutgoingRequest, intent: Intent, during: Ruling, *, is_own: bool
    ) -> Ruling | None:
        may, danger = self._may, intent.danger
        is_cleaning = is_own and may.may_destroy_own
        if danger and not (is_cleaning and destroys_only_data(danger)):
            if not may.disposes_of(danger, *request.segments[-2:]):
                return _refused(f'"{danger.word}" in the request {danger.effect}', may.flag_to_name(during))
        elif during.destroys and not is_cleaning:
            return _refused("it may destroy a record that the walk did not make", may.flag_to_name(during))
        # A form that does not say what it does may be a letter to those whom it names.
        if intent.mails or during.mails or (during.cause == "adds" and not during.says_so):
            others = set(addresses_in(value for _, value in request.params)) - {
                may.username,
                *during.recipients,
            }
            if others or (intent.mails and not during.recipients):
                return _refused(MAILS, may.flag_to_name(during))
        return None


def _only_reads(request: OutgoingRequest, intent: Intent, during: Ruling) -> bool:
    if intent.kind == "query":
        return during.cause not in ("adds", "changes")
    if during.verdict != "allow" or (intent.mails and any(map(is_id, request.segments))):
        return False
    if during.cause == "types":
        return intent.kind == "post"
    # A link that a script posts to is no way to a page.
    return during.cause == "reads" and intent.kind in _SILENT and not _is_to_link(request, during)


def _adds(intent: Intent, during: Ruling) -> bool:
    if during.cause != "adds":
        return False
    if intent.kind == "post_to_record":
        return during.spares_records
    return intent.kind in ("post", "mutation", "query") or (intent.kind == "names_record" and during.says_so)


def _acts_by_get(request: OutgoingRequest, during: Ruling) -> bool:
    if (
        request.method.upper() != "GET"
        or request.kind not in ("document", "xhr", "fetch")
        or request.operations
    ):
        return False
    if during.href and (
        request.kind == "document" or during.cause == "changes" or _is_to_link(request, during)
    ):
        return during.cause == "changes" and _is_to_link(request, during)
    if during.cause == "changes" and names_record_and_more(request) and during.says_so:
        return True
    return during.cause in ("unknown", "opens", "changes") and address_acts(request)


def _is_to_link(request: OutgoingRequest, during: Ruling) -> bool:
    return bool(during.href) and request.url.partition("#")[0] == during.href.partition("#")[0]


def _refused(reason: str, flag: str = "") -> Ruling:
    return Ruling("refuse", reason, flag, writes=True)
