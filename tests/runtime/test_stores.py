import json
import os
import threading
from datetime import UTC, datetime, timedelta

import pytest
from minio.credentials import AssumeRoleProvider

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker.storage.stores import StoreAway, StoreError, open_store
from tests.support.servers import S3_ACCESS_KEY, S3_SECRET_KEY, MinioServer, self_signed
from tests.support.sites import Reply


def checked_store(**settings):
    store = open_store(Settings(**settings))
    store.check()
    return store


@pytest.fixture(params=["folder", "minio", "minio with a prefix"])
def store(request, tmp_path):
    if request.param == "folder":
        return checked_store(home=tmp_path)
    prefix = "/teams/web/" if "prefix" in request.param else ""
    return checked_store(**request.getfixturevalue("minio_server").settings(), s3_prefix=prefix)


def test_what_is_put_comes_back(store):
    contents = {"a/empty": b"", "a/ü ñ+%2F#?&.json": b"{}", "large": os.urandom(6_000_000)}
    for key, data in contents.items():
        store.put(key, b"older")
        store.put(key, data)
    store.check()
    assert {key: store.get(key) for key in store.keys("")} == contents
    assert [store.get(key) for key in ("missing", "a", "large/below")] == [None] * 3


def test_keys_are_listed_by_prefix_in_order(store):
    for key in ("walks/ab/2", "walks/ab/1/deep", "walks/abc/1", "walks/b/1", "other"):
        store.put(key, b"x")
    assert store.keys("walks/ab/") == ["walks/ab/1/deep", "walks/ab/2"]
    assert store.keys("walks/ab") == ["walks/ab/1/deep", "walks/ab/2", "walks/abc/1"]
    assert store.keys("nothing/") == []


def test_delete_passes_over_what_is_missing(store):
    store.put("a/b/1", b"x")
    store.put("a/b/2", b"x")
    store.delete([])
    store.delete(["a/b/1", "a/b/never", "a/b/1"])
    assert store.keys("") == ["a/b/2"]


@pytest.mark.parametrize("key", ["", "../up", "/root", "a//b", "a/./b", "a\\b", "a\nb", "x" * 901])
def test_a_key_cannot_leave_the_store(store, key):
    for call in (lambda: store.put(key, b"x"), lambda: store.get(key), lambda: store.delete([key])):
        with pytest.raises(StoreError):
            call()


def test_a_reader_never_sees_half_a_write(store):
    versions = [bytes([letter]) * 300_000 for letter in b"ab"]
    store.put("key", versions[0])
    writer = threading.Thread(target=lambda: [store.put("key", data) for data in versions * 8])
    writer.start()
    seen = {store.get("key") for _ in range(30)}
    writer.join()
    assert seen <= set(versions)


def test_prefixes_keep_two_fleets_apart_in_one_bucket(minio_server):
    settings = minio_server.settings()
    one, other = (checked_store(**settings, s3_prefix=prefix) for prefix in ("web", "web2"))
    one.put("key", b"x")
    assert (other.keys(""), checked_store(**settings).keys("")) == ([], ["web/key"])


def test_tls_and_a_region(tmp_path):
    certificate, _ = self_signed(tmp_path)
    with MinioServer(certs=tmp_path, region="eu-west-1") as server:
        settings = server.settings() | {"s3_region": "eu-west-1", "s3_ca_file": certificate}
        store = checked_store(**settings)
        store.put("key", b"x")
        assert checked_store(**settings | {"s3_region": None}).get("key") == b"x"
        for field, wrong in {"s3_ca_file": None, "s3_region": "us-west-2"}.items():
            with pytest.raises(StoreError, match=f"APPWALKER_{field.upper()}"):
                checked_store(**settings | {field: wrong})
        server.kill()
        with pytest.raises(StoreAway):
            store.get("key")


def test_without_keys_a_role_is_used(minio_server, site, monkeypatch):
    """A site of this test stands in for the container's credentials endpoint."""
    role = AssumeRoleProvider(
        sts_endpoint=minio_server.url, access_key=S3_ACCESS_KEY, secret_key=S3_SECRET_KEY
    ).retrieve()
    keys = {
        "AccessKeyId": role.access_key,
        "SecretAccessKey": role.secret_key,
        "Token": role.session_token,
        "Expiration": f"{datetime.now(UTC) + timedelta(hours=1):%Y-%m-%dT%H:%M:%SZ}",
    }
    agent = site({"/role": Reply(json.dumps(keys))})
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    settings = minio_server.settings() | {"s3_access_key": None, "s3_secret_key": None}

    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", f"{agent.url}/role")
    store = checked_store(**settings)
    store.put("key", b"x")
    assert store.get("key") == b"x"

    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", f"{agent.url}/none")
    with pytest.raises(AppWalkerError, match="APPWALKER_S3_ACCESS_KEY"):
        checked_store(**settings)
