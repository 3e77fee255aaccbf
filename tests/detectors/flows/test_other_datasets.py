"""Tables that no format declares, and known formats that people have changed."""

import io
import json

import polars as pl
import pytest

from detectors.errors import BadFileError
from detectors.flows.proposing import counts_rows_or_time, identifies_flows
from detectors.flows.roles import RolesNeededError
from tests.detectors.flows.files import cic2017, csv_of, flow, flows, unsw, zeek


def test_names_of_verdicts_times_and_endpoints_are_told_from_measurements():
    identifying = (
        "attack_cat_DoS IDS_detection dst2src_first_seen_ms time_epoch capture_day created_at X ...1"
    )
    identifying += " src_oui tcp.srcport ip_src_int srcip_octet4 requested_server_name"
    measurements = "TnP_Per_Dport AR_P_Proto_P_Sport flows_per_day x X1 \u2122 dns_qclass dst_host_count"
    assert [name for name in identifying.split() if not identifies_flows(name)] == []
    assert [name for name in measurements.split() if identifies_flows(name)] == []


def test_a_running_clock_and_epochs_with_gaps_are_told_by_their_values():
    def counts(values):
        return counts_rows_or_time(pl.Series([str(value) for value in values]))

    assert counts(0.37 * n for n in range(300))
    assert counts(1710428645000 + n if n % 4 else 0 for n in range(30))
    assert not counts(n % 10 for n in range(300))


def test_the_url_and_the_direction_of_cic_ddos2019_are_no_features(read):
    rows = [
        cic2017() | {"SimillarHTTP": "0" if n % 3 else "a.example/", " Inbound": n % 2} for n in range(30)
    ]
    assert read(csv_of(*rows)).manifest.features == read(csv_of(cic2017())).manifest.features


def test_an_averaged_protocol_is_a_number(read):
    table = read("Protocol Type,Rate,label\n6.0,1,BenignTraffic\n6.11,2,DDoS\n")
    assert (table["Protocol Type"], table.manifest.categorical) == ([6, 6.11], [])


def test_the_start_is_the_time_where_the_end_comes_first(read):
    rows = [f"{1592533800 + n},{1592533700 + n},{n % 3},benign\n" for n in range(9)]
    assert read("time_end,time_start,size,label\n" + "".join(rows)).manifest.roles.time == "time_start"


@pytest.mark.parametrize(
    "text",
    [
        csv_of(cic2017(), cic2017(label="DDoS")).replace(" Label", "Attack Type"),
        "".join(json.dumps(zeek() | {"class": label}) + "\n" for label in ("benign", "DDoS")),
    ],
    ids=["csv", "json"],
)
def test_a_known_format_keeps_a_label_that_has_another_name(read, text):
    table = read(text)
    assert table["@label"] == ["Benign", "DDoS"]
    assert "is the label" in table.findings["roles_proposed"].message


@pytest.mark.parametrize(
    "text",
    [
        "size,attack_type\n5,0\n6,1\n",
        csv_of(unsw(attack_cat=1, Label=0), unsw(attack_cat=0, Label=1)),
        csv_of(unsw(attack_cat="clean", Label=0), unsw(attack_cat="DoS", Label=1)),
        csv_of(zeek(label="ok"), zeek(label="DoS")),
        csv_of(zeek(label_tactic="none"), zeek(label_tactic="Discovery")),
    ],
    ids=["encoded classes", "encoded in a known format", "flagged benign", "own words", "own column"],
)
def test_benign_flows_are_never_taken_for_attacks(read, text):
    with pytest.raises(RolesNeededError, match="which flows are benign"):
        read(text)


def test_times_that_a_spreadsheet_has_rounded_are_refused(read):
    with pytest.raises(BadFileError, match=r'line 2, column "Stime".*lost most of its digits'):
        read(csv_of(unsw(Stime="1.42193E+09")))


@pytest.mark.parametrize("gap", ["", "NA"])
def test_a_first_flow_without_numbers_is_no_row_of_units(read, gap):
    table = read(f"state,size,rate,label\nCON,{gap},{gap},normal\nCON,1,2,dos\nCON,3,4,dos\n")
    assert table["size"] == [None, 1, 3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tcp,http,SF,5,normal\ntcp,http,SF,6,dos\n", "has no header"),
        ("% KDD\n@relation kdd\n@attribute proto {tcp,udp,icmp}\n@data\ntcp,1,normal\n", "ARFF"),
    ],
)
def test_the_first_flow_never_becomes_the_header(read, text, cause):
    with pytest.raises(BadFileError, match=cause):
        read(text)


def test_columns_that_pandas_has_numbered_are_a_header(read):
    assert read("0,1,2,label\n5,6,7,normal\n").manifest.features == ["0", "1", "2"]


def test_parquet_text_stored_as_bytes_is_read(read):
    packed = io.BytesIO()
    frame = pl.DataFrame(flows(3)).with_columns(pl.col("label").cast(pl.Binary), payload=b"\xff\x00")
    frame.write_parquet(packed)
    table = read(packed.getvalue())
    assert table["@label"] == [flow(n)["label"] for n in range(3)]
    assert table["payload"] == [None] * 3


def test_a_date_whose_year_could_be_at_either_end_is_refused(read):
    with pytest.raises(BadFileError, match=r'"24-03-14 10:00:00" is not a clear date'):
        read("time,bytes,label\n24-03-14 10:00:00,5,benign\n24-03-15 10:00:00,7,scan\n")


def test_a_json_field_that_first_occurs_late_is_read(read):
    records = [{"bytes": number % 7, "label": "benign"} for number in range(20_000)]
    records += [{"bytes": 3, "retries": 2, "label": "scan"}] * 3
    assert read("\n".join(map(json.dumps, records)))["retries"][-4:] == [None, 2, 2, 2]
