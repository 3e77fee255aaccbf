import hashlib

import numpy as np
import polars as pl
import pytest

from detectors.errors import UnsuitableError
from detectors.evaluation.thresholds import describe_threshold, set_thresholds, threshold_for
from detectors.flows.columns import LABEL, SOURCE, TIME
from detectors.flows.manifest import Finding
from detectors.protocol.features import FeatureSet, match_features
from detectors.scoring.alerts import ranked_alerts
from detectors.scoring.evidence import explain_flow
from detectors.scoring.planning import plan_scoring
from detectors.scoring.scorer import score_table
from detectors.trained import Model, ModelCard
from tests.detectors.evaluation.reference import assert_equals_scikit_learn
from tests.detectors.tables import easy_flows, table_of

OTHER = easy_flows(600, seed=1).sample(fraction=1, shuffle=True, seed=0)
ROW = pl.int_range(pl.len())


@pytest.fixture
def score(model_file):
    return lambda flows, families=None, **options: score_table(
        Model.load(model_file), table_of(flows, families), **options
    )


def test_labelled_flows_are_judged_and_the_others_only_scored(score):
    scored = score(OTHER.with_columns(pl.when(ROW >= 100).then(LABEL)))
    assert scored.flows["row"].to_list() == list(range(600))
    assert (scored.flows["predicted"] == OTHER[LABEL]).mean() > 0.95
    assert scored.predictions["row"].to_list() == list(range(100, 600))
    assert (scored.report.origin, scored.report.unseen, scored.summary.drift) == ("scored", {}, [])
    truth, probabilities = scored.predictions["label"].to_numpy(), scored.predictions[:, 3:].to_numpy()
    assert_equals_scikit_learn(scored.report.model_dump(), truth, probabilities, ["Benign"])


def test_a_class_that_the_model_never_saw_is_an_attack_to_catch(score):
    flows = OTHER.with_columns(pl.col(LABEL).replace({"Scan": "Worm", "Benign": "Background"}))
    report = score(flows, {"Background": "Benign"}).report
    assert report.classes == ["Benign", "Attack"]
    assert report.metrics.macro_f1 > 0.95
    assert list(report.unseen) == ["Worm"]
    assert report.unseen["Worm"] > 0.9


def test_unlabelled_flows_give_alerts_by_rank_by_host_and_over_time(score):
    scored = score(OTHER.drop(LABEL), false_positive_rate=0.01)
    alerts, summary = ranked_alerts(scored.flows), scored.summary
    is_attack = OTHER[LABEL] != "Benign"
    assert scored.report is None
    assert (scored.flows["alert"] == is_attack).mean() > 0.95
    assert alerts["score"].is_sorted(descending=True)
    assert alerts["score"].min() > summary.threshold.score
    assert {host.host: host.alerts for host in summary.hosts} == dict(
        alerts["source"].value_counts().iter_rows()
    )
    assert sum(period.alerts for period in summary.timeline) == summary.alerts == alerts.height
    assert sum(period.flows for period in summary.timeline) == 600


def test_flows_with_no_hosts_or_times_or_of_one_class_are_scored_too(score):
    scored = score(OTHER.drop(TIME, SOURCE).filter(pl.col(LABEL) == "Scan"))
    assert scored.summary.hosts == scored.summary.timeline == []
    assert scored.report.metrics.false_positive_rate is None


def test_a_model_is_not_judged_on_the_dataset_that_it_learned_from(score):
    scored = score(easy_flows(3000))
    assert scored.report is None
    assert "trained on this dataset" in scored.summary.notes[0]


def test_a_threshold_lets_through_at_most_its_share_of_benign_validation_flows():
    scores = np.random.default_rng(0).random(2500)
    thresholds = set_thresholds(np.r_[scores, 1, 0.95], np.arange(2502) >= 2500)
    assert [(scores > threshold.score).sum() for threshold in thresholds] == [0, 0, 2, 7, 25, 75, 250]
    assert list(describe_threshold(thresholds[2], thresholds)) == [
        "On validation flows, this threshold flagged 50.0% of the attacks and 0.08% of the benign flows.",
        "A false-positive rate of 10.00% would flag 100.0% of those attacks.",
    ]
    assert "too few" in list(describe_threshold(thresholds[0], thresholds))[-1]
    with pytest.raises(UnsuitableError, match="must be one of"):
        threshold_for(thresholds, 0.5)


def test_one_mislabelled_validation_flow_cannot_silence_a_model():
    scores = np.r_[np.zeros(99), np.ones(51)]
    threshold = threshold_for(set_thresholds(scores, np.arange(150) >= 100), 0.001)
    assert (threshold.attacks_flagged, threshold.benign_flagged) == (1, 0.01)


def test_a_categorical_column_may_be_empty(model_file):
    empty = Finding(code="constant_columns", message="", columns=["state"])
    table = table_of(OTHER.with_columns(state=pl.lit(None, pl.Float64)), findings=[empty])
    assert [drift.feature for drift in score_table(Model.load(model_file), table).summary.drift] == ["state"]


def test_missing_columns_are_refused_by_name_and_other_spellings_are_found(score):
    with pytest.raises(UnsuitableError, match="lacks the features packets, state"):
        score(OTHER.drop("packets", "state"))
    respelled = OTHER.rename({"src_bytes": "Src Bytes"}).select(pl.all(), extra=1.0)
    assert score(respelled).flows.equals(score(OTHER).flows)


def test_cic_ids2017_features_are_found_under_their_2018_names():
    wanted = FeatureSet(numeric=["Total Fwd Packets", "Flow Bytes/s"], categorical=[])
    later = table_of({"Flow Byts/s": [1.0], "Tot Fwd Pkts": [1.0]}).manifest
    assert match_features(wanted, later) == {
        "Total Fwd Packets": "Tot Fwd Pkts",
        "Flow Bytes/s": "Flow Byts/s",
    }


def test_features_far_from_training_are_reported_as_drift(score):
    drifted = OTHER.with_columns(
        pl.col("duration") * 1e6,
        pl.when(ROW >= 300).then("packets"),
        state=pl.when(ROW < 60).then(pl.lit("new")).otherwise("state"),
    )
    found = [(drift.feature, drift.kind, drift.share) for drift in score(drifted).summary.drift]
    assert found == [("duration", "range", 1), ("packets", "missing", 0.5), ("state", "category", 0.1)]


def test_an_explanation_is_evidence_for_the_verdict_that_was_given(model_file, score):
    table = table_of(OTHER)
    plan = plan_scoring(ModelCard.read(model_file), table)
    row = OTHER.with_row_index().filter(pl.col(LABEL) == "Flood").sort(TIME)["index"][-1]
    evidence = explain_flow(model_file, table, plan, row)

    assert evidence.attack_score == pytest.approx(score(OTHER).flows["score"][row])
    assert (evidence.predicted, evidence.flow.features["packets"]) == ("Flood", OTHER["packets"][row])
    assert next(iter(evidence.attribution.contributions)) in ("packets", "dst_bytes", "duration")
    assert {flow.source for flow in evidence.earlier_flows} == {OTHER[SOURCE][row]}
    assert max(flow.time for flow in evidence.earlier_flows) <= evidence.flow.time
    assert evidence.model_sha256 == hashlib.sha256(model_file.read_bytes()).hexdigest()
    assert evidence.dataset_hash == table.manifest.hash
    with pytest.raises(UnsuitableError, match="Row 600"):
        explain_flow(model_file, table, plan, 600)
