import polars as pl

from detectors.flows.importing import import_flows
from detectors.flows.synthetic import generate_capture, write_capture
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for

CAPTURE = generate_capture(20_000)


def test_a_seed_fixes_the_capture():
    assert generate_capture(20_000).equals(CAPTURE)
    assert not generate_capture(20_000, seed=1).equals(CAPTURE)


def test_it_imports_with_no_questions_and_splits_by_time(tmp_path):
    write_capture(tmp_path / "office.csv")
    table = import_flows([tmp_path / "office.csv"], tmp_path / "table", synthetic="yes")
    summary = plan_for(table, Protocol()).summary
    assert summary.classes == ["Benign", "Beaconing", "Brute force", "Exfiltration", "Flood", "Scan"]
    assert (summary.split.kind, summary.synthetic, table.manifest.has_portable) == ("time", "yes", True)


def test_the_office_is_busier_by_day():
    hours = CAPTURE.filter(label="Benign")["time"].dt.hour()
    assert hours.is_between(11, 14).sum() > 4 * hours.is_between(0, 3).sum()


def test_beacons_look_like_benign_flows_one_at_a_time():
    def in_the_thick_of_beacons(name):
        low, high = (CAPTURE.filter(label="Beaconing")[name].quantile(share) for share in (0.1, 0.9))
        return pl.col(name).is_between(low, high)

    alike = CAPTURE.filter(*map(in_the_thick_of_beacons, ["duration", "src_bytes", "dst_bytes"]))
    assert (alike["label"] == "Benign").mean() > 0.5
