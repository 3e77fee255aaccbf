"""CICFlowMeter's files: CIC-IDS2017, its corrected releases, and CSE-CIC-IDS2018."""

import re
from dataclasses import replace
from datetime import date

from detectors.flows.columns import BENIGN
from detectors.flows.formats.declaration import Format, Portable, keys

# The 2018 release shortens the words of the 2017 names, and reorders a few.
SHORT_WORDS = {
    "packets?|pkts": "pkt",
    "bytes|byts": "byt",
    "length(of)?": "len",
    "total": "tot",
    "forward": "fwd",
    "backward": "bwd",
    "count": "cnt",
    "segment": "seg",
    "average": "avg",
    "variance": "var",
    "source": "src",
    "destination": "dst",
    "bulk|blk": "b",
}
REORDERED = {
    "minpktlen": "pktlenmin",
    "maxpktlen": "pktlenmax",
    "avgpktsize": "pktsizeavg",
    "cweflagcnt": "cwrflagcnt",
    "actdatapktfwd": "fwdactdatapkt",
    "minsegsizefwd": "fwdsegsizemin",
} | {
    old.format(way): new.format(way)
    for way in ("fwd", "bwd")
    for old, new in [
        ("avg{}segsize", "{}segsizeavg"),
        ("{}avgbytb", "{}bytbavg"),
        ("{}avgpktb", "{}pktbavg"),
        ("{}avgbrate", "{}brateavg"),
        ("initwinbyt{}", "init{}winbyt"),
        ("{}initwinbyt", "init{}winbyt"),
    ]
}

# Each family's labels, with the spellings of other releases (in letters alone) beside them.
LABELS = {
    "DoS/DDoS": {
        "DDoS": "",
        "DDoS HOIC": "ddosattackhoic",
        "DDoS LOIC-HTTP": "ddosattacksloichttp",
        "DDoS LOIC-UDP": "ddosattackloicudp",
        "DoS GoldenEye": "dosattacksgoldeneye",
        "DoS Hulk": "dosattackshulk",
        "DoS Slowhttptest": "dosattacksslowhttptest",
        "DoS Slowloris": "dosattacksslowloris",
        "Heartbleed": "",
    },
    "PortScan": {"PortScan": "", "Infiltration - Portscan": "infiltrationnmapportscan"},
    "Brute Force": {"FTP-Patator": "ftpbruteforce", "SSH-Patator": "sshbruteforce"},
    "Web Attack": {
        "Web Attack - Brute Force": "bruteforceweb",
        "Web Attack - SQL Injection": "sqlinjection webattacksql",
        "Web Attack - XSS": "bruteforcexss",
    },
    "Botnet": {"Botnet": "bot botnetares"},
    "Infiltration": {
        "Infiltration": "infilteration",
        "Infiltration - Communication Victim Attacker": "",
        "Infiltration - Dropbox Download": "",
    },
}


def _letters(label: str) -> str:
    """Also settles the dash of "Web Attack", which copies have in many encodings."""
    return re.sub("[^a-z0-9]", "", label.lower())


SPELLINGS = {
    spelling: label
    for labels in LABELS.values()
    for label, others in labels.items()
    for spelling in (_letters(label), *others.split())
}


def label_name(label: str) -> str | None:
    letters = _letters(label)
    # The corrected releases' authors advise that an attempt with no payload counts as benign.
    return BENIGN if letters.endswith("attempted") else SPELLINGS.get(letters)


def respell(file_keys: list[str]) -> list[str]:
    respelled: list[str] = []
    for key in file_keys:
        short = key
        for word, abbreviation in SHORT_WORDS.items():
            short = re.sub(word, abbreviation, short)
        short = REORDERED.get(short, short)
        while short in respelled:
            short += "1"
        respelled.append(short)
    return respelled


CIC_2017 = Format(
    name="cic-ids2017",
    signature=keys("flowduration totalfwdpackets totalbackwardpackets flowiatmean"),
    tool="CICFlowMeter",
    respell=respell,
    roles={
        "label": "label",
        "time": "timestamp",
        "source": "srcip",
        "destination": "dstip",
        "source_port": "srcport",
        "destination_port": "dstport",
        "protocol": "protocol",
    },
    # CIC-DDoS2019 adds a URL, and Inbound, which only says on which side of the testbed the source is.
    ignored=keys("id flowid fwdheaderlen1 attemptedcategory simillarhttp inbound"),
    portable=Portable(
        {"flowduration": 1e-6}, {"totfwdpkt": 1, "totbwdpkt": 1}, {"totlenfwdpkt": 1}, {"totlenbwdpkt": 1}
    ),
    label_name=label_name,
    families={label: family for family, labels in LABELS.items() for label in labels},
    capture_days=(date(2017, 7, 3), date(2017, 7, 7)),
)

CIC_2017_CORRECTED = replace(
    CIC_2017,
    name="cic-ids2017-corrected",
    signature=keys("flowduration totalfwdpacket totalbwdpackets flowiatmean"),
    capture_days=None,
)

CIC_2018 = replace(
    CIC_2017,
    name="cse-cic-ids2018",
    signature=keys("flowduration totfwdpkts totbwdpkts flowiatmean"),
    capture_days=(date(2018, 2, 14), date(2018, 3, 2)),
)
