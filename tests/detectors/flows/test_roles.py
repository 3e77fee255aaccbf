"""Roles are proposed for unknown tables, asked where they are unclear, and can be corrected."""

import pickle

import pytest

from detectors.errors import BadFileError
from detectors.flows.roles import RolesNeededError
from tests.detectors.flows.files import argus, csv_of, flow, flows, unsw

FEATURES = ["duration", "src_packets", "dst_packets", "src_bytes", "dst_bytes", "protocol", "state"]


def labelled(*labels, column="label"):
    return csv_of(*({"bytes": 5 * number, column: label} for number, label in enumerate(labels)))


def proposal_of(read, text, **roles):
    with pytest.raises(RolesNeededError) as asked:
        read(text, **roles)
    return pickle.loads(pickle.dumps(asked.value)).proposal


def test_a_clear_table_imports_with_no_question(read):
    table = read(csv_of(*flows()))
    manifest = table.manifest
    assert manifest.features == FEATURES
    assert (
        manifest.has_time and manifest.has_hosts and manifest.has_destination_port and manifest.has_portable
    )
    assert '"label" is the label' in table.findings["roles_proposed"].message
    assert manifest.preview.rows[0] == [str(cell) for cell in flow().values()]


def test_nothing_that_identifies_a_flow_becomes_a_feature(read):
    def extras(n):
        by_name = {"flowId": 9 * n, "End Time": 5 * n, "nat_port": n % 2, "is_attack": int(n % 3 == 2)}
        by_value = {
            "k": n + 100,
            "seen": 1710428645 + 3 * n,
            "hop": f"10.9.0.{n % 2}",
            "what": f"word {n} here",
        }
        return by_name | by_value | {"closed": "2024-03-14 10:00:00", "type": "scan"}

    assert read(csv_of(*(flow(n) | extras(n) for n in range(30)))).manifest.features == FEATURES


def test_time_and_hosts_are_found_by_their_values(read):
    table = read("wann,von,nach,menge,class\n14.03.2024 09:00,10.0.0.1,10.0.0.2,5,normal\n")
    roles = table.manifest.roles
    assert (roles.time, roles.source, roles.destination, roles.benign) == ("wann", "von", "nach", ["normal"])


def test_an_unclear_label_is_asked_with_the_other_roles_and_a_preview(read):
    text = csv_of(*flows()).replace("label", "kind").replace("Benign", "ok")
    proposal = proposal_of(read, text)
    assert (proposal.field, proposal.candidates) == ("label", ["kind"])
    assert (proposal.roles.label, proposal.roles.source) == (None, "src_ip")
    assert proposal.preview.columns[-1] == "kind"
    answer = proposal.roles.model_dump() | {"label": "kind", "benign": ["ok"]}
    table = read(text, **answer)
    assert (table.manifest.classes, table.manifest.features) == ({"Benign": 4, "Scan": 2}, FEATURES)
    assert read(text, label="").manifest.classes == {}


def test_a_table_with_nothing_like_a_label_is_unlabelled(read):
    rows = [{name: cell for name, cell in row.items() if name != "label"} for row in flows()]
    assert "unlabelled" in read(csv_of(*rows)).findings


@pytest.mark.parametrize("labels", [("1", "0", "1"), ("ok", "worm", "ok")])
def test_an_unclear_benign_value_is_asked(read, labels):
    proposal = proposal_of(read, labelled(*labels))
    assert proposal.field == "benign"
    assert proposal.candidates == [min(labels), max(labels)]
    assert read(labelled(*labels), benign=[min(labels)]).manifest.families["Benign"] == "Benign"
    assert "Benign" not in read(labelled(*labels), benign=[]).manifest.classes


@pytest.mark.parametrize("benign", ["okay", "normal"])
def test_a_benign_value_that_no_flow_has_is_asked_again(read, benign):
    assert proposal_of(read, labelled("ok", "worm"), benign=[benign]).field == "benign"


def test_a_flag_named_for_attacks_needs_no_question(read):
    assert read(labelled("0.0", "1.0", column="is_attack"))["@label"] == ["Benign", "Attack"]


def test_a_blank_label_is_missing_unless_it_is_called_benign(read):
    text = csv_of(flow(), flow(label=""), flow(label="Worm"))
    assert read(text)["@label"] == ["Benign", None, "Worm"]
    assert "missing_labels" in read(text).findings
    assert read(text, benign=[""])["@label"] == ["Benign", "Benign", "Worm"]


def test_case_padding_and_composed_accents_do_not_split_a_class(read):
    table = read(labelled("Normal.", "Déni", "Déni", " DÉNI", "De\u0301ni"))
    assert table.manifest.classes == {"Déni": 4, "Benign": 1}


def test_a_known_format_can_be_corrected_and_its_former_label_is_no_feature(read):
    text = csv_of(unsw(), unsw(attack_cat="DoS", Label=1))
    table = read(text, label="label", ignored=["STTL"], categorical=["swin"])
    assert table["@label"] == ["Benign", "Attack"]
    assert not {"attack_cat", "sttl"} & set(table.manifest.features)
    assert "swin" in table.manifest.categorical


@pytest.mark.parametrize(
    "text",
    [csv_of(*flows()), csv_of(argus()), csv_of(unsw()), labelled(0, 1, column="attack")],
    ids=["table", "argus", "unsw", "flag"],
)
def test_the_stored_roles_give_the_same_dataset_again(read, text):
    first = read(text)
    again = read(text, **first.manifest.roles.model_dump())
    assert again.flows.equals(first.flows)
    assert again.manifest.hash == first.manifest.hash


@pytest.mark.parametrize(
    ("roles", "cause"),
    [
        ({"label": "nope"}, 'no column "nope"'),
        ({"source": "src_ip", "destination": "src_ip"}, "cannot be both the source and destination"),
        ({"ignored": FEATURES}, "No column is left"),
    ],
)
def test_impossible_roles_are_refused(read, roles, cause):
    with pytest.raises(BadFileError, match=cause):
        read(csv_of(*flows()), **roles)


def test_column_names_are_never_patterns_nor_our_own_columns(read):
    table = read("^a.*$,@file2,*,b,b,label\n1,2,3,4,5,Benign\n")
    assert table.manifest.features == ["a.*$", "file2", "b", "b.1"]
    assert table["b.1"] == [5]
