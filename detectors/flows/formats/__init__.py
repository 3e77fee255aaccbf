"""The formats that are recognised by their columns. Each is a declaration in a module of its own."""

from collections.abc import Collection

from detectors.flows.formats.argus import ARGUS
from detectors.flows.formats.cic import CIC_2017, CIC_2017_CORRECTED, CIC_2018
from detectors.flows.formats.declaration import Format
from detectors.flows.formats.generic import GENERIC
from detectors.flows.formats.netflow import NETFLOW
from detectors.flows.formats.suricata import SURICATA
from detectors.flows.formats.ton_iot import TON_IOT
from detectors.flows.formats.unsw import UNSW_PARTITION, UNSW_RAW
from detectors.flows.formats.zeek import IOT_23, ZEEK

# Where one signature contains another, the longer comes first.
FORMATS = (
    UNSW_RAW,
    UNSW_PARTITION,
    CIC_2017_CORRECTED,
    CIC_2017,
    CIC_2018,
    ARGUS,
    NETFLOW,
    TON_IOT,
    IOT_23,
    ZEEK,
    SURICATA,
)


def recognise(keys: Collection[str]) -> Format:
    return next((known for known in FORMATS if set(known.signature) <= set(keys)), GENERIC)
