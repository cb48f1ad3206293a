"""An S3 bucket as the object store, through the minio SDK."""

import contextlib
import io
import mimetypes
import os
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

import certifi
import urllib3
from minio import Minio
from minio.credentials.credentials import Credentials
from minio.credentials.providers import IamAwsProvider, Provider, StaticProvider
from minio.deleteobjects import DeleteObject
from minio.error import InvalidResponseError, S3Error, ServerError

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker.storage.stores import StoreAway, StoreError, checked, is_key

_TIMEOUT = urllib3.Timeout(connect=2, read=20)
_PASSING = ("RequestTimeout", "OperationAborted")
"""S3 answers these with a 4xx, and asks for another try."""
_SETTING_AT_FAULT = {
    "InvalidAccessKeyId": "APPWALKER_S3_ACCESS_KEY",
    "SignatureDoesNotMatch": "APPWALKER_S3_SECRET_KEY",
    "AuthorizationHeaderMalformed": "APPWALKER_S3_REGION",
    "InvalidRegion": "APPWALKER_S3_REGION",
    "PermanentRedirect": "APPWALKER_S3_REGION",
    "NoSuchBucket": "APPWALKER_S3_BUCKET",
    "InvalidBucketName": "APPWALKER_S3_BUCKET",
    "AccessDenied": "APPWALKER_S3_ACCESS_KEY, APPWALKER_S3_SECRET_KEY and their right to APPWALKER_S3_BUCKET",
}


class S3Store:
    def __init__(self, settings: Settings) -> None:
        if not settings.s3_bucket:
            raise AppWalkerError("APPWALKER_S3_BUCKET is not set.")
        prefix = settings.s3_prefix.strip("/")
        if prefix and not is_key(prefix):
            raise AppWalkerError("APPWALKER_S3_PREFIX must be a plain path, such as teams/web.")
        self._bucket = settings.s3_bucket
        self._prefix = f"{prefix}/" if prefix else ""
        self._region = settings.s3_region
        self._minio = _connect(settings)

    def put(self, key: str, data: bytes) -> None:
        media_type = mimetypes.guess_type(key)[0] or "application/octet-stream"
        with _explained():
            self._minio.put_object(
                self._bucket, self._prefix + checked(key), io.BytesIO(data), len(data), media_type
            )

    def get(self, key: str) -> bytes | None:
        with _explained():
            try:
                response = self._minio.get_object(self._bucket, self._prefix + checked(key))
            except S3Error as error:
                if error.code == "NoSuchKey":
                    return None
                raise
            try:
                return response.read()
            finally:
                response.release_conn()

    def keys(self, prefix: str) -> list[str]:
        with _explained():
            found = self._minio.list_objects(self._bucket, self._prefix + prefix, recursive=True)
            return sorted((entry.object_name or "").removeprefix(self._prefix) for entry in found)

    def delete(self, keys: Sequence[str]) -> None:
        doomed = [DeleteObject(self._prefix + checked(key)) for key in keys]
        with _explained():
            for failure in self._minio.remove_objects(self._bucket, doomed):
                raise StoreError(f"The object store did not delete {failure.name} ({failure.code}).")

    def check(self) -> None:
        with _explained():
            try:
                # Unlike a HEAD request, a listing says why it was refused.
                next(self._minio.list_objects(self._bucket, f"{self._prefix}check/"), None)
            except ValueError:
                raise StoreError("APPWALKER_S3_BUCKET is not a valid bucket name.") from None
            except S3Error as error:
                if error.code != "NoSuchBucket":
                    raise
                self._create_bucket()

    def _create_bucket(self) -> None:
        try:
            self._minio.make_bucket(self._bucket, self._region)
        except S3Error as error:
            if error.code != "BucketAlreadyOwnedByYou":
                raise


class _Role(IamAwsProvider):
    def retrieve(self) -> Credentials:
        try:
            return super().retrieve()
        except (ValueError, KeyError, OSError, urllib3.exceptions.HTTPError):
            raise StoreAway(
                "APPWALKER_S3_ACCESS_KEY and APPWALKER_S3_SECRET_KEY are not set, and no IAM role gave keys."
            ) from None


def _connect(settings: Settings) -> Minio:
    ca_file = settings.s3_ca_file
    if ca_file and not ca_file.is_file():
        raise AppWalkerError(f"APPWALKER_S3_CA_FILE: there is no file {ca_file}.")
    http = urllib3.PoolManager(
        timeout=_TIMEOUT,
        maxsize=16,
        ca_certs=str(ca_file or os.environ.get("SSL_CERT_FILE") or certifi.where()),
        retries=urllib3.Retry(total=1, redirect=False),
    )
    try:
        url = urlsplit((settings.s3_endpoint or "").strip())
        if url.scheme not in ("http", "https") or url.path.strip("/"):
            raise ValueError
        return Minio(
            url.netloc,
            secure=url.scheme == "https",
            region=settings.s3_region,
            credentials=_credentials(settings, http),
            http_client=http,
        )
    except ValueError:
        raise AppWalkerError(
            "APPWALKER_S3_ENDPOINT must look like https://HOST[:PORT], APPWALKER_S3_REGION like eu-west-1."
        ) from None


def _credentials(settings: Settings, http: urllib3.PoolManager) -> Provider:
    access, secret = settings.s3_access_key, settings.s3_secret_key
    if access and secret:
        return StaticProvider(access.get_secret_value(), secret.get_secret_value())
    if access or secret:
        raise AppWalkerError(f"APPWALKER_S3_{'SECRET' if access else 'ACCESS'}_KEY is not set.")
    return _Role(http_client=http, region=settings.s3_region)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    """The SDK's errors as ours. Theirs may quote a key or a signature."""
    try:
        yield
    except S3Error as error:
        if error.response.status >= 500 or error.response.status in (408, 429) or error.code in _PASSING:
            raise StoreAway(
                f"The object store at APPWALKER_S3_ENDPOINT is not ready ({error.code})."
            ) from None
        if error.code == "AccessDenied" and "?location" in (error.response.url or ""):
            raise StoreError(
                "The object store denied s3:GetBucketLocation: allow it, or set APPWALKER_S3_REGION."
            ) from None
        setting = _SETTING_AT_FAULT.get(error.code or "", "APPWALKER_S3_ENDPOINT")
        raise StoreError(f"The object store refused ({error.code}): check {setting}.") from None
    except (ServerError, InvalidResponseError, SyntaxError):
        raise StoreAway("What answers at APPWALKER_S3_ENDPOINT is not a working object store.") from None
    except (urllib3.exceptions.HTTPError, OSError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise StoreError(
                "The certificate of APPWALKER_S3_ENDPOINT is not trusted: see APPWALKER_S3_CA_FILE."
            ) from None
        raise StoreAway("Cannot reach the object store at APPWALKER_S3_ENDPOINT.") from None
