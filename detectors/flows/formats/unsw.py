"""UNSW-NB15 (Moustafa and Slay, 2015): the four raw files, and the partition made from them."""

from detectors.flows.formats.declaration import Format, Portable, any_name, keys

HEADER = keys("""
    srcip sport dstip dsport proto state dur sbytes dbytes sttl dttl sloss dloss service Sload Dload Spkts
    Dpkts swin dwin stcpb dtcpb smeansz dmeansz trans_depth res_bdy_len Sjit Djit Stime Ltime Sintpkt Dintpkt
    tcprtt synack ackdat is_sm_ips_ports ct_state_ttl ct_flw_http_mthd is_ftp_login ct_ftp_cmd ct_srv_src
    ct_srv_dst ct_dst_ltm ct_src_ltm ct_src_dport_ltm ct_dst_sport_ltm ct_dst_src_ltm attack_cat Label
""")
CLASSES = keys("Analysis Backdoors DoS Exploits Fuzzers Generic Reconnaissance Shellcode Worms")
SPELLINGS = {name.casefold(): name for name in CLASSES} | {"backdoor": "Backdoors"}
TRAINING_ROWS = 175_341
TEST_ROWS = 82_332
PORTABLE = Portable({"dur": 1}, {"spkts": 1, "dpkts": 1}, {"sbytes": 1}, {"dbytes": 1})


def label_name(label: str) -> str | None:
    return SPELLINGS.get(label.casefold()) or any_name(label)


UNSW_RAW = Format(
    name="unsw-nb15",
    signature=keys("sbytes dbytes sttl smeansz ctstatettl"),
    missing_header=HEADER,
    roles={
        "label": "attackcat",
        "time": "stime",
        "source": "srcip",
        "destination": "dstip",
        "source_port": "sport",
        "destination_port": "dsport",
        "protocol": "proto",
    },
    flag="label",
    categorical=keys("state service"),
    ignored=keys("ltime"),
    portable=PORTABLE,
    label_name=label_name,
)

UNSW_PARTITION = Format(
    name="unsw-nb15-partition",
    signature=keys("sbytes dbytes smean dmean sinpkt"),
    roles={"label": "attackcat", "protocol": "proto"},
    ignored=keys("id"),
    flag="label",
    categorical=keys("state service"),
    portable=PORTABLE,
    label_name=label_name,
)
