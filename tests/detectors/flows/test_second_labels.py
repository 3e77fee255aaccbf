"""A column that says again what the label says is no feature, whatever its name."""

from tests.detectors.flows.files import csv_of, flow, unsw

CLASSES = ["Benign", "Scan", "Worm"]


def table_with(extras, count=60):
    return csv_of(*(flow(n, label=CLASSES[n % 3]) | extras(n) for n in range(count)))


def test_codes_flags_and_finer_classes_are_left_out_and_named(read):
    def extras(n):
        seconds = {"gt": n % 3, "kind": "bad" if n % 3 else "ok", "w": int(n % 3 == 2)}
        return seconds | {"step": n % 7 + 1 if n % 3 else "", "ttl": 64 if n % 3 == 0 or n == 1 else 254}

    table = read(table_with(extras))
    assert table.findings["roles_proposed"].columns == ["gt", "kind", "w", "step"]
    assert "ttl" in table.manifest.features


def test_the_user_can_keep_such_a_column(read):
    assert "gt" in read(table_with(lambda n: {"gt": n % 3}), numeric=["gt"]).manifest.features


def test_a_few_flows_are_no_evidence(read):
    assert "gt" in read(table_with(lambda n: {"gt": n % 3}, count=9)).manifest.features


def test_a_known_format_loses_only_what_was_added_to_it(read):
    def row(n):
        own = unsw(attack_cat="DoS" if n % 2 else "", Label=n % 2, sloss=n % 2)
        return {"Column1": n} | own | {"binary": n % 2, "seen": 1421927414 + 3 * n, "entropy": n % 7}

    features = read(csv_of(*map(row, range(40)))).manifest.features
    assert {"sloss", "entropy"} <= set(features)
    assert not {"Column1", "binary", "seen"} & set(features)
