"""Argus flows, as in CTU-13 (Garcia, Grill, Stiborek and Zunino, 2014)."""

from detectors.flows.columns import BENIGN
from detectors.flows.formats.declaration import Format, Portable, keys

BACKGROUND = "Background"


def label_name(label: str) -> str | None:
    words = label.casefold().removeprefix("flow=")
    # Only what a bot sends is malicious. What is sent to one is as unverified as the background.
    if words.startswith(("from-botnet", "botnet")):
        return "Botnet"
    if "background" in words or words.startswith("to-botnet"):
        return BACKGROUND
    if words.startswith(("normal", "from-normal", "to-normal", "legitimate")):
        return BENIGN
    return None


ARGUS = Format(
    name="argus",
    signature=keys("dur proto totpkts totbytes"),
    roles={
        "label": "label",
        "time": "starttime",
        "source": "srcaddr",
        "destination": "dstaddr",
        "source_port": "sport",
        "destination_port": "dport",
        "protocol": "proto",
    },
    categorical=keys("dir state flgs"),
    ignored=keys("lasttime srcudata dstudata rank seq offset"),
    portable=Portable({"dur": 1}, {"totpkts": 1}, {"srcbytes": 1}, {"totbytes": 1, "srcbytes": -1}),
    label_name=label_name,
    families={BACKGROUND: BENIGN},
)
