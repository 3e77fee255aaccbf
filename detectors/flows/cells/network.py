"""Addresses, ports and protocols."""

import polars as pl

from detectors.flows.cells.numbers import as_codes, to_numbers
from detectors.flows.cells.text import map_distinct
from detectors.flows.roles import DecimalMark

ADDRESS = r"(?i)^(\d{1,3}(\.\d{1,3}){3}(:\d+)?|[0-9a-f]{0,4}(:[0-9a-f]{0,4}){3,7}|[0-9a-f:]*::[0-9a-f:]*)$"
ADDRESS_AND_PORT = r"^(?:([\d.]+)|\[(.+)\]):\d+$"
HIGHEST_PORT = 65_535
# IANA's numbers, for the protocols that captures commonly hold.
PROTOCOLS = {
    "0": "hopopt",
    "1": "icmp",
    "2": "igmp",
    "4": "ipip",
    "6": "tcp",
    "17": "udp",
    "41": "ipv6",
    "46": "rsvp",
    "47": "gre",
    "50": "esp",
    "51": "ah",
    "58": "ipv6-icmp",
    "icmpv6": "ipv6-icmp",
    "88": "eigrp",
    "89": "ospf",
    "103": "pim",
    "112": "vrrp",
    "132": "sctp",
}


def to_hosts(text: pl.Series) -> pl.Series:
    """Without the port that some tools write after an address, which would make each flow a host."""
    if not text.drop_nulls().head(1).str.contains(ADDRESS_AND_PORT).any():
        return text
    return text.str.replace(ADDRESS_AND_PORT, "$1$2")


def to_ports(text: pl.Series, mark: DecimalMark) -> pl.Series:
    """Null where a cell is no port."""
    ports = to_numbers(text, mark)
    if ports.null_count() > text.null_count():
        ports = ports.fill_null(text.str.extract(r"^0[xX]([0-9a-fA-F]{1,8})$").str.to_integer(base=16))
    is_port = ports.is_between(0, HIGHEST_PORT) & (ports == ports.floor())
    return ports.set(~is_port.fill_null(True), None).cast(pl.Int32)


def to_protocols(text: pl.Series) -> pl.Series:
    return map_distinct(text, lambda distinct: as_codes(distinct).str.to_lowercase().replace(PROTOCOLS))
