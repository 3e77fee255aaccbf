"""The NetFlow NF-* sets (Sarhan, Layeghy and Portmann), versions 1 to 3."""

from detectors.flows.formats.declaration import Format, Portable, any_name, keys

NETFLOW = Format(
    name="netflow",
    signature=keys("inbytes outbytes inpkts outpkts flowdurationmilliseconds"),
    roles={
        "label": "attack",
        "time": "flowstartmilliseconds",
        "source": "ipv4srcaddr",
        "destination": "ipv4dstaddr",
        "source_port": "l4srcport",
        "destination_port": "l4dstport",
        "protocol": "protocol",
    },
    flag="label",
    ignored=keys("flowendmilliseconds dnsqueryid dataset"),
    portable=Portable(
        {"flowdurationmilliseconds": 1e-3}, {"inpkts": 1, "outpkts": 1}, {"inbytes": 1}, {"outbytes": 1}
    ),
    label_name=any_name,
)
