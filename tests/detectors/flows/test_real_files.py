"""Every real sample reads as its description says."""

from datetime import datetime
from functools import cache

import pytest

from detectors.errors import BadFileError
from detectors.flows.importing import import_flows

pytestmark = pytest.mark.real_data

CTU = "captures/ctu13-scenario6.binetflow.xz"
CIC = "captures/cicids2017-corrected-sample.zip"
UNSW = "captures/unsw-nb15-first-20000.csv.gz"
PARTITION = "captures/unsw-nb15-test-partition.zip"
IOT = "captures/iot23-34-1.conn.log.labeled.gz"

# File, format, flows, classes, benign flows, time, hosts.
READINGS = [
    (CTU, "argus", 558_919, 3, 7_494, True, True),
    (CIC, "cic-ids2017-corrected", 56_277, 16, 7_492, True, True),
    (UNSW, "unsw-nb15", 20_000, 9, 18_428, True, True),
    (PARTITION, "unsw-nb15-partition", 82_332, 10, 37_000, False, False),
    (IOT, "iot-23", 23_145, 4, 1_923, True, True),
    ("formats/cicids2017-flows-afternoon.csv", "cic-ids2017", 100, 1, 0, True, True),
    ("formats/cicids2017-flows-morning.csv", "cic-ids2017", 21, 1, 0, True, True),
    ("formats/cicids2017-no-addresses.csv", "cic-ids2017", 1_006, 4, 999, False, False),
    ("formats/cicids2018-no-time.csv", "cse-cic-ids2018", 286, 2, 199, False, False),
    ("formats/cicids2018-resaved.csv", "cse-cic-ids2018", 180, 15, 40, True, False),
    ("formats/nf-bot-iot-v2.csv", "netflow", 500, 4, 2, False, True),
    ("formats/ton-iot.csv", "ton-iot", 423, 10, 100, False, True),
    ("formats/zeek-conn.log", "zeek", 360, 0, 0, True, True),
    ("formats/zeek-conn-json.log", "zeek", 50, 0, 0, True, True),
    ("formats/suricata-eve.json", "suricata-eve", 200, 0, 0, True, True),
]
NO_FEATURES = {
    "id",
    "flow id",
    "uid",
    "unnamed",
    "label",
    "attack",
    "attack_cat",
    "type",
    "attempted category",
}
NO_FEATURES |= {"stime", "ltime", "timestamp", "sport", "dport", "dsport", "dst port", "destination port"}


@pytest.fixture(scope="module")
def manifest_of(real_data, tmp_path_factory):
    return cache(lambda name: import_flows([real_data / name], tmp_path_factory.mktemp("table")).manifest)


def finding(manifest, code):
    return next(finding for finding in manifest.findings if finding.code == code)


@pytest.mark.parametrize("reading", READINGS, ids=lambda reading: reading[0])
def test_a_file_reads_as_described(manifest_of, reading):
    name, *expected = reading
    found = manifest_of(name)
    benign = found.classes.get("Benign", 0)
    assert [found.format, found.rows, len(found.classes), benign, found.has_time, found.has_hosts] == expected
    assert found.has_portable
    assert not NO_FEATURES & {feature.lower() for feature in found.features}


def test_attacks_are_counted_under_their_names(manifest_of):
    assert manifest_of(CTU).classes["Botnet"] == 4_630
    assert manifest_of(IOT).classes == {
        "DDoS": 14_394,
        "C&C": 6_706,
        "Benign": 1_923,
        "PartOfAHorizontalPortScan": 122,
    }
    assert list(manifest_of(UNSW).classes.values()) == [18_428, 724, 510, 182, 68, 59, 23, 4, 2]
    families = {"Benign", "DoS/DDoS", "PortScan", "Brute Force", "Web Attack", "Botnet", "Infiltration"}
    assert set(manifest_of(CIC).families.values()) == families


def test_times_are_read_on_the_right_day_and_clock(manifest_of):
    assert manifest_of("formats/cicids2017-flows-afternoon.csv").start == datetime(2017, 7, 7, 15, 56)
    assert manifest_of("formats/cicids2017-flows-morning.csv").start == datetime(2017, 7, 6, 10, 40)
    resaved = manifest_of("formats/cicids2018-resaved.csv")
    assert resaved.start.year == 2018
    assert "10 flows" in finding(resaved, "missing_times").message


def test_other_suricata_events_are_counted(manifest_of):
    assert manifest_of("formats/suricata-eve.json").files[0].skipped_lines == {"other event": 3}


def test_numbers_damaged_by_a_spreadsheet_are_refused(manifest_of):
    with pytest.raises(BadFileError, match=r'line 2, column "Sload": "5\.004\.739\.375".*spreadsheet'):
        manifest_of("formats/unsw-nb15-damaged-by-spreadsheet.csv")


def test_the_audit_finds_sttl_and_the_four_attacking_hosts(manifest_of):
    assert "sttl" in finding(manifest_of(UNSW), "giveaway_feature").columns
    message = finding(manifest_of(UNSW), "few_attack_hosts").message
    assert "4 hosts" in message
    assert all(f"175.45.176.{host}" in message for host in range(4))


def test_the_audit_finds_the_partitions_row_order_and_swapped_name(manifest_of):
    assert {"sorted_by_label", "swapped_partition"} <= {
        found.code for found in manifest_of(PARTITION).findings
    }
