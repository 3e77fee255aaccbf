"""Zeek's conn.log, as TSV or JSON, and IoT-23 (Garcia, Parmisano and Erquiaga, 2020), which labels it."""

from dataclasses import replace

from detectors.flows.formats.declaration import Format, Portable, any_name, keys

FIELDS = keys("""
    ts uid id.orig_h id.orig_p id.resp_h id.resp_p proto service duration orig_bytes resp_bytes conn_state
    missed_bytes history orig_pkts orig_ip_bytes resp_pkts resp_ip_bytes
""")

ZEEK = Format(
    name="zeek",
    signature=keys("connstate origpkts origipbytes resppkts respipbytes"),
    tool="Zeek",
    json_fields=tuple((name,) for name in FIELDS),
    roles={
        "label": "detailedlabel",
        "time": "ts",
        "source": "idorigh",
        "destination": "idresph",
        "source_port": "idorigp",
        "destination_port": "idrespp",
        "protocol": "proto",
    },
    flag="label",
    categorical=keys("service connstate history"),
    # local_orig and local_resp only say which network an address is in.
    ignored=keys("uid tunnelparents localorig localresp ipproto communityid"),
    portable=Portable(
        {"duration": 1}, {"origpkts": 1, "resppkts": 1}, {"origipbytes": 1}, {"respipbytes": 1}
    ),
    label_name=any_name,
)

IOT_23 = replace(ZEEK, name="iot-23", signature=(*ZEEK.signature, "detailedlabel"))
