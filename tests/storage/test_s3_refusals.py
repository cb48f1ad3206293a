"""What S3 answers and MinIO does not, from a stand-in."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from appwalker.settings import Settings
from appwalker.storage.stores import StoreAway, StoreError
from appwalker.storage.stores.s3 import S3Store
from tests.support.sites import Reply

ROOT = Path(__file__).parents[2]


def store_that_says(site, code, status, **settings):
    s3 = site(
        {"/*": Reply(f"<Error><Code>{code}</Code><Message>No</Message></Error>", status, "application/xml")}
    )
    return S3Store(
        Settings(s3_endpoint=s3.url, s3_bucket="walks", s3_access_key="a", s3_secret_key="b", **settings)
    )


def test_a_request_that_timed_out_is_tried_again(site):
    with pytest.raises(StoreAway, match="RequestTimeout"):
        store_that_says(site, "RequestTimeout", 400, s3_region="eu-west-1").put("a", b"b")


def test_a_denied_look_at_the_buckets_region_is_named(site):
    with pytest.raises(StoreError, match=r"s3:GetBucketLocation.*APPWALKER_S3_REGION"):
        store_that_says(site, "AccessDenied", 403).check()


def test_the_versions_allow_an_iam_role_and_an_intel_mac():
    needed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    assert "7.2.8" not in next(one for one in needed if one.name == "minio").specifier
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    locked = map(Requirement, (ROOT / "requirements.lock").read_text().splitlines())
    [own] = (
        one for one in locked if one.name == "cryptography" and (not one.marker or one.marker.evaluate(mac))
    )
    assert str(own.specifier).startswith("==48.")
