from datetime import datetime

import pytest

from detectors.flows.roles import RolesNeededError
from tests.detectors.flows.files import cic2017, cic2018, csv_of, zip_of


def test_roles_features_and_portable_columns_of_the_2017_layout(read):
    table = read(csv_of(cic2017()))
    assert table.manifest.format == "cic-ids2017"
    assert table.flows.row(0)[1:12] == (
        *(datetime(2017, 7, 7, 9, 56), "10.0.0.1", "10.0.0.2", 50000, 80, "tcp", "Benign"),
        *(1.5, 7, 100, 900),
    )
    assert table.manifest.categorical == ["Protocol"]
    assert [name for name in table.manifest.numeric if "Header" in name] == ["Fwd Header Length"]
    assert not [name for name in table.manifest.features if "Port" in name or "ID" in name]


@pytest.mark.parametrize(
    "dash", [b"\x96", *(dash.encode() for dash in ["\ufffd", "\x96", "\u2013", "ï¿½", "Â\x96", ""])]
)
def test_the_dash_of_web_attacks_is_settled_in_every_encoding(read, dash):
    table = read(csv_of(cic2017(label="Web Attack ~ Sql Injection")).encode().replace(b"~", dash))
    assert table.manifest.families == {"Web Attack - SQL Injection": "Web Attack"}


def test_rows_of_commas_are_counted_and_skipped(read):
    table = read(csv_of(cic2017(), cic2017()) + ("," * 17 + "\n") * 300)
    assert (table.manifest.rows, table.skipped) == (2, {"blank": 300})


def test_non_finite_values_become_missing_and_negative_ones_stay(read):
    table = read(csv_of(cic2017(rate="Infinity"), cic2017(rate="NaN"), cic2017(duration=-1)))
    assert table["Flow Bytes/s"] == [None, None, 10.5]
    assert table["Flow Duration"][2] == table["Init_Win_bytes_forward"][2] == -1
    assert "Flow Bytes/s (2)" in table.findings["non_finite_values"].message


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["6/7/2017 3:56", "6/7/2017 12:05", "6/7/2017 8:59"], ["07-06 15:56", "07-06 12:05", "07-06 08:59"]),
        (["03/07/2017 01:00:58", "4/7/2017 9:01"], ["07-03 13:00", "07-04 09:01"]),
        (["7/7/2017 3:56", "7/6/2017 3:56"], ["07-07 15:56", "07-06 15:56"]),
        (["6/7/2017 3:56", "6/7/2017 15:56"], ["07-06 03:56", "07-06 15:56"]),
        (["7/6/2017 3:56 AM", "7/6/2017 3:56 PM"], ["07-06 03:56", "07-06 15:56"]),
        (["25/7/2021 3:56"], ["07-25 03:56"]),
    ],
    ids=["original", "monday", "month first", "24-hour", "AM and PM", "another capture"],
)
def test_the_12_hour_clock_applies_only_to_the_original_release(read, written, expected):
    table = read(csv_of(*map(cic2017, written)))
    assert [f"{time:%m-%d %H:%M}" for time in table["@time"]] == expected


def test_the_date_order_of_another_capture_is_asked(read):
    with pytest.raises(RolesNeededError, match="day or the month first"):
        read(csv_of(cic2017("1/2/2021 9:00")))


def test_the_official_zip_has_a_folder_whose_name_ends_in_a_space(read):
    days = {
        "Flows /Tuesday.csv": csv_of(cic2017(label="FTP-Patator")),
        "Flows /Monday.csv": csv_of(cic2017()),
    }
    assert read({"all.zip": zip_of({"Flows /": ""} | days)})["@label"] == ["Benign", "FTP-Patator"]


def test_corrected_releases_count_attempts_as_benign_and_keep_their_clock(read):
    def corrected(label, category):
        names = {" Total Fwd Packets": "Total Fwd Packet", " Total Backward Packets": "Total Bwd packets"}
        row = {names.get(name, name): cell for name, cell in cic2017("2017-07-07 03:00:00.5", label).items()}
        return {"id": 7} | row | {"Attempted Category": category}

    table = read(csv_of(corrected("Botnet - Attempted", 1), corrected("Infiltration - Portscan", -1)))
    assert table.manifest.format == "cic-ids2017-corrected"
    assert table.manifest.families == {"Benign": "Benign", "Infiltration - Portscan": "PortScan"}
    assert table.manifest.start.hour == 3
    assert not {"id", "Attempted Category"} & set(table.manifest.features)


def test_2018_headers_recur_between_mixed_line_ends(read):
    part = csv_of(cic2018())
    table = read(part + part.replace("\n", "\r\n") + part)
    assert (table["Flow Duration"], table.skipped) == ([2e6] * 3, {"repeated header": 2})


def test_2018_flows_dated_1970_are_kept_without_a_time(read):
    table = read(csv_of(cic2018("10/01/1970 03:04:26"), cic2018("01/03/2018 02:00:00")))
    assert table["@time"] == [None, datetime(2018, 3, 1, 14)]
    assert "1 flow " in table.findings["missing_times"].message


def test_the_2018_file_with_four_more_columns_joins_the_others(read):
    wider = {"Flow ID": "a", "Src IP": "10.0.0.1", "Src Port": 5, "Dst IP": "10.0.0.2"} | cic2018()
    table = read({"02-14.csv": csv_of(cic2018()), "02-20.csv": csv_of(wider)})
    assert table["@source"] == [None, "10.0.0.1"]
    assert table.findings["columns_differ"].columns == ["Src IP", "Src Port", "Dst IP"]


def test_a_label_has_one_spelling_over_all_releases(read):
    labels = ["Infilteration", "DDOS attack-HOIC", "DDoS attacks-LOIC-HTTP", "Bot", "DoS attacks-Hulk"]
    old = csv_of(cic2017(label="DoS Hulk"), cic2017(label="Heartbleed"))
    table = read({"2017.csv": old, "2018.csv": csv_of(*(cic2018(label=label) for label in labels))})
    assert table["@label"] == [
        *("DoS Hulk", "Heartbleed", "Infiltration", "DDoS HOIC", "DDoS LOIC-HTTP", "Botnet", "DoS Hulk")
    ]
    assert set(table.manifest.families.values()) == {"DoS/DDoS", "Infiltration", "Botnet"}
    assert table["Init_Win_bytes_forward"] == [-1] * 2 + [255] * 5


def test_labels_recoded_as_numbers_are_asked_about(read):
    with pytest.raises(RolesNeededError, match="which flows are benign"):
        read(csv_of(cic2017(label=0), cic2017(label=3)))
