"""The flow events of Suricata's EVE log."""

from detectors.flows.formats.declaration import Format, Portable, keys

FIELDS = keys("""
    event_type flow.start flow.end src_ip src_port dest_ip dest_port proto app_proto flow.pkts_toserver
    flow.pkts_toclient flow.bytes_toserver flow.bytes_toclient flow.age flow.state flow.reason tcp.tcp_flags
    tcp.tcp_flags_ts tcp.tcp_flags_tc tcp.state
""")

SURICATA = Format(
    name="suricata-eve",
    signature=keys("flowpktstoserver flowbytestoserver"),
    json_fields=tuple(tuple(name.split(".")) for name in FIELDS),
    only_events=("eventtype", "flow"),
    roles={
        "label": "label",
        "time": "flowstart",  # The event's own timestamp is when the flow was written out.
        "source": "srcip",
        "destination": "destip",
        "source_port": "srcport",
        "destination_port": "destport",
        "protocol": "proto",
    },
    end="flowend",
    categorical=keys("appproto flowstate flowreason tcptcpflags tcptcpflagsts tcptcpflagstc tcpstate"),
    ignored=keys("eventtype flowend flowalerted"),
    portable=Portable(
        {"flowage": 1},
        {"flowpktstoserver": 1, "flowpktstoclient": 1},
        {"flowbytestoserver": 1},
        {"flowbytestoclient": 1},
    ),
)
