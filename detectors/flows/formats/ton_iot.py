"""ToN-IoT's network flows (Moustafa), which are Zeek's logs joined and renamed."""

from detectors.flows.formats.declaration import Format, Portable, any_name, keys

TON_IOT = Format(
    name="ton-iot",
    signature=keys("connstate srcpkts srcipbytes dstpkts dstipbytes"),
    roles={
        "label": "type",
        "time": "ts",
        "source": "srcip",
        "destination": "dstip",
        "source_port": "srcport",
        "destination_port": "dstport",
        "protocol": "proto",
    },
    flag="label",
    categorical=keys("""
        service connstate dnsaa dnsrd dnsra dnsrejected sslversion sslcipher sslresumed sslestablished
        httpmethod httpversion httporigmimetypes httprespmimetypes weirdname weirdnotice
    """),
    ignored=keys("dnsquery sslsubject sslissuer httpuri httpreferrer httpuseragent weirdaddl"),
    portable=Portable({"duration": 1}, {"srcpkts": 1, "dstpkts": 1}, {"srcipbytes": 1}, {"dstipbytes": 1}),
    label_name=any_name,
)
