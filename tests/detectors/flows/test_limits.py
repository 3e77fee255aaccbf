import gzip

import pytest

from detectors.errors import BadFileError
from detectors.flows.limits import GIB, Limits
from tests.detectors.flows.files import csv_of, flow, flows, zip_of

TEXT = csv_of(*flows(200))
CLASSES = csv_of(flow(), *(flow(label=f"Worm {number}") for number in range(3)))


def test_the_default_limits_are_those_of_the_manual():
    assert Limits() == Limits(uploaded_bytes=20 * GIB, unpacked_bytes=64 * GIB, columns=2000, classes=500)


@pytest.mark.parametrize(
    ("content", "limit", "most", "cause"),
    [
        (TEXT, "uploaded_bytes", len(TEXT), "larger than the limit"),
        (gzip.compress(TEXT.encode()), "unpacked_bytes", len(TEXT), "unpack to more than the limit"),
        (zip_of({"a": TEXT, "b": TEXT}), "unpacked_bytes", 2 * len(TEXT), "unpack to more than the limit"),
        (TEXT, "columns", 13, "13 columns, and the limit is 12"),
        (CLASSES, "classes", 4, "limit of 3 classes"),
    ],
    ids=["uploaded", "gzip", "zip", "columns", "classes"],
)
def test_one_past_a_limit_is_refused_and_leaves_nothing(read, tmp_path, content, limit, most, cause):
    with pytest.raises(BadFileError, match=cause):
        read(content, Limits(**{limit: most - 1}))
    assert not list(tmp_path.glob("*/table"))
    assert read(content, Limits(**{limit: most})).manifest.rows


def test_an_endless_line_is_refused_without_reading_it_all(read):
    with pytest.raises(BadFileError, match="a line of over 16 MiB"):
        read(gzip.compress(TEXT.encode() + b"1" * 2**20, 1) + gzip.compress(b"1" * 2**24, 1) * 100)
