from datetime import datetime

from tests.detectors.flows.files import csv_of

NETFLOW = {"IPV4_SRC_ADDR": "10.0.0.1", "IPV4_DST_ADDR": "10.0.0.2", "L4_DST_PORT": 80, "PROTOCOL": 17}
NETFLOW |= {"IN_BYTES": 1, "OUT_BYTES": 2, "IN_PKTS": 3, "OUT_PKTS": 4, "FLOW_DURATION_MILLISECONDS": 500}
TON_IOT = {"ts": 1554198358, "conn_state": "SF", "src_pkts": 1, "src_ip_bytes": 2, "dst_pkts": 3}
TON_IOT |= {"dst_ip_bytes": 4, "duration": 0.5, "dns_query": "example.org"}


def test_netflow_takes_its_classes_from_attack(read):
    times = {"FLOW_START_MILLISECONDS": 1424242193040, "FLOW_END_MILLISECONDS": 1424242193540}
    table = read(csv_of(NETFLOW | times | {"Label": 1, "Attack": "DoS", "Dataset": "NF-BoT-IoT"}))
    assert (table["@label"], table["@duration"], table["PROTOCOL"]) == (["DoS"], [0.5], ["udp"])
    assert table["@time"] == [datetime(2015, 2, 18, 6, 49, 53, 40000)]
    assert set(table.manifest.features) == set(list(NETFLOW)[3:])


def test_netflow_without_attack_falls_back_on_its_flag(read):
    assert read(csv_of(NETFLOW | {"Label": 0}, NETFLOW | {"Label": 1}))["@label"] == ["Benign", "Attack"]


def test_ton_iot_takes_its_classes_from_type(read):
    table = read(csv_of(TON_IOT | {"label": 0, "type": "normal"}, TON_IOT | {"label": 1, "type": "xss"}))
    assert table["@label"] == ["Benign", "xss"]
    assert set(table.manifest.features) == set(TON_IOT) - {"ts", "dns_query"}
