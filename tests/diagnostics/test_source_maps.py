import json

import pytest

from appwalker.records.evidence import SourceMap
from appwalker_services.diagnostics.source_maps import SourceMaps, decode
from tests.diagnostics.evidence import APP, click, frame, only, thrown

# Line 1: column 1 is cart.ts:1:1, column 11 is cart.ts:17:3, column 21 has no source. Line 2: pay.ts:16:3.
MAP = {"version": 3, "sources": ["webpack://shop/./cart.ts", "../pay.ts"], "mappings": "AAAA,UAgBE,U;ACDA"}


def position(data, line, column):
    found = decode(data).original(frame(line=line, column=column))
    return found and (found.url, found.line, found.column)


@pytest.mark.parametrize("prefix", [b"", b"\xef\xbb\xbf", b")]}'\n"])
@pytest.mark.parametrize(
    ("line", "column", "expected"),
    [
        (1, 10, ("cart.ts", 1, 1)),
        (1, 11, ("cart.ts", 17, 3)),
        (1, 30, None),
        (2, 4, ("pay.ts", 16, 3)),
        (3, 1, None),
    ],
)
def test_a_position_is_traced_to_its_source(prefix, line, column, expected):
    assert position(prefix + json.dumps(MAP).encode(), line, column) == expected


def test_an_index_map_shifts_its_sections():
    index = {"sections": [{"offset": {"line": 4, "column": 100}, "map": MAP}]}
    assert position(json.dumps(index).encode(), 5, 111) == ("cart.ts", 17, 3)


@pytest.mark.parametrize(
    "data", [None, b"<html>", b"[]", b"\xff", b'{"sources":[],"mappings":"!"}', b"[" * 9999]
)
def test_a_damaged_map_is_no_map(data):
    assert decode(data) is None


def test_an_error_is_named_by_its_source_and_the_map_is_read_once():
    reads = []

    def read(key):
        reads.append(key)
        return json.dumps(MAP).encode()

    original = SourceMaps().resolver("walk", [SourceMap(script_url=f"{APP}/app.js", key="map")], read)
    one, other = (
        only(click(errors=[thrown("x", frame(line=1, column=n))]), original=original) for n in (12, 15)
    )
    assert one.message.endswith("(cart.ts:17)")
    assert one.cause == other.cause
    assert reads == ["map"]
