"""Addresses, ports and protocols."""

import polars as pl

ADDRESS = r"(?i)^(\d{1,3}(\.\d{1,3}){3}(:\d+)?|[0-9a-f]{0,4}(:[0-9a-f]{0,4}){3,7}|[0-9a-f:]*::[0-9a-f:]*)$"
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
WHOLE_NUMBER = r"^(\d+)[.,]0+$"


def without_zero_decimals(text: pl.Series) -> pl.Series:
    """A code such as 6 becomes 6.0 when it passes through a data frame."""
    return text.str.replace(WHOLE_NUMBER, "$1")


def to_ports(text: pl.Series) -> pl.Series:
    """Null where a cell is no port."""
    ports = text.cast(pl.Int64, strict=False)
    if ports.null_count() > text.null_count():
        digits = without_zero_decimals(text).str.replace(r"^(\d\d?)[.,' \u00a0\u202f](\d{3})$", "$1$2")
        hexadecimal = text.str.extract(r"^0[xX]([0-9a-fA-F]{1,8})$").str.to_integer(base=16)
        ports = digits.cast(pl.Int64, strict=False).fill_null(hexadecimal)
    return ports.set(~ports.is_between(0, HIGHEST_PORT).fill_null(True), None).cast(pl.Int32)


def to_protocols(text: pl.Series) -> pl.Series:
    distinct = text.unique()
    names = without_zero_decimals(distinct).str.to_lowercase().replace(PROTOCOLS)
    return text.replace_strict(distinct, names, return_dtype=pl.String)
