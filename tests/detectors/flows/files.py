"""Small flow files of our own, in the layouts of the public datasets."""

import io
import zipfile

from detectors.flows.formats.unsw import HEADER as UNSW_HEADER


def csv_of(*rows, separator=",", header=True):
    lines = [rows[0].keys()] * header + [row.values() for row in rows]
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


def zip_of(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def flow(number=0, **changes):
    """A row of a table in no known format."""
    return {
        "time": f"2024-03-14 09:{number // 60 % 60:02}:{number % 60:02}",
        "src_ip": f"10.0.0.{number % 5}",
        "src_port": 40000 + 7 * number,
        "dst_ip": "10.0.1.1",
        "dst_port": 443,
        "protocol": "tcp",
        "duration": 0.25 + number % 8,
        "src_packets": 3,
        "dst_packets": 2 + number % 3,
        "src_bytes": 1200 + 3 * number,
        "dst_bytes": 80,
        "state": "CON",
        "label": "Scan" if number % 3 == 2 else "Benign",
    } | changes


def flows(count=6, **changes):
    return [flow(number, **changes) for number in range(count)]


def cic2017(time="7/7/2017 9:56", label="BENIGN", duration=1_500_000, rate=10.5):
    return {
        "Flow ID": "10.0.0.1-10.0.0.2-50000-80-6",
        " Source IP": "10.0.0.1",
        " Source Port": 50000,
        " Destination IP": "10.0.0.2",
        " Destination Port": 80,
        " Protocol": 6,
        " Timestamp": time,
        " Flow Duration": duration,
        " Total Fwd Packets": 3,
        " Total Backward Packets": 4,
        "Total Length of Fwd Packets": 100,
        " Total Length of Bwd Packets": 900,
        "Flow Bytes/s": rate,
        " Flow IAT Mean": 0.5,
        " Fwd Header Length": 60,
        "Fwd Header Length": 60,
        "Init_Win_bytes_forward": -1,
        " Label": label,
    }


def cic2018(time="14/02/2018 08:31:01", label="Benign"):
    return {
        "Dst Port": 80,
        "Protocol": 17,
        "Timestamp": time,
        "Flow Duration": 2_000_000,
        "Tot Fwd Pkts": 1,
        "Tot Bwd Pkts": 2,
        "TotLen Fwd Pkts": 30,
        "TotLen Bwd Pkts": 40,
        "Flow IAT Mean": 0.5,
        "Init Fwd Win Byts": 255,
        "Label": label,
    }


def unsw(**changes):
    row = dict.fromkeys(UNSW_HEADER, 0)
    row |= {
        "srcip": "10.0.0.1",
        "sport": 1390,
        "dstip": "10.0.0.2",
        "dsport": 53,
        "proto": "udp",
        "dur": 0.001,
    }
    row |= {"state": "CON", "service": "-", "Stime": 1421927414, "Ltime": 1421927420, "attack_cat": ""}
    return row | changes


def argus(**changes):
    return {
        "StartTime": "2011/08/16 10:01:46.972101",
        "Dur": 1.5,
        "Proto": "tcp",
        "SrcAddr": "10.0.0.1",
        "Sport": 1025,
        "Dir": "   ->",
        "DstAddr": "10.0.0.2",
        "Dport": 80,
        "State": "S_RA",
        "sTos": 0,
        "dTos": "",
        "TotPkts": 4,
        "TotBytes": 300,
        "SrcBytes": 120,
        "Label": "flow=Background-TCP-Attempt",
    } | changes


def zeek(**changes):
    return {
        "ts": 1545403816.962094,
        "uid": "CrDn63WjJEmrWGjqf",
        "id.orig_h": "10.0.0.1",
        "id.orig_p": 41040,
        "id.resp_h": "10.0.0.2",
        "id.resp_p": 80,
        "proto": "tcp",
        "service": "http",
        "duration": 3.5,
        "orig_bytes": 10,
        "resp_bytes": 20,
        "conn_state": "SF",
        "missed_bytes": 0,
        "history": "ShADadFf",
        "orig_pkts": 3,
        "orig_ip_bytes": 180,
        "resp_pkts": 2,
        "resp_ip_bytes": 140,
    } | changes


def zeek_log(*rows):
    table = csv_of(*rows, separator="\t")
    return (
        "#separator \\x09\n#path\tconn\n#fields\t"
        + table.replace("\n", "\n#types\ttime\n", 1)
        + "#close\tnow\n"
    )
