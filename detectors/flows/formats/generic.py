"""Any other table: the names that people commonly give to the columns that have a role."""

from detectors.flows.formats.declaration import Format, Portable, keys

SOURCE = keys("src source orig client s")
DESTINATION = keys("dst destination dest resp server d")


def _joined(sides: tuple[str, ...], things: str) -> tuple[str, ...]:
    pairs = [(side, thing) for thing in keys(things) for side in sides]
    return (
        *(side + thing for side, thing in pairs),
        *(thing + side for side, thing in pairs if len(side) > 1),
    )


ADDRESS = "ip addr address ipaddr ipaddress host"
# The first of each is the spelling used below; the earlier of the others wins where a file has two.
SPELLINGS = (
    keys("""
        time starttime timestart start stime flowstart flowstarttime firstseen datefirstseen
        timestamp datetime ts date
    """),
    (*_joined(SOURCE, ADDRESS), *keys("ipv4srcaddr idorigh originh src source sa")),
    (*_joined(DESTINATION, ADDRESS), *keys("ipv4dstaddr idresph responh dst destination dest da")),
    (*_joined(SOURCE, "port pt"), *keys("l4srcport idorigp originp sp")),
    (*_joined(DESTINATION, "port pt"), *keys("l4dstport idrespp responp dsport dp port")),
    keys("protocol proto protocoltype ipprotocol ipproto transport pr"),
    keys("duration dur durations durationsec durationseconds td"),
    _joined(SOURCE, "packets pkts"),
    _joined(DESTINATION, "packets pkts"),
    _joined(SOURCE, "bytes"),
    _joined(DESTINATION, "bytes"),
)


def respell(file_keys: list[str]) -> list[str]:
    renamed = {}
    for spellings in SPELLINGS:
        if found := next((spelling for spelling in spellings if spelling in file_keys), None):
            renamed[found] = spellings[0]
    return [renamed.get(key, key) for key in file_keys]


GENERIC = Format(
    name="table",
    respell=respell,
    roles={
        "time": "time",
        "source": "srcip",
        "destination": "dstip",
        "source_port": "srcport",
        "destination_port": "dstport",
        "protocol": "protocol",
    },
    portable=Portable({"duration": 1}, {"srcpackets": 1, "dstpackets": 1}, {"srcbytes": 1}, {"dstbytes": 1}),
)
