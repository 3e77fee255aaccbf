import polars as pl

from detectors.flows.cells.network import to_hosts, to_ports, to_protocols


def test_a_port_after_an_address_is_no_part_of_the_host():
    written = pl.Series(["10.0.0.1:443", "[fe80::1]:53", "fe80::1:53", None])
    assert to_hosts(written).to_list() == ["10.0.0.1", "fe80::1", "fe80::1:53", None]


def test_ports_are_read_as_a_spreadsheet_writes_them():
    written = pl.Series(["80.0", "10,000", "0x50", "80.5", "-1", "http"])
    assert to_ports(written, "point").to_list() == [80, 10_000, 80, None, None, None]


def test_protocols_are_lower_case_names():
    written = pl.Series(["6", "17.0", "ICMP", "253", None])
    assert to_protocols(written).to_list() == ["tcp", "udp", "icmp", "253", None]
