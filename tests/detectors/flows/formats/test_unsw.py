from datetime import datetime

import pytest

from detectors.errors import BadFileError
from detectors.flows.formats.unsw import TEST_ROWS
from tests.detectors.flows.files import csv_of, unsw

FEATURE_LIST = (
    b"No.,Name,Type ,Description\n1,srcip,nominal,Source IP address\n2,sport,integer,It\x92s a port\n"
)


def test_the_raw_files_read_the_same_with_and_without_a_header(read):
    rows = [unsw(), unsw(attack_cat="DoS", Label=1)]
    table = read("\ufeff" + csv_of(*rows, header=False))
    assert table.flows.equals(read(csv_of(*rows)).flows)
    assert (table["@source"], table["@label"]) == (["10.0.0.1"] * 2, ["Benign", "DoS"])
    assert not {"Stime", "Ltime", "Label", "sport", "dsport"} & set(table.manifest.features)


def test_ports_may_be_hex_a_dash_or_too_high(read):
    table = read(csv_of(*(unsw(dsport=port) for port in ["0xc0a8", "-", "0x20205321", 70000, 80])))
    assert table["@destination_port"] == [0xC0A8, None, None, None, 80]
    assert "dsport (2)" in table.findings["invalid_ports"].message


def test_classes_are_unpadded_and_have_one_spelling(read):
    names = [" Fuzzers ", "Fuzzers", "Backdoor", "Backdoors", " "]
    table = read(csv_of(*(unsw(attack_cat=name, Label=int(name != " ")) for name in names)))
    assert table.manifest.classes == {"Backdoors": 2, "Fuzzers": 2, "Benign": 1}


def test_an_attack_with_a_blank_class_is_not_taken_for_benign(read):
    assert read(csv_of(unsw(), unsw(Label=1)))["@label"] == ["Benign", None]


def test_numeric_columns_that_start_out_empty_stay_numeric(read):
    blank = unsw(ct_ftp_cmd=" ", is_ftp_login="")
    table = read(csv_of(*[blank] * 600, unsw(ct_ftp_cmd=2), header=False))
    assert table["ct_ftp_cmd"] == [None] * 600 + [2]
    assert {"ct_ftp_cmd", "is_ftp_login"} <= set(table.manifest.numeric)


def test_duplicates_are_kept_in_file_order_and_timed_by_their_start(read):
    table = read(csv_of(unsw(), unsw(), unsw(Stime=1421927400, sbytes=9)))
    assert table["@time"] == [datetime(2015, 1, 22, 11, 50, second) for second in (14, 14, 0)]
    assert "1 flow " in table.findings["duplicates"].message


def test_the_list_of_features_is_skipped_and_named(read):
    table = read({"NUSW-NB15_features.csv": FEATURE_LIST, "UNSW-NB15_1.csv": csv_of(unsw(), header=False)})
    assert table.manifest.skipped_files == ["NUSW-NB15_features.csv"]
    assert "NUSW-NB15_features.csv" in table.findings["skipped_files"].message


def test_numbers_that_lost_their_decimal_point_are_refused(read):
    with pytest.raises(BadFileError, match=r'line 3, column "Sload".*decimal point'):
        read(csv_of(unsw(Sload=1.5), unsw(Sload="5.004.739.375"), separator=";"))


@pytest.mark.parametrize(("name", "is_swapped"), [("training-set.csv", True), ("testing-set.csv", False)])
def test_a_swapped_partition_name_is_found(read, name, is_swapped):
    header = "id,dur,proto,sbytes,dbytes,smean,dmean,sinpkt,attack_cat,label\n"
    table = read({name: header + "1,0.5,udp,1,2,3,4,5,Normal,0\n" * TEST_ROWS})
    assert ("swapped_partition" in table.findings) == is_swapped
    assert not {"id", "label"} & set(table.manifest.features)
